"""Slips of the hand, which the parser can only report as a wrong count or a bad value."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from explainer.errors import ScheduleError
from explainer.extract.line_shapes import CRONTAB_FIELDS, Line
from explainer.syntax import Dialect, Parsed

_SPACE_IN_FIELD = re.compile(r"(?<=\S)[ \t]++([,/-])[ \t]*+|([,/-])[ \t]++(?=\S)")
_JOINT = re.compile(r"(?<=[*?\dA-Za-z])(?=[*?])|(?<=[*?])(?=[\dA-Za-z])")
_CLOCK_TIME = re.compile(r"(\d\d?):(\d\d)(?=\s++[*?])")


def with_cause(
    error: ScheduleError, line: Line, dialect: Dialect | None, parse: Callable[[str], Parsed]
) -> ScheduleError:
    """The parser's error, or one that names its cause better."""
    if error.code in ("too-long", "unknown-timezone"):
        return error
    for slip in _slips_in(line.schedule):
        with suppress(ScheduleError):  # a slip is the cause only if its repair is valid
            return _in_place_of(error, slip, parse(slip.fix or "").dialect.name)
    has_own_crontab = dialect and dialect.takes_command and not dialect.is_unix_cron
    if error.code != "field-count" or has_own_crontab:
        return error
    if line.command and line.fields < CRONTAB_FIELDS:
        cause = ScheduleError("missing-fields", span=error.span, found=line.fields)
    elif dialect and dialect.takes_command and line.fields > CRONTAB_FIELDS:
        sixth = line.schedule.split()[CRONTAB_FIELDS]
        cause = ScheduleError("extra-field", span=error.span, value=sixth)
    else:
        return error
    return _in_place_of(error, cause, error.dialect)


def _in_place_of(error: ScheduleError, cause: ScheduleError, dialect: str | None) -> ScheduleError:
    cause.dialect, cause.expression, cause.expression_span = dialect, error.expression, cause.span
    return cause


def _slips_in(text: str) -> Iterator[ScheduleError]:
    """Each slip that the text may have, with its repair as the fix."""
    if space := _SPACE_IN_FIELD.search(text):
        fix = _SPACE_IN_FIELD.sub(r"\1\2", text)
        mark = space[1] or space[2]
        yield ScheduleError("space-in-field", span=space.span(), fix=fix, value=mark)
    if (at := text.find("\\")) >= 0:
        yield ScheduleError("backslash-step", span=(at, at + 1), fix=text.replace("\\", "/"))
    if len(text.split()) < 5 and _JOINT.search(text):
        yield ScheduleError("joined-fields", span=(0, len(text)), fix=_JOINT.sub(" ", text))
    if time := _CLOCK_TIME.match(text):
        days = text[time.end() :].split()
        # `09:30 * * * *` has a star too many.
        for kept in (days[1:], days) if days[0] == "*" and len(days) == 4 else (days,):
            fix = " ".join([str(int(time[2])), str(int(time[1])), *kept])
            yield ScheduleError("clock-time", span=time.span(), fix=fix, value=time[0])
