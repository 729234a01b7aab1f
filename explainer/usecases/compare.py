"""`compare`: whether two schedules are the same for all time, and if not, how they differ."""

from datetime import UTC, datetime
from typing import Any
from zoneinfo import ZoneInfo

from msgspec import Struct
from msgspec.structs import replace

from explainer.conversion.notes import RUNS_IN_UTC
from explainer.describe import Translator
from explainer.describe.errors import translate_error
from explainer.describe.sentence import describe
from explainer.describe.translator import message
from explainer.diagnose.job_runs import JobRuns
from explainer.diagnose.repairs.refusals import explain_refusal
from explainer.diagnose.warnings.case import Case, build_case
from explainer.diagnose.warnings.job_facts import DATE_TEST, describe_job, list_facts
from explainer.dialects import DialectName
from explainer.engine.sets.comparing import find_differences
from explainer.engine.timing import LAST_YEAR, Interval, calendars_of
from explainer.errors import ScheduleError
from explainer.extract import Reading
from explainer.inputs import Moment, TimeZone, moment_from, zone_from
from explainer.syntax import Parsed
from explainer.usecases.arguments import (
    normalize_arguments,
    read,
    requested_translator,
    schedulers_zone,
)
from explainer.usecases.difference import IN_SIDE, ONLY_IN, Excess, difference
from explainer.usecases.explain import DEFAULT_COUNT, checked_count
from explainer.usecases.why import CAVEATS, caveats

_MORE_RUNS_TRIED = 200
_NOT_DIFFERENCES = (*CAVEATS, DATE_TEST)  # facts about a job that do not count as a difference
MESSAGES = {
    "too-many-years": message(
        "error",
        "These schedules have too many different years or seconds to compare. "
        "The limit is {limit}.",
    )
}


class Side(Struct, frozen=True):
    """How one of the two compared schedules was interpreted."""

    expression: str
    dialect: str
    timezone: str
    description: str
    guessed: bool = False
    disabled: bool = False
    scheduler: str | None = None  # the scheduler's display name; None if `guessed`


class Comparison(Struct, frozen=True):
    same: bool
    description: str
    only_first: list[datetime]  # the next runs that only the first has, in its zone
    only_second: list[datetime]  # the same for the second, in its own zone
    first: Side
    second: Side
    locale: str
    is_example: bool  # the answer uses a made-up Jenkins job name, as none was given


def compare(
    first: str,
    second: str,
    first_dialect: DialectName | str | None = None,
    second_dialect: DialectName | str | None = None,
    timezone: TimeZone | None = None,
    second_timezone: TimeZone | None = None,
    after: Moment | None = None,
    locale: str | None = None,
    count: int = DEFAULT_COUNT,
    seed: str | None = None,
    clock: str | int | None = None,
) -> Comparison:
    """Say whether two schedules have the same runs, and if not, how they differ.

    Runs are compared from `after` (default: now).

    Each may be an expression, pasted text or an English phrase. `timezone` also applies to the
    second, unless that has its own zone or is for another scheduler whose default is UTC, such as
    EventBridge. Bad input raises a translated `ScheduleError`.
    """
    arguments = normalize_arguments(
        first=first,
        second=second,
        first_dialect=first_dialect,
        second_dialect=second_dialect,
        timezone=timezone,
        second_timezone=second_timezone,
        after=after,
        locale=locale,
        count=count,
        seed=seed,
        clock=clock,
    )
    return _comparison(arguments)


