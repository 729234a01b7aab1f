"""Parses text that strict parsers reject: a snippet, a shell script or a properties file.

YAML, JSON, XML, INI, shell and most code share enough to be read by one tolerant parser: keys,
strings, comments, brackets and indentation. What is not a plain mapping gets a key like this:

    cron('H 3 * * *')                      {"cron(": "H 3 * * *"}
    pollSCM '@daily'                       {"pollSCM ": "@daily"}
    kubectl create cj a --schedule=@daily  {"kubectl create cj a": {"schedule": "@daily"}}
"""

import re
from math import inf

from msgspec import Struct

from explainer.extract.file import File
from explainer.extract.formats.node import MAX_DEPTH, UNKNOWN, Node, normalize_key
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.line_shapes import (
    LINE_MARKS,
    SCHEDULE_KEY,
    WRAPPED,
    is_calendar,
    looks_like_schedule,
)

_TOKEN = lazy_regex(
    r"""(?=[^ \t\r])(?:
      (?P<word>(?!(?:cron|rate|at)\([-\d*?])[@\w][\w.-]*+(?:(?<=\bFn)::\w+)?)
        (?P<after_word>[ \t]*+(?::=|=>|:(?![:/])|=(?!=)|\())?
    | (?P<newline>(?<!\\)\n)
    | (?P<skip>(?<![^\s;{)])(?:\#(?!\{|\[[A-Z\\])|//)[^\n]*+ | (?<![^\n])(?:[;!]|--[ ])[^\n]*+
        | (?<!\S)/\*(?=[\s*@])(?s:.*?)(?:\*/|\Z)
        | <!--(?s:.*?)(?:-->|\Z) | ```(?:[a-z]++(?=\s*\n))? | \{\{[^\n{}]*+\}\}
        | [=!]=[ \t]*+(?:"[^"\n]*+"|'[^'\n]*+'))
    | (?P<long>\"\"\"(?s:.*?)(?:\"\"\"|\Z) | '''(?s:.*?)(?:'''|\Z))
    | (?<![\w\\])(?P<string>"(?:\{\{[^\n{}]*+\}\}|[^"\\\n]|\\.)*+" | '(?:[^'\\\n]|\\.)*+'
        | `[^`\n]*+`)(?P<after_string>[ \t]*+(?::|=>|=(?!=)|\+))?
    | (?P<wrapped>(?:cron|rate|at)\([^)\n"']*+\)?)
    | (?<!\S)--?(?P<flag>[A-Za-z][\w-]*+)(?:=|[ \t]++(?:\\\n[ \t]*+)?)
    | (?<![\w.])(?<!::)<(?![A-Z]>)  # not a type's parameter, as in `List<Job>`
        (?P<element>[A-Za-z][\w:.-]*+)(?:>(?:\s*+<!\[CDATA\[)?(?P<content>[^<\]]*+)|(?=\s++[\w:]++=))
    | (?P<open>[(\[{]) | (?P<close>[)\]}]|</[\w:.-]*+>|/>) | (?P<comma>[,;])
    )""",
    re.X,
)
_LINE_START = lazy_regex(rf"(?:[ \t]*+\n)*+{LINE_MARKS}([^\n]*+)")
_SECTION = lazy_regex(r"\[\[?([A-Za-z][\w. :-]*+)\]\]?")
_VALUE_START = lazy_regex(r"[ \t]*+(?:&[\w-]++[ \t]*+)?")
_BLOCK_START = lazy_regex(r"(?:[|>][-+\d]*+)?[ \t]*+(?:#[^\n]*+)?$", re.M)
_SCHEDULE_START = lazy_regex(
    r"(?:[\d*H][^\s\"']{0,200}+[ \t]++[\d*?H]\S{0,200}+[ \t]++[\d*?HL]"
    r"|@[a-z]|(?:CRON_)?TZ=|\$\{[\w.-]{1,200}+:[-=]?[\d*@H])"
)
_REST_OF_LINE = lazy_regex(r"(?:[^\s]|[ \t]++(?!#))*+")
_REST_OF_ITEM = lazy_regex(r"(?:\$?\{++[^\n{}]*+\}++|[^\n,)}\]\"'#]|,(?=\S)|(?<=\S)#)*+")
_ONE_WORD = lazy_regex(r"(?:\$?\{++[^\n{}]{0,200}+\}++|[^\s,;()\[\]{}\"'<]){0,200}+")
_CODE = lazy_regex(r"[A-Za-z_]\w*+(?:\.[A-Za-z_]|\()|new ")
_KEY = lazy_regex(r"[\w.:-]{1,120}")
_CALLED = lazy_regex(r"\w++ (?= *+\Z)")
_HOLDS_SETTINGS = lazy_regex(r"(?!\\?\$\{|\{\{)[^:=(\"']*+[:=(\"']")
# The shell nests quotes, as in `"${AT:-"0 3 * * *"}"`. The inner ones are dropped.
_QUOTED_DEFAULT = lazy_regex(r"""(\$\{\w++:?[-=])(["'])([^"'{}\n]*+)\2\}("?)""")
_DEEPEST_STRING = 3


