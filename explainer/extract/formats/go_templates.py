"""Renders Helm templates as far as their values allow, recording where each line came from.

Helm itself is not run, and `include` is not followed.
"""

import json
import re
from collections import ChainMap
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from explainer.errors import ScheduleError
from explainer.extract.assumptions import CONDITION, safe_name, unique_assumptions
from explainer.extract.file import File
from explainer.extract.formats.go_values import NOT_KNOWN, PipelineEvaluator, Scope, Special, Value
from explainer.extract.formats.node import UNKNOWN, Node, Place
from explainer.extract.formats.yaml_trees import yaml_trees
from explainer.extract.job import Remark
from explainer.extract.lazy_regex import lazy_regex

HELM = "helm template ."
_ACTION = lazy_regex(r"\{\{(-\s)?\s*+(/\*.*?(?:\*/|\Z))?(.*?)(\s-)?(?:\}\}|\Z)", re.S)
_DECLARATION = lazy_regex(r"(?:(\$\w*+)\s*+,\s*+)?(\$\w*+)\s*+(:?=)(.*)", re.S)
_OPENERS = ("if", "with", "range", "define", "block")
_TIMING_KEY = lazy_regex(r"(?i)schedules?|time_?zone|suspend|paused")
_MOST_REPEATED = 1_000_000  # characters that loops may add


class Context(Struct, frozen=True):
    """What the `if`s around a part of a Helm template mean for it.

    `is_off` says that a condition is false, and `is_doubtful` that one cannot be evaluated.
    `assumed` notes the defaults that were relied on, and `needs` names a variable that is missing.
    """

    is_off: bool = False
    is_doubtful: bool = False
    assumed: tuple[Remark, ...] = ()
    needs: str | None = None

    def assuming(self, *remarks: Remark) -> "Context":
        return replace(self, assumed=unique_assumptions((*self.assumed, *remarks)))


class _Part(Struct):
    word: str  # `text`, `print`, or the keyword that opens a block
    text: str
    line: int
    body: "list[_Part]" = []
    otherwise: "list[_Part]" = []
    # Which of `kind`, `spec`, `timing` (a key that decides the runs), `jump` and `assignment` are
    # in it.
    holds: frozenset[str] = frozenset()


def rendered_trees(file: File, values: Node, context: Context) -> list[Node]:
    """Render a Helm template with `values` and parse it, recording each node's origin.

    `context` says whether the template as a whole is switched off or uncertain.
    """
    renderer = _Renderer(file, values)
    root = Value(Special.ROOT)
    renderer.render(_parts(_tokens(file))[0], ChainMap({".": root, "$": root}), context)
    trees = yaml_trees("\n".join(renderer.lines), renderer.places)
    for node in (node for tree in trees for node in tree.descendants()):
        if place := node.place:
            node.assumed, node.needs = place.assumed, place.needs
            is_scalar = not isinstance(node.value, dict | list)
            # A zone may be left unset, but a schedule with a gap is waiting for its value.
            is_unknown = place.is_doubtful or (place.needs and node.key == "schedule")
            if is_unknown and is_scalar and _TIMING_KEY.fullmatch(node.key):
                node.value = UNKNOWN
    return trees


def _tokens(file: File) -> Iterator[_Part]:
    at, trims = 0, False
    for action in (*_ACTION.finditer(file.text), None):
        text = file.text[at : action.start() if action else None]
        kept = text.lstrip() if trims else text
        line = file.line_at(at + len(text) - len(kept))
        keys = re.findall(r"(?m)^(kind|spec):", text)
        holds = frozenset([*keys, "timing"] if _TIMING_KEY.search(text) else keys)
        yield _Part("text", kept.rstrip() if action and action[1] else kept, line, holds=holds)
        if action:
            at, trims = action.end(), bool(action[4])
            word, rest = (*action[3].split(None, 1), "", "")[:2]
            if word in (*_OPENERS, "else", "end"):
                yield _Part(word, rest, file.line_at(action.start()))
            elif word:
                marks = {"jump": word in ("break", "continue"), "assignment": rest[:1] == "="}
                holds = frozenset(mark for mark, is_there in marks.items() if is_there)
                yield _Part("print", action[3], file.line_at(action.start()), holds=holds)


