"""What the grammar finds in a phrase: small statements, each with the words that made it."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

from msgspec import Struct

from explainer.errors import ScheduleError, Span

FactKind = Literal[
    "link",  # the word that joins two facts: `,`, `and`, `;`, `only` or `except`
    "clock",  # times of day, as Readings
    "rhythm",  # a step of less than a day, in seconds
    "seconds",  # sets of values for one field
    "minutes",
    "hours",
    "window",  # two Readings
    "start",  # one TimeReading: "starting at 8am", which may only place the rhythm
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
# A pattern with its meaning, or with a function from its captures to that. If the function gives
# None, the rule does not apply after all.
Rule = tuple[str, FactsByKind | Callable[..., FactsByKind | None]]


class Amount(Struct, frozen=True):
    number: int
    unit: str


DAILY = Amount(1, "day")


class Fact(Struct, frozen=True):
    kind: FactKind
    value: Any
    span: Span
    link: str = ""  # how it is joined to the fact before it


def misfit(*facts: Fact) -> ScheduleError:
    return ScheduleError("does-not-fit", span=_span_of(facts))


def ambiguous(*facts: Fact) -> ScheduleError:
    return ScheduleError("ambiguous-words", span=_span_of(facts))


def uneven(fact: Fact, seconds: int | None = None) -> ScheduleError:
    """`seconds` is an interval that would do, if it were started at the right moment."""
    return ScheduleError("uneven-rhythm", span=fact.span, interval=seconds)


def _span_of(facts: Sequence[Fact]) -> Span:
    return min(fact.span[0] for fact in facts), max(fact.span[1] for fact in facts)


class Clause:
    """The facts of one schedule, such as each half of "weekdays at 8 and weekends at 10"."""

    def __init__(self, facts: Sequence[Fact]) -> None:
        self.facts = [fact for fact in facts if fact.link != "except"]
        self.exceptions = [fact for fact in facts if fact.link == "except"]

    def all(self, *kinds: str) -> list[Fact]:
        return [fact for fact in self.facts if fact.kind in kinds]

    def one(self, kind: FactKind) -> Fact | None:
        found = self.all(kind)
        if any(fact.value != found[0].value for fact in found):
            raise misfit(found[-1])
        return found[0] if found else None

    def forbid(self, *kinds: str) -> None:
        if found := self.all(*kinds):
            raise misfit(found[0])
