"""Rules for the package as a whole, which import-linter's layers do not cover."""

import ast
import re
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

import explainer

PACKAGE = Path(explainer.__file__).parent
CLASS_NAME = re.compile(r"[A-Z]\w*[a-z]\w*")  # not a constant, and not a type variable such as T


@pytest.fixture(scope="module")
def modules():
    """The syntax tree of each module, by its dotted name."""
    trees = {}
    for path in PACKAGE.rglob("*.py"):
        name = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
        trees[name.removesuffix(".__init__")] = ast.parse(path.read_bytes())
    assert "explainer.engine.search" in trees
    return trees


def imported_modules(tree, modules):
    """Yield what a module imports anywhere. `from a import b` gives `a.b` if that is a module."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for name in (f"{node.module}.{alias.name}" for alias in node.names):
                yield name if name in modules else node.module


def defined_types(tree):
    """Yield the names of a module's classes and public type aliases."""
    for node in tree.body:
        match node:
            case ast.ClassDef(name=name):
                yield name
            case ast.Assign(targets=[ast.Name(id=name)]) if CLASS_NAME.fullmatch(name):
                yield name


def test_there_is_no_import_circle_even_through_late_imports(modules):
    graph = {name: set(imported_modules(tree, modules)) for name, tree in modules.items()}
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        pytest.fail(" imports ".join(reversed(error.args[1])))


def test_a_class_name_has_one_meaning(modules):
    homes = defaultdict(list)
    for module, tree in modules.items():
        for name in defined_types(tree):
            homes[name].append(module)
    shared = {name for name, found in homes.items() if len(found) > 1}
    assert {name: homes[name] for name in shared} == {}
