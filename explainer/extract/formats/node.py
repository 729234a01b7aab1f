"""The tree that YAML, JSON, TOML and HCL are all read into."""

from collections.abc import Callable, Iterator

from msgspec import Struct

from explainer.errors import ScheduleError
from explainer.extract.file import File
from explainer.extract.job import Remark

# Stands in for a value that a template or an expression computes, and that we cannot work out.
UNKNOWN = "$unknown"
MAX_DEPTH = 200


def normalize_key(key: str) -> str:
    """Normalise a key, so that `time_zone`, `timeZone`, `time-zone` and `:time_zone` are equal."""
    return key[-120:].lower().replace("_", "").replace("-", "").lstrip(":")


class Place(Struct, frozen=True):
    """The source file and line of a value in a rendered template, and what was assumed for it."""

    file: File
    line: int
    is_off: bool = False  # within a condition that is false
    error: ScheduleError | None = None
    assumed: tuple[Remark, ...] = ()
    needs: str | None = None  # a variable on it whose value is not known
    is_doubtful: bool = False  # within a condition that is not known
    rendered_by: str | None = None  # the command that renders the template


class Node(Struct, eq=False):
    """A mapping, list or scalar in a parsed configuration file.

    Scalars are always strings. Looking up a missing key gives `ABSENT`, a falsy node, so that
    `node["a"]["b"]` never raises.
    """

    value: "str | list[Node] | dict[str, Node] | None" = None
    line: int = 0
    place: Place | None = None
    key: str = ""  # for an item of a list, this is the key of the list
    parent: "Node | None" = None  # the nearest mapping around it
    keeps_lines: bool = False  # the lines of its text are lines of the file, as after `|`
    is_plain: bool = False  # YAML without quotes, so it may be a number or a boolean
    assumed: tuple[Remark, ...] = ()  # the defaults and conditions assumed to get its value
    needs: str | None = None  # the variable that an unknown value depends on
    _loose: "dict[str, Node] | None" = None  # an index for `loosely`, made on first use

    def __bool__(self) -> bool:
        return self.line > 0

    def __getitem__(self, key: str) -> "Node":
        return self.value.get(key, ABSENT) if isinstance(self.value, dict) else ABSENT

    def loosely(self, *names: str) -> "Node":
        """Look up the first of `names` in any spelling: `timezone` also finds `timeZone`.

        `names` must be in lower case, without `_` or `-`. Return `ABSENT` if none is there.
        """
        if self._loose is None:
            self._loose = {normalize_key(key): node for key, node in self.pairs()}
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
        """Return the items of a list, treating any other value as a list of one item."""
        return self.value if isinstance(self.value, list) else [self] if self else []

    @property
    def outer(self) -> "Node":
        return self.parent or ABSENT

    def outwards(self) -> "Iterator[Node]":
        """Yield this node and then each mapping that contains it, innermost first."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def pairs(self) -> "Iterator[tuple[str, Node]]":
        return iter(self.value.items() if isinstance(self.value, dict) else ())

    def descendants(self) -> "Iterator[Node]":
        """Yield this node and every node below it, in the file's order."""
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
        """Add `child` to this mapping under `key`, or append it to this list, and return it."""
        if isinstance(self.value, dict):
            self.value[key] = child
            child.key, child.parent = key, self
        elif isinstance(self.value, list):
            self.value.append(child)
            child.key, child.parent = self.key, self.parent
        return child

    def filled(self, resolve: "Callable[[Node], Node | None]") -> "Node":
        """Return a copy of this tree with references replaced by their values, keeping lines.

        `resolve` gives the value that a node refers to, or None to leave the node as it is.
        """
        copy = Node(None, self.line, self.place, self.key, self.parent)
        copy._fill(self, resolve)
        return copy

    def _fill(self, model: "Node", resolve: "Callable[[Node], Node | None]") -> None:
        resolved = resolve(model) or model
        self.assumed += resolved.assumed
        self.needs, self.place = resolved.needs, resolved.place or self.place
        if isinstance(resolved.value, dict | list):
            self.value = type(resolved.value)()
            for key, child in [
                ("", n) for n in resolved.items if n is not resolved
            ] or resolved.pairs():
                line = child.line if resolved is model and self.line == model.line else self.line
                self.add(key, Node(None, line, assumed=self.assumed))._fill(child, resolve)
        else:
            self.value = resolved.value


ABSENT = Node()
