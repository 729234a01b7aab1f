"""`ScheduleError`, the exception for all bad input, and its JSON form.

An error holds a code and values. It is translated into a message only when it is shown.
"""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

Span = tuple[int, int]
UNPROCESSABLE = 422


class Workaround(Struct, frozen=True):
    """A broader schedule plus a shell date test, for days that a scheduler cannot express.

    Never deploy `expression` without `test`: alone, it runs the job on too many days.
    """

    expression: str  # starts the job on more days than are wanted
    test: str  # POSIX shell with GNU or BusyBox `date`, whose exit status is 0 on the wanted days
    snippet: str  # both, escaped for the scheduler


class ScheduleError(ValueError):
    """Raised for input that cannot be parsed or converted.

    `code` names the kind of error, `span` holds the offsets of the text at fault, and `fix` is a
    whole corrected expression. `message` is empty until `describe.errors.translate_error` sets it.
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
        # The dialect that rejected the input, the expression alone (without the text around it),
        # and the error's span within that expression.
        self.dialect: str | None = None
        self.expression: str | None = None
        self.expression_span: Span | None = None
        self.argument: str | None = None  # `first` or `second`, in a comparison
        self.guessed = False  # the scheduler is a guess, so the message and fix must not rely on it
        self.workaround: Workaround | None = None
        self.message = ""

    def __str__(self) -> str:
        return self.message or self.code

    def __reduce__(self) -> tuple[Any, ...]:
        # Dialect and field records hold functions, which cannot be pickled. They are needed only to
        # write the message, so leave them out.
        values = {name: v for name, v in self.values.items() if isinstance(v, str | int | tuple)}
        return type(self), self.args, vars(self) | {"values": values}

    def shifted(self, offset: int) -> "ScheduleError":
        """Move the error's span `offset` characters to the right, and return the error.

        Use it when the text that was parsed is a slice of a longer one.
        """
        if self.span:
            self.span = (self.span[0] + offset, self.span[1] + offset)
        return self


def wrong_type(argument: str, value: object, wanted: str) -> TypeError:
    """Build the `TypeError` for a library call whose argument has the wrong type.

    The message is for a programmer, so it is not translated.
    """
    return TypeError(f"{argument} must be {wanted}, not {type(value).__name__}")


def unknown_name(kind: str, name: str, known: Iterable[str], *meant: str | None) -> ScheduleError:
    """Build the error for an unknown time zone, locale or dialect, with a suggestion.

    `meant` are names that the user probably intended. The first is suggested, and if there are
    several, they are listed as `choices`. Without any, the closest of `known` is suggested.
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
    """The JSON form of an error (RFC 9457), used by the API and by `--json` on the command line."""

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


def to_problem(error: ScheduleError) -> Problem:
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
