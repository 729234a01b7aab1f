"""The one exception: a code with values, which becomes words or JSON at the edge."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

Span = tuple[int, int]
UNPROCESSABLE = 422


class Workaround(Struct, frozen=True):
    """A way to get days that the scheduler cannot say. Never deploy `expression` without `test`."""

    expression: str  # starts the job on more days than are wanted
    test: str  # POSIX shell with GNU or BusyBox `date`, whose exit status is 0 on the wanted days
    snippet: str  # both, escaped for the scheduler


class ScheduleError(ValueError):
    """Input that cannot be read.

    `span` holds the offsets of the text at fault, and `fix` a whole corrected expression.
    `message` is empty until `describe.errors.put_in_words` has filled it.
    """

    def __init__(
        self,
        code: str,
        *,
        field: str | None = None,
        span: Span | None = None,
        fix: str | None = None,
        **values: Any,
    ) -> None:
        super().__init__(code)
        self.code = code
        self.field = field
        self.span = span
        self.fix = fix
        self.values = values
        # The dialect that refused, the bare text it was given, and the span within that text.
        self.dialect: str | None = None
        self.expression: str | None = None
        self.expression_span: Span | None = None
        self.argument: str | None = None  # `first` or `second`, in a comparison
        self.guessed = False  # nothing names the scheduler, so no fix or blame may assume one
        self.workaround: Workaround | None = None
        self.message = ""

    def __str__(self) -> str:
        return self.message or self.code

    def __reduce__(self) -> tuple[Any, ...]:
        # Scheduler and field records hold functions, and are needed only to word the message.
        values = {name: v for name, v in self.values.items() if isinstance(v, str | int | tuple)}
        return type(self), self.args, vars(self) | {"values": values}

    def shifted(self, offset: int) -> "ScheduleError":
        """The same error, for text that starts `offset` characters into a longer one."""
        if self.span:
            self.span = (self.span[0] + offset, self.span[1] + offset)
        return self


def wrong_type(argument: str, value: object, wanted: str) -> TypeError:
    """A programmer's mistake, so it is in English and names the type rather than the value."""
    return TypeError(f"{argument} must be {wanted}, not {type(value).__name__}")


def unknown_name(kind: str, name: str, known: Iterable[str], *meant: str | None) -> ScheduleError:
    """The error for an unknown timezone, locale or dialect.

    It suggests the first that is `meant`, or else the nearest; several are its `choices`.
    """
    name = name[:80]
    suggestion = next(iter(meant), None) or _nearest(name.lower().replace(" ", "_"), known)
    choices = meant if len(meant) > 1 else ()
    return ScheduleError(
        f"unknown-{kind}", field=kind, value=name, suggestion=suggestion, choices=choices
    )


def _nearest(typed: str, known: Iterable[str]) -> str | None:
    spellings = {name.lower(): name for name in known}
    # People type a zone's city alone, or put it under the wrong continent.
    cities = {spelling.rpartition("/")[2]: name for spelling, name in spellings.items()}
    city = typed.rpartition("/")[2]
    # Among hundreds of names, a loose match is another place: Mumbai is not Dubai.
    cutoff = 0.78 if len(cities) > 100 else 0.5
    started = [name for name in cities if len(city) > 2 and name.startswith(city)]
    from difflib import get_close_matches

    found = [city] if city in cities else started or get_close_matches(city, cities, 1, cutoff)
    return cities[found[0]] if found else None


class Problem(Struct, frozen=True, omit_defaults=True):
    """An error as JSON (RFC 9457), for the API and for `--json` on the command line."""

    type: str
    title: str
    status: int
    code: str
    detail: str
    field: str | None = None
    span: tuple[int, ...] | None = None  # start and end
    fix: str | None = None
    dialect: str | None = None
    suggestion: str | None = None
    argument: str | None = None  # which of two texts `span` and `fix` are about
    choices: tuple[str, ...] | None = None  # what an ambiguous zone or date may mean
    workaround: Workaround | None = None


def problem_of(error: ScheduleError) -> Problem:
    return Problem(
        "about:blank",
        "Unprocessable Content",
        UNPROCESSABLE,
        error.code,
        str(error),
        error.field,
        error.span,
        error.fix,
        error.dialect,
        error.values.get("suggestion"),
        error.argument,
        error.values.get("choices") or None,
        error.workaround,
    )
