"""Parses a whole English phrase into the schedule that it asks for."""

from msgspec import Struct

from explainer.conversion.splitting import MAX_LINES, too_many_lines
from explainer.engine.rhythms import LONGEST_CYCLE
from explainer.engine.sets.times import split_into_grids
from explainer.engine.timing import DAY, Calendar, Interval, Reboot, Timing, combine_calendars
from explainer.errors import ScheduleError, Span
from explainer.from_english.clauses import group_clauses
from explainer.from_english.clock import is_guess
from explainer.from_english.dates import resolve_dates
from explainer.from_english.day_groups import is_by_weekday
from explainer.from_english.facts import Amount, Clause, Fact, ambiguous, misfit, uneven
from explainer.from_english.grammar import parse_facts
from explainer.from_english.time_rules import UNITS, WEEK
from explainer.from_english.times_of_day import TimesOfDay, earliest
from explainer.from_english.tokens import tokenize
from explainer.from_english.zones import without_zone

# Something that was assumed about a phrase: the name of the note that tells the user, and the
# resulting first and last run of the day, in seconds since midnight.
Assumption = tuple[str, int, int]


class ParsedPhrase(Struct, frozen=True):
    """The schedule that an English phrase asks for, before it is written in any dialect."""

    timing: Timing
    timezone: str | None = None
    # Set if the phrase is only "every N units", which an interval schedule can also express.
    interval: Interval | None = None
    rhythm_span: Span | None = None
    assumptions: tuple[Assumption, ...] = ()
    counts_from_year: int | None = None


def parse_phrase(text: str) -> ParsedPhrase:
    """Parse an English phrase, such as "every weekday at 9:30am", into the schedule it asks for.

    Raise `ScheduleError`, with the span of the words at fault, if it is unclear.
    """
    text, zone = without_zone(text)
    clauses = group_clauses(parse_facts(tokenize(text)))
    if not clauses:
        raise ScheduleError("empty", example="every weekday at 9:30am")
    interval = span = None
    if len(clauses) == 1 and not clauses[0].exceptions:
        first, *others = facts = clauses[0].facts
        if first.kind == "reboot" and not others:
            return ParsedPhrase(Reboot(), zone)
        if (seconds := _step_seconds(first)) and [f.kind for f in others] in ([], ["from-start"]):
            interval, span = Interval(seconds), first.span
            if others or _is_uneven(seconds):
                return ParsedPhrase(interval, zone, interval, span)
        _refuse_anchored_interval(facts)

    readings = [_calendars(clause) for clause in clauses]
    calendars = tuple(dict.fromkeys(each for found, _ in readings for each in found))
    if len(calendars) > MAX_LINES:
        raise too_many_lines()
    has_years = any(clause.all("years") for clause in clauses)
    first_year = min((each.years[0] for each in calendars if each.years), default=None)
    assumptions = tuple(each for _, assumed in readings for each in assumed)
    timing = combine_calendars(calendars)
    return ParsedPhrase(
        timing, zone, interval, span, assumptions, None if has_years else first_year
    )


def parse_cycle_phrase(text: str) -> tuple[ParsedPhrase, int] | None:
    """Parse a phrase that repeats every few days or weeks into a schedule and a cycle in days.

    "Every other Thursday" gives "every Thursday" and 14. Return None for any other kind of phrase.
    """
    try:
        text, zone = without_zone(text)
        facts = parse_facts(tokenize(text))
        lengths = {_cycle_days(fact) for fact in facts} - {0}
        if len(lengths) != 1 or (length := lengths.pop()) > LONGEST_CYCLE:
            return None
        plain = Amount(1, "day" if length * DAY % WEEK else "week")
        clause, *others = group_clauses(
            [Fact("period", plain, f.span, f.link) if _cycle_days(f) else f for f in facts]
        )
        calendars, assumptions = _calendars(clause)
    except ScheduleError:
        return None
    wish = ParsedPhrase(combine_calendars(calendars), zone, assumptions=tuple(assumptions))
    return None if others else (wish, length)


def _cycle_days(fact: Fact) -> int:
    """Return the length in days of "every 3 days" or "once a fortnight", or 0 for other facts."""
    if (fact.kind, fact.value) == ("count", Amount(1, "fortnight")):
        return 2 * WEEK // DAY
    seconds = _step_seconds(fact) if fact.kind == "period" else 0
    return seconds // DAY if _is_uneven(seconds) else 0


def _step_seconds(fact: Fact) -> int:
    """Return the length in seconds of a fact like "every 5 minutes", or 0 if it is not fixed."""
    if fact.kind == "period":
        return int(UNITS.get(fact.value.unit, 0) * fact.value.number)
    return fact.value if fact.kind == "rhythm" else 0


def _is_uneven(seconds: int) -> bool:
    return seconds not in (0, WEEK) and DAY % seconds > 0


def _refuse_anchored_interval(facts: list[Fact]) -> None:
    """Raise an `uneven-rhythm` error for an interval that must start at a particular moment.

    "Every other Monday at 9" is a 14-day interval only if it is started on a Monday at 9.
    """
    for rhythm in facts:
        if _is_uneven(seconds := _step_seconds(rhythm)):
            anchors = {fact.kind for fact in facts if _is_anchor(fact, seconds)}
            if len(anchors) == len(facts) - 1:  # all the other facts, and one of each kind
                raise uneven(rhythm, seconds)


def _is_anchor(fact: Fact, seconds: int) -> bool:
    if fact.kind == "clock":
        return len(fact.value) == 1 and seconds % DAY == 0
    if fact.kind == "days" and seconds % WEEK == 0:
        days, *others = fact.value.parts
        return not others and is_by_weekday(days) and days.weekdays.bit_count() == 1
    return fact.kind == "start"


def _calendars(clause: Clause) -> tuple[list[Calendar], list[Assumption]]:
    clause.forbid("reboot", "from-start")
    if not clause.facts:
        raise misfit(*clause.exceptions)
    if all(fact.kind in ("months", "years", "needs", "daypart") for fact in clause.facts):
        raise ambiguous(*clause.facts)
    lines = resolve_dates(clause)
    day = TimesOfDay(clause, is_daily=lines == [Calendar()])
    times = day.times()
    grids = split_into_grids(times)
    if len(grids) * len(lines) > MAX_LINES:
        raise too_many_lines()
    calendars = [
        Calendar(*grid, line.days, line.months, line.years) for line in lines for grid in grids
    ]
    if not all(calendar.has_dates() for calendar in calendars):
        raise ScheduleError("never-runs")
    names = [*(fact.value for fact in clause.all("assumed")), *day.assumed]
    timed = [f for f in clause.facts + clause.exceptions if f.kind in ("clock", "window", "start")]
    is_guessed = not clause.all("daypart") and any(is_guess(fact.value) for fact in timed)
    if is_guessed and "first-and-last" not in names:
        names.append("24-hour-clock")
    return calendars, [(name, earliest(times), times.bit_length() - 1) for name in names]
