"""Go templates, as Helm renders them: as far as values decide, and with each line's origin.

Nothing of the template is run: what needs a function that is not listed here is unknown.
"""

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from explainer.errors import ScheduleError
from explainer.extract.file import File
from explainer.extract.formats.go_values import NOT_KNOWN, Scope, evaluate, truth_of
from explainer.extract.formats.node import UNKNOWN, Node, Place

_ACTION = re.compile(r"\{\{(-\s)?\s*+(/\*.*?(?:\*/|\Z))?(.*?)(\s-)?(?:\}\}|\Z)", re.S)
_DECLARATION = re.compile(r"(?:(\$\w*+)\s*+,\s*+)?(\$\w*+)\s*+:?=(.*)", re.S)
_OPENERS = ("if", "with", "range", "define", "block")
_MOST_REPEATED = 1_000_000  # characters that loops may add


class _Part(Struct):
    word: str  # `text`, `print`, or the keyword that opens a block
    text: str
    line: int
    body: "list[_Part]" = []
    otherwise: "list[_Part]" = []
    holds_manifest: bool = False


def rendered(file: File, values: Node) -> tuple[str, list[Place]]:
    """The text, and the place of each of its lines."""
    renderer = _Renderer(file)
    root = Node({"Values": values}, 1)
    renderer.render(_parts(_tokens(file))[0], {".": root, "$": root}, is_off=False)
    return "\n".join(renderer.lines), renderer.places


def _tokens(file: File) -> Iterator[_Part]:
    at, trims = 0, False
    for action in (*_ACTION.finditer(file.text), None):
        text = file.text[at : action.start() if action else None]
        kept = text.lstrip() if trims else text
        line = file.line_at(at + len(text) - len(kept))
        yield _Part("text", kept.rstrip() if action and action[1] else kept, line)
        if action:
            at, trims = action.end(), bool(action[4])
            word, rest = (*action[3].split(None, 1), "", "")[:2]
            if word in (*_OPENERS, "else", "end"):
                yield _Part(word, rest, file.line_at(action.start()))
            elif word:
                yield _Part("print", action[3], file.line_at(action.start()))


def _parts(tokens: Iterator[_Part]) -> tuple[list[_Part], _Part | None]:
    """The parts up to the next `else` or `end`, and that keyword's own part."""
    parts: list[_Part] = []
    for part in tokens:
        if part.word in ("else", "end"):
            return parts, part
        parts.append(_block(part, tokens) if part.word in _OPENERS else part)
    return parts, None


def _block(block: _Part, tokens: Iterator[_Part]) -> _Part:
    block.body, end = _parts(tokens)
    if end and end.word == "else":
        word, _, rest = end.text.partition(" ")
        block.otherwise = (
            [_block(_Part(word, rest, end.line), tokens)] if rest else _parts(tokens)[0]
        )
    block.holds_manifest = any(
        part.holds_manifest or re.search(r"(?m)^kind:", part.text) for part in block.body
    )
    return block


class _Renderer:
    def __init__(self, file: File) -> None:
        self._file = file
        self._left = _MOST_REPEATED + len(file.text)
        self.lines = [""]
        self.places = [Place(file, 1)]

    def render(self, parts: list[_Part], scope: Scope, is_off: bool) -> None:
        for part in parts:
            self._left -= len(part.text) + 20
            if self._left < -20 * len(self._file.text):
                raise ScheduleError("bad-syntax", format="YAML")
            if part.word == "text":
                self._write(part, is_off)
                continue
            declared = _DECLARATION.fullmatch(part.text)
            value = evaluate(declared[3] if declared else part.text, scope)
            if declared:
                scope[declared[2]] = value
            if part.word == "range":
                self._loop(part, value, scope, is_off, declared)
            elif part.word != "print":
                self._branch(part, value, scope, is_off)
            elif not declared:
                self._print(part, value, is_off)

    def _branch(self, part: _Part, value: Node, scope: Scope, is_off: bool) -> None:
        is_false = truth_of(value) is False
        if is_false and (part.otherwise or not part.holds_manifest):
            self.render(part.otherwise, scope, is_off)
            return
        # A whole manifest that the values leave out is a job that is switched off.
        inner = scope | {".": NOT_KNOWN if is_false else value} if part.word == "with" else scope
        self.render(part.body, inner, is_off or is_false)

    def _loop(
        self, part: _Part, value: Node, scope: Scope, is_off: bool, declared: re.Match[str] | None
    ) -> None:
        members = [(Node(key, item.line), item) for key, item in value.pairs()]
        if isinstance(value.value, list) or value is NOT_KNOWN:
            members = [(NOT_KNOWN, item) for item in value.items]
        for key, item in members:
            names = {declared[1] or "": key, declared[2]: item} if declared else {}
            self.render(part.body, scope | names | {".": item}, is_off)
        if not members:
            self.render(part.otherwise, scope, is_off)

    def _write(self, part: _Part, is_off: bool) -> None:
        first, *others = part.text.split("\n")
        if first.strip() and not self.lines[-1].strip():
            self.places[-1] = Place(self._file, part.line, is_off)
        self.lines[-1] += first
        self.lines += others
        self.places += [Place(self._file, part.line + n, is_off) for n in range(1, len(others) + 1)]

    def _print(self, part: _Part, value: Node, is_off: bool) -> None:
        before = self.lines[-1][-200:]
        text = value.text if value.text is not None else "" if value.value is None else UNKNOWN
        if text == UNKNOWN or "\n" in text or len(text) > 1000:
            # Whole blocks, such as labels, are left out.
            is_block = not before.strip() or "indent" in part.text
            self.lines[-1] += "" if is_block else UNKNOWN
            return
        place = replace(value.place or self.places[-1], is_off=is_off)
        if text.startswith(("*", "@")) and before.endswith((": ", "- ")):
            where = re.sub(r"[^\w.:-]", "?", f"{self._file.name}:{part.line}")
            error = ScheduleError(
                "unquoted-in-template", value=text[0], template=where, example="| quote"
            )
            text, place = f'"{text}"', replace(place, error=error)
        self._left -= len(text)
        self.lines[-1] += text
        self.places[-1] = place
