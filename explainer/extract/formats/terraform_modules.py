"""Collects the values of a Terraform module's variables and locals from its files."""

import posixpath
import re
from contextlib import suppress
from functools import cached_property, lru_cache

from msgspec.structs import replace

from explainer.errors import ScheduleError
from explainer.extract.file import File, Project
from explainer.extract.formats.hcl_trees import hcl_trees
from explainer.extract.formats.node import ABSENT, UNKNOWN, Node, Place
from explainer.extract.formats.yaml_trees import json_trees
from explainer.extract.lazy_regex import lazy_regex

_AUTOMATIC = ("terraform.tfvars", "terraform.tfvars.json", "*.auto.tfvars", "*.auto.tfvars.json")
_LOCAL_SOURCE = lazy_regex(r'\bsource\s*+=\s*+"\.\.?/')
_ATTRIBUTE = lazy_regex(r'(?<![\w-])([\w-]++)"?[ \t]*+[=:]')
_Call = tuple[File, Node]  # a `module` block, and the file that it is in


class Module:
    """A Terraform module: the `.tf` files of one folder, parsed only when needed."""

    def __init__(self, file: File) -> None:
        self._file = file
        others = (each for each in file.beside("*.tf") if each.path != file.path)
        self.files = sorted((*others, file), key=lambda each: (_is_override(each), each.name))
        self.has_overrides = _is_override(self.files[-1])

    @cached_property
    def has_optional_attributes(self) -> bool:
        return any("optional(" in each.text for each in self.files)

    def may_drop_attribute(self, name: str) -> bool:
        """Return True if a variable's `object` type may discard an attribute that it is given."""
        return self._attribute_names is not None and name not in self._attribute_names

    @cached_property
    def _attribute_names(self) -> set[str] | None:
        text = "\n".join(each.text for each in self.files)
        return set(_ATTRIBUTE.findall(text)) if "object(" in text else None

    @cached_property
    def locals(self) -> dict[str, Node]:
        return dict(pair for block in self._blocks("locals") for pair in block.pairs())

    @cached_property
    def defaults(self) -> dict[str, Node]:
        """Map each declared variable to its default value, or to `ABSENT` if it has none."""
        declared = (pair for block in self._blocks("variable") for pair in block.pairs())
        found: dict[str, Node] = {}
        for name, body in declared:
            found[name] = body["default"] or found.get(name, ABSENT)
        return found

    @cached_property
    def environments(self) -> list[dict[str, Node]]:
        """List the sets of values that the module's variables can have.

        There is one for each `module` block that calls it, or else for each `.tfvars` file that
        `-var-file` could select, or else just one, with the defaults and automatically loaded
        files.
        """
        # With `nullable = false`, Terraform replaces a null with the default.
        declared = (pair for block in self._blocks("variable") for pair in block.pairs())
        never_null = [name for name, body in declared if body["nullable"].is_false]
        return [
            values | {name: ABSENT for name in never_null if values[name].value is None}
            for values in self._given_values()
        ]

    def _given_values(self) -> list[dict[str, Node]]:
        usual = dict(self.defaults)
        if self.calls:
            return [usual | _arguments(*call) for call in self.calls]
        for each in self._file.beside(*_AUTOMATIC):
            usual |= each.parsed(_settings)
        return [usual | each.parsed(_placed_settings) for each in self._named_files()] or [usual]

    @cached_property
    def calls(self) -> list[_Call]:
        """List the project's `module` blocks whose `source` is this folder, with their files."""
        file = self._file
        calls = _calls_by_folder(file.project).get(file.folder, []) if file.project else []
        for caller, _ in calls:
            file.looked_up.update(each.path for each in caller.beside("*.tf", "*.tfvars"))
        return calls

    @cached_property
    def is_conditional(self) -> bool:
        """Return True if a direct or indirect call of this module has `count` or `for_each`."""
        project, folders = self._file.project, [self._file.folder]
        for folder in folders:
            for caller, body in _calls_by_folder(project).get(folder, []) if project else ():
                if body["count"] or body["for_each"]:
                    return True
                if caller.folder not in folders:
                    folders.append(caller.folder)
        return False

    def overridden(self, kind: str, name: str, body: Node) -> Node:
        """Merge a Terraform resource's `body` with its blocks in `override.tf` files.

        `kind` and `name` identify the resource. The last of its blocks gets the result, and the
        others `ABSENT`, so that it is read once.
        """
        if not self.has_overrides:
            return body
        bodies = self._resources.get((kind, name), [body])
        merged = dict(pair for each in bodies for pair in each.pairs())
        return replace(body, value=merged) if body is bodies[-1] else ABSENT

    @cached_property
    def _resources(self) -> dict[tuple[str, str], list[Node]]:
        """Map each resource's type and name to the bodies of its blocks."""
        found: dict[tuple[str, str], list[Node]] = {}
        for kind, names in (pair for block in self._blocks("resource") for pair in block.pairs()):
            for name, body in names.pairs():
                found.setdefault((kind, name), []).append(body)
        return found

    def _blocks(self, kind: str) -> list[Node]:
        files = (each for each in self.files if kind in each.text)
        return [block[kind] for each in files for block in each.parsed(hcl_trees) if block[kind]]

    def _named_files(self) -> list[File]:
        """Find the `.tfvars` files that may be passed to this module with `-var-file`.

        They are below its folder, or outside any module and mostly set this module's variables.
        """
        file, found = self._file, []
        for other, home in _variable_files(file.project) if file.project and self.defaults else ():
            names = other.parsed(_settings).keys()
            fits = not home and 2 * len(names & self.defaults.keys()) > len(names)
            if fits or home == file.folder:
                file.looked_up.add(other.path)
                found.append(other)
        return found