def _comparison(arguments: dict[str, Any]) -> Comparison:
    words = requested_translator(arguments["locale"], arguments["clock"])
    sides = [_read_side(arguments, words)]
    sides.append(_read_side(arguments, words, first=sides[0][0].parsed))
    (first, first_zone), (second, _) = ((each.parsed, zone) for each, zone, _ in sides)
    try:
        after, count = (
            moment_from(arguments["after"], first_zone),
            checked_count(arguments["count"]),
        )
        cases = [build_case(reading, zone, after, 1, asked) for reading, zone, asked in sides]
        first, second = (case.reading.parsed for case in cases)
        # Two jobs that are both switched off are compared as they would run.
        are_both_off = all(case.disabled for case in cases)
        ours, theirs = (_comparable_runs(case, are_both_off) for case in cases)
        only = _differences(
            ours, theirs, after, count, max(_last_year(first, second), after.year + 1)
        )
    except ScheduleError as error:
        raise translate_error(error, words, MESSAGES) from None

    are_plain = ours.is_plain and theirs.is_plain
    is_unfixed = ours.is_unfixed or theirs.is_unfixed
    if is_unfixed or _is_sampled(ours, theirs):
        has_same_times = first.timing == second.timing and ours.days_later == theirs.days_later
        has_same_times = has_same_times and not any(only)
    else:
        has_same_times = not any(only)
    same = has_same_times and _settings_key(cases[0]) == _settings_key(cases[1])
    if same and is_unfixed:
        sentences = [words.say("question", "They are the same, if they are started together.")]
    elif same:
        day = words.date(after.astimezone(first_zone))
        sentences = [
            words.say("question", "They are the same: every run from {date} on.", date=day)
        ]
    else:
        sentences = [words.say("question", "They are not the same.")]
        if is_unfixed and first.timing != second.timing:
            quoted = (
                words.quoted_words(describe(side, words.for_embedding)) for side in (first, second)
            )
            sentences += [
                words.say(*text, runs=runs)
                for text, runs, side in zip(ONLY_IN, quoted, (ours, theirs), strict=True)
                if not side.is_off
            ]
        elif any(only):
            excess = [
                Excess(r.timing, r.zone, o) for r, o in zip((ours, theirs), only, strict=True)
            ]
            sentences += difference(excess, after, words, are_plain)
    for case, text in zip(cases, IN_SIDE, strict=True):
        facts = [
            fact for code, fact in list_facts(case, words).items() if code not in _NOT_DIFFERENCES
        ]
        sentences += [words.say(*text, sentence=words.joined(*facts))] if facts else []
    is_zone_withheld = not arguments["second_timezone"] and _stays_in_utc(cases[1].reading, first)
    could_match_zone = first_zone.key != "UTC" and second.dialect.zone_place != "none"
    if not same and is_zone_withheld and could_match_zone:
        sentences.append(words.say(*RUNS_IN_UTC, dialect=second.dialect.title))
    only_first, only_second = (
        [run.astimezone(case.zone) for run in runs if case.runs or case.job_runs.is_plain]
        for case, runs in zip(cases, only, strict=True)
    )
    return Comparison(
        same,
        words.joined(*sentences, *dict.fromkeys(s for case in cases for s in caveats(case, words))),
        only_first,
        only_second,
        _side(cases[0], words),
        _side(cases[1], words),
        str(words.for_descriptions.locale),
        first.is_example or second.is_example,
    )


def _stays_in_utc(second: Reading, first: Parsed) -> bool:
    """Return whether the second schedule is in UTC, whatever zone was given for the first.

    That is so if it names no zone and is for another scheduler, whose default is UTC. For example,
    the zone of a crontab's machine says nothing about an EventBridge rule.
    """
    dialect = second.parsed.dialect
    is_other = not second.guessed and dialect.name != first.dialect.name
    return is_other and dialect.utc_by_default and not second.timezone


def _comparable_runs(case: Case, are_both_off: bool) -> JobRuns:
    """Return a job's runs, prepared for comparison with another job's.

    Times at which a job only may run count as runs, and a start or end that is already past is
    dropped. With `are_both_off`, both jobs are disabled, and are compared as if they were not.
    """
    runs = replace(case.job_runs, is_window=False, is_off=case.disabled and not are_both_off)
    has_started = runs.first and runs.first <= case.after and not isinstance(runs.timing, Interval)
    return replace(
        runs, first=None if has_started else runs.first, last=None if case.disabled else runs.last
    )


def _settings_key(case: Case) -> object:
    """Return the settings, other than run times, that must be equal for two jobs to be the same."""
    job = case.reading.job
    return case.disabled, job.is_window, job.is_conditional, job.random_delay