class _Block(Struct, eq=False):
    """A mapping, list, call, XML element, command or value, as parsed leniently from a snippet."""

    key: str  # empty for an argument or a list's item
    at: int
    parent: "_Block | None" = None
    indent: float | None = None  # None if a bracket closes it, or nothing does
    is_list: bool = False
    value: str | None = None
    children: "list[_Block]" = []
    depth: int = 0


def fragment_trees(file: File) -> list[Node]:
    """Parse any text leniently into one tree for each `---` document, ignoring syntax errors."""
    parser = _FragmentParser(_QUOTED_DEFAULT.sub(r"\1\3}\4  ", file.text), reads_strings=False)
    # A pasted command may quote its settings, as in `kubectl patch -p '{"spec": ...}'`. Beside a
    # real schedule, though, one that a string merely mentions is documentation.
    if not (file.path or parser.has_schedule):
        parser = _FragmentParser(file.text, reads_strings=True)
    return [_fill(Node(), root, file) for root in parser.roots]


def _fill(node: Node, block: _Block, file: File) -> Node:
    """Convert a parsed block into `node`. A mapping's items without a key go under the key ""."""
    children = block.children
    is_list = block.is_list or any(child.indent is not None for child in children if not child.key)
    if len(children) == 1 and not (children[0].key or is_list):
        return _fill(node, children[0], file)
    node.line, node.value = file.line_at(block.at), block.value
    if children or block.is_list:
        node.value = {} if any(child.key for child in children) else []
    for child in children:
        if child.key:
            # A repeated key is stored under a name of its own, and keeps its `key`.
            added = node.add(f"{child.key}#{child.at}" if node[child.key] else child.key, Node())
            added.key = child.key
        else:
            items = node if isinstance(node.value, list) else node[""] or node.add("", Node([], 1))
            added = items.add("", Node())
        _fill(added, child, file)
    return node


