"""The part of a sentence that gives the times of day."""

from collections.abc import Callable, Sequence
from math import gcd

from explainer.describe.messages import message
from explainer.describe.phrases import (
    AllDay,
    Grid,
    Hourly,
    Listed,
    Numbers,
    Progression,
    RoundTheClock,
    TimePhrase,
    Times,
    Windows,
)
from explainer.describe.translator import Translator
from explainer.engine.spacing import Stretch
from explainer.engine.timing import DAY, HOUR, MINUTE

_ON_THE_MINUTE = Listed(((0, 0),))
_EVERY_MINUTE = Progression(1, 0, 59)
_MARKS = {
    1: (
        message("seconds", "at {count:1=second/seconds} {numbers}"),
        message("seconds", "{every} from second {first} through {last}"),
    ),
    MINUTE: (
        message("minutes", "at {count:1=minute/minutes} {numbers}"),
        message("minutes", "{every} from minute {first} through {last}"),
    ),
}


def time_clause(phrase: TimePhrase, words: Translator) -> str:
    if isinstance(phrase, Times):
        if len(times := phrase.times) == 1:
            shown = words.times.phrase("at", times[0], times[0] % MINUTE > 0)
        else:
            with_seconds = _any_seconds(times)
            shown = words.all_of([words.times.phrase("at", time, with_seconds) for time in times])
        # Translators: wherever a list stands, a choice can go by its {count}.
        return words.say("times of day", "at {times}", times=shown, count=len(times))
    if isinstance(phrase, AllDay):
        if phrase.step == HOUR:
            return words.say("times of day", "every hour, on the hour")
        rhythm = every(phrase.step, words)
        return words.say("a rhythm with nothing after it", "{every}", every=rhythm)
    if isinstance(phrase, Hourly):
        return words.count(
            "times of day",
            "at {n} minute past every hour",
            "at {n} minutes past every hour",
            phrase.minute,
        )
    if isinstance(phrase, RoundTheClock):
        first, with_seconds = phrase.first, _any_seconds((phrase.first, phrase.step))
        # Translators: {time} is worded as after "from". You may use {at}, as after "at", instead.
        return words.say(
            "times of day",
            "{every}, starting at {time}",
            every=every(phrase.step, words),
            time=words.times.phrase("from", first, with_seconds),
            at=words.times.phrase("at", first, with_seconds),
        )
    if isinstance(phrase, Windows):
        rhythm, windows = every(phrase.step, words), _windows(phrase.windows, words)
        return words.say("times of day", "{every} {windows}", every=rhythm, windows=windows)
    return _grid(phrase, words)


