"""Finds the schedules of systemd timers, including their drop-in files."""

import re
from collections.abc import Iterator
from math import ceil

from msgspec.structs import replace

from explainer.errors import ScheduleError
from explainer.extract.assumptions import default_assumption
from explainer.extract.file import File
from explainer.extract.formats import SCRIPTS, scalars, uses_tolerant_parser
from explainer.extract.formats.node import normalize_key
from explainer.extract.job import Job, Product, Remark, disabled_by
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.placeholders import PLACEHOLDER, placeholder_default, placeholder_name
from explainer.extract.shell.job_scripts import with_service

_LINE = lazy_regex(
    r"(?m)^[ \t]*+(?:\[(?P<section>[\w-]++)\]|(?P<key>(?i:OnCalendar)|On\w+Sec|RandomizedDelaySec)"
    r"[ \t]*+(?P<equals>=?)[ \t]*+(?P<value>(?:[^\n\\]|\\(?:\n(?:[ \t]*+[#;].*+\n)*+)?)*+))"
)
_SECONDS_BY_UNITS = {
    "us usec": 1e-6,
    "ms msec": 1e-3,
    "s sec second seconds": 1,
    "m min minute minutes": 60,
    "h hr hour hours": 3600,
    "d day days": 86_400,
    "w week weeks": 604_800,
    "M month months": 2_629_800,
    "y year years": 31_557_600,
}
_SECONDS = {unit: size for units, size in _SECONDS_BY_UNITS.items() for unit in units.split()}
_SPAN_PART = r"([0-9]{1,9}+(?:\.[0-9]{1,9}+)?) *+([A-Za-z]*+) *+"


def read(file: File) -> list[Job]:
    """Return the jobs in a systemd timer or drop-in file, with the timer's random delay."""
    is_drop_in = file.folder.endswith(".timer.d")
    unit = _timer_name(file) or ""
    parts = (
        file.beside(f"../{unit}", "*.conf") if is_drop_in else file.beside(unit, f"{unit}.d/*.conf")
    )
    delays = [
        _seconds(setting["value"])
        for part in [*parts] or [file]
        for _, section, setting in _settings(part)
        if (section, setting["key"]) == ("Timer", "RandomizedDelaySec")
    ]
    delay = (delays[-1] or 0) if delays else 0
    jobs, service = _with_drop_ins(file, unit, is_drop_in), _service_text(file, unit, is_drop_in)
    return with_service([replace(job, random_delay=delay) for job in jobs], service)


def _service_text(file: File, unit: str, is_drop_in: bool) -> str:
    """Return the text of the `.service` unit that a timer starts, or "" if it is not found.

    `file` belongs to the timer named `unit`, and `is_drop_in` says that it is in a `.timer.d`
    folder. For a paste with at most one timer, the whole paste is returned.
    """
    if not file.path:
        return file.text if file.text.count("[Timer]") < 2 else ""
    named = re.search(r"(?m)^Unit=([\w@.-]+)", file.text)
    name = named[1] if named else f"{unit.removesuffix('.timer')}.service"
    return next((each.text for each in file.beside("../" * is_drop_in + name)), "")


def read_scripts(file: File) -> list[Job]:
    """Return the systemd jobs in a shell script: a timer it writes, or `--on-calendar` options."""
    if file.path and file.has("[Timer]"):
        return [replace(job, name=None) for job in read(file) if not job.error]
    keys = r"oncalendar$|^calendar $" if file.has("systemd-analyze") else "oncalendar$"
    values = scalars(file) if uses_tolerant_parser(file) and not any(_settings(file)) else ()
    return [
        _job(node.line, node.text)
        for node in values
        if node.text and re.search(keys, normalize_key(node.key))
    ]


