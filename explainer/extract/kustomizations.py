"""Works out the CronJobs that Kustomize builds, and which files set their schedules.

Only patches are applied. A job that a replacement or a transformer may change is marked as
doubtful.
"""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from explainer.errors import ScheduleError
from explainer.extract.config_jobs import manifests
from explainer.extract.file import File, Project
from explainer.extract.formats import UNKNOWN, Node, documents
from explainer.extract.formats.yaml_trees import placed_trees
from explainer.extract.lazy_regex import lazy_regex

NAMES = ("kustomization.yaml", "kustomization.yml", "Kustomization")
_ENDINGS = ("", *(f"/{name}" for name in NAMES))  # a resource is a file or a folder
_SETTINGS = ("schedule", "timeZone", "suspend")
_TIMING = lazy_regex("|".join(_SETTINGS))
_ANY_TIMING = lazy_regex(r"(?i)schedule|timezone|suspend|paused|\$patch")
_EVERY_JOB = Node({}, 1)  # as a target
_PLAIN_PATTERN = lazy_regex(r"\^?\(?((?:\.[*+]|[\w.|-]){0,200}+)\)?\$?")
_MOST_STEPS, _STEPS_PER_FILE = 2_000_000, 500  # bases that share their bases can multiply


class Layer(Struct, frozen=True):
    """One contribution to a CronJob's spec in Kustomize: its manifest, or a patch."""

    file: File
    top: Node
    spec: dict[str, Node]
    is_own_patch: bool = False  # of the kustomization that is being built, and not of a base
    is_doubtful: bool = False  # it may change or remove the job, in a way that is not followed
    deletes: bool = False
    new_names: tuple[str, ...] = ()  # names or namespaces that it may set; "" stands for any
    relabels: bool = False


class CronJob(Struct):
    names: list[str]  # a patch may use an earlier name or namespace too
    namespaces: list[str]
    labels: dict[str, Node]
    layers: list[Layer]
    api_version: str = ""
    bases: list[str] = []  # the paths of the kustomizations that it went through, innermost first
    # What patches did to its metadata is not followed, so later targets may or may not match.
    new_names: list[str] = []
    is_relabelled: bool = False

    @property
    def is_deleted(self) -> bool:
        return any(layer.deletes for layer in self.layers)


def cron_jobs(kustomization: File) -> list[CronJob]:
    """List the CronJobs that a kustomization builds. Raises ScheduleError if it is too large."""
    return _Build().build_jobs(kustomization, [], (), is_own=True)


def may_patch_jobs(kustomization: File) -> bool:
    """Return True if a kustomization may patch a CronJob, judging without opening its bases."""
    patches = _patches(kustomization, "patchesStrategicMerge", "patches", "patchesJson6902")
    return (
        any(patches)
        or any(_unsupported_changes(kustomization))
        or bool(_listed(kustomization, "components"))
    )


@lru_cache(2)
def patched_by_gitops(project: Project) -> tuple[str, ...]:
    """List the folders and files whose CronJobs Flux or Argo CD may patch when deploying them."""
    found: list[str] = []
    paths = project.files_containing(
        (".yaml", ".yml"), ("toolkit.fluxcd", "argoproj"), project.root or "/"
    )
    for file in filter(None, map(project.file, paths)):
        for top in documents(file, "patches"):
            source = top["spec"]["source"] or top["spec"]
            patches = (source["kustomize"] or source)["patches"]
            text = " ".join(each.text or "" for each in patches.descendants())
            if source["path"].text and (_TIMING.search(text) or "$patch" in text):
                folder = posixpath.normpath(f"{project.root}/{source['path'].text}")
                found.append(f"{folder}/")
                for home in filter(None, (project.file(f"{folder}/{name}") for name in NAMES)):
                    with suppress(ScheduleError):
                        found += (each.file.path for job in cron_jobs(home) for each in job.layers)
    return tuple(found)


