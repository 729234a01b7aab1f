"""Finds Renovate's schedules. Each is a window in which Renovate may act, not a list of runs."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from explainer.engine.timing import calendars_of
from explainer.errors import ScheduleError
from explainer.extract.assumptions import CONDITION
from explainer.extract.config_jobs import job_from_node
from explainer.extract.file import File
from explainer.extract.formats import ABSENT, JSON, Node, mappings
from explainer.extract.job import Job, Product, dialect_variant
from explainer.extract.lazy_regex import lazy_regex
from explainer.syntax import Dialect, parse_as

_MARK = lazy_regex(
    r"""renovate(?:bot|"\s*+:\s*+\{)|["']config:(?:recommended|base|best-practices)["']"""
    r"|\b(?:packageRules|automergeSchedule|lockFileMaintenance)\b"
)
_CRON = lazy_regex(r"[^*]*+\*|\d[\d,/-]*+ +\d|@[a-z]++$")  # the rest is English: `before 5am`
_ZONE_PRESET = lazy_regex(r"(?:default)?:timezone\((.+)\)")


def _dialect() -> Dialect:
    return dialect_variant("croner", "Renovate", day_rule="both")


def read(file: File) -> Iterator[Job]:
    # Among pasted JSON, only Renovate's has both a list to extend and a list of schedules.
    is_own = "renovate" in file.own_path.lower() if file.path else file.has('"extends": [')
    if not (is_own or _MARK.search(file.text)):
        return
    zones: dict[Node, Node] = {}
    for owner in mappings(file):  # each comes after the mapping that holds it
        zones[owner] = _configured_zone(owner) or zones.get(owner.outer, ABSENT)
        if owner.key == "spec":
            continue  # that of the CronJob that starts Renovate
        for node in (*owner["schedule"].items, *owner["automergeSchedule"].items):
            if _CRON.match(node.word):
                job = job_from_node(node, _dialect(), zones[owner], is_window=True)
                assumed = (*job.assumed, CONDITION) if _may_be_off(owner) else job.assumed
                yield replace(job, error=_check_minutes(job.text or ""), assumed=assumed)


def _may_be_off(config: Node) -> bool:
    """Return True if this part of a Renovate config is disabled, by `enabled: false` or by default.

    A preset or a rule elsewhere may still enable it.
    """
    if config.key == "lockFileMaintenance" and not config["enabled"]:
        return True  # it is off by default
    return any(each["enabled"].is_false for each in config.outwards())


def _configured_zone(config: Node) -> Node:
    """Return a Renovate config's `timezone`, or else the zone of its last `:timezone()` preset."""
    presets = (
        Node(found[1], each.line)
        for each in reversed(config["extends"].items)
        if (found := _ZONE_PRESET.fullmatch(each.text or ""))
    )
    return config["timezone"] or next(presets, ABSENT)


def _check_minutes(text: str) -> ScheduleError | None:
    """Return an error if a Renovate schedule's minute is not `*`, as Renovate requires it to be.

    Return None if it is, or if the schedule does not parse.
    """
    with suppress(ScheduleError):
        parsed = parse_as(text, _dialect())
        has_every_minute = all(len(each.minutes) == 60 for each in calendars_of(parsed.timing))
        if not (text.startswith("*") and has_every_minute):
            fields = (parsed.stands_for or text).split()
            stars = 1 if len(fields) == 5 else 2  # for the second too
            return ScheduleError("window-minute", fix=" ".join(["*"] * stars + fields[stars:]))
    return None


PRODUCT = Product((*JSON, ".renovaterc"), ("schedul",), read)
