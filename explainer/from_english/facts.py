"""Facts: the small statements that the grammar finds in a phrase, such as "at 9am" or "in June"."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

from msgspec import Struct

from explainer.errors import ScheduleError, Span

FactKind = Literal[
    "link",  # the word that joins two facts: `,`, `and`, `;`, `only` or `except`
    "clock",  # times of day, as a tuple of TimeReading
    "rhythm",  # a step of less than a day, in seconds
    "seconds",  # sets of values for one field
    "minutes",
    "hours",
    "window",  # a range of times, as two TimeReadings
    "start",  # one TimeReading: "starting at 8am", which may only align the step
    "after",  # one TimeReading, with no runs before it
    "until",  # one TimeReading, with no runs after it
    "before",  # the same, but it has no run itself
    "offset",  # a start within the hour, in seconds
    "daypart",  # `morning` and its like
    "count",  # an Amount: how many times in a unit
    "period",  # an Amount: a step of a day or more
    "days",  # a DayChoice
    "scope",  # `month`, `quarter` or `year`, after "of the"
    "months",
    "first-month",
    "years",
    "needs",  # the words are clear only beside one of these kinds, or beside a `monthly` period
    "from-start",  # the rhythm is an interval, counted from the schedule's start
    "office",  # the window before it is "business hours", which implies working days
    "assumed",  # the name of a note on how the words were taken
    "reboot",
]
OPENING, CLOSING = ("start", "after"), ("until", "before")
WINDOW_KINDS = ("window", *OPENING, *CLOSING)
TIME_KINDS = ("clock", "rhythm", "seconds", "minutes", "hours", "offset", *WINDOW_KINDS)
DAY_KINDS = ("period", "days", "scope", "months", "first-month", "years")

FactsByKind = dict[FactKind, Any]
# A grammar rule: a pattern, and its facts or a function that makes them from the pattern's
# captures. If the function returns None, the rule does not apply after all.
Rule = tuple[str, FactsByKind | Callable[..., FactsByKind | None]]


class Amount(Struct, frozen=True):
    number: int
    unit: str


DAILY = Amount(1, "day")


class Fact(Struct, frozen=True):
    """One statement found in a phrase, such as a time of day, with the span of its words."""

    kind: FactKind
    value: Any
    span: Span
    link: str = ""  # how it is joined to the fact before it


def misfit(*facts: Fact) -> ScheduleError:
    """Build the error for words that do not fit the rest of the phrase, pointing at `facts`."""
    return ScheduleError("does-not-fit", span=_combined_span(facts))


def ambiguous(*facts: Fact) -> ScheduleError:
    return ScheduleError("ambiguous-words", span=_combined_span(facts))


def uneven(fact: Fact, seconds: int | None = None) -> ScheduleError:
    """Build the error for an interval that cron's fields cannot keep, such as every 7 minutes.

    `seconds` is the length of an interval schedule that would work if started at the right time.
    """
    return ScheduleError("uneven-rhythm", span=fact.span, interval=seconds)


def _combined_span(facts: Sequence[Fact]) -> Span:
    return min(fact.span[0] for fact in facts), max(fact.span[1] for fact in facts)


class Clause:
    """The facts of one schedule, such as each half of "weekdays at 8 and weekends at 10"."""

    def __init__(self, facts: Sequence[Fact]) -> None:
        self.facts = [fact for fact in facts if fact.link != "except"]
        self.exceptions = [fact for fact in facts if fact.link == "except"]

    def all(self, *kinds: str) -> list[Fact]:
        return [fact for fact in self.facts if fact.kind in kinds]

    def one(self, kind: FactKind) -> Fact | None:
        """Return the clause's fact of this kind, if any. Raise an error if several disagree."""
        found = self.all(kind)
        if any(fact.value != found[0].value for fact in found):
            raise misfit(found[-1])
        return found[0] if found else None

    def forbid(self, *kinds: str) -> None:
        if found := self.all(*kinds):
            raise misfit(found[0])
