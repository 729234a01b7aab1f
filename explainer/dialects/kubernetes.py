"""Kubernetes' CronJob, which reads its schedule with robfig/cron."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta

from explainer.dialects.defects import ClockDefect, Crossing
from explainer.engine.timing import HOUR, MINUTE, Interval
from explainer.syntax import fields
from explainer.syntax.dialect import Dialect, Parsed
from explainer.syntax.grammar import Style, Syntax
from explainer.syntax.parser import expression_error
from explainer.syntax.writer import named_jobs

_NANOSECONDS = {"ns": 1, "us": 10**3, "ms": 10**6, "s": 10**9, "m": 60 * 10**9, "h": 3600 * 10**9}
_DURATION_PART = r"(?=\.?\d)(\d*)(?:\.(\d*))?(ns|us|ms|s|m|h)"


def read_every(text: str, dialect: Dialect, seed: str | None) -> Parsed:
    """Parse `@every 1h30m`. As in robfig/cron, it is cut to whole seconds, and is at least one."""
    found = re.fullmatch(rf"@every ([-+]?)(0|(?:{_DURATION_PART})+)", text.strip())
    if not found:
        raise expression_error("bad-duration", text)
    nanoseconds = sum(
        int(whole + fraction) * _NANOSECONDS[unit] // 10 ** len(fraction)
        for whole, fraction, unit in re.findall(_DURATION_PART, found[2])
    )
    if nanoseconds >= 1 << 63:
        raise expression_error("bad-duration", text)
    seconds = 0 if found[1] == "-" else nanoseconds // 10**9
    return Parsed(dialect, found[0], Interval(max(seconds, 1)))


def every_text(seconds: int) -> str | None:
    if seconds * 10**9 >= 1 << 63:
        return None
    parts = ((seconds // HOUR, "h"), (seconds // MINUTE % 60, "m"), (seconds % MINUTE, "s"))
    in_parts = "".join(f"{count}{unit}" for count, unit in parts if count)
    in_one = f"{seconds}s" if seconds % MINUTE else f"{seconds // MINUTE}m"
    return f"@every {in_one if seconds < 2 * HOUR and len(in_one) < len(in_parts) else in_parts}"


def _cron_job(lines: Sequence[str], zone: str | None) -> Iterator[str]:
    for number, (name, line) in enumerate(named_jobs(lines)):
        if number:
            yield "---"
        yield f"apiVersion: batch/v1\nkind: CronJob\nmetadata:\n  name: {name}\nspec:"
        yield f'  schedule: "{line}"'
        if zone:
            yield f'  timeZone: "{zone}"'
        yield "  jobTemplate:\n    spec:\n      template:\n        spec:"
        yield "          restartPolicy: OnFailure\n          containers:"
        yield "            - name: my-job\n              image: my-image"


def _tested_cron_job(lines: Sequence[str], zone: str | None, test: str) -> Iterator[str]:
    """Yield Kubernetes CronJob YAML for the cron `lines`, with the command behind a shell `test`.

    The test stands in an `if`, so that a skipped day is not a failed job, which would be retried.
    """
    comment = "  # needs sh and date" + ", and tzdata for the zone" * bool(zone)
    command = (
        f'{comment}\n              command: ["/bin/sh", "-c"]\n              args:\n'
        f"                - |\n                  if {test}; then\n"
        "                    exec /path/to/command\n                  fi"
    )
    for part in _cron_job(lines, zone):
        yield part + command * part.endswith("my-image")


def _seeks_an_hour_across(crossing: Crossing) -> bool:
    """Return whether robfig/cron may get this job wrong at a DST change of half an hour.

    Its search adds whole hours, so after such a change it lands in the middle of an hour.
    """
    hours, minutes = crossing.calendar.hours, crossing.calendar.minutes
    if len(hours) == 24 or not minutes or not hours:
        return False
    if minutes[0] >= 30:
        return crossing.runs_in_hour(1)
    return crossing.is_due() or (hours[0] <= 2 and crossing.is_due(1))


def _seeks_within(hours: int, *kinds: str) -> Callable[[Crossing], bool]:
    """Build a test for whether a job runs within `hours` of a DST change of one of these `kinds`.

    A job that runs in every hour is exempt, since robfig/cron never has to search for its hour.
    """
    return lambda c: c.change.kind in kinds and len(c.calendar.hours) < 24 and c.runs_within(hours)


def _is_first_day_due_east(crossing: Crossing) -> bool:
    return crossing.change.before > timedelta() and crossing.is_first_day_due()


# Its search steps by elapsed hours, which goes wrong at a change that is not one whole hour.
ODD_CHANGE_DEFECTS = (
    ClockDefect("runs-near-change", "half-hour", _seeks_an_hour_across, reach=25, lead=2),
    ClockDefect("runs-near-change", "off-the-hour", _seeks_within(2, "gap", "overlap"), 2, lead=1),
    ClockDefect("runs-near-change", "off-the-hour", _seeks_within(3, "gap"), reach=2),
    ClockDefect("runs-near-change", "several-hours", _seeks_within(2, "overlap")),
)
MIDNIGHT_DEFECTS = (
    ClockDefect("day-lost", "midnight-gap", _is_first_day_due_east, reach=23),
    ClockDefect("extra-day", "midnight-gap", lambda c: c.is_due(-1) and not c.is_due(), reach=24),
)

DIALECT = Dialect(
    name="kubernetes",
    title="Kubernetes",
    group="cloud",
    basis="measured",
    engine="robfig/cron 3.0.1",
    fields=(*fields.BEFORE_WEEKDAY, fields.WEEKDAY_0_TO_6),
    syntax=Syntax(question_mark="anywhere", tolerant=True),
    aliases=fields.USUAL_ALIASES,
    keywords={"@every": read_every},
    signature=r"^@every",
    day_rule="plain-star",
    search_years=5,
    shortest_interval=MINUTE,
    zone_setting="spec.timeZone",
    usual_keys=r">schedule\b",
    style=Style(interval=every_text),
    defects={"Kubernetes (robfig/cron 3.0.1)": (*ODD_CHANGE_DEFECTS, *MIDNIGHT_DEFECTS)},
    zone_prefix_works_in="robfig/cron",
    snippet=_cron_job,
    tested_snippet=_tested_cron_job,
)