def may_be_patched(project: Project, manifest: Node) -> bool:
    """Return True if a kustomization may change the schedule, zone or on/off state of `manifest`.

    It may be a Kubernetes object of any kind. Name prefixes and suffixes are not followed, so a
    patch's target need only contain the object's name.
    """
    kind, name = manifest["kind"].text or "", manifest["metadata"]["name"].text or ""
    return any(
        _matches(kinds, [kind]) is not False
        and (name in names or _matches(names, [name]) is not False)
        for kinds, names in _timing_targets(project)
    )


@lru_cache(2)
def _timing_targets(project: Project) -> set[tuple[str, str]]:
    """Collect the kind and name that each patch or replacement of a timing setting is aimed at."""
    targets: list[Node] = []
    paths = project.paths_under(project.root or "/", lambda path: path.endswith(NAMES))
    for file in filter(None, map(project.file, paths)):
        keys = ("patchesStrategicMerge", "patches", "patchesJson6902", "replacements")
        for entry in _listed(file, *keys, "transformers"):
            source = entry["patch"] or entry["path"] or entry
            for top in _parse_patch(source, file) if source.text else [entry]:
                if any(_ANY_TIMING.search(f"{n.key} {n.text}") for n in top.descendants()):
                    selected = [
                        each["select"] for rule in top.items for each in rule["targets"].items
                    ]
                    targets += selected or [entry["target"] or top["target"] or top]
    return {
        (each["kind"].text or "", (each["name"] or each["metadata"]["name"]).text or "")
        for each in targets
    }


def merged_spec(layers: list[Layer]) -> Node:
    return Node({key: node for layer in layers for key, node in layer.spec.items()}, 1)


class _Build:
    def __init__(self) -> None:
        self._steps = 0
        self._has_unseen_jobs = False

    def build_jobs(
        self, file: File, jobs: list[CronJob], within: tuple[str, ...], is_own: bool
    ) -> list[CronJob]:
        """Build a manifest or kustomization: add its CronJobs to `jobs`, patch all, return them.

        `jobs` is empty except for a component, which patches its parent's jobs. `within` has the
        paths being built, to stop cycles. `is_own` is False within a base of the kustomization that
        was asked for.
        """
        self._count(_STEPS_PER_FILE)
        if file.path in within:
            return jobs
        for top, name in manifests(file, "CronJob") if file.name not in NAMES else ():
            self._count(10)
            namespace, labels = top["metadata"]["namespace"].text, top["metadata"]["labels"]
            layer = Layer(file, top, dict(top["spec"].pairs()))
            job = CronJob([name or ""], [namespace or "default"], dict(labels.pairs()), [layer])
            jobs.append(replace(job, api_version=top["apiVersion"].text or ""))
        if not within and any(top["kind"].text == "Component" for top in documents(file)):
            self._has_unseen_jobs = True
        self._has_unseen_jobs |= _has_unseen_resources(file)
        for other in _files(file, "bases", "resources"):
            jobs += self.build_jobs(other, [], (*within, file.path), is_own=False)
        for other in _files(file, "components"):
            self.build_jobs(other, jobs, (*within, file.path), is_own)
        self._patch(jobs, _patches(file, "patchesStrategicMerge", "patches"), is_own)
        _rename(jobs, file)
        self._patch(jobs, _patches(file, "patchesJson6902"), is_own)
        self._patch(jobs, _unsupported_changes(file), is_own)
        for job in jobs if file.name in NAMES else ():
            job.bases.append(file.path)
        return jobs

    def _patch(
        self, jobs: list[CronJob], patches: Iterator[tuple[Node, Layer]], is_own: bool
    ) -> None:
        for target, patch in patches:
            self._count(len(jobs))
            wanted, patch = target or patch.top["metadata"], replace(patch, is_own_patch=is_own)
            name, namespace = wanted["name"].text or "", wanted["namespace"].text
            named = _named(jobs, name) if target else [job for job in jobs if name in job.names]
            named = (
                named
                if target
                else named or [job for job in jobs if _may_have_been_renamed_to(job, name)]
            )
            # A target without a namespace is for all of them, and a patch is for the default one.
            if not target:
                there = [job for job in named if (namespace or "default") in job.namespaces]
                named = there or named
            is_for_unseen = not named and (target["kind"] or patch.top["kind"]) and patch.spec
            if is_for_unseen and (self._has_unseen_jobs or not target):
                # Its manifest is in another repository, or comes from whoever uses this component.
                unseen = replace(patch, spec={"timeZone": Node(UNKNOWN, patch.top.line)})
                jobs.append(CronJob([name], [namespace or "default"], {}, [unseen, patch]))
                continue
            verdicts = [
                (job, _is_selected(job, target) if target or name in job.names else None)
                for job in named
                if not job.is_deleted
            ]
            sets_runs = patch.spec or patch.deletes or patch.is_doubtful
            for job, is_selected in verdicts:
                if is_selected is not False:
                    job.new_names += patch.new_names
                    job.is_relabelled |= patch.relabels
                    if sets_runs:
                        job.layers.append(patch if is_selected else _mark_uncertain(patch))
            if sets_runs and all(is_selected is False for _, is_selected in verdicts):
                # It has no effect. As a deleted job, it is not mistaken for a manifest.
                jobs.append(CronJob([""], [], {}, [replace(patch, deletes=True)]))

    def _count(self, steps: int) -> None:
        self._steps += steps
        if self._steps > _MOST_STEPS:
            raise ScheduleError("too-deep")


