"""Describes what a scheduler accepts within a field, and how to write expressions for it."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Literal

from msgspec import Struct

from explainer.engine.days import LastDay, NearestWeekday
from explainer.syntax.parts import Field, FieldName, FormName, Term

# For `Syntax.refused_blank`, where a scheduler does not strip spaces before it looks up `@daily`.
BLANK_AROUND_ALIAS = r"\A\s(?=\s*+@)|\A@.*(\s)\Z"

Meaning = str | Callable[[re.Match[str]], str]


class Rewrite(Struct, frozen=True):
    """A regex substitution that turns one scheduler's own spelling in a field into the common one.

    For example, APScheduler's `last` becomes `L`. The pattern ignores letter case.
    """

    pattern: str
    meaning: Meaning
    fields: tuple[FieldName, ...] = ()  # the fields that it applies to; empty means all

    def applied(self, text: str, field: Field) -> str:
        if self.fields and field.name not in self.fields:
            return text
        return re.sub(self.pattern, self.meaning, text, flags=re.IGNORECASE)


class Refusal(Struct, frozen=True):
    """A regex for field text that a scheduler rejects, with the code of the error to raise."""

    pattern: str
    code: str
    fields: tuple[FieldName, ...] = ()  # the fields that it applies to; empty means all


class Syntax(Struct, frozen=True, kw_only=True):
    """Options for how a scheduler's grammar differs from cron's usual lists, ranges and steps."""

    rewrites: tuple[Rewrite, ...] = ()  # turn its own spellings into the common ones
    refusals: tuple[Refusal, ...] = ()
    # For a scheduler with a bug: returns the values that it really gives an item, or None if they
    # are the usual ones. The last argument says whether the item is in a list.
    misreads: Callable[[Term, Field, bool], Iterable[int] | None] | None = None
    backwards_range: Literal["error", "empty", "wrap", "swap"] = "error"
    step_from_value: bool = True  # `5/15`
    drops_step_from_value: tuple[FieldName, ...] = ()  # where `5/15` is just 5
    step_alone: bool = False  # `/15`
    # What a step of 0 gives: the `first` value, `every` value, or every value only after a `star`.
    step_zero: Literal["first", "every", "star"] | None = None
    # The largest step is the field's `top` value, its count of values (`cycle`) or one less
    # (`width`), or the width of the step's own `range`. Only `*/n` and `a/n` are capped, unless
    # `caps_range_steps`.
    step_cap: Literal["top", "cycle", "width", "range"] | None = None
    caps_range_steps: bool = False
    repeats: bool = True  # a list may give a value twice
    # Quartz parses names separately: a step after one is ignored, and `MON-6` is refused.
    names_apart: bool = False
    # Spring swaps each name for its number before it parses, so `JANFEB` is month 12.
    names_as_digits: bool = False
    sunday_starts_range: bool = False  # 7 is 0 at the start of a range
    sunday_ends_range: bool = False  # 0 is 7 at the end of a range
    # `one-day`: exactly one day field is `?`. `days`: either may be. `anywhere`: it spells `*`.
    question_mark: Literal["one-day", "days", "anywhere"] | None = None
    two_question_marks: bool = True
    tolerant: bool = False  # Kubernetes lets `1,,2`, `+5` and `*-5` pass
    empty_items: bool = False  # `1,,2`
    forms: frozenset[FormName] = frozenset()  # the items with L, W or # that it accepts
    weekday_forms_alone: bool = False  # `5L` and `5#2` cannot be in a list
    forms_need_both: frozenset[FormName] = frozenset()  # with these, both day fields must match
    days_before_last: range = range(31)
    nth: range = range(1, 6)
    drops_final_sunday: bool = False
    tabs_separate: bool = True
    refused_blank: str | None = None  # a regex for leading or trailing space that it refuses

    def nearest_weekday(self, day: int | LastDay) -> NearestWeekday:
        """Build the value for `15W` or `LW`, with this scheduler's rule for the end of a month."""
        return NearestWeekday(day, self.drops_final_sunday and isinstance(day, int) and day >= 28)


class Style(Struct, frozen=True, kw_only=True):
    """Options for writing an expression for a scheduler in the way that its users would.

    They can also rule out syntax that the scheduler accepts but does not document, or gets wrong.
    """

    # Templates for the forms that it spells in its own way, with None for one to avoid. They may
    # use {weekday} by name, its {number}, and {from_end}, which is 1 for the last day.
    forms: Mapping[FormName, str | None] = {}
    # What L and W may share the day of month with.
    forms_listed_with: Literal["anything", "each other", "nothing"] = "anything"
    weekday_forms_alone: bool = False
    most_days_before_last: int = 30
    # How a step that runs to the field's top is written: `*/15` and `5-50/15`, `*/15` and `5/15`,
    # or `0/15` and `5/15`.
    steps: Literal["star-and-range", "star-and-start", "start"] = "star-and-range"
    range_steps: bool = True  # `8-20/2`
    sunday_in_ranges: bool = True  # `SUN-THU`
    always_seconds: bool = False  # write the seconds field even where it is optional
    digits: int = 1
    name_case: Callable[[str], str] = str.upper
    both_days: str | None = None  # a template for {weekdays} that makes both day fields match
    pairs_day_fields: bool = False  # a date with a weekday is the usual way to say "Friday 13th"
    line: Callable[[Mapping[str, str]], str] | None = None  # joins the fields, if not with spaces
    interval: Callable[[int], str | None] | None = None  # writes an interval, given in seconds
    longest_expression: int = 1000