def every(seconds: int, words: Translator) -> str:
    """Describe an interval as "every 5 minutes", in the largest unit that divides it.

    "Every minute" is a separate message, because some languages also use the singular for 21.
    """
    if seconds % MINUTE:
        if seconds == 1:
            return words.say("rhythm", "every second")
        return words.count("rhythm", "every {n} second", "every {n} seconds", seconds)
    if seconds % HOUR:
        if seconds == MINUTE:
            return words.say("rhythm", "every minute")
        return words.count("rhythm", "every {n} minute", "every {n} minutes", seconds // MINUTE)
    if seconds == HOUR:
        return words.say("rhythm", "every hour")
    if seconds % DAY or seconds == DAY:
        return words.count("rhythm", "every {n} hour", "every {n} hours", seconds // HOUR)
    return words.count("rhythm", "every {n} day", "every {n} days", seconds // DAY)


def _any_seconds(times: Sequence[int]) -> bool:
    return gcd(*times) % MINUTE > 0


def _windows(windows: Sequence[Stretch], words: Translator) -> str:
    with_seconds, spans = _any_seconds(sum(windows, ())), []
    for start, end in windows:
        first = words.times.phrase("from", start, with_seconds)
        last = words.times.phrase("to", end, with_seconds)
        spans.append(words.say("times of day", "from {first} to {last}", first=first, last=last))
    return words.all_of(spans)


def _grid(phrase: Grid, words: Translator) -> str:
    seconds, minutes, hours = phrase.seconds, phrase.minutes, phrase.hours
    if seconds == _ON_THE_MINUTE:
        clause = marks_clause(minutes, MINUTE, words)
    elif minutes == _EVERY_MINUTE:
        clause = marks_clause(seconds, 1, words)
        if not _is_rhythm(seconds):
            clause = words.say("times of day", "{seconds} of every minute", seconds=clause)
    else:
        # The seconds come last, so that the hours stay next to the minutes.
        by_minute = _grid(Grid(_ON_THE_MINUTE, minutes, hours), words)
        within = marks_clause(seconds, 1, words)
        if len(set(_ends(seconds))) == 1:
            return words.say(
                "times of day", "{minutes}, {second}", minutes=by_minute, second=within
            )
        return words.say(
            "times of day",
            "{minutes}, and within each such minute {seconds}",
            minutes=by_minute,
            seconds=within,
        )
    spans = hours.stretches if isinstance(hours, Listed) else ()
    if hours and not (0 < len(spans) <= 2 and all(first < last for first, last in spans)):
        during = hour_clause(hours, words)
        return words.say("times of day", "{minutes} {hours}", minutes=clause, hours=during)
    if not _is_rhythm(minutes):
        clause = words.say("times of day", "{minutes} of every hour", minutes=clause)
    if not spans:
        return clause
    start, end = (minute * MINUTE for minute in _ends(minutes))
    windows = _windows([(first * HOUR + start, last * HOUR + end) for first, last in spans], words)
    return words.say("times of day", "{minutes} {windows}", minutes=clause, windows=windows)


def _is_rhythm(marks: Numbers) -> bool:
    return isinstance(marks, Progression) and marks.goes_round


def _ends(marks: Numbers) -> Stretch:
    if isinstance(marks, Listed):
        return marks.stretches[0][0], marks.stretches[-1][1]
    return marks.first, marks.last


def numbers(listed: Listed, shown: Callable[[int], str], words: Translator) -> tuple[str, int]:
    """Format a list such as "1, 3, and 5 through 9", and return it with its count of numbers.

    `shown` formats one number. The count includes every number within a range.
    """
    items, count = [], 0
    for low, high in listed.stretches:
        count += high - low + 1
        if low == high:
            items.append(shown(low))
        else:
            ends = {"first": shown(low), "last": shown(high), "low": low, "high": high}
            # Translators: {low} and {high} are the bare numbers.
            items.append(words.say("range of numbers", "{first} through {last}", **ends))
    return words.all_of(items), count


def marks_clause(marks: Numbers, unit: int, words: Translator) -> str:
    """Describe a set of seconds (`unit` is 1) or minutes (`unit` is 60): "at minutes 5 and 20"."""
    at, progression = _MARKS[unit]
    if isinstance(marks, Progression):
        rhythm = every(marks.step * unit, words)
        if marks.goes_round:
            return rhythm
        return words.say(*progression, every=rhythm, first=marks.first, last=marks.last)
    names = words.names.seconds if unit == 1 else words.names.minutes
    shown, count = numbers(marks, names.__getitem__, words)
    return words.say(*at, numbers=shown, count=count)


def hour_clause(hours: Numbers, words: Translator) -> str:
    if isinstance(hours, Listed):
        shown, count = numbers(hours, lambda hour: words.times.phrase("hour", hour * HOUR), words)
        return words.say("hours", "in the {hours} {count:1=hour/hours}", hours=shown, count=count)
    if hours == Progression(2, 0, 22):
        return words.say("hours", "during even-numbered hours")
    if hours == Progression(2, 1, 23):
        return words.say("hours", "during odd-numbered hours")
    # Translators: {n} is 2 to 5. {low} and {high} are the bare numbers of the hours.
    return words.say(
        "hours",
        "during every {n}{n:2=nd/3=rd/th} hour from the {first} hour through the {last} hour",
        n=hours.step,
        first=words.times.phrase("hour", hours.first * HOUR),
        last=words.times.phrase("hour", hours.last * HOUR),
        low=hours.first,
        high=hours.last,
    )