class _FragmentParser:
    def __init__(self, text: str, reads_strings: bool) -> None:
        self.text, self.reads_strings = text, reads_strings
        self.block = _Block("", 0)
        self.roots = [self.block]
        self.has_schedule = False
        self.brackets: list[_Block] = []  # the block to return to at each closing bracket
        self.column = 0
        self.phrase_at = 0  # where the words that would name a block or a command start
        self.key = ""  # the last one read, whose value comes next
        self.is_direct = True  # nothing has come yet between the key or bracket and its value
        self._read(self._start_line(0), len(text), 0)

    def _read(self, at: int, end: int, depth: int) -> None:
        search = _TOKEN.search
        while token := search(self.text, at, end):
            kind, at = token.lastgroup, token.end()
            if kind == "word":
                self._word(token)
            elif kind == "newline":
                at = self._start_line(at) if not depth else at
            elif kind == "after_word":
                at = self._key_or_call(token, end)
            elif kind in ("string", "after_string", "long"):
                at = self._string(token, end, depth)
            elif kind == "open":
                self._open(self.key or self._phrase(token.start()), at, is_list=token[0] == "[")
            elif kind == "close":
                self.block = self.brackets.pop() if self.brackets else self.block
                self._start_phrase(at, is_direct=False)
            elif kind == "comma":
                self._start_phrase(at, is_direct=False)
            elif kind == "flag":
                if self.block.indent != inf:  # a command's block ends with its line
                    self._enter(self._phrase(token.start()), token.start(), inf)
                at = self._read_unquoted_value(token["flag"], at, end)
            elif kind == "wrapped":
                self._add(token[0], token.start())
            elif kind != "skip":
                at = self._element(token)

    def _start_line(self, at: int) -> int:
        line = _LINE_START.match(self.text, at)
        assert line
        content, at = line[3].rstrip(), line.start(3)
        is_awaited = self.is_direct and self.key != self.block.key and content[:1] in ("'", '"')
        if not (is_awaited and self.key):  # else the key's value has been wrapped onto this line
            self._start_phrase(at, is_direct=self.is_direct)
        if self.block.indent == inf and self.block.parent:
            self.block = self.block.parent
        if content.startswith("---"):
            self.block, self.brackets = _Block("", at), []
            self.roots.append(self.block)
        elif not self.brackets and (section := _SECTION.fullmatch(content)):
            self.block = self.roots[-1]
            self._enter(section[1], at, -1)
            return line.end()
        elif not self.brackets and not content.startswith(("#", "{{")):
            self._follow_indentation(len(line["indent"]), line["dashes"], at)
        if not looks_like_schedule(content):
            return at
        self._add(content, at)  # whole, so that nothing in a crontab's command is read as a key
        return line.end()

    def _follow_indentation(self, column: int, dashes: str, at: int) -> None:
        # A list's items may stand level with its key, so they count as half a column further in.
        indent = column + 0.5 * bool(dashes)
        while self.block.parent and (self.block.indent or 0) >= indent:
            self.block = self.block.parent
        if dashes:
            self._enter("", at, indent)
            self.is_direct = True
        self.column = column + len(dashes)

    def _start_phrase(self, at: int, is_direct: bool) -> None:
        self.phrase_at, self.key, self.is_direct = at, "", is_direct

    def _phrase(self, end: int) -> str:
        words = self.text[self.phrase_at : min(end, self.phrase_at + 120)].split()
        return " ".join(word for word in words if word != "\\")

    def _enter(self, key: str, at: int, indent: float | None = None, is_list: bool = False) -> None:
        if (outer := self.block).depth < MAX_DEPTH:
            self.block = _Block(key, at, outer, indent, is_list, depth=outer.depth + 1)
            outer.children.append(self.block)

    def _open(self, key: str, at: int, is_list: bool = False) -> None:
        self.brackets.append(self.block)
        self._enter(key, at, is_list=is_list)
        self._start_phrase(at, is_direct=True)

    def _add(self, value: str, at: int, key: str = "") -> None:
        key, siblings = self.key or key, self.block.children
        # In `cron(isMain ? "H 4 * * *" : other)` the string counts, and the variables do not.
        is_branch = not self.is_direct and bool(siblings) and siblings[-1].key == key
        if is_branch and value != UNKNOWN and siblings[-1].value == UNKNOWN:
            siblings.pop()
        if not (is_branch and value == UNKNOWN):
            siblings.append(_Block(key, at, value=value.strip(" \t")))
        self.has_schedule = self.has_schedule or looks_like_schedule(value)
        self.is_direct = False

    def _awaits_schedule(self) -> bool:
        return bool(SCHEDULE_KEY.search(normalize_key(self.key or self.block.key)))

    def _word(self, token: re.Match[str]) -> None:
        if self.is_direct and self.brackets and self._awaits_schedule() and not token[0].isdigit():
            self._add(UNKNOWN, token.start())
        self.is_direct = False

    def _key_or_call(self, token: re.Match[str], end: int) -> int:
        if token[0][-1] != "(":
            return self._read_unquoted_value(token["word"], token.end(), end)
        is_method = self.text[max(token.start() - 1, 0)] in ".>"
        self._open(f"{'.' * is_method}{token['word']}(", token.end())
        return token.end()

    def _element(self, token: re.Match[str]) -> int:
        self._open(token["element"], token.end())
        content = token["content"] or ""
        if content.strip() and not token[0].startswith(("<pre>", "<code>")):
            self._add(content.strip(), token.end() - len(content.lstrip()))
            return token.end()
        return token.end() - len(content)

    def _read_unquoted_value(self, key: str, at: int, end: int) -> int:
        """Read the value after `key` if it has no quotes or brackets, from offset `at` up to `end`.

        Return the offset at which parsing should continue.
        """
        text = self.text
        self.key, self.is_direct = key, True
        at = _skip(_VALUE_START, text, at, end)
        if _BLOCK_START.match(text, at, end):
            if not self.brackets and "=" not in text[at - 2 : at]:
                self._enter(key, at, self.column)
            return at
        if text[at] in "\"'`[({" and not text.startswith("{{", at):
            return at
        if wrapped := WRAPPED.match(text, at, end):
            self._add(wrapped[0], at)
            return wrapped.end()
        if _CODE.match(text, at, end):
            self._add(UNKNOWN, at)
            return at
        is_schedule = SCHEDULE_KEY.search(normalize_key(key)) or _SCHEDULE_START.match(
            text, at, end
        )
        rest = _REST_OF_ITEM if self.brackets else _REST_OF_LINE
        stop = _skip(rest if is_schedule else _ONE_WORD, text, at, end)
        # Within brackets, a bare word in the place of a schedule or a zone is a variable.
        may_be_variable = is_schedule or (
            re.search("(?i)zone|tz$", key) and "/" not in text[at:stop]
        )
        is_variable = self.brackets and may_be_variable and text[at].isalpha()
        self._add(UNKNOWN if is_variable else text[at:stop], at)
        return stop if is_schedule else at

    def _string(self, token: re.Match[str], end: int, depth: int) -> int:
        group, quote = ("long", 3) if token["long"] else ("string", 1)
        start, stop = token.start(group) + quote, token.end(group) - quote
        value, after = self.text[start:stop], (token["after_string"] or "").strip()
        if after not in ("", "+") and not self.key and _KEY.fullmatch(value):
            return self._read_unquoted_value(value, token.end(), end)
        if self.reads_strings and depth < _DEEPEST_STRING and self._may_hold_settings(value):
            self._read_within(start, stop, depth)
            return token.end()
        before = self.text[max(token.start() - 30, self.phrase_at) : token.start()]
        is_joined = after == "+" or (before.rstrip().endswith("+") and not self.is_direct)
        called = _CALLED.search(before)
        self._add(UNKNOWN if is_joined else value, start, called[0] if called else "")
        return token.end()

    def _may_hold_settings(self, value: str) -> bool:
        is_value = self._awaits_schedule() or looks_like_schedule(value) or is_calendar(value)
        return bool(_HOLDS_SETTINGS.match(value)) and not is_value

    def _read_within(self, start: int, stop: int, depth: int) -> None:
        outside, self.brackets = (self.block, self.brackets), []
        self._start_phrase(start, is_direct=False)
        self._read(start, stop, depth + 1)
        self.block, self.brackets = outside
        self._start_phrase(stop, is_direct=False)


def _skip(pattern: re.Pattern[str], text: str, at: int, end: int) -> int:
    found = pattern.match(text, at, end)
    return found.end() if found else at
