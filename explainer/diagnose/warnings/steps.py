"""Warnings for steps that do not repeat as evenly as they seem to, such as `*/7` minutes."""

from collections.abc import Sequence
from itertools import pairwise

from explainer.describe import Translator
from explainer.describe.errors import shown
from explainer.diagnose.warnings.case import CaseLine
from explainer.diagnose.warnings.entries import RuleResult, warning, wording
from explainer.diagnose.warnings.misread_text import drops_step
from explainer.engine.spacing import find_step
from explainer.engine.timing import DAY, HOUR, MINUTE, calendars_of
from explainer.syntax import Dialect
from explainer.syntax.corrections import as_fix, format_number, last_in_cycle
from explainer.syntax.fields import DAY_FIELDS
from explainer.syntax.parts import Field, ParsedField, Term
from explainer.syntax.writer import format_interval, values_text

NEXT_UP = {"second": "minute", "minute": "hour"}
_MOST_LINES = 5
_SECONDS = {"second": 1, "minute": MINUTE, "hour": HOUR, "day-of-month": DAY, "day-of-week": DAY}
_STARTS_OVER = {
    "second": wording("The count starts over with each minute."),
    "minute": wording("The count starts over with each hour."),
    "hour": wording("The count starts over with each day."),
    "day-of-week": wording("The count starts over with each week."),
    "day-of-month": wording("The count starts over with each month."),
    "month": wording("The count starts over with each year."),
}
_MONTH_LENGTHS = (28, 29, 30, 31)
# Nobody means a longer step as a rhythm.
_LONGEST_STEP = 1_000_000
_MOST_MERGED_RUNS = 15_000


@warning("field", "step-restarts", for_any_scheduler=True)
def step_restarts(line: CaseLine, field: ParsedField) -> RuleResult:
    if "/" not in field.text:
        return None
    term, words = field.terms[0], line.words
    if not _heeds_step(line, term) or not _restarts(line, field, term) or _is_evened_out(line):
        return None
    step = term.step or 1
    uneven = line.sentence(
        "{value} does not keep a steady gap of {duration}.",
        field,
        duration=_duration(step, field.name, words),
    )
    cause = words.joined(uneven, line.sentence(_STARTS_OVER[field.name]))
    if line.is_only_example(field.name):
        return cause
    gaps = [_duration(gap, field.name, words) for gap in _gaps(field, line.spec(field.name))]
    real = line.sentence("The real gap is {durations}.", durations=words.one_of(gaps))
    above = line.fields.get(NEXT_UP.get(field.name, ""))
    first = field.values[0] if term.kind == "hash" else term.first
    steady = steady_lines(line.dialect, field.name, first, step, above.values if above else ())
    if len(steady) != 1 and (interval := _as_interval(line, field, step)):
        return words.joined(cause, real), interval
    fix = line.fix(*steady) if steady else None
    together = line.sentence("A steady gap takes several lines, used together.")
    return words.joined(cause, real, together if fix and steady[1:] else None), fix


def _is_evened_out(line: CaseLine) -> bool:
    """Return whether the schedule's other lines fill this line's gaps, making the runs even."""
    own = line.calendar
    alike = [each for each in calendars_of(line.parsed.timing) if each.days == own.days]
    if not own.runs_a_day < sum(each.runs_a_day for each in alike) <= _MOST_MERGED_RUNS:
        return False
    times = tuple(sorted({time for each in alike for time in each.times_of_day()}))
    return len(times) > own.runs_a_day and find_step(times) is not None


@warning("field", "step-too-wide", for_any_scheduler=True)
def step_too_wide(line: CaseLine, field: ParsedField) -> RuleResult:
    for term in field.terms:
        if not _heeds_step(line, term) or not _is_too_wide(line, field, term):
            continue
        only = format_number(term.first, line.spec(field.name), term.text)
        text = ",".join(only if other is term else other.text for other in field.terms)
        # `MON-MON/2` was meant as every other Monday, which no line can say.
        is_meant = term.step == line.spec(field.name).cycle or term.first < term.last
        return line.sentence(
            "The step in {value} is too large to reach a second value in the {field} field, so it "
            "means just {meaning}.",
            field,
            value=term.text,
            meaning=shown(only, line.words),
        ), line.fix({field.name: text}) if is_meant else None
    return None


def _heeds_step(line: CaseLine, term: Term) -> bool:
    return (term.step or 1) > 1 and not drops_step(term, line.dialect)


