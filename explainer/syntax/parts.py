"""The parts of an expression: a field, its text as parsed, and each item of its list."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from explainer.engine.days import DayForm
from explainer.engine.timing import FieldName as FieldName

# `weekday-L` is a bare L as the day of the week, which means Saturday.
FormName = Literal["L", "L-n", "nW", "LW", "L-nW", "dL", "d#k", "weekday-L"]
CRONTAB_ORDER: tuple[FieldName, ...] = ("minute", "hour", "day-of-month", "month", "day-of-week")


class Term(Struct, frozen=True):
    """One item of a field's list, as written. Numbers are the dialect's own.

    `star` is `*`, `?` or `/n`; `from` is `a/n`; `form` has L, W or #; `hash` is Jenkins's H.
    """

    text: str
    kind: Literal["star", "value", "range", "from", "form", "hash"]
    first: int = 0
    last: int = 0
    step: int | None = None
    named: bool = False  # starts with a name, such as MON
    form: DayForm | None = None
    # Set where the engine breaks its own rule: the numbers that the item would have by the rule.
    meant: tuple[int, ...] | None = None


class ParsedField(Struct, frozen=True):
    """A field as written, and the values it stands for. Weekdays count from Monday as 0."""

    name: FieldName
    text: str
    terms: tuple[Term, ...]
    values: tuple[int, ...]
    mask: int = 0  # the same values, for the two day fields
    forms: tuple[DayForm, ...] = ()


class Field(Struct, frozen=True, eq=False):
    """The numbers and names that one field takes."""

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
        """This field's weekday number, counted from Monday as 0."""
        return (number - self.sunday - 1) % 7

    def weekday_number(self, weekday: int) -> int:
        """The reverse of `weekday`, with Sunday's lowest number."""
        return (weekday + 1 + self.sunday - self.low) % 7 + self.low

    def through_the_wrap(self, first: int, last: int, step: int | None) -> list[int]:
        """The numbers of a range such as `22-2`, which goes round the field's end."""
        low, cycle = self.low, self.cycle
        reached = range(first, first + (last - first) % cycle + 1, step or 1)
        return [(number - low) % cycle + low for number in reached]
