"""Describes the difference between two schedules."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from msgspec import Struct
from msgspec.structs import replace

from explainer.describe import Translator
from explainer.describe.clock_changes import hit_message
from explainer.describe.sentence import describe_timing
from explainer.describe.translator import message
from explainer.engine.effects import find_hits
from explainer.engine.search import effective_zone
from explainer.engine.sets.shifting import find_seasons, subtract_timing
from explainer.engine.timing import Calendar, Timing, Union, calendars_of
from explainer.errors import ScheduleError
from explainer.usecases.why import moment_text

ONLY_IN = (
    message("question", "Only in the first: {runs}."),
    message("question", "Only in the second: {runs}."),
)
IN_SIDE = (
    message("question", "In the first: {sentence}"),
    message("question", "In the second: {sentence}"),
)
_DAY = timedelta(days=1)

# Describing the difference is slow for more lines than this, so one run is named instead.
_MOST_LINES = 30


class Excess(Struct, frozen=True):
    """One of two compared schedules, with the next runs that it has and the other lacks."""

    timing: Timing
    zone: ZoneInfo
    runs: list[datetime]


def difference(
    sides: Sequence[Excess], after: datetime, words: Translator, are_plain: bool = True
) -> Iterator[str]:
    """Yield sentences on the runs that only one of two schedules has.

    These runs are described as a schedule if possible, and otherwise by the first of them.
    `are_plain` must be false if a job has settings, such as an end date, that change its runs.
    """
    first, second = sides
    rests: list[list[Calendar] | None] = [None, None]
    if are_plain and all(
        {effective_zone(c, side.zone) for c in calendars_of(side.timing)} <= {side.zone}
        for side in sides
    ):
        periods = find_seasons(second.zone, first.zone, after)
        if len(periods) > 1:
            zones = words.all_of([words.literal(side.zone.key) for side in sides])
            yield words.say(
                "question", "The clocks of {zones} do not change together.", zones=zones
            )
        else:
            lead = periods[0].seconds
            rests = [_rest(first, second, lead), _rest(second, first, -lead)]
    if rests == [[], []] and (rules := _clock_rules(sides, words)):
        yield words.say("question", "They differ only when the clocks change.")
        yield from rules
        return
    for side, rest, text in zip(sides, rests, ONLY_IN, strict=True):
        if side.runs:
            runs = _runs_text(side, rest, words)
            if first.zone is not second.zone:
                zone = words.literal(side.zone.key)
                runs = words.say("sentence", "{schedule} ({zone})", schedule=runs, zone=zone)
            yield words.say(*text, runs=runs)


def _rest(side: Excess, other: Excess, seconds: int) -> list[Calendar] | None:
    if len(calendars_of(side.timing)) + len(calendars_of(other.timing)) > _MOST_LINES:
        return None if side.runs else []
    try:
        return subtract_timing(side.timing, other.timing, seconds) if side.runs else []
    except ScheduleError:
        return None


def _runs_text(side: Excess, rest: list[Calendar] | None, words: Translator) -> str:
    if rest:
        unzoned = Union(tuple(replace(calendar, zone=None) for calendar in rest))
        return words.quoted_words(describe_timing(unzoned, words.for_embedding))
    moment = moment_text(side.runs[0], side.zone, words)
    return words.say("question", "the run on {moment}, for one", moment=moment)


def _clock_rules(sides: Sequence[Excess], words: Translator) -> list[str]:
    """Say what each of the two schedulers does at the clock change near their first difference."""
    run = min(side.runs[0] for side in sides if side.runs)
    return [
        words.say(*text, sentence=hit_message(hit, words))
        for side, text in zip(sides, IN_SIDE, strict=True)
        for hit in find_hits(side.timing, side.zone, run - _DAY, run + _DAY)[:1]
    ]
