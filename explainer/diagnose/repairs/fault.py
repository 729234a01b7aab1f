"""The input and output types of the functions that repair an invalid expression."""

from collections.abc import Callable

from msgspec import Struct

from explainer.syntax import Dialect, Parsed
from explainer.syntax.parts import Field

# A last step of a repair, run once the text parses. It returns the final expression, or None if
# that would not keep the intended meaning.
Finish = Callable[[Parsed], str | None]


class Repair(Struct, frozen=True):
    """A candidate correction of an invalid expression. It may still have other errors."""

    text: str
    cause: tuple[str, str] | None = None  # a message to add, where the error's own would mislead
    word: str | None = None  # the name that a misspelt one is nearest to
    finish: Finish | None = None


class RefusedLine(Struct, frozen=True):
    """A line that failed to parse, as input to the functions that suggest fixes for it."""

    line: str
    dialect: Dialect
    fields: dict[str, str]  # the text of each field, by name; empty if the layout is unclear

    def with_fields(self, changes: dict[str, str]) -> str:
        return " ".join((self.fields | changes).values())


class Part(Struct, frozen=True):
    """A piece of a line, such as one field, with the text before and after it."""

    before: str
    text: str
    after: str

    def written(self, text: str, word: str | None = None, finish: Finish | None = None) -> Repair:
        """Return a suggested fix: the whole line, with this part replaced by `text`.

        `word` is the correct spelling, if a name was misspelt. `finish` is a last step to apply
        once the line parses, such as carrying hour 24 over to the next day.
        """
        return Repair(self.before + text + self.after, None, word, finish)


class FieldFault(RefusedLine, frozen=True):
    """A line that failed to parse because of one field, with that field and its bad item."""

    spec: Field
    field: Part
    item: Part  # the bad item in the field's comma-separated list