def load_module(file: File) -> Module:
    return file.parsed(Module)


def _is_override(file: File) -> bool:
    return file.name == "override.tf" or file.name.endswith("_override.tf")


@lru_cache(4)
def _variable_files(project: Project) -> list[tuple[File, str | None]]:
    """List the `.tfvars` files that are not loaded automatically, each with its module's folder.

    That is the nearest folder at or above it with `.tf` files, or None if there is none.
    """
    found = []
    paths = project.paths_under(project.root or "/", re.compile(r"\.tfvars(?:\.json)?$").search)
    for file in filter(None, map(project.file, paths)):
        home = next((each.folder for each in file.nearest("*.tf")), None)
        is_automatic = file.name.startswith("terraform.") or ".auto." in file.name
        if not (is_automatic and home == file.folder):
            found.append((file, home))
    return found


@lru_cache(4)
def _calls_by_folder(project: Project) -> dict[str, list[_Call]]:
    """Map each local module's folder to the blocks that call it, except in examples and tests."""
    found: dict[str, list[_Call]] = {}
    for file in filter(
        None,
        map(project.file, project.files_containing((".tf",), ("module",), project.root or "/")),
    ):
        if _LOCAL_SOURCE.search(file.text) and not re.search("/(?:example|test)s?/", file.own_path):
            for top in file.parsed(hcl_trees):
                for _, body in top["module"].pairs():
                    if (source := body["source"].text or "").startswith(".") and not _is_override(
                        file
                    ):
                        folder = posixpath.normpath(f"{file.folder}/{source}")
                        found.setdefault(folder, []).append((file, body))
    return found


def _arguments(caller: File, body: Node) -> dict[str, Node]:
    """Return the arguments of a Terraform `module` block, with `ABSENT` for unknown ones.

    An argument is unknown if it is computed, or set again in an override file. Each value records
    the file `caller`, so that a job using it is reported there.
    """

    def placed(node: Node) -> Node | None:
        is_computed = "$" in (node.text or "") or any(k.startswith("Fn::") for k, _ in node.pairs())
        if is_computed:
            return Node(UNKNOWN, node.line)
        return Node(node.value, node.line, Place(caller, node.line))

    copies = {name: node.filled(placed) for name, node in body.pairs()}
    overrides = (each.parsed(hcl_trees) for each in caller.beside("override.tf", "*_override.tf"))
    changed = (
        name for tops in overrides for top in tops for name, _ in top["module"][body.key].pairs()
    )
    known = {name: ABSENT if node.text == UNKNOWN else node for name, node in copies.items()}
    return known | dict.fromkeys(changed, ABSENT)


def _settings(file: File) -> dict[str, Node]:
    with suppress(ScheduleError):
        tops = json_trees(file.text) if file.name.endswith(".json") else file.parsed(hcl_trees)
        return dict(tops[0].pairs()) if tops else {}
    return {}


def _placed_settings(file: File) -> dict[str, Node]:
    """Read a `.tfvars` file's values, marked so that a job using one is reported in that file."""
    settings = file.parsed(_settings)
    for node in Node(settings, 1).descendants():
        node.place = Place(file, node.line)
    return settings
