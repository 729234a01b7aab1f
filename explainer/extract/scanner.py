"""The settings in a fragment of any language.

A paste is seldom a whole, valid file, so no language's own parser would take it. But YAML, JSON,
XML, HCL, shell and most code share enough: keys, strings, comments, brackets and indentation.
"""

import re
from math import inf

from explainer.extract.clues import SCHEDULE_KEY
from explainer.extract.line_shapes import WRAPPED, looks_like_schedule
from explainer.extract.settings import ITEM, Scope, Setting, plain_name, settings_in_row

_TOKEN = re.compile(
    r"""(?=[^ \t\r])(?:
      (?P<word>(?!(?:cron|rate|at)\([-\d*?])[@\w][\w.-]*+(?:(?<=\bFn)::\w+)?)
        (?P<after_word>[ \t]*+(?::=|=>|:(?![:/])|=(?!=)|\())?
    | (?P<newline>(?<!\\)(?<!\\\r)\n)
    | (?P<skip>(?<![^\s;{)])(?:\#(?!\{)|//)[^\n]*+ | (?<!\S)/\*(?=[\s*@])(?s:.*?)(?:\*/|\Z)
        | <!--(?s:.*?)(?:-->|\Z) | ```(?:[a-z]++(?=\s*\n))? | \{\{[^\n{}]*+\}\}
        | [=!]=[ \t]*+(?:"[^"\n]*+"|'[^'\n]*+'))
    | (?P<long>\"\"\"(?s:.*?)(?:\"\"\"|\Z) | '''(?s:.*?)(?:'''|\Z))
    | (?<![\w\\])(?P<string>"(?:\{\{[^\n{}]*+\}\}|[^"\\\n]|\\.)*+" | '(?:[^'\\\n]|\\.)*+'
        | `[^`\n]*+`)(?P<after_string>[ \t]*+(?::|=>|=(?!=)|\+))?
    | (?P<wrapped>(?:cron|rate|at)\([^)\n"']*+\)?)
    | (?<!\S)(?P<flag>--?[A-Za-z][\w-]*+)(?:=|[ \t]++(?:\\\r?\n[ \t]*+)?)
    | <(?P<element>[A-Za-z][\w:.-]*+)(?:>(?:\s*+<!\[CDATA\[)?(?P<content>[^<\]]*+)|(?=\s++[\w:]++=))
    | (?P<open>[(\[{]) | (?P<close>[)\]}]|</[\w:.-]*+>|/>) | (?P<comma>[,;])
    )""",
    re.X,
)
# Indentation, the mark of a diff, a quotation or a prompt, and the dashes of list items.
_LINE_START = re.compile(
    r"(?:[ \t\r]*+\n)*+(?P<indent>[ \t]*+(?:[+>$•][ \t]++|\+(?=[\d*@].*\s/[a-z]))?)"
    r"(?P<dashes>(?:-[ \t]++){0,9})([^\n]*+)"
)
_VALUE_START = re.compile(r"[ \t]*+(?:&[\w-]++[ \t]*+)?")
_BLOCK_START = re.compile(r"(?:[|>][-+\d]*+)?[ \t\r]*+(?:#[^\n]*+)?$", re.M)
_SCHEDULE_START = re.compile(
    r"(?:[\d*H][^\s\"']{0,200}+[ \t]++[\d*?H]\S{0,200}+[ \t]++[\d*?HL]"
    r"|@[a-z]|(?:CRON_)?TZ=|\$\{[\w.-]{1,200}+:[-=]?[\d*@H])"
)
_REST_OF_LINE = re.compile(r"(?:[^\s]|[ \t]++(?!#))*+")
_REST_OF_ITEM = re.compile(r"(?:\$?\{++[^\n{}]*+\}++|[^\n,)}\]\"'#]|,(?=\S)|(?<=\S)#)*+")
_ONE_WORD = re.compile(r"[^\s,;()\]}]{0,200}+")
_CODE = re.compile(r"[A-Za-z_]\w*+(?:\.[A-Za-z_]|\()|new ")
_KEY = re.compile(r"[\w.:-]{1,120}")
_NOTED_KEYS = re.compile(r"zone|tz$|^(?:kind|type|name|value|dialect|suspend|ref|fn::\w+)$")
_HOLDS_SETTINGS = re.compile(r"(?!\\?\$\{|\{\{)[^:=(\"']*+[:=(\"']")
_DEEPEST_STRING = 3