def _parts(tokens: Iterator[_Part]) -> tuple[list[_Part], _Part | None]:
    """Parse template tokens up to the next `else` or `end`; return the parts and that token."""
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
    block.holds = _combined_marks(block.body) | _combined_marks(block.otherwise)
    return block


def _combined_marks(parts: list[_Part]) -> frozenset[str]:
    return frozenset(mark for part in parts for mark in part.holds)


def _is_manifest(parts: list[_Part]) -> bool:
    return {"kind", "spec"} <= _combined_marks(parts)


class _Renderer:
    def __init__(self, file: File, values: Node) -> None:
        self._file, self._evaluator = file, PipelineEvaluator(values)
        self._left = _MOST_REPEATED + len(file.text)
        self._top_key = ""  # the last key at the top of the manifest
        self.lines = [""]
        self.places = [Place(file, 1)]

    def render(self, parts: list[_Part], scope: Scope, context: Context) -> None:
        for part in parts:
            self._left -= len(part.text) + 20
            if self._left < -20 * len(self._file.text):
                raise ScheduleError("bad-syntax", format="YAML")
            if part.word == "text":
                self._write(part.text, part.line, context)
                continue
            declared = _DECLARATION.fullmatch(part.text)
            value = self._evaluator.evaluate(declared[4] if declared else part.text, scope)
            inner = scope if part.word == "print" else scope.new_child()
            if declared:
                _assign(declared[2], value, inner, context, is_new=declared[3] == ":=")
            if part.word == "range":
                self._loop(part, value, inner, context, declared)
            elif part.word in ("if", "with"):
                self._branch(part, value, inner, context)
            elif part.word == "block" or _is_manifest(part.body):
                self._manifest(part.body, inner, context.assuming(CONDITION))
            elif part.word == "print" and not (declared or "jump" in part.holds):
                self._print(part, value, context)

    def _branch(self, part: _Part, test: Value, scope: Scope, context: Context) -> None:
        dot = test if test.truth else replace(test, data=Special.UNKNOWN)
        inner = scope.new_child({".": dot} if part.word == "with" else {})
        if _is_manifest(part.body) and not test.truth:
            if test.truth is None or test.is_unset:  # the chart's values do not settle it
                context = context.assuming(CONDITION)
                self._manifest(part.body, inner, context)
            elif not _is_manifest(part.otherwise):
                self._manifest(
                    part.body, inner, replace(context.assuming(*test.assumed), is_off=True)
                )
            if _is_manifest(part.otherwise):
                self._manifest(part.otherwise, scope, context.assuming(*test.assumed))
        elif test.truth is None:
            context = replace(context, is_doubtful=True, needs=safe_name(test.name))
            self.render(part.body, inner, context)
            # Both branches may not fit into one document, so the second is left out if it can be.
            if _combined_marks(part.otherwise) & {"timing", "assignment"}:
                self.render(part.otherwise, scope, context)
        else:
            # That a job is there by default goes without saying.
            is_switch = _is_manifest(part.body) and not _is_manifest(part.otherwise)
            context = context if is_switch else context.assuming(*test.assumed)
            self.render(*((part.body, inner) if test.truth else (part.otherwise, scope)), context)

    def _manifest(self, parts: list[_Part], scope: Scope, context: Context) -> None:
        """Render a conditional part of a Helm template; a manifest gets its own YAML document.

        `scope` holds the template's variables, and `context` says whether the part is off or
        uncertain.
        """
        separator = "\n---\n" * _is_manifest(parts)
        self._write(separator, self.places[-1].line, context)
        self.render(parts, scope, context)
        self._write(separator, self.places[-1].line, context)

    def _loop(
        self,
        part: _Part,
        value: Value,
        scope: Scope,
        context: Context,
        declared: re.Match[str] | None,
    ) -> None:
        data, member = value.data, self._evaluator.member
        members = []
        if isinstance(data, Node) and isinstance(data.value, list):
            members = [(Value(at), member(value, str(at))) for at in range(len(data.value))]
        elif isinstance(data, Node):
            members = [(Value(key), member(value, key)) for key in sorted(dict(data.pairs()))]
        elif data is not None:
            members = [(NOT_KNOWN, replace(value, data=Special.UNKNOWN))]
            context = replace(
                context, is_doubtful=context.is_doubtful or not _is_manifest(part.body)
            )
        if "jump" in part.holds or value.truth is None:
            context = context.assuming(CONDITION)
        for key, item in members:
            names = {declared[1] or "": key, declared[2]: item} if declared else {}
            self.render(part.body, scope.new_child(names | {".": item}), context)
        if not members:
            self.render(part.otherwise, scope, context)

    def _place(self, context: Context, line: int) -> Place:
        return Place(
            self._file,
            min(line, len(self._file.lines)),
            context.is_off,
            assumed=context.assumed,
            needs=context.needs,
            is_doubtful=context.is_doubtful,
            rendered_by=HELM,
        )

    def _write(self, text: str, line: int, context: Context) -> None:
        first, *others = text.split("\n")
        if first.strip():
            self._append(first, self._place(context, line), is_source=False)
        else:
            self.lines[-1] += first
        self.lines += others
        self.places += [self._place(context, line + n) for n in range(1, len(others) + 1)]
        self._top_key = [self._top_key, *re.findall(r"(?m)^(\w++):", text)][-1]

    def _append(self, text: str, place: Place, is_source: bool) -> None:
        """Append text to the last rendered line, and update the record of that line's origin.

        `place` is the text's own origin, whose assumptions and errors are added to the line's. With
        `is_source`, the line is also reported at `place`, such as its line in `values.yaml`.
        """
        if self.lines[-1].strip():
            before = self.places[-1]
            place = replace(
                place if is_source else before,
                assumed=unique_assumptions((*before.assumed, *place.assumed)),
                needs=before.needs or place.needs,
                error=before.error or place.error,
                is_doubtful=before.is_doubtful or place.is_doubtful,
            )
        self._left -= len(text)
        self.lines[-1] += text
        self.places[-1] = place

    def _print(self, part: _Part, value: Value, context: Context) -> None:
        before, text = self.lines[-1][-200:], value.text
        if text is None or "\n" in text or len(text) > 1000:
            indent = re.search(r"\bn?indent (\d{1,2})\b", part.text)
            if indent or not before.strip():
                self._block(value, int(indent[1]) if indent else len(before), part.line, context)
                return
            text = UNKNOWN
        place = self._place(context.assuming(*value.assumed), part.line)
        if text == UNKNOWN or value.data is None:
            place = replace(place, needs=safe_name(value.name) or place.needs)
        if value.place:
            place = replace(place, file=value.place.file, line=value.place.line)
        if text.startswith(("*", "@")) and before.endswith((": ", "- ")):
            where = re.sub(r"[^\w.:-]", "?", f"{self._file.name}:{part.line}")
            error = ScheduleError(
                "unquoted-in-template", value=text[0], template=where, example="| quote"
            )
            text, place = f'"{text}"', replace(place, error=error)
        self._append(text, place, is_source=bool(value.place))

    def _block(self, value: Value, indent: int, line: int, context: Context) -> None:
        """Render a multi-line value that is inserted directly under `spec:`; skip any other.

        Only its keys that affect timing, such as `schedule`, are written.
        """
        if self._top_key != "spec" or indent != 2:
            return
        if not isinstance(value.data, Node):
            self._write(f"\n  {UNKNOWN}:\n", line, context)
            return
        for key, _ in value.data.pairs():
            entry = self._evaluator.member(value, key)
            if _TIMING_KEY.fullmatch(key):
                self._write(f"\n  {key}: ", line, context)
                if isinstance(entry.data, str):
                    entry = replace(entry, data=json.dumps(entry.data))
                self._print(_Part("print", "", line), entry, context)


def _assign(name: str, value: Value, scope: Scope, context: Context, is_new: bool) -> None:
    """Set a Helm template variable: declare it if `is_new` (`:=`), or else change it (`=`).

    After a change under a condition that cannot be evaluated (see `context`), its value is unknown.
    """
    if is_new:
        scope[name] = value
        return
    holder = next((names for names in scope.maps if name in names), scope)
    assumed = unique_assumptions((*context.assumed, *value.assumed))
    holder[name] = NOT_KNOWN if context.is_doubtful else replace(value, assumed=assumed)