def _restarts(line: CaseLine, field: ParsedField, term: Term) -> bool:
    """Return whether a step leaves an uneven gap when its field starts over.

    `*/7` in the minutes does: minute 56 is followed by minute 0.
    """
    step, spec = term.step or 1, line.spec(field.name)
    if step > _LONGEST_STEP or (spec.cycle % step == 0 and field.name != "day-of-month"):
        return False
    if len(field.terms) > 1 or field.forms or field.name == "year":
        return False
    if field.name in DAY_FIELDS and line.mixes_day_fields():
        return False
    if term.kind in ("range", "hash"):
        # An `H` for the date ends on the 28th. `MON-SUN/2` picks days rather than a rhythm.
        top = 28 if field.name == "day-of-month" else last_in_cycle(spec)
        if term.first >= spec.low + step or term.last < top or field.name == "day-of-week":
            return False
    # `*/45 9 * * *` never comes round to the next hour.
    above = line.fields.get(NEXT_UP.get(field.name, ""))
    return not above or any(later - earlier == 1 for earlier, later in pairwise(above.values))


def _is_too_wide(line: CaseLine, field: ParsedField, term: Term) -> bool:
    step = term.step or 1
    if not 0 <= term.last - term.first < step or field.forms or term.kind == "hash":
        return False
    if step == line.spec(field.name).cycle and line.dialect.syntax.step_cap == "cycle":
        return False
    if _restarts(line, field, term):
        return False
    # `*/100,1-7` keeps a leading star on purpose, so that both day fields must match.
    return not (term.kind == "star" and field.name in DAY_FIELDS and line.mixes_day_fields())


def _gaps(field: ParsedField, spec: Field) -> list[int]:
    gaps = set()
    for cycle in _MONTH_LENGTHS if field.name == "day-of-month" else (spec.cycle,):
        if values := [value for value in field.values if value <= cycle]:
            gaps |= {later - earlier for earlier, later in pairwise([*values, values[0] + cycle])}
    return sorted(gaps, reverse=True)


def _duration(count: int, field: str, words: Translator) -> str:
    if field in _SECONDS:
        return words.duration(count * _SECONDS[field])
    from babel.units import format_unit

    return format_unit(count, "duration-month", locale=words.locale)


def _as_interval(line: CaseLine, field: ParsedField, step: int) -> str | None:
    """Suggest an interval (`@every`, `rate()`) in place of an uneven step such as `*/7` in `field`.

    Return None if the step is in a day field, other fields or lines restrict the schedule, or the
    dialect cannot write the interval.
    """
    # An interval counts from when it is set up, so a step of days would lose its time of day.
    if field.name in DAY_FIELDS or line.parsed.timing is not line.calendar:
        return None
    unit = _SECONDS.get(field.name, 0)
    for other in line.fields.values():
        is_smaller = _SECONDS.get(other.name, DAY) < unit
        if other is not field and other.text not in (("0", "00") if is_smaller else ("*", "?")):
            return None
    return as_fix(format_interval(line.dialect, step * unit) or "", line.dialect)


def steady_lines(
    dialect: Dialect, name: str, first: int, step: int, above: Sequence[int]
) -> list[dict[str, str]]:
    """Return lines that together keep an even step that one line cannot: two for 90 minutes.

    The step starts at value `first` of field `name`, and `above` holds the values of the next
    larger field. Each line maps those two fields' names to their text. The list is empty if this is
    impossible or needs too many lines.
    """
    spec, spec_above = dialect.field(name), dialect.field(NEXT_UP.get(name, ""))
    if not (spec and spec_above and above) or len(above) != above[-1] - above[0] + 1:
        return []
    start, end = above[0] * spec.cycle, (above[-1] + 1) * spec.cycle
    if len(above) == spec_above.cycle:
        if end % step:
            return []
        first %= step
    rounds: dict[int, list[int]] = {}
    for mark in range(start + first, end, step):
        rounds.setdefault(mark % spec.cycle, []).append(mark // spec.cycle)
    marks: dict[str, list[int]] = {}
    for mark, values in rounds.items():
        marks.setdefault(values_text(values, spec_above, dialect), []).append(mark)
    lines = [
        {name: values_text(sorted(values), spec, dialect), spec_above.name: text}
        for text, values in marks.items()
    ]
    return lines if len(lines) <= _MOST_LINES else []
