"""Finds the jobs set by Helm values files, by rendering the chart, and by Flux's HelmRelease."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from explainer.extract.assumptions import CONDITION, default_assumption
from explainer.extract.config_jobs import find_off_switch, job_from_node, known_text, manifests
from explainer.extract.file import File
from explainer.extract.formats import ABSENT, UNKNOWN, YAML, Node, scalars
from explainer.extract.formats.go_templates import HELM
from explainer.extract.formats.helm_charts import OWN_VALUES, chart_around, chart_values
from explainer.extract.job import Job, Product, disabled_by
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.line_shapes import looks_like_schedule, split_line
from explainer.extract.reader import jobs_in_embedded_file

_TEMPLATES = [f"templates/{'*/' * depth}*" for depth in range(3)]
_CRON_JOB = lazy_regex(r"""(?m)^kind: ["']?CronJob""")
_SCHEDULE_KEY = lazy_regex(r"(?i).*schedule|cron")
# Under these keys a schedule is the application's own, or another operator's.
_NOT_KUBERNETES = lazy_regex(
    r"(?i).*env(?:ironment|vars?|s)?|.*config(?:uration|maps?)?|properties"
)
_SETTING = lazy_regex(r"(?i)zone|enable|suspend|minute|hour|day")


def read(file: File) -> Iterator[Job]:
    if "/templates/" in file.own_path or not (chart := chart_around(file)):
        return
    templates = [*chart.beside(*_TEMPLATES, *(f"charts/*/{each}" for each in _TEMPLATES))]
    filled = _filled(templates, file)
    rendered = _rendered_jobs(filled)
    if not (rendered or file.has("chedule", "cron")):
        return
    here = [job for job in rendered if job.file and job.file.path == file.path]
    yield from (job for job in here if job.dialect)
    if file.name in OWN_VALUES:
        file.claimed_lines |= _overridden_lines(file)
    elif any(_SETTING.search(node.key) for node in scalars(file)):
        yield from _changed(rendered, _rendered_jobs(_filled(templates, None)), file)
    # A chart of Argo CD's Applications hands its values on to the charts beside it.
    if any("kind: Application" in each.text for each in templates):
        templates += chart.beside(*(f"../*/{each}" for each in _TEMPLATES))
    if any(_CRON_JOB.search(each.text) for each in templates):
        # A value that a template puts anywhere else, as into a variable, is the application's.
        places = (node.place for each in filled for node in scalars(each))
        used = file.claimed_lines | {job.line for job in here}
        used |= {each.line for each in places if each and each.file.path == file.path}
        for node in scalars(file):
            if node.line in used or not _is_for_cron_job(node):
                continue
            if any(_is_read_by(each, node) for each in filled if _CRON_JOB.search(each.text)):
                file.claimed_lines.add(
                    node.line
                )  # its branch is not taken, or its job is unchecked
                continue
            job = _unrendered(node, file, templates)
            is_open = rendered and not job.disabled and file.name not in OWN_VALUES
            yield replace(job, assumed=(*job.assumed, CONDITION)) if is_open else job


def read_release(file: File) -> Iterator[Job]:
    for release, name in manifests(file, "HelmRelease"):
        for node in release["spec"]["values"].descendants():
            if node.key == "schedule" and node.text and _is_under_cron_job(node):
                yield _job(node, node.outer.loosely("timezone"), name)


def _filled(templates: list[File], values: File | None) -> list[File]:
    return [
        File(each.path, each.text, each.project, filled_by=values)
        for each in templates
        if each.name.endswith((".yaml", ".yml")) and each.has("chedule", "cron", "Cron")
    ]


def _rendered_jobs(templates: list[File]) -> list[Job]:
    return [
        job
        for each in templates
        for job in jobs_in_embedded_file(each, each.path, lambda product: product is not PRODUCT)
    ]