def _named(jobs: list[CronJob], pattern: str) -> list[CronJob]:
    return [job for job in jobs if _matches_job(pattern, job.names, job) is not False]


def _may_have_been_renamed_to(job: CronJob, pattern: str) -> bool:
    """Return True if a patch may have renamed the CronJob to something that matches `pattern`."""
    return any(name in pattern or not re.fullmatch(r"[\w-]+", pattern) for name in job.new_names)


def _matches_job(pattern: str | None, names: list[str], job: CronJob) -> bool | None:
    is_match = _matches(pattern, names)
    return None if is_match is False and _may_have_been_renamed_to(job, pattern or "") else is_match


def _matches(pattern: str | None, names: list[str]) -> bool | None:
    """Return True if a Kustomize target's regex is empty or matches one of `names`, else False.

    Return None for a regex that is too complex to judge, beyond forms like `backup-.*` or `a|b`.
    """
    if not pattern or pattern in names:
        return True
    globs = _globs(pattern)
    return None if globs is None else any(fnmatchcase(n, glob) for n in names for glob in globs)


@lru_cache(64)
def _globs(pattern: str) -> list[str] | None:
    plain = _PLAIN_PATTERN.fullmatch(pattern)
    return plain[1].replace(".*", "*").replace(".+", "?*").split("|") if plain else None


def _is_selected(job: CronJob, target: Node) -> bool | None:
    """Return True if a patch's `target` selects the CronJob, False if not, None if unsure."""
    terms = filter(None, (target["labelSelector"].text or "").split(","))
    pairs = [re.fullmatch(r" *([\w./-]+) *==? *([\w.-]+) *", term[:400]) for term in terms]
    group, _, version = job.api_version.partition("/")
    verdicts = [
        *(
            Node(job.labels)[pair[1]].text == pair[2] if pair and not job.is_relabelled else None
            for pair in pairs
        ),
        _matches_job(target["name"].text, job.names, job),
        _matches_job(target["namespace"].text, job.namespaces, job),
        _matches(target["kind"].text, ["CronJob"]),
        _matches(target["group"].text, [group]) if group else True,
        _matches(target["version"].text, [version]) if version else True,
    ]
    if False in verdicts:
        return False
    return None if None in verdicts or target["annotationSelector"] else True


