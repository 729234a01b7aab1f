"""The parts of an expression: a field's definition, a parsed field, and one item of its list."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from explainer.engine.days import DayForm
from explainer.engine.timing import FieldName as FieldName

# `weekday-L` is a bare L as the day of the week, which means Saturday.
FormName = Literal["L", "L-n", "nW", "LW", "L-nW", "dL", "d#k", "weekday-L"]
CRONTAB_ORDER: tuple[FieldName, ...] = ("minute", "hour", "day-of-month", "month", "day-of-week")


class Term(Struct, frozen=True):
    """One comma-separated item of a cron field, such as `1-5/2`, in the scheduler's own numbers.

    Its `kind` is `value` for `5`, `range` for `1-5`, `star` for `*`, `?` or `*/2`, `from` for
    `5/15`, `form` for an item with L, W or #, and `hash` for Jenkins's `H`.
    """

    text: str
    kind: Literal["star", "value", "range", "from", "form", "hash"]
    first: int = 0
    last: int = 0
    step: int | None = None
    named: bool = False  # starts with a name, such as MON
    form: DayForm | None = None
    # If a bug makes the scheduler misread this item, the numbers that it should have matched.
    meant: tuple[int, ...] | None = None


class ParsedField(Struct, frozen=True):
    """One cron field's text and the values that it matches. Weekdays count from Monday as 0."""

    name: FieldName
    text: str
    terms: tuple[Term, ...]
    values: tuple[int, ...]
    mask: int = 0  # the values as a bit mask; only for the two day fields
    forms: tuple[DayForm, ...] = ()


class Field(Struct, frozen=True, eq=False):
    """Defines one cron field, such as the month: the range of numbers and the names it accepts."""

    name: FieldName
    low: int
    high: int
    names: Mapping[str, int] = {}
    sunday: int = 0  # the lowest number of Sunday, in the day-of-week field
    star_low: int | None = None  # where `*` starts, if not at `low`
    checked: bool = True  # false skips the range check: Quartz takes any number as a year
    # `*` and the single numbers, which make up most real fields; filled by `fields.define`.
    literals: dict[str, ParsedField] = {}

    @property
    def cycle(self) -> int:
        return 7 if self.name == "day-of-week" else self.high - self.low + 1

    def weekday(self, number: int) -> int:
        """Convert the scheduler's number for a weekday to Python's, in which Monday is 0."""
        return (number - self.sunday - 1) % 7

    def weekday_number(self, weekday: int) -> int:
        """Convert Python's weekday (Monday is 0) to the scheduler's number for it.

        Where Sunday has two numbers, 0 and 7, it gets the lower one.
        """
        return (weekday + 1 + self.sunday - self.low) % 7 + self.low

    def through_the_wrap(self, first: int, last: int, step: int | None) -> list[int]:
        """List the numbers of a range that wraps around: hours `22-2` give 22, 23, 0, 1 and 2."""
        low, cycle = self.low, self.cycle
        reached = range(first, first + (last - first) % cycle + 1, step or 1)
        return [(number - low) % cycle + low for number in reached]
