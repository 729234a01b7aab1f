"""Recognises common typos, which the parser alone reports as a wrong field count or a bad value."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise

from explainer.errors import ScheduleError, Span
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.line_shapes import CRONTAB_FIELDS, Line
from explainer.syntax import Dialect, Parsed
from explainer.syntax.fields import MONTH_NAMES, WEEKDAY_NAMES

_SPACE_IN_FIELD = lazy_regex(r"(?<=\S)[ \t]++([,/-])[ \t]*+|([,/-])[ \t]++(?=\S)")
_JOINT = lazy_regex(r"(?<=[*?\dA-Za-z])(?=[*?])|(?<=[*?])(?=[\dA-Za-z])")
_CLOCK_TIME = lazy_regex(r"(\d\d?):(\d\d)(?=\s++[*?])")
_NUMBER = lazy_regex(r"(?<![^ (])[0-9]{1,2}(?![^ )])")
# `JAN MON` is two fields, so the names must be of one kind.
_NAMES_IN_A_ROW = "|".join(
    rf"(?<= )(?i:{name})(?: ++(?i:{name}))++(?![^ )])"
    for name in map("|".join, (WEEKDAY_NAMES, MONTH_NAMES))
)


def explain_typo(
    error: ScheduleError, line: Line, dialect: Dialect | None, parse: Callable[[str], Parsed]
) -> ScheduleError:
    """Return an error that names the likely typo in a line, or else the parser's own `error`.

    For example, `0 9 * * 1, 3` gets "remove the space" rather than "too many fields". `parse` is
    used to check that a typo's fix is valid.
    """
    if error.code in ("too-long", "unknown-timezone"):
        return error
    for typo in _possible_typos(line.schedule):
        with suppress(ScheduleError):  # a typo is the cause only if its fix parses
            return _with_context_from(error, typo, parse(typo.fix or "").dialect.name)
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
    return _with_context_from(error, cause, error.dialect)


def _with_context_from(
    error: ScheduleError, cause: ScheduleError, dialect: str | None
) -> ScheduleError:
    cause.dialect, cause.expression, cause.expression_span = dialect, error.expression, cause.span
    return cause


def _possible_typos(text: str) -> Iterator[ScheduleError]:
    """Yield an error for each typo the schedule may have, with the corrected text as its fix."""
    yield from _commas_between_fields(text)
    yield from _spaces_in_list(text)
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


def _commas_between_fields(text: str) -> Iterator[ScheduleError]:
    """Yield an error if the fields are separated by commas, as in `0,9,*,*,*`.

    If the text has spaces, as in `0, 9,17, *, *, *`, only a comma before a space ends a field.
    """
    if re.search(r"[*?],", text) and text.count(",") >= CRONTAB_FIELDS - 1:
        fix = re.sub(r", ++|,$" if " " in text else ",", " ", text).rstrip()
        yield ScheduleError("commas-between-fields", span=(0, len(text)), fix=fix)


def _spaces_in_list(text: str) -> Iterator[ScheduleError]:
    """Yield an error for each list written with spaces for commas, as in `0 9 * * MON WED`.

    A list of numbers needs three items, as in `0 2 8 14 * * *`, since two could be two fields.
    """
    names = (found.span() for found in re.finditer(_NAMES_IN_A_ROW, text))
    for start, end in (*names, *_rising_numbers(text)):
        fix = text[:start] + ",".join(text[start:end].split()) + text[end:]
        yield ScheduleError("spaces-in-list", span=(start, end), fix=fix, value=text[start:end])


def _rising_numbers(text: str) -> Iterator[Span]:
    """Yield the spans of three or more rising numbers in a row that may be meant as one list."""
    runs: list[list[re.Match[str]]] = []
    for number in _NUMBER.finditer(text):
        last = runs[-1][-1] if runs else None
        if last and text[last.end() : number.start()].isspace() and int(last[0]) < int(number[0]):
            runs[-1].append(number)
        else:
            runs.append([number])
    for run in runs:
        values = [int(number[0]) for number in run]
        is_even = len({later - earlier for earlier, later in pairwise(values)}) == 1
        # The first number may be a field of its own, as the 0 in `0 2 8 14` is.
        for listed in (run, run[1:]) if is_even or values[0] else (run[1:],):
            if len(listed) > 2:
                yield listed[0].start(), listed[-1].end()
