"""The values that a Terraform module's files give its variables and locals."""

import re
from contextlib import suppress
from functools import cached_property, lru_cache

from msgspec.structs import replace

from explainer.errors import ScheduleError
from explainer.extract.file import File, Project
from explainer.extract.formats.hcl_trees import hcl_trees
from explainer.extract.formats.node import ABSENT, Node, Place
from explainer.extract.formats.yaml_trees import json_trees

_AUTOMATIC = ("terraform.tfvars", "terraform.tfvars.json", "*.auto.tfvars", "*.auto.tfvars.json")


class Module:
    """The files of one folder. Nothing is parsed until it is asked for."""

    def __init__(self, file: File) -> None:
        self._file = file
        others = (each for each in file.beside("*.tf") if each.path != file.path)
        self._files = sorted((*others, file), key=lambda each: (_is_override(each), each.name))
        self.has_overrides = _is_override(self._files[-1])

    @cached_property
    def has_optional_attributes(self) -> bool:
        return any("optional(" in each.text for each in self._files)

    @cached_property
    def locals(self) -> dict[str, Node]:
        return dict(pair for block in self._blocks("locals") for pair in block.pairs())

    @cached_property
    def defaults(self) -> dict[str, Node]:
        """Maps each declared variable to its default, which may be absent."""
        declared = (pair for block in self._blocks("variable") for pair in block.pairs())
        found: dict[str, Node] = {}
        for name, body in declared:
            found[name] = body["default"] or found.get(name, ABSENT)
        return found

    @cached_property
    def environments(self) -> list[dict[str, Node]]:
        """The variables' values under each file that `-var-file` may name, or else under none."""
        usual = dict(self.defaults)
        for each in self._file.beside(*_AUTOMATIC):
            usual |= each.parsed(_settings)
        return [usual | each.parsed(_placed_settings) for each in self._named_files()] or [usual]

    def overridden(self, kind: str, name: str, body: Node) -> Node:
        """Merge a resource with its `override.tf`. Only the last of its blocks has the result."""
        if not self.has_overrides:
            return body
        bodies = [each for block in self._blocks("resource") if (each := block[kind][name])]
        merged = dict(pair for each in bodies for pair in each.pairs())
        return replace(body, value=merged) if body is bodies[-1] else ABSENT

    def _blocks(self, kind: str) -> list[Node]:
        files = (each for each in self._files if kind in each.text)
        return [block[kind] for each in files for block in each.parsed(hcl_trees) if block[kind]]

    def _named_files(self) -> list[File]:
        """Find the files under the module, and those outside any module that fit its variables."""
        file, found = self._file, []
        for other, home in _variable_files(file.project) if file.project and self.defaults else ():
            names = other.parsed(_settings).keys()
            fits = not home and 2 * len(names & self.defaults.keys()) > len(names)
            if fits or home == file.folder:
                file.looked_up.add(other.path)
                found.append(other)
        return found


def module_of(file: File) -> Module:
    return file.parsed(Module)


def _is_override(file: File) -> bool:
    return file.name == "override.tf" or file.name.endswith("_override.tf")


@lru_cache(4)
def _variable_files(project: Project) -> list[tuple[File, str | None]]:
    """List the files that Terraform loads only if named, each with the module that it is in."""
    found = []
    paths = project.paths_under(project.root or "/", re.compile(r"\.tfvars(?:\.json)?$").search)
    for file in filter(None, map(project.file, paths)):
        home = next((each.folder for each in file.nearest("*.tf")), None)
        is_automatic = file.name.startswith("terraform.") or ".auto." in file.name
        if not (is_automatic and home == file.folder):
            found.append((file, home))
    return found


def _settings(file: File) -> dict[str, Node]:
    with suppress(ScheduleError):
        tops = json_trees(file.text) if file.name.endswith(".json") else file.parsed(hcl_trees)
        return dict(tops[0].pairs()) if tops else {}
    return {}


def _placed_settings(file: File) -> dict[str, Node]:
    """Like `_settings`, but a job is then reported in this file, which tells it from the others."""
    settings = file.parsed(_settings)
    for node in Node(settings, 1).descendants():
        node.place = Place(file, node.line)
    return settings
