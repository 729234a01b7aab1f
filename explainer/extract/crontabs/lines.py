"""Turns crontab lines into jobs, following the rules of the daemon that reads them."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from explainer.errors import ScheduleError
from explainer.extract.crontabs.daemons import Daemon
from explainer.extract.crontabs.programs import line_program_name
from explainer.extract.job import COMMAND_SETTINGS, Job, Remark, Zone
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.line_shapes import (
    SYSTEM_PATH,
    ZONE_PREFIX,
    Line,
    is_field,
    looks_like_schedule,
    split_line,
)
from explainer.extract.placeholders import PLACEHOLDER
from explainer.extract.zones import variable_zone, zone_after_fields

_TEMPLATE_LOGIC = lazy_regex(r"(?:\{[%#]|<%(?!=)|\{\{-? *(?:if|else|end|range|with)\b).*[}>]$")
_PLAIN_JOB = lazy_regex(
    r"((?:[\d*][\d*,/-]*+[ \t]++){4}[\w*][\w*,/-]*+)[ \t]++((?:/[a-z]{2}|[a-z]{2}[a-z/.-]{2}).*)"
)
_RANDOM_FIELD = lazy_regex(r"(?:\S++\s++){0,4}?[\d,]*+~[\d,/]*+\s")
_USER = lazy_regex(r"[A-Za-z_][\w.:-]*+\$?")
# Common programs. One of these in the user column means that the user was left out.
_PROGRAMS = lazy_regex(
    r"(?:ba)?sh|cd|curl|echo|env|find|flock|nice|php|python3?|run-parts|sleep|sudo|timeout|wget"
)
_VARIABLE = lazy_regex(r"""(["']?)([A-Za-z_][^\s="']*+)\1[ \t]*+=[ \t]*+(?:(["'])(.*)\3|(.*))""")
# A line's number and text, the comment above it, and the name and value that it sets, if any.
Entry = tuple[int, str, str, tuple[str, str] | None]


def crontab_entries(lines: Iterable[tuple[int, str]]) -> Iterator[Entry]:
    """Parse each numbered crontab line that is not blank or a comment.

    Yield its number, its text, the comment just above it, and a (name, value) pair if it sets a
    variable, or else None.
    """
    comment = ""
    for number, written in lines:
        line = written.strip(" \t")
        if not line or line[0] == "#":
            comment = line.lstrip("# \t")
        elif variable := _VARIABLE.fullmatch(line):
            yield number, line, comment, (variable[2], variable[4] or variable[5] or "")
        else:
            yield number, line, comment, None
            comment = ""


def crontab_jobs(lines: Iterable[tuple[int, str]], daemon: Daemon) -> Iterator[Job]:
    """Yield a job for each numbered crontab line, applying variables such as `CRON_TZ` above it.

    A malformed line gives a job with an `error`, so that it is reported.
    """
    zone = daemon.zone and Zone(None if PLACEHOLDER.search(daemon.zone) else daemon.zone)
    job = Job(0, None, daemon.dialect, zone or None)
    has_user = daemon.has_system_crontabs and bool(SYSTEM_PATH.search(daemon.path))
    for number, line, _, variable in crontab_entries((n, text.strip()) for n, text in lines):
        if variable and not looks_like_schedule(line):
            job = _with_variable(job, daemon, *variable)
            continue
        if plain := _PLAIN_JOB.match(line):
            schedule, command = plain[1], plain[2]
        elif _TEMPLATE_LOGIC.match(line):
            continue
        else:
            if daemon.takes_dash and re.match(r"-[\d*@~]", line):
                line = line[1:]
            shape = split_line(line)
            schedule, command = shape.schedule, shape.command or ""
            if _RANDOM_FIELD.match(line):
                yield replace(job, line=number, is_line=True, error=ScheduleError("random-value"))
                continue
            # This may be the rest of a command, with a secret in it, so do not quote it.
            if not (schedule or ZONE_PREFIX.match(line) or PLACEHOLDER.match(line)):
                yield replace(
                    job, line=number, is_line=True, error=ScheduleError("unreadable-line")
                )
                continue
        error = _command_error(command, has_user)
        program = command.split(None, 1)[-1] if has_user and command else command
        is_line = not (
            plain or _splits_cleanly(schedule, command) or (schedule and not daemon.dialect)
        )
        text = line if is_line else schedule
        # A system crontab may be pasted or kept under any name, so others may have users too.
        name = line_program_name(Line(schedule, 5, command), (has_user and not error) or None)
        yield replace(
            job, line=number, text=text, name=name, error=error, command=program, is_line=is_line
        )


def is_job_line(line: str) -> bool:
    """Return True if the line is a whole crontab job: five fields or an alias, and a command."""
    if not re.match(r"[\d*@]", line) or not looks_like_schedule(line):
        return False
    shape = split_line(line)
    is_whole = shape.fields == 5 or line[0] == "@"
    return bool(shape.command) and is_whole and not zone_after_fields(line)


def is_mostly_jobs(lines: list[str]) -> bool:
    """Return True if at least half of the lines, comments and variables aside, are crontab jobs."""
    entries = [
        line for line in map(str.strip, lines) if line and not re.match(r"#|[\w-]++ *=", line)
    ]
    return 0 < len(entries) <= 2 * sum(map(is_job_line, entries))


def _splits_cleanly(schedule: str, command: str) -> bool:
    """Return True if it is clear where a line's schedule ends and its command starts."""
    words = schedule.split()
    is_whole = all(map(is_field, words)) if len(words) == 5 else re.fullmatch("@[a-z]+", schedule)
    return bool(is_whole and re.match(r"[A-Za-z/.$~(\[_]", command))


def _with_variable(job: Job, daemon: Daemon, name: str, value: str) -> Job:
    if name in COMMAND_SETTINGS and not daemon.ignores_zone_variables:
        job = replace(job, environment=tuple((dict(job.environment) | {name: value}).items()))
    if name not in ("CRON_TZ", "TZ"):
        return job
    if daemon.ignores_zone_variables:
        return replace(job, remarks=(Remark("zone-not-read", {"key": name, "setting": "ENV TZ"}),))
    value = re.split("[\"']", value.lstrip("\"'"))[0].strip()  # a comment may follow its quotes
    return replace(job, zone=variable_zone(name, value, job.zone))


def _command_error(command: str, has_user: bool) -> ScheduleError | None:
    """Return an error if a crontab line lacks its command, or the user name that it needs."""
    words = command.split(None, 2)
    if words and has_user and not PLACEHOLDER.match(words[0]):
        if not _USER.fullmatch(words[0]) or _PROGRAMS.fullmatch(words[0]):
            return ScheduleError("missing-user")
        del words[0]
    return ScheduleError("missing-command") if not words or words[0][0] == "#" else None
