"""Converts between one field's text and the builder's controls for that field."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from explainer.engine.days import DayForm, LastDay, LastWeekday, NearestWeekday, NthWeekday
from explainer.engine.spacing import find_step, stretches
from explainer.syntax import Dialect
from explainer.syntax.parts import Field, ParsedField
from explainer.syntax.writer import form_text, list_text, values_text, writes_form

Mode = Literal[
    "every", "step", "range", "values", "last", "before", "nearest", "last-weekday", "nth", "text"
]
# The controls that each mode shows. The others keep their values for when the user comes back.
SHOWN: dict[str, tuple[str, ...]] = {
    "step": ("step", "first", "last"),
    "range": ("first", "last"),
    **{mode: (mode,) for mode in ("values", "before", "nearest", "nth", "text")},
}
LAST_NTH = 6  # counts on from the fifth, as `Names.nth_weekdays` does
_YEARS_ON_GRID = 12


class Controls(Struct, frozen=True, kw_only=True):
    """The values of the page's form controls for one cron field. In weekdays, Monday is 0."""

    mode: Mode = "every"
    first: int
    last: int
    step: int = 2
    values: frozenset[int] = frozenset()
    before: int = 1
    nearest: int = 15
    nth: int = 1  # ten times the weekday, plus which one of the month it is
    text: str = "*"


