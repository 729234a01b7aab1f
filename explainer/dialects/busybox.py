"""BusyBox's crond, as on Alpine Linux."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from explainer.dialects import unix
from explainer.dialects.defects import AcceptedMistakes
from explainer.syntax import fields
from explainer.syntax.dialect import Dialect
from explainer.syntax.grammar import Rewrite, Syntax
from explainer.syntax.parts import Field, Term


def _seven_fills_the_week(term: Term, field: Field, in_list: bool) -> Iterable[int] | None:
    """Return the weekdays that BusyBox gives an item that ends in 7, such as `5-7`; else None.

    It counts modulo 7 until it meets the end, which never happens, so `5-7` is every day.
    """
    if field.name == "day-of-week" and term.kind != "star" and term.last == 7:
        return [term.first + (1 if term.step is None else term.step) * n for n in range(7)]
    return None


def _crontab(lines: Sequence[str], zone: str | None) -> Iterable[str]:
    return "# /etc/crontabs/root", *unix.DIALECT.snippet(lines, zone)


def _too_high_is_all(field: Field) -> Rewrite:
    pattern = r"^(?:\d+-)?(\d{1,4})$"
    return Rewrite(pattern, lambda end: "*" if int(end[1]) > field.high else end[0], (field.name,))


_SYNTAX = Syntax(
    misreads=_seven_fills_the_week,
    backwards_range="wrap",
    drops_step_from_value=("minute", "hour", "day-of-month", "month", "day-of-week"),
    step_zero="first",
)

# Only three letters of a name are read.
_VALUE = r"(?:\d++|[a-z]{3})"
_ITEM = rf"(?:\*|{_VALUE}(?:-{_VALUE}|(?!-)))(?:/\d++|(?!/))"
_KEEPS_LINE_AFTER_ERROR = AcceptedMistakes(
    readings=(
        Rewrite(rf"^((?>{_ITEM}(?:,{_ITEM})*))[^#]+$", r"\1"),
        *map(_too_high_is_all, unix.DIALECT.fields),
    ),
    dead_ends=(Rewrite(r"^\w+#\d$", "1", fields.WEEKDAYS),),
)

DIALECT = Dialect(
    name="busybox",
    title="BusyBox",
    group="system",
    basis="measured",
    engine="BusyBox 1.37",
    fields=(
        fields.MINUTE,
        fields.HOUR,
        fields.define(Field("day-of-month", 0, 31)),  # so `*/2` is the even days
        fields.MONTH,
        fields.define(replace(fields.WEEKDAY_0_TO_7, literals={}), _SYNTAX),
    ),
    syntax=_SYNTAX,
    aliases=fields.USUAL_ALIASES,
    keywords=unix.DIALECT.keywords,
    day_rule="all-values",
    runs_overlap=False,
    zone_place="machine",
    takes_command=True,
    has_busybox_tools=True,
    defects={"BusyBox 1.37": (_KEEPS_LINE_AFTER_ERROR,)},
    cron_tz_ignored_by="BusyBox",
    snippet=_crontab,
    # A percent sign is not special here, and a backslash before it would reach the shell.
    tested_snippet=lambda lines, zone, test: _crontab(
        [f"{each} {test} &&" for each in lines], zone
    ),
)