def _with_drop_ins(file: File, unit: str, is_drop_in: bool) -> list[Job]:
    jobs, resets = file.parsed(_parse_timer)
    later = file.beside("*.conf" if is_drop_in else f"{unit}.d/*.conf")
    if any(
        each.parsed(_parse_timer)[1] for each in later if not is_drop_in or each.name > file.name
    ):
        return [replace(each, disabled=True, off_reason=Remark("drop-in")) for each in jobs]
    if is_drop_in and jobs and not resets:
        timer = next(file.beside(f"../{unit}"), None)
        earlier = [each for each in file.beside("*.conf") if each.name < file.name]
        parts = [each.parsed(_parse_timer) for each in (*filter(None, [timer]), *earlier)]
        # A timer that is not here is the system's, and nearly all of those have a schedule.
        has_schedule = timer is None
        for its_own, its_resets in parts:
            has_schedule = any(job.text for job in its_own) or (has_schedule and not its_resets)
        if has_schedule:
            return [replace(jobs[0], remarks=(Remark("drop-in-adds"),)), *jobs[1:]]
    return jobs


def _timer_name(file: File) -> str | None:
    """Return a timer's unit name. For a drop-in in `tidy.timer.d/`, that is `tidy.timer`."""
    folder = file.folder.rpartition("/")[2]
    return folder.removesuffix(".d") if folder.endswith(".timer.d") else file.name or None


def _parse_timer(file: File) -> tuple[list[Job], bool]:
    """Return the jobs in one timer file, and whether it clears those of earlier files.

    An empty setting such as `OnCalendar=` clears all the schedules before it.
    """
    standing: list[Job] = []
    cleared: list[Job] = []
    faults, resets = [], False
    relative: list[tuple[int, str, int | None]] = []
    for line, section, setting in _settings(file):
        value = re.sub(r"\\\n(?:\s*+[#;].*\n)*", " ", setting["value"]).strip()
        is_calendar = setting["key"].lower() == "oncalendar"
        job = replace(_job(line, value), name=_timer_name(file))
        if setting["key"] == "RandomizedDelaySec":
            continue
        if is_calendar and (setting["key"] != "OnCalendar" or not setting["equals"]):
            faults.append(replace(job, text=None, error=ScheduleError("unreadable-line")))
        elif section != "Timer":
            error = ScheduleError("misplaced-setting", example="[Timer]")
            faults += [replace(job, error=error)] * bool(is_calendar and value)
        elif not value:
            # An empty value for any of a timer's settings clears them all.
            cleared, standing, relative, resets = cleared + standing, [], [], True
        elif is_calendar:
            standing.append(job)
        else:
            relative.append((line, setting["key"], _seconds(value)))
    if relative and not standing:
        error = ScheduleError("relative-timer", triggers=tuple(each[1:] for each in relative[:9]))
        faults.append(Job(relative[0][0], None, "systemd", name=_timer_name(file), error=error))
    lost = (
        replace(
            each,
            disabled=True,
            off_reason=disabled_by("OnCalendar="),
            remarks=(Remark("timer-reset"),),
        )
        for each in cleared
    )
    return faults + (standing or list(lost)), resets


def _settings(file: File) -> Iterator[tuple[int, str | None, re.Match[str]]]:
    section = None if file.path else "Timer"  # a paste may leave out the heading
    for found in _LINE.finditer(file.text):
        section = found["section"] or section
        # In a paste, `OnCalendar: daily` and `OnCalendar = "daily";` are other tools' settings.
        is_own = file.path or (found["equals"] and not found["value"].startswith('"'))
        if found["key"] and is_own:
            yield file.line_at(found.start("key")), section, found


def _seconds(span: str) -> int | None:
    """Convert a systemd time span such as `1h 30min` to seconds, or None if it is invalid."""
    if not re.fullmatch(f"(?:{_SPAN_PART})++", span := span.strip()[:200]):
        return None
    parts = [(float(number), unit or "s") for number, unit in re.findall(_SPAN_PART, span)]
    is_known = all(unit in _SECONDS for _, unit in parts)
    return ceil(sum(number * _SECONDS[unit] for number, unit in parts)) if is_known else None


def _job(line: int, value: str) -> Job:
    job = Job(line, value, "systemd", joins_neighbours=True)
    if "%" not in value and not PLACEHOLDER.search(value):
        return job
    if default := placeholder_default(value):
        return replace(
            job, text=default[0], assumed=(default_assumption(placeholder_name(value), default[0]),)
        )
    return replace(job, text=None, needs=placeholder_name(value))


_WORDS = ("oncalendar", "bootsec", "startupsec", "activesec")
TIMER = Product(("*.timer", "*.timer.d/*.conf"), _WORDS, read)
SCRIPT = Product(SCRIPTS, ("calendar",), read_scripts)
