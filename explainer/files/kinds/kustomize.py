"""Kustomize, whose patches may set a CronJob's schedule in one place and its zone in another."""

from collections.abc import Iterator
from contextlib import suppress

from explainer.errors import ScheduleError
from explainer.files.configs import manifests, schedule_at
from explainer.files.kind import Found, Kind
from explainer.files.project import File
from explainer.files.trees import ABSENT, Node, documents
from explainer.files.trees.yaml_trees import placed_trees

_NAMES = ("kustomization.yaml", "kustomization.yml")
_ENDINGS = ("", *(f"/{name}" for name in _NAMES))  # a resource is a file or a folder
_MOST_FILES = 1000  # links can lead round
# A CronJob's name, or None in a patch for all of them, and the settings for its spec.
_Layer = tuple[str | None, dict[str, Node]]
_Specs = dict[str | None, dict[str, Node]]


def read(file: File) -> Iterator[Found]:
    for name, patch in _patches(file):
        if schedule := patch.get("schedule"):
            spec = _spec_of(name, file.parsed(_specs))
            zone, is_off = spec["timeZone"], spec["suspend"].is_true
            yield schedule_at(schedule, "kubernetes", zone, disabled=is_off, name=name)


def patched_spec(file: File, name: str | None) -> Node:
    """A CronJob's, as the kustomization that lists its file leaves it."""
    return _spec_of(name, specs) if (specs := file.parsed(_specs_around)) else ABSENT


def _spec_of(name: str | None, specs: _Specs) -> Node:
    # A patch for all CronJobs is mostly one for the only one.
    return Node(specs.get(name) if name or len(specs) != 2 else [*specs.values()][-1], 1)


def _specs_around(file: File) -> _Specs:
    owner = next((each for each in file.nearest(*_NAMES) if file.name in each.text), None)
    return owner.parsed(_specs) if owner else {}


def _specs(kustomization: File) -> _Specs:
    specs: _Specs = {None: {}}
    for name, layer in _layers(kustomization, set()):
        for spec in [specs.setdefault(name, {})] if name else specs.values():
            spec |= {key: layer[key] for key in ("timeZone", "suspend") if key in layer}
    return specs


def _layers(file: File, seen: set[str]) -> Iterator[_Layer]:
    """In the order in which they apply."""
    if file.path not in seen and len(seen) < _MOST_FILES:
        seen.add(file.path)
        yield from ((name, dict(job["spec"].pairs())) for job, name in manifests(file, "CronJob"))
        for path in _listed(file, "bases", "resources", "components"):
            for other in (each for end in _ENDINGS for each in _at(f"{path.text}{end}", file)):
                yield from _layers(other, seen)
        yield from _patches(file)


def _at(path: str, file: File) -> Iterator[File]:
    return file.beside(path.replace("*", ""))


def _listed(file: File, *keys: str) -> list[Node]:
    tops = documents(file) if file.name in _NAMES else []
    return [item for top in tops for key in keys for item in top[key].items]


def _patches(file: File) -> Iterator[_Layer]:
    for entry in _listed(file, "patchesStrategicMerge", "patches", "patchesJson6902"):
        target = entry["target"]
        for patch in _trees_of(entry["patch"] or entry["path"] or entry, file):
            if (target["kind"] or patch["kind"]).text == "CronJob":
                name = (target or patch["metadata"])["name"].text or "*"
                steps = {
                    (step["path"].text or "").removeprefix("/spec/"): step["value"]
                    for step in patch.items
                    if step["op"].word != "test"
                }
                yield None if "*" in name else name, steps | dict(patch["spec"].pairs())


def _trees_of(source: Node, file: File) -> list[Node]:
    """A patch is written out, or is the path of a file."""
    text, first = source.text or "", source.line
    if ":" not in text and (other := next(_at(text, file), None)):
        file, text, first = other, other.text, 1
    with suppress(ScheduleError):
        return placed_trees(file, text, first)
    return []


KIND = Kind(_NAMES, ("patch",), read)
