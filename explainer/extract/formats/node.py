"""The tree that YAML, JSON, TOML and HCL are all read into."""

from collections.abc import Callable, Iterator

from msgspec import Struct

from explainer.errors import ScheduleError
from explainer.extract.file import File
from explainer.extract.job import Remark

# What a template or an expression leaves where its value cannot be told.
UNKNOWN = "$unknown"
MAX_DEPTH = 200


def plain_name(key: str) -> str:
    """Return one spelling for `time_zone`, `timeZone`, `time-zone` and Ruby's `:time_zone`."""
    return key[-120:].lower().replace("_", "").replace("-", "").lstrip(":")


class Place(Struct, frozen=True):
    """Where a line of a rendered template came from, and what it rests on."""

    file: File
    line: int
    is_off: bool = False  # within a condition that is false
    error: ScheduleError | None = None
    assumed: tuple[Remark, ...] = ()
    needs: str | None = None  # a variable on it whose value is not known
    is_doubtful: bool = False  # within a condition that is not known
    rendered_by: str | None = None  # the command that renders the template


class Node(Struct, eq=False):
    """Every scalar is text. A key that is absent gives a node that is false, on line 0."""

    value: "str | list[Node] | dict[str, Node] | None" = None
    line: int = 0
    place: Place | None = None
    key: str = ""  # for a list's item, the list's
    parent: "Node | None" = None  # the nearest mapping around it
    keeps_lines: bool = False  # the lines of its text are lines of the file, as after `|`
    is_plain: bool = False  # YAML without quotes, so it may be a number or a boolean
    assumed: tuple[Remark, ...] = ()  # the defaults and conditions that its value rests on
    needs: str | None = None  # the variable that an unknown value depends on
    _loose: "dict[str, Node] | None" = None  # an index for `loosely`, made on first use

    def __bool__(self) -> bool:
        return self.line > 0

    def __getitem__(self, key: str) -> "Node":
        return self.value.get(key, ABSENT) if isinstance(self.value, dict) else ABSENT

    def loosely(self, *names: str) -> "Node":
        """The value of a key in any spelling: `timezone` finds `timeZone` and `:time_zone`."""
        if self._loose is None:
            self._loose = {plain_name(key): node for key, node in self.pairs()}
        for name in names:
            if name in self._loose:
                return self._loose[name]
        return ABSENT

    @property
    def text(self) -> str | None:
        return self.value if isinstance(self.value, str) else None

    @property
    def word(self) -> str:
        return self.value.lower() if isinstance(self.value, str) else ""

    @property
    def is_true(self) -> bool:
        return self.word in ("true", "yes", "on")

    @property
    def is_false(self) -> bool:
        return self.word in ("false", "no", "off")

    @property
    def items(self) -> "list[Node]":
        """A list's items. Any other value is a list of one."""
        return self.value if isinstance(self.value, list) else [self] if self else []

    @property
    def outer(self) -> "Node":
        return self.parent or ABSENT

    def outwards(self) -> "Iterator[Node]":
        """This node and the mappings that contain it, innermost first."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def pairs(self) -> "Iterator[tuple[str, Node]]":
        return iter(self.value.items() if isinstance(self.value, dict) else ())

    def descendants(self) -> "Iterator[Node]":
        """This node and all that are under it, in the file's order."""
        stack = [self]
        while stack:
            yield (node := stack.pop())
            if isinstance(node.value, dict):
                stack += reversed(node.value.values())
            elif isinstance(node.value, list):
                stack += reversed(node.value)

    def mappings(self) -> "Iterator[Node]":
        return (node for node in self.descendants() if isinstance(node.value, dict))

    def add(self, key: str, child: "Node") -> "Node":
        """Puts a value into this mapping or list."""
        if isinstance(self.value, dict):
            self.value[key] = child
            child.key, child.parent = key, self
        elif isinstance(self.value, list):
            self.value.append(child)
            child.key, child.parent = self.key, self.parent
        return child

    def filled(self, meaning: "Callable[[Node], Node | None]") -> "Node":
        """A copy in which each node that has a `meaning` takes on its value, but keeps its line."""
        copy = Node(None, self.line, self.place, self.key, self.parent)
        copy._fill(self, meaning)
        return copy

    def _fill(self, model: "Node", meaning: "Callable[[Node], Node | None]") -> None:
        meant = meaning(model) or model
        self.assumed += meant.assumed
        self.needs, self.place = meant.needs, meant.place or self.place
        if isinstance(meant.value, dict | list):
            self.value = type(meant.value)()
            for key, child in [("", n) for n in meant.items if n is not meant] or meant.pairs():
                line = child.line if meant is model and self.line == model.line else self.line
                self.add(key, Node(None, line, assumed=self.assumed))._fill(child, meaning)
        else:
            self.value = meant.value


ABSENT = Node()