class FieldBuilder:
    def __init__(self, dialect: Dialect, spec: Field, this_year: int) -> None:
        self.dialect, self.spec, self.name = dialect, spec, spec.name
        self.is_weekday, is_date = spec.name == "day-of-week", spec.name == "day-of-month"
        low = spec.low if spec.star_low is None else spec.star_low
        usual = {"day-of-week": range(7), "day-of-month": range(1, 32)}
        self.numbers = numbers = usual.get(spec.name) or range(low, low + spec.cycle)
        self.grid = range(this_year, this_year + _YEARS_ON_GRID) if spec.name == "year" else numbers
        self.limits = {
            **dict.fromkeys(("first", "last", "nearest"), numbers),
            "step": range(1, len(numbers)),
            "before": range(1, dialect.style.most_days_before_last + 1),
        }
        self.nths = [*range(1, LAST_NTH)] * writes_form("d#k", dialect)
        self.nths += [LAST_NTH] * writes_form("dL", dialect)
        offered: dict[Mode, bool] = {
            "every": True,
            "step": not self.is_weekday,
            "range": True,
            "values": True,
            "last": is_date and writes_form("L", dialect),
            "before": is_date and writes_form("L-n", dialect),
            "nearest": is_date and writes_form("nW", dialect),
            "last-weekday": is_date and writes_form("LW", dialect),
            "nth": self.is_weekday and bool(self.nths),
            "text": True,
        }
        self.modes = tuple(mode for mode, is_offered in offered.items() if is_offered)
        self.blank = Controls(first=self.grid[0], last=self.grid[-1], nth=min(self.nths, default=1))

    def write(self, controls: Controls) -> str:
        match controls.mode:
            case "range" | "step":
                step = controls.step if controls.mode == "step" else 1
                return self._listed(self._wrapping_range(controls.first, controls.last)[::step])
            case "values" if controls.values:
                return self._listed(controls.values)
            case "last" | "before":
                form: DayForm = LastDay(controls.before if controls.mode == "before" else 0)
            case "nearest" | "last-weekday":
                form = NearestWeekday(controls.nearest if controls.mode == "nearest" else LastDay())
            case "nth":
                weekday, nth = divmod(controls.nth, 10)
                form = LastWeekday(weekday) if nth == LAST_NTH else NthWeekday(weekday, nth)
            case _:
                return controls.text if controls.mode == "text" else "*"
        return form_text(form, self.dialect)

    def _wrapping_range(self, first: int, last: int) -> Sequence[int]:
        """Return the values from `first` to `last`, wrapping around as in Friday to Monday.

        Years cannot wrap, so their ends are swapped instead.
        """
        if first <= last or self.name == "year":
            return range(min(first, last), max(first, last) + 1)
        return [*range(first, self.numbers.stop), *range(self.numbers.start, last + 1)]

    def _listed(self, numbers: Iterable[int]) -> str:
        values, spec = sorted(numbers), self.spec
        # Write weekdays as numbers only if the dialect looks and counts just like a crontab.
        is_crontab = spec.weekday(0) == 6 and not spec.low and not self.dialect.field("second")
        if self.is_weekday and is_crontab and len(values) < 7:
            return list_text(stretches(sorted(map(spec.weekday_number, values))))
        if self.is_uneven(values):
            return list_text(stretches(values), self.dialect.dash)  # a step would hide that
        return values_text(values, spec, self.dialect)

    def is_uneven(self, values: Sequence[int]) -> bool:
        """Return whether stepped values leave a different gap when the field starts over.

        `*/7` in the minutes does. Years and weekdays always give False.
        """
        step, numbers = find_step(tuple(values)) or 1, self.numbers
        is_through = values[-1] + step > numbers[-1]
        return is_through and self.name not in ("year", "day-of-week") and len(numbers) % step != 0

    def read(self, field: ParsedField) -> Controls:
        """Return the control settings that show a parsed field, in the mode that suits it best.

        The other modes' controls are filled from the same values, ready for a change of mode.
        """
        if field.text in ("*", "?"):
            return self.blank
        shown = self._read_forms(field) if field.forms else self._read_numbers(field)
        mode = shown.mode if shown and shown.mode in self.modes else "text"
        return replace(shown or self.blank, mode=mode, text=field.text)

    def _read_numbers(self, field: ParsedField) -> Controls | None:
        values = tuple(value for value in field.values if value in self.numbers)
        if not values or any(term.kind == "hash" for term in field.terms):
            return None
        first, last, step = values[0], values[-1], find_step(values) or 1
        term, *others = field.terms
        mode: Mode = "text"
        if not others and term.step and term.step == step and not self.is_weekday:
            mode = "step"
            last = self.numbers[-1] if last + step > self.numbers[-1] else last
        elif not others and term.kind == "range" and len(values) == last - first + 1:
            mode = "range"
        elif first in self.grid and last in self.grid and not any(t.step for t in field.terms):
            mode = "values"
        ticked = frozenset(value for value in values if value in self.grid)
        step = step if (step > 1 or mode == "step") and "step" in self.modes else self.blank.step
        return Controls(
            mode=mode,
            first=first,
            last=last,
            step=step,
            values=ticked,
            nearest=first if "nearest" in self.modes else self.blank.nearest,
            nth=10 * first * ("nth" in self.modes) + self.blank.nth,
        )

    def _read_forms(self, field: ParsedField) -> Controls | None:
        def on(day: int) -> Controls:
            return replace(self.blank, first=day, last=day, values=frozenset([day]))

        match None if field.values or field.forms[1:] else field.forms[0]:
            case LastDay(before=0):
                return replace(self.blank, mode="last")
            case LastDay(before) if before in self.limits["before"]:
                return replace(self.blank, mode="before", before=before)
            case NearestWeekday(int(day)) if day in self.numbers:
                return replace(on(day), mode="nearest", nearest=day)
            case NearestWeekday(LastDay(before=0)):
                return replace(self.blank, mode="last-weekday")
            case NthWeekday(weekday, nth) if nth in self.nths and nth < LAST_NTH:
                return replace(on(weekday), mode="nth", nth=10 * weekday + nth)
            case LastWeekday(weekday) if LAST_NTH in self.nths:
                return replace(on(weekday), mode="nth", nth=10 * weekday + LAST_NTH)
        return None


def field_builders(dialect: Dialect) -> tuple[FieldBuilder, ...]:
    return _builders(dialect, datetime.now(UTC).year)


@lru_cache(maxsize=64)
def _builders(dialect: Dialect, this_year: int) -> tuple[FieldBuilder, ...]:
    return tuple(FieldBuilder(dialect, spec, this_year) for spec in dialect.fields)