def _changed(jobs: list[Job], usual: list[Job], file: File) -> Iterator[Job]:
    """Yield the jobs that a values file enables or retimes without holding their schedule.

    They are those of `jobs`, rendered with the file, that differ from `usual`, rendered without it.
    """

    def runs(job: Job) -> object:
        return job.line, job.text, job.zone and job.zone.name, job.disabled

    known = set(map(runs, usual))
    line = next(node.line for node in scalars(file) if _SETTING.search(node.key))
    for job in jobs:
        is_elsewhere = job.dialect and not (job.file and job.file.path == file.path)
        if is_elsewhere and not job.disabled and runs(job) not in known:
            yield replace(job, file=None, line=line)


def _overridden_lines(file: File) -> set[int]:
    """Return the line numbers in a subchart's values file that its parent chart overrides."""
    places = (node.place for node in chart_values(file, None)[0].descendants() if node.text)
    kept = {place.line for place in places if place and place.file.path == file.path}
    return {node.line for node in scalars(file)} - kept


def _is_under_cron_job(node: Node) -> bool:
    """Return True if a Helm value is under a key like `cronjob`, and not under `env` or such."""
    for owner in node.outer.outwards():
        if _NOT_KUBERNETES.fullmatch(owner.key):
            return False
        if re.search("cron[_-]?job", f"{owner.key.lower()} {owner['type'].word}"):
            return True
    return False


def _is_for_cron_job(node: Node) -> bool:
    if not (_SCHEDULE_KEY.fullmatch(node.key) and looks_like_schedule(text := node.text or "")):
        return False
    is_applications = any(_NOT_KUBERNETES.fullmatch(each.key) for each in node.outer.outwards())
    # Six fields or `cron(...)` are more likely meant for another scheduler than mistyped.
    has_its_shape = text[0] == "@" or (split_line(text).fields == 5 and "(" not in text)
    return not split_line(text).command and (
        _is_under_cron_job(node) or (has_its_shape and not is_applications)
    )


def _values_path(node: Node) -> str:
    return ".Values" + ".".join(each.key for each in reversed([*node.outwards()]))


def _is_read_by(template: File, node: Node) -> bool:
    """Return True if a Helm template uses this value directly, not just through a helper."""
    names = template.parsed(_referenced_paths)
    is_relative = _values_path(node.outer) in names and f".{node.key}" in names
    return is_relative or _values_path(node) in names


def _referenced_paths(template: File) -> set[str]:
    """List the value paths that a Helm template's `{{ ... }}` use, such as `.a` for `$job.a`."""
    actions = (each.partition("}}")[0] for each in template.text.split("{{")[1:])
    own = (each for each in actions if not re.search(r"\b(?:include|template|dict)\b|/\*", each))
    return {name for action in own for name in re.findall(r"\.[\w.]++", action)}


def _unrendered(node: Node, file: File, templates: list[File]) -> Job:
    """Build a job for a schedule in Helm values that no rendered template was seen to use.

    Its zone is unknown if one of `templates` sets `timeZone` and the values give none beside it.
    """
    sets_zone = any("timeZone" in each.text for each in templates)
    zone = node.outer.loosely("timezone") if sets_zone else ABSENT
    job = _job(node, zone if zone.value or not sets_zone else Node(UNKNOWN, 1), None)
    job = replace(job, rendered_by=HELM)
    if file.name not in OWN_VALUES:
        return job
    return replace(job, assumed=(*job.assumed, default_assumption(_values_path(node), job.text)))


def _job(node: Node, zone: Node, name: str | None) -> Job:
    owner = node.outer
    reason = find_off_switch(owner, "suspend", "suspended")
    if any(each["enabled"].is_false for each in owner.outwards()):
        reason = disabled_by("enabled: false")
    return job_from_node(
        node,
        "kubernetes",
        zone,
        disabled=bool(reason),
        off_reason=reason,
        zone_is_exact=True,
        name=known_text(owner["name"]) or name or owner.key or None,
    )


PRODUCT = Product(
    ("*values*.yaml", "*values*.yml", "values/*.yaml"),
    ("cron", "schedul", " *", "zone", "enable"),
    read,
)
RELEASE = Product(YAML, ("helmrelease",), read_release)
