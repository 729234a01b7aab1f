"""What a repair is given, and what it gives."""

from collections.abc import Callable

from msgspec import Struct

from explainer.syntax import Dialect, Parsed
from explainer.syntax.parts import Field

# A last step that needs the whole schedule. It gives None where the meaning is lost.
Finish = Callable[[Parsed], str | None]


class Repair(Struct, frozen=True):
    """One thing that the author may have meant. It may still have other faults."""

    text: str
    cause: tuple[str, str] | None = None  # a sentence, where the error's own would mislead
    word: str | None = None  # the name that a misspelt one is nearest to
    finish: Finish | None = None


class RefusedLine(Struct, frozen=True):
    """A refused line."""

    line: str
    dialect: Dialect
    fields: dict[str, str]  # the words by the names of their fields; none where that is unclear

    def with_fields(self, changes: dict[str, str]) -> str:
        return " ".join((self.fields | changes).values())


class Part(Struct, frozen=True):
    """Some of a line's text, and what stands on either side of it."""

    before: str
    text: str
    after: str

    def written(self, text: str, word: str | None = None, finish: Finish | None = None) -> Repair:
        return Repair(self.before + text + self.after, None, word, finish)


class FieldFault(RefusedLine, frozen=True):
    """A line that is refused for one of its fields."""

    spec: Field
    field: Part
    item: Part  # of the field's list
