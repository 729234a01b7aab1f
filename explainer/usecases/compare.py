"""`compare`: whether two schedules are the same for all time, and if not, how they differ."""

from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from msgspec import Struct

from explainer.describe import Words
from explainer.describe.errors import put_in_words
from explainer.describe.sentence import describe
from explainer.describe.words import message
from explainer.diagnose.repairs.refusals import explain_refusal
from explainer.engine.sets.comparing import differences
from explainer.engine.timing import LAST_YEAR, Interval, Reboot, calendars_of
from explainer.errors import ScheduleError
from explainer.inputs import Moment, TimeZone, moment_from, zone_from
from explainer.syntax import Parsed
from explainer.usecases.arguments import as_sent, read, schedulers_zone, words_asked
from explainer.usecases.difference import IN_SIDE, ONLY_IN, Excess, difference
from explainer.usecases.explain import DEFAULT_COUNT, checked_count
from explainer.usecases.why import caveats

MESSAGES = {
    "too-many-years": message(
        "error",
        "These schedules have too many different years or seconds to compare. "
        "The limit is {limit}.",
    )
}


class Side(Struct, frozen=True):
    """How one of the two was read."""

    expression: str
    dialect: str
    timezone: str
    description: str


class Comparison(Struct, frozen=True):
    same: bool
    description: str
    only_first: list[datetime]  # the nearest such runs, in the first's zone
    only_second: list[datetime]  # in the second's zone
    first: Side
    second: Side
    locale: str
    is_example: bool  # the answer uses a made-up Jenkins job name, as none was given


def compare(
    first: str,
    second: str,
    first_dialect: str | None = None,
    second_dialect: str | None = None,
    timezone: TimeZone | None = None,
    second_timezone: TimeZone | None = None,
    after: Moment | None = None,
    locale: str | None = None,
    count: int = DEFAULT_COUNT,
    seed: str | None = None,
    clock: str | int | None = None,
) -> Comparison:
    """Compare two pastes from `after` (default: now) on. Raises ScheduleError, in words.

    `timezone` is the second's too, unless that has its own.
    """
    return _comparison(as_sent(**locals()))


def _comparison(sent: dict[str, Any]) -> Comparison:
    words = words_asked(sent["locale"], sent["clock"])
    first, first_zone, first_notes = _read("first", sent, words)
    second, second_zone, second_notes = _read("second", sent, words)
    placed = (first.timing, first_zone), (second.timing, second_zone)
    try:
        after, count = moment_from(sent["after"], first_zone), checked_count(sent["count"])
        only = differences(*placed, after, count, max(_last_year(first, second), after.year + 1))
    except ScheduleError as error:
        raise put_in_words(error, words, MESSAGES) from None

    is_unfixed = any(isinstance(timing, Interval | Reboot) for timing, _ in placed)
    same = first.timing == second.timing if is_unfixed else not any(only)
    if same and is_unfixed:
        sentences = [words.say("question", "They are the same, if they are started together.")]
    elif same:
        day = words.date(after.astimezone(first_zone))
        sentences = [
            words.say("question", "They are the same: every run from {date} on.", date=day)
        ]
    else:
        sentences = [words.say("question", "They are not the same.")]
        if is_unfixed:
            quoted = (words.quoted_words(describe(side, words.inline)) for side in (first, second))
            sentences += [
                words.say(*text, runs=runs) for text, runs in zip(ONLY_IN, quoted, strict=True)
            ]
        else:
            sides = [Excess(*side, runs) for side, runs in zip(placed, only, strict=True)]
            sentences += difference(sides, after, words)
    return Comparison(
        same,
        words.joined(*sentences, *dict.fromkeys(first_notes + second_notes)),
        [run.astimezone(first_zone) for run in only[0]],
        [run.astimezone(second_zone) for run in only[1]],
        Side(first.expression, first.dialect.name, first_zone.key, describe(first, words)),
        Side(second.expression, second.dialect.name, second_zone.key, describe(second, words)),
        str(words.own.locale),
        first.is_example or second.is_example,
    )


def _read(side: str, sent: dict[str, Any], words: Words) -> tuple[Parsed, ZoneInfo, list[str]]:
    """Reads one side: its schedule, its zone, and sentences on what was assumed."""
    try:
        reading = read(sent[side], sent[f"{side}_dialect"], sent["seed"])
        asked = sent["timezone"]
        if side == "second":
            own = sent["second_timezone"]
            asked = zone_from(own, "second_timezone").key if own else reading.timezone or asked
        return reading.parsed, schedulers_zone(reading, asked), list(caveats(reading, asked, words))
    except ScheduleError as error:
        error.argument = side
        if error.field == "dialect":
            error.field = f"{side}_dialect"
        error.message = words.say(
            *IN_SIDE[side == "second"], sentence=explain_refusal(error, words).message
        )
        raise error from None


def _last_year(*sides: Parsed) -> int:
    """Where to stop comparing: years that go on to their scheduler's last count as every year."""
    ends = [
        (calendar.years[-1] if calendar.years else None, parsed.dialect.field("year"))
        for parsed in sides
        for calendar in calendars_of(parsed.timing)
    ]
    last = max(end or 0 for end, _ in ends) if ends else 0
    is_own_end = any(field and end == last == field.high for end, field in ends)
    return last if is_own_end and any(end is None for end, _ in ends) else LAST_YEAR
