"""The CronJobs that Kustomize builds from a kustomization, and the files that set their specs."""

import re
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase

from msgspec import Struct
from msgspec.structs import replace

from explainer.errors import ScheduleError
from explainer.extract.configs import manifests
from explainer.extract.file import File
from explainer.extract.formats import UNKNOWN, Node, documents
from explainer.extract.formats.yaml_trees import placed_trees

NAMES = ("kustomization.yaml", "kustomization.yml")
_ENDINGS = ("", *(f"/{name}" for name in NAMES))  # a resource is a file or a folder
_SETTINGS = ("schedule", "timeZone", "suspend")
_PLAIN_PATTERN = re.compile(r"\^?\(?((?:\.[*+]|[\w.|-]){0,200}+)\)?\$?")
_MOST_STEPS, _STEPS_PER_FILE = 2_000_000, 500  # bases that share their bases can multiply


class Layer(Struct, frozen=True):
    """A CronJob's manifest, or a patch for it."""

    file: File
    top: Node
    spec: dict[str, Node]
    is_own_patch: bool = False  # of the kustomization that is being built, and not of a base


class CronJob(Struct):
    names: list[str]  # a patch may use an earlier name or namespace too
    namespaces: list[str]
    labels: dict[str, Node]
    layers: list[Layer]


def cron_jobs(kustomization: File) -> list[CronJob]:
    """The CronJobs that a kustomization builds. Raises ScheduleError if its bases never end."""
    return _Build().jobs_of(kustomization, [], (), is_own=True)


def may_patch_jobs(kustomization: File) -> bool:
    """Whether a kustomization may patch a CronJob, judged without opening its bases."""
    patches = _patches(kustomization, "patchesStrategicMerge", "patches", "patchesJson6902")
    return any(patches) or bool(_listed(kustomization, "components"))


def spec_of(layers: list[Layer]) -> Node:
    return Node({key: node for layer in layers for key, node in layer.spec.items()}, 1)


class _Build:
    def __init__(self) -> None:
        self._steps = 0

    def jobs_of(
        self, file: File, jobs: list[CronJob], within: tuple[str, ...], is_own: bool
    ) -> list[CronJob]:
        """A component is given the `jobs` of the kustomization that lists it."""
        self._count(_STEPS_PER_FILE)
        if file.path in within:
            return jobs
        for top, name in manifests(file, "CronJob") if file.name not in NAMES else ():
            self._count(10)
            namespace, labels = top["metadata"]["namespace"].text, top["metadata"]["labels"]
            layer = Layer(file, top, dict(top["spec"].pairs()))
            jobs.append(
                CronJob([name or ""], [namespace or "default"], dict(labels.pairs()), [layer])
            )
        for other in _files(file, "bases", "resources"):
            jobs += self.jobs_of(other, [], (*within, file.path), is_own=False)
        for other in _files(file, "components"):
            self.jobs_of(other, jobs, (*within, file.path), is_own)
        self._patch(jobs, _patches(file, "patchesStrategicMerge", "patches"), is_own)
        _rename(jobs, file)
        self._patch(jobs, _patches(file, "patchesJson6902"), is_own)
        return jobs

    def _patch(
        self, jobs: list[CronJob], patches: Iterator[tuple[Node, Layer]], is_own: bool
    ) -> None:
        for target, patch in patches:
            self._count(len(jobs))
            wanted, patch = target or patch.top["metadata"], replace(patch, is_own_patch=is_own)
            name, namespace = wanted["name"].text or "", wanted["namespace"].text
            named = _named(jobs, name) if target else [job for job in jobs if name in job.names]
            if not named and (target["kind"] or patch.top["kind"]):
                # Its manifest is in another repository, or comes from whoever uses this component.
                unseen = replace(patch, spec={"timeZone": Node(UNKNOWN, patch.top.line)})
                jobs.append(CronJob([name], [namespace or "default"], {}, [unseen, patch]))
            # A target without a namespace is for all of them, and a patch is for the default one.
            if namespace or not target:
                there = [job for job in named if (namespace or "default") in job.namespaces]
                named = there if there or target else named
            for job in named:
                if (is_selected := _is_selected(job, target)) is not False:
                    job.layers.append(patch if is_selected else _in_doubt(patch))

    def _count(self, steps: int) -> None:
        self._steps += steps
        if self._steps > _MOST_STEPS:
            raise ScheduleError("too-deep")