def scan(text: str, root: str = "", is_paste: bool = True) -> list[Setting]:
    """In a paste, crontab lines count too, and so does what stands within a string."""
    scanner = _Scanner(text, root, is_paste)
    scanner.read(scanner.start_line(0), len(text), 0)
    # Beside a real schedule, one that a string merely mentions is documentation.
    if scanner.within_strings and not any(looks_like_schedule(s.value) for s in scanner.settings):
        return sorted(scanner.settings + scanner.within_strings, key=lambda setting: setting.at)
    return scanner.settings


class _Scanner:
    def __init__(self, text: str, root: str, is_paste: bool) -> None:
        self.text, self.root, self.is_paste = text, root, is_paste
        self.settings: list[Setting] = []
        self.within_strings: list[Setting] = []
        self.scope = Scope(root)
        self.brackets: list[Scope] = []  # the scope to return to at each closing bracket
        self.column = 0
        self.phrase_at = 0  # where the words that would name a block or a command start
        self.key = ""  # the last one read, whose value comes next
        self.is_direct = True  # nothing has come yet between the key or bracket and its value

    def read(self, at: int, end: int, depth: int) -> None:
        search = _TOKEN.search
        while token := search(self.text, at, end):
            kind, at = token.lastgroup, token.end()
            if kind == "word":
                self._word(token)
            elif kind == "newline":
                at = self.start_line(at) if not depth else at
            elif kind == "after_word":
                at = self._key_or_call(token, end)
            elif kind in ("string", "after_string", "long"):
                at = self._string(token, end, depth)
            elif kind == "open":
                name = self.key or self._phrase(token.start()) or (ITEM if self.brackets else "")
                self._open(name, at)
            elif kind == "close":
                self.scope = self.brackets.pop() if self.brackets else self.scope
                self._start_phrase(at, is_direct=False)
            elif kind == "comma":
                self._start_phrase(at, is_direct=False)
            elif kind == "flag":
                at = self._flag(token, end)
            elif kind == "wrapped":
                self._add(token[0], token.start())
            elif kind != "skip":
                at = self._element(token)

    def start_line(self, at: int) -> int:
        line = _LINE_START.match(self.text, at)
        assert line
        content, at = line[3].rstrip(), line.start(3)
        is_awaited = self.is_direct and self.key != self.scope.name and content[:1] in ("'", '"')
        if not (is_awaited and self.key):  # else the key's value has been wrapped onto this line
            self._start_phrase(at, is_direct=self.is_direct)
        if self.scope.indent == inf and self.scope.parent:
            self.scope = self.scope.parent
        if content.startswith("---"):
            self.scope, self.brackets = Scope(self.root), []
        elif not self.brackets and not content.startswith(("#", "{{")):
            self._follow_indentation(len(line["indent"]), line["dashes"])
        if self.is_paste and (row := settings_in_row(self.text, at)):
            self.settings += row
            return line.end()
        if self.is_paste and looks_like_schedule(content):
            self.settings.append(Setting("", content, at, self.scope, is_line=True))
            return line.end()
        return at

    def _follow_indentation(self, column: int, dashes: str) -> None:
        # A list's items may stand level with its key, so they count as half a column further in.
        indent = column + 0.5 * bool(dashes)
        while self.scope.parent and (self.scope.indent or 0) >= indent:
            self.scope = self.scope.parent
        if dashes:
            self.scope, self.is_direct = Scope(ITEM, self.scope, indent), True
        self.column = column + len(dashes)

    def _start_phrase(self, at: int, is_direct: bool) -> None:
        self.phrase_at, self.key, self.is_direct = at, "", is_direct

    def _phrase(self, end: int) -> str:
        return plain_name(self.text[self.phrase_at : min(end, self.phrase_at + 120)])

    def _open(self, name: str, at: int) -> None:
        self.brackets.append(self.scope)
        self.scope = Scope(name, self.scope)
        self._start_phrase(at, is_direct=True)

    def _add(self, value: str, at: int, is_literal: bool = True) -> None:
        at += len(value) - len(value.lstrip(" \t"))
        variable = None
        if self.key in ("tz", "crontz"):
            written = self.text[self.phrase_at : self.phrase_at + 7]
            variable = next((name for name in ("CRON_TZ", "TZ") if written.startswith(name)), None)
        value = value.strip(" \t")
        setting = Setting(
            self.key, value, at, self.scope, is_literal, self.is_direct, variable=variable
        )
        self.settings.append(self.scope.note(setting))
        self.is_direct = False

    def _word(self, token: re.Match[str]) -> None:
        if not self.key and token[0] in ("cron", "pollSCM", "parameterizedCron", "calendar"):
            self.key, self.is_direct = token[0].lower(), True  # a call without brackets
        elif self.is_direct and self.brackets and SCHEDULE_KEY.search(self.key or self.scope.name):
            if not token[0].isdigit():
                self._add(token[0], token.start(), is_literal=False)
        else:
            self.is_direct = False

    def _key_or_call(self, token: re.Match[str], end: int) -> int:
        name = plain_name(token["word"])
        if token[0][-1] != "(":
            return self._value_of(name, token.end(), end)
        is_method = self.text[max(token.start() - 1, 0)] in ".>"
        self._open(f"{'.' * is_method}{name}(", token.end())
        return token.end()

    def _flag(self, token: re.Match[str], end: int) -> int:
        if self.scope.indent != inf:
            self.scope = Scope(self._phrase(token.start()), self.scope, inf)
        return self._value_of(plain_name(token["flag"]), token.end(), end)

    def _element(self, token: re.Match[str]) -> int:
        self._open(plain_name(token["element"]), token.end())
        content = token["content"] or ""
        if content.strip() and not token[0].startswith(("<pre>", "<code>")):
            self._add(content.strip(), token.end() - len(content.lstrip()))
            return token.end()
        return token.end() - len(content)

    def _value_of(self, key: str, at: int, end: int) -> int:
        """Takes a value that has no quotes; any other is left for the tokens that follow."""
        text = self.text
        self.key, self.is_direct = key, True
        at = _end_of(_VALUE_START, text, at, end)
        if _BLOCK_START.match(text, at, end):
            if text[self.phrase_at : self.phrase_at + 8].startswith(("CRON_TZ=", "TZ=")):
                self._add("", at)
            elif not self.brackets and "=" not in text[at - 2 : at]:
                self.scope = Scope(key, self.scope, self.column)
            return at
        if text[at] in "\"'`[({" and not text.startswith("{{", at):
            return at
        if wrapped := WRAPPED.match(text, at, end):
            self._add(wrapped[0], at)
            return wrapped.end()
        is_code = bool(_CODE.match(text, at, end))
        if not is_code and (SCHEDULE_KEY.search(key) or _SCHEDULE_START.match(text, at, end)):
            stop = _end_of(_REST_OF_ITEM if self.brackets else _REST_OF_LINE, text, at, end)
            self._add(text[at:stop], at, is_literal=not (self.brackets and text[at].isalpha()))
            return stop
        if _NOTED_KEYS.search(key) or SCHEDULE_KEY.search(key):
            word = text[at : _end_of(_ONE_WORD, text, at, end)]
            self._add(word, at, is_literal="/" in word or not (is_code or self.brackets))
        return at

    def _string(self, token: re.Match[str], end: int, depth: int) -> int:
        group, quote = ("long", 3) if token["long"] else ("string", 1)
        start, stop = token.start(group) + quote, token.end(group) - quote
        value, after = self.text[start:stop], (token["after_string"] or "").strip()
        if after not in ("", "+") and not self.key and _KEY.fullmatch(value):
            return self._value_of(plain_name(value), token.end(), end)
        if self.is_paste and depth < _DEEPEST_STRING and self._may_hold_settings(value):
            self._read_within(start, stop, depth)
        else:
            before = self.text[max(token.start() - 3, 0) : token.start()]
            is_joined = after == "+" or (before.rstrip().endswith("+") and not self.is_direct)
            self._add(value, start, is_literal=not is_joined)
        return token.end()

    def _may_hold_settings(self, value: str) -> bool:
        if not _HOLDS_SETTINGS.match(value) or SCHEDULE_KEY.search(self.key or self.scope.name):
            return False
        return not looks_like_schedule(value)

    def _read_within(self, start: int, stop: int, depth: int) -> None:
        outside = self.scope, self.brackets, self.settings
        self.brackets, self.settings = [], self.within_strings
        self._start_phrase(start, is_direct=False)
        self.read(start, stop, depth + 1)
        self.scope, self.brackets, self.settings = outside
        self._start_phrase(stop, is_direct=False)


def _end_of(pattern: re.Pattern[str], text: str, at: int, end: int) -> int:
    found = pattern.match(text, at, end)
    return found.end() if found else at
