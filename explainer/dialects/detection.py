"""Finds a scheduler by its name, or detects which one a bare expression is written for."""

import re
from collections.abc import Iterable

from explainer.dialects.registry import DETECTED, DIALECTS, canonical_name
from explainer.engine.timing import Union, same_wall_times
from explainer.errors import ScheduleError, unknown_name
from explainer.syntax.dialect import Dialect, Parsed
from explainer.syntax.line import whole_span
from explainer.syntax.parser import MAX_EXPRESSION, parse_as, parse_lines

# Schedulers disagree on steps of weekdays, and on a date beside a weekday. Five fields with
# neither, which most lines are, mean the same to all that accept them.
_UNDISPUTED = re.compile(r"(?:[\d*,/-]+ ){2}(?:[\d*,/-]+ [\d*,/-]+ \*|\* [\d*,/-]+ [\w,-]+)")
# Errors that mean that the text has the wrong shape altogether, like a wrong field count.
_SHAPE_ERRORS = ("unknown-alias", "no-aliases", "bad-calendar", "misplaced-zone-line")


def dialect_named(name: str) -> Dialect:
    """Look a dialect up by its name or a nickname such as `k8s`. Raises ScheduleError."""
    try:
        return DIALECTS[name]
    except KeyError:
        if dialect := DIALECTS.get(canonical_name(name)):
            return dialect
        raise unknown_name("dialect", name, DIALECTS) from None


def detect(
    text: str, seed: str | None = None, among: Iterable[Dialect] = DETECTED.values()
) -> Parsed:
    """Parse an expression with the first of the schedulers `among` that accepts it.

    If none does, raises the ScheduleError of the one that came closest. `seed` is the job's name,
    from which Jenkins picks the values of `H`.
    """
    refusals = []
    for dialect in among:
        if dialect.skip_detection_if and re.fullmatch(
            dialect.skip_detection_if, text.strip()[:MAX_EXPRESSION]
        ):
            raise ScheduleError("hours-or-date", span=whole_span(text))
        try:
            parsed = parse_as(text, dialect, seed)
        except ScheduleError as error:
            refusals.append((dialect, error))
        else:
            # Jenkins accepts text that is only comments, but that is no sign that it is meant.
            if parsed.timing != Union(()):
                return parsed
    if not refusals:
        raise ScheduleError("empty")
    raise min(refusals, key=lambda refusal: _distance(text, *refusal))[1]


def _distance(text: str, dialect: Dialect, error: ScheduleError) -> tuple[bool, bool, int]:
    """Score how far a scheduler was from accepting the text that it refused; lower is closer."""
    words = text.split()
    signed = dialect.signature and re.search(dialect.signature, " ".join(words)[:MAX_EXPRESSION])
    if error.code == "field-count":
        return not signed, True, abs(len(words) - len(dialect.fields))
    if error.code in _SHAPE_ERRORS:
        return not signed, True, MAX_EXPRESSION
    # The more fields a dialect read before it stopped, the better it fits.
    stopped = error.span[0] if error.span else 0
    return not signed, False, -len(text[: stopped + 1].split())


def other_readings(parsed: Parsed, seed: str | None = None) -> list[Parsed]:
    """Parse the same text with other schedulers, and return the results that run at other times.

    For example, weekday 1 is Sunday in Quartz but Monday in Spring. An alias such as `@daily` gives
    none: Jenkins picks another hour for it, but it is still daily. `seed` is the job's name, from
    which Jenkins picks the values of `H`.
    """
    text = parsed.expression
    if text[:1] == "@" or _UNDISPUTED.fullmatch(text) or parsed.dialect.name not in DETECTED:
        return []
    words = text.partition("\n")[0].count(" ") + 1
    readings = []
    for dialect in DETECTED.values():
        fits = words == 1 or words in dialect.layouts
        if fits and dialect is not parsed.dialect:
            try:
                reading = parse_lines(text, dialect, seed)
            except ScheduleError:
                continue
            if not same_wall_times(parsed.timing, reading.timing):
                readings.append(reading)
    return readings