def _named(jobs: list[CronJob], pattern: str) -> list[CronJob]:
    """The jobs that a name pattern selects. One beyond `backup-.*` or `a|b` selects them all."""
    if not (plain := _PLAIN_PATTERN.fullmatch(pattern)) or not pattern:
        return list(jobs)
    globs = plain[1].replace(".*", "*").replace(".+", "?*").split("|")
    if globs == [pattern]:
        return [job for job in jobs if pattern in job.names]
    return [job for job in jobs if any(fnmatchcase(n, glob) for n in job.names for glob in globs)]


def _is_selected(job: CronJob, target: Node) -> bool | None:
    """None where its name is no plain pattern, or its selector no list of `label=value`."""
    terms = filter(None, (target["labelSelector"].text or "").split(","))
    pairs = [re.fullmatch(r" *([\w./-]+) *==? *([\w.-]+) *", term[:400]) for term in terms]
    labels = Node(job.labels)
    if any(pair and labels[pair[1]].text != pair[2] for pair in pairs):
        return False
    is_plain = all(pairs) and _PLAIN_PATTERN.fullmatch(target["name"].text or "")
    return True if is_plain and not target["annotationSelector"] else None


def _in_doubt(patch: Layer) -> Layer:
    """A patch that may not apply leaves the zone unknown, and suspends nothing."""
    spec = {key: node for key, node in patch.spec.items() if key != "suspend"}
    if zone := spec.get("timeZone"):
        spec["timeZone"] = replace(zone, value=UNKNOWN)
    return replace(patch, spec=spec)


def _rename(jobs: list[CronJob], file: File) -> None:
    prefix, suffix = (
        "".join(each.text or "" for each in _listed(file, key))[:253]
        for key in ("namePrefix", "nameSuffix")
    )
    namespaces = [each.text or "" for each in _listed(file, "namespace")]
    labels = [*_listed(file, "commonLabels"), *(each["pairs"] for each in _listed(file, "labels"))]
    for job in jobs:
        job.names.append(f"{prefix}{job.names[-1]}{suffix}")
        job.namespaces += namespaces
        job.labels.update(pair for each in labels for pair in each.pairs())


def _patches(file: File, *keys: str) -> Iterator[tuple[Node, Layer]]:
    """The patches that may change when a CronJob runs, each with its target."""
    for entry in _listed(file, *keys):
        for top in _trees_of(entry["patch"] or entry["path"] or entry, file):
            # A step that removes a setting has no value, but has a place.
            steps = {
                (step["path"].text or "").removeprefix("/spec/"): (
                    step["value"] or Node(None, step.line, step.place)
                )
                for step in top.items
                if step["op"].word != "test"
            }
            given = steps | dict(top["spec"].pairs())
            spec = {key: given[key] for key in _SETTINGS if key in given}
            if spec and (entry["target"]["kind"] or top["kind"]).text in ("CronJob", None):
                yield entry["target"], Layer(top.place.file if top.place else file, top, spec)


def _trees_of(source: Node, file: File) -> list[Node]:
    """A patch is written out, or is the path of a file."""
    text, first = source.text or "", source.line
    if ":" not in text and (other := next(file.beside(text.replace("*", "")), None)):
        file, text, first = other, other.text, 1
    with suppress(ScheduleError):
        return placed_trees(file, text, first)
    return []


def _files(file: File, *keys: str) -> Iterator[File]:
    paths = ((each.text or "").replace("*", "") for each in _listed(file, *keys))
    return file.beside(*(path + ending for path in paths for ending in _ENDINGS))


def _listed(file: File, *keys: str) -> list[Node]:
    tops = documents(file) if file.name in NAMES else []
    return [item for top in tops for key in keys for item in top[key].items]