def _is_sampled(*sides: JobRuns) -> bool:
    """Return whether these jobs can be compared only by their next runs, and not for all time.

    That is so if one is delayed by days, or is an interval with a fixed start.
    """
    return any(s.days_later or (s.first and isinstance(s.timing, Interval)) for s in sides)


def _differences(
    ours: JobRuns, theirs: JobRuns, after: datetime, count: int, last_year: int
) -> list[list[datetime]]:
    """Return the runs that only `ours` has, and the runs that only `theirs` has, as two lists.

    Each has up to `count` times in UTC, later than `after`. `last_year` is the last year in which
    the two schedules are compared.
    """
    placed = (ours.timing, ours.zone), (theirs.timing, theirs.zone)
    if ours.is_plain and theirs.is_plain:
        return list(find_differences(*placed, after, count, last_year))
    # An interval with no start is taken to start when the other job does, or else now.
    start = max(ours.search_start(after), theirs.search_start(after))
    beat = next((each.first for each in (ours, theirs) if each.first), after)
    ours, theirs = (replace(s, first=beat) if s.is_unfixed else s for s in (ours, theirs))
    in_common = find_differences(*placed, start, count, last_year)
    only = []
    for one, other, differing in zip((ours, theirs), (theirs, ours), in_common, strict=True):
        # A difference lies among its next runs, where both jobs run, or after the other's end.
        late = one.find(max(after, other.last), count) if other.last else []
        tried = [*one.find(after, count + _MORE_RUNS_TRIED), *differing, *late]
        instants = sorted({run.astimezone(UTC) for run in tried})
        only.append([r for r in instants if one.includes(r) and not other.includes(r)][:count])
    return only


def _side(case: Case, words: Translator) -> Side:
    reading, dialect = case.reading, case.reading.parsed.dialect
    return Side(
        reading.parsed.expression,
        dialect.name,
        case.zone.key,
        describe_job(reading, words),
        reading.guessed,
        case.disabled,
        None if reading.guessed else dialect.title,
    )


def _read_side(
    arguments: dict[str, Any], words: Translator, first: Parsed | None = None
) -> tuple[Reading, ZoneInfo, ZoneInfo | None]:
    """Parse a comparison's first schedule from the call's arguments, or its second after `first`.

    Return it with its scheduler's zone and the zone that the caller asked for, if any.
    """
    side = "second" if first else "first"
    try:
        reading = _read_paste_or_phrase(arguments[side], arguments[f"{side}_dialect"], arguments)
        asked = arguments["timezone"]
        if first:
            own = arguments["second_timezone"]
            asked = None if _stays_in_utc(reading, first) else asked
            asked = zone_from(own, "second_timezone").key if own else reading.timezone or asked
        return reading, schedulers_zone(reading, asked), zone_from(asked) if asked else None
    except ScheduleError as error:
        error.argument = side
        if error.field == "dialect":
            error.field = f"{side}_dialect"
        cause = error.message or explain_refusal(error, words).message
        error.message = words.say(*IN_SIDE[side == "second"], sentence=cause)
        raise error from None


def _read_paste_or_phrase(text: str, dialect: str | None, arguments: dict[str, Any]) -> Reading:
    try:
        return read(text, dialect, arguments["seed"])
    except ScheduleError as error:
        from explainer.from_english.tokens import looks_like_words

        if error.field == "dialect" or not looks_like_words(text):
            raise
    from explainer.usecases.compose import compose

    composed = compose(text, dialect, arguments["locale"], arguments["clock"])
    reading = read("\n".join(composed.expressions), composed.dialect, arguments["seed"])
    return replace(reading, timezone=composed.timezone)


def _last_year(*sides: Parsed) -> int:
    """Return the last year to compare.

    A year field that runs to its scheduler's limit, such as 2099, is taken to mean every year. If
    the other schedule has no end, the comparison therefore stops at that limit.
    """
    ends = [
        (calendar.years[-1] if calendar.years else None, parsed.dialect.field("year"))
        for parsed in sides
        for calendar in calendars_of(parsed.timing)
    ]
    last = max(end or 0 for end, _ in ends) if ends else 0
    is_own_end = any(field and end == last == field.high for end, field in ends)
    return last if is_own_end and any(end is None for end, _ in ends) else LAST_YEAR