def _mark_uncertain(patch: Layer) -> Layer:
    """Weaken a patch that may or may not apply, so that it makes the job's runs unknown.

    If it sets only `timeZone`, just the zone becomes unknown.
    """
    if patch.spec.keys() == {"timeZone"}:
        return replace(patch, spec={"timeZone": replace(patch.spec["timeZone"], value=UNKNOWN)})
    return replace(patch, is_doubtful=True, deletes=False)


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
    """Yield (target, patch) for each patch that may change a CronJob's runs, name or labels.

    `keys` are the kustomization's settings that list patches, such as `patchesStrategicMerge`.
    """
    for entry in _listed(file, *keys):
        for top in _parse_patch(entry["patch"] or entry["path"] or entry, file):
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
            deletes = top["$patch"].text == "delete"
            is_doubtful = bool(top["spec"]["$patch"] or top["$patch"].text == "replace") or any(
                step["path"].text == "/spec"
                or (step["from"] and _TIMING.search(f"{step['from'].text} {step['path'].text}"))
                for step in top.items
            )
            kind = (entry["target"] or top)["kind"].text
            names = [
                node.text or ""
                for path, node in steps.items()
                if path in ("/metadata", "/metadata/name", "/metadata/namespace")
            ]
            if entry["options"]["allowNameChange"].is_true:
                names.append(top["metadata"]["name"].text or "")
            relabels = bool(top["metadata"]["labels"]) or any(
                path == "/metadata" or path.startswith("/metadata/labels") for path in steps
            )
            matters = spec or deletes or is_doubtful or names or relabels
            if matters and _matches(kind, ["CronJob"]) is not False:
                home = top.place.file if top.place else file
                layer = Layer(home, top, spec, False, is_doubtful, deletes, tuple(names), relabels)
                yield entry["target"], layer


def _unsupported_changes(file: File) -> Iterator[tuple[Node, Layer]]:
    """Yield (target, patch) for each replacement or transformer that may change a schedule.

    We do not apply these, so each patch only marks its jobs as doubtful.
    """
    for entry in _listed(file, "replacements"):
        rules = _parse_patch(entry["path"], file) if entry["path"] else [entry]
        for target in (
            each for top in rules for rule in top.items for each in rule["targets"].items
        ):
            paths = [each.text or "" for each in target["fieldPaths"].items or [Node("metadata")]]
            if any(path.startswith("metadata") for path in paths):
                yield target["select"] or _EVERY_JOB, _changing_metadata(file, entry)
            if any(
                re.fullmatch(r"spec(?:\.(?:schedule|timeZone|suspend))?", path) for path in paths
            ):
                yield target["select"] or _EVERY_JOB, Layer(file, entry, {}, is_doubtful=True)
    for entry in _listed(file, "transformers"):
        for top in _parse_patch(entry, file) or [entry]:
            written = " ".join(each.text or "" for each in top.descendants())
            is_plain = top["apiVersion"].text == "builtin" and not (top["path"] or top["paths"])
            if not is_plain or _TIMING.search(written) or "$patch" in written:
                yield top["target"] or _EVERY_JOB, Layer(file, entry, {}, is_doubtful=True)
            elif re.search("Label|Prefix|Suffix|Namespace|metadata/(?:name|labels)", written):
                yield top["target"] or _EVERY_JOB, _changing_metadata(file, entry)


def _changing_metadata(file: File, entry: Node) -> Layer:
    return Layer(file, entry, {}, new_names=("",), relabels=True)


def _has_unseen_resources(file: File) -> bool:
    """Return True if a kustomization uses a URL, a Helm chart, a generator or a missing path."""
    listed = _listed(file, "bases", "resources")
    is_missing = any(not any(_opened(file, each)) for each in listed)
    return is_missing or bool(_listed(file, "helmCharts", "generators"))


def _parse_patch(source: Node, file: File) -> list[Node]:
    """Parse a Kustomize patch, which is either inline YAML or the path of a file.

    The list is empty if it is not valid YAML.
    """
    text, first = source.text or "", source.line
    if ":" not in text and (other := next(file.beside(text.replace("*", "")), None)):
        file, text, first = other, other.text, 1
    with suppress(ScheduleError):
        return placed_trees(file, text, first)
    return []


def _files(file: File, *keys: str) -> Iterator[File]:
    return (other for each in _listed(file, *keys) for other in _opened(file, each))


def _opened(file: File, resource: Node) -> Iterator[File]:
    return file.beside(*((resource.text or "").replace("*", "") + ending for ending in _ENDINGS))


def _listed(file: File, *keys: str) -> list[Node]:
    tops = documents(file) if file.name in NAMES else []
    return [item for top in tops for key in keys for item in top[key].items]
