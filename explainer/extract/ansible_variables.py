"""Finds the value of an Ansible variable, provided that all the places that set it agree."""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace

from explainer.extract.assumptions import default_assumption
from explainer.extract.file import File, Project
from explainer.extract.formats import UNKNOWN, Node, documents, mappings
from explainer.extract.formats.jinja_values import UndefinedError, UnknownValueError
from explainer.extract.lazy_regex import lazy_regex

_ENDINGS = (".yml", ".yaml", ".ini", "hosts", "inventory")
_SETS_VARIABLES = lazy_regex(r"(?m)\b(?:hosts|vars|set_fact|register|dependencies):")
_OF_INVENTORY = lazy_regex(r"/(?:group|host)_vars/")
_FOR_ALL_HOSTS = lazy_regex(r"/group_vars/all(?:[./]|$)")
_IN_INI = lazy_regex(r"""(?m)(?:^|[ \t])(\w++) *+= *+("[^"\n]*+"|'[^'\n]*+'|\S++)""")
_Setting = tuple[File, Node]


def find_variable(name: str, task: Node, file: File) -> Node:
    """Return an Ansible variable's value for a task, marked as assumed if it is only a default.

    `file` is the task's file. Raises UndefinedError if nothing defines the variable, and
    UnknownValueError if the value depends on the host or on the play.
    """
    own = next((each["vars"][name] for each in task.outwards() if each["vars"][name]), None)
    own = own or _role_folder_variables(file, "vars").get(name)
    settings = _settings(file.project).get(name, []) if file.project else []
    if own:  # only a fact, a role's parameter or a file of variables can outrank it
        for home, node in settings:
            is_weaker = _is_inventory(home) or node.outer.outer["hosts"]
            is_own = home.path == file.path and node.outer.key == "vars"
            if not (is_weaker or is_own or _is_same(node, own)):
                raise UnknownValueError(name)
        return own
    default = _role_folder_variables(file, "defaults").get(name)
    if not settings and not default:
        raise UndefinedError(name)
    if not settings and default:
        return _assumed(name, default)
    first = settings[0][1]
    is_agreed = all(_is_same(first, node) for _, node in settings)
    if is_agreed and any(_FOR_ALL_HOSTS.search(home.path) for home, _ in settings):
        top = _FOR_ALL_HOSTS.split(settings[0][0].path)[0]
        # An inventory in a folder of its own may be one of several.
        return first if file.path.startswith(f"{top}/") else _assumed(name, first)
    if is_agreed and default and _is_same(first, default):
        return _assumed(name, default)
    raise UnknownValueError(name)


def is_included_conditionally(file: File, depth: int = 0) -> bool:
    """Return True if an Ansible tasks file, or its role, is included under a `when` condition.

    `depth` counts the includes followed so far, to limit the recursion.
    """
    if not file.project or "/tasks/" not in file.own_path or depth > 3:
        return False
    role = file.own_path.rpartition("/tasks/")[0].rpartition("/")[2]
    if any(node.outer["role"].text == role for _, node in _settings(file.project).get("when", [])):
        return True
    for other in file.beside("*.y*ml", "../main.y*ml"):
        for task in mappings(other, file.name) if other.path != file.path else ():
            included = task.loosely("includetasks", "importtasks", "include") or task.loosely(
                "ansible.builtin.includetasks", "ansible.builtin.importtasks"
            )
            if (included["file"].text or included.text or "").rpartition("/")[2] == file.name:
                has_test = any(each["when"] for each in task.outwards())
                return has_test or is_included_conditionally(other, depth + 1)
    return False


def _assumed(name: str, node: Node) -> Node:
    return replace(node, assumed=(default_assumption(name),))


def _is_same(one: Node, other: Node) -> bool:
    pairs = zip(one.descendants(), other.descendants(), strict=False)
    return one is other or all(
        (a.key, a.text, len(a.value or ())) == (b.key, b.text, len(b.value or ())) for a, b in pairs
    )


def _is_inventory(file: File) -> bool:
    return bool(_OF_INVENTORY.search(file.path)) or not file.name.endswith((".yml", ".yaml"))


def _role_folder_variables(file: File, folder: str) -> dict[str, Node]:
    return file.parsed(_role_variables)[folder]


def _role_variables(file: File) -> dict[str, dict[str, Node]]:
    """Read the variables of the Ansible role whose `tasks` folder the file is in.

    The result has the keys "defaults" and "vars", each of which maps names to values.
    """
    _, is_in_role, below = file.own_path.rpartition("/tasks/")
    up = "../" * (below.count("/") + 1)
    found: dict[str, dict[str, Node]] = {"defaults": {}, "vars": {}}
    for folder, names in found.items() if is_in_role else ():
        for each in file.beside(f"{up}{folder}/main.y*ml", f"{up}{folder}/main/*.y*ml"):
            names.update(pair for top in documents(each) for pair in top.pairs())
    return found


@lru_cache(2)
def _settings(project: Project) -> dict[str, list[_Setting]]:
    """Map each Ansible variable to the files and nodes that set it, other than role defaults."""
    found: dict[str, list[_Setting]] = {}
    paths = project.paths_under(project.root or "/", _may_set_variables)
    for file in filter(None, map(project.file, paths)):
        for name, node in _variables_defined(file):
            found.setdefault(name, []).append((file, node))
        for other in _vars_files(file):
            for name, node in (pair for top in documents(other) for pair in top.pairs()):
                found.setdefault(name, []).append((other, node))
    return found


def _vars_files(playbook: File) -> Iterator[File]:
    plays = (play for top in documents(playbook, "vars_files") for play in top.items)
    paths = (each.text for play in plays for each in play["vars_files"].items)
    return playbook.beside(*(re.sub(r"\{\{.*?\}\}", "*", path) for path in paths if path))


def _may_set_variables(path: str) -> bool:
    is_named = path.endswith(_ENDINGS) or re.search(r"_vars/|/inventor(?:y|ies)/", path)
    return bool(is_named) and "/molecule/" not in path


def _variables_defined(file: File) -> Iterator[tuple[str, Node]]:
    if re.search(r"(?:/|_)vars(?:/|\.ya?ml$)", file.own_path):
        yield from (pair for top in documents(file) for pair in top.pairs())
    elif not file.name.endswith((".yml", ".yaml")):
        for name, text in _IN_INI.findall(file.text):
            yield name, Node(text.strip("\"'"), 1, key=name, is_plain=text[0] not in "\"'")
    elif _SETS_VARIABLES.search(file.text):
        for mapping in (each for top in documents(file) for each in top.mappings()):
            key = mapping.key.rpartition(".")[2]
            if key in ("vars", "set_fact", "roles", "dependencies") or mapping.outer.key == "hosts":
                yield from mapping.pairs()
            elif name := mapping["register"].text:
                yield name, Node(UNKNOWN, 1)
