"""Parses the part of the shell's grammar that date tests use. Loops are not supported."""

import re

from msgspec import Struct

from explainer.extract.lazy_regex import lazy_regex

_MAX_DEPTH = 20
_BLANKS = lazy_regex(r"(?:[ \t]|\\\n)*+(?:#[^\n]*+)?")
_REDIRECTION = lazy_regex(r"(?:\d?(?:>>|>&|<&|<<<|>\|?|<(?!<))|&>>?)[ \t]*+")
_KEYWORD = lazy_regex(r"(?:[a-z]++|[{}!]|\[\[)(?![^\s;&|()<>])")
_VARIABLE = lazy_regex(r"\$(?:(\w++|[?$#@*!])|\{([^{}]*+)\})")
_BACKTICKS = lazy_regex(r"`((?:[^`\\]|\\.)*+)`", re.S)
_IN_DOUBLE_BRACKETS = lazy_regex(r"&&|\|\||[()<>]")
_CLOSERS = ("then", "elif", "else", "fi", "}", "esac")
_WORD_ENDS = " \t\n;&|()<>"


class NotUnderstoodError(Exception):
    """A shell command uses something unsupported. The error omits the command, which is private."""


class Substitution(Struct, frozen=True):
    """A command substitution in a shell word: `$(...)` or backticks."""

    script: "Script"
    is_quoted: bool


class Arithmetic(Struct, frozen=True):
    """An arithmetic expansion in a shell word: `$((...))`."""

    text: "Word"


class Variable(Struct, frozen=True):
    name: str  # all that is between the braces, as in `day#0`
    is_quoted: bool


Word = tuple[str | Substitution | Arithmetic | Variable, ...]


class SimpleCommand(Struct, frozen=True):
    """A program and its arguments, without redirections. For `((...))` the program is `((`."""

    words: tuple[Word, ...]


class Pipeline(Struct, frozen=True):
    commands: tuple["Command", ...]
    is_negated: bool = False


class Script(Struct, frozen=True):
    """A sequence of shell pipelines, each paired with the `;`, `&&` or `||` before it."""

    steps: tuple[tuple[str, Pipeline], ...] = ()
    is_subshell: bool = False


class IfCommand(Struct, frozen=True):
    condition: Script
    then: Script
    otherwise: "Script | IfCommand"


class CaseCommand(Struct, frozen=True):
    subject: Word
    branches: tuple[tuple[tuple[Word, ...], Script], ...]  # patterns, and what they run


Command = SimpleCommand | Script | IfCommand | CaseCommand


def parse_script(text: str, depth: int = 0) -> Script:
    """Parse shell text into a syntax tree. Raises NotUnderstoodError for unsupported syntax."""
    parser = _ShellParser(text, depth)
    script = parser.script()
    if parser.at < len(text):
        raise NotUnderstoodError
    return script


def can_parse(text: str) -> bool:
    try:
        parse_script(text)
    except NotUnderstoodError:
        return False
    return True


def literal(word: Word) -> str | None:
    """Return a shell word's text, or None if it contains a variable or another expansion."""
    parts = [part for part in word if isinstance(part, str)]
    return "".join(parts) if len(parts) == len(word) else None


class _ShellParser:
    def __init__(self, text: str, depth: int) -> None:
        self.text, self.at, self.depth = text, 0, depth

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found

    def sees(self, *marks: str) -> bool:
        self.match(_BLANKS)
        return self.text.startswith(marks, self.at)

    def take(self, *marks: str) -> str | None:
        mark = next(filter(self.sees, marks), None)
        self.at += len(mark or "")
        return mark

    def expect(self, mark: str) -> None:
        if not self.take(mark):
            raise NotUnderstoodError

    def skip_lines(self) -> None:
        while self.take("\n"):
            pass

    def keyword(self) -> str | None:
        """Peek at the next word, and return it if it could be a shell keyword such as `if`."""
        self.match(_BLANKS)
        found = _KEYWORD.match(self.text, self.at)
        return found[0] if found else None

    def descend(self) -> None:
        self.depth += 1
        if self.depth > _MAX_DEPTH:
            raise NotUnderstoodError

    def script(self, closer: str = "", is_subshell: bool = False) -> Script:
        self.descend()
        steps, joint = [], ";"
        while True:
            self.skip_lines()
            if self.sees(")", ";;") or self.keyword() in _CLOSERS or self.at == len(self.text):
                break
            steps.append((joint, self.pipeline()))
            mark = None if self.sees(";;") else self.take("&&", "||", ";", "&", "\n")
            joint = mark if mark in ("&&", "||") else ";"
        if closer:
            self.expect(closer)
        self.depth -= 1
        return Script(tuple(steps), is_subshell)

    def pipeline(self) -> Pipeline:
        is_negated = self.keyword() == "!" and bool(self.take("!"))
        commands = [self.command()]
        while not self.sees("||") and self.take("|"):
            commands.append(self.command())
        return Pipeline(tuple(commands), is_negated)

    def command(self) -> Command:
        command: Command
        keyword = self.keyword()
        if self.take("(("):
            command = SimpleCommand((("((",), (self.arithmetic(),)))
        elif self.take("("):
            command = self.script(")", is_subshell=True)
        elif keyword == "{" and self.take(keyword):
            command = self.script("}")
        elif keyword == "if" and self.take(keyword):
            command = self.if_command()
        elif keyword == "case" and self.take(keyword):
            command = self.case_command()
        elif keyword not in ("for", "while", "until") and (words := self.words(keyword == "[[")):
            return SimpleCommand(words)
        else:
            raise NotUnderstoodError
        if not self.keyword() and self.words():  # only redirections may follow
            raise NotUnderstoodError
        return command

    def if_command(self) -> IfCommand:
        self.descend()
        condition, then = self.script("then"), self.script()
        otherwise = self.if_command() if self.take("elif") else None
        if not otherwise:
            self.take("else")
        self.depth -= 1
        return IfCommand(condition, then, otherwise or self.script("fi"))

    def case_command(self) -> CaseCommand:
        subject, branches = self.word(), []
        self.expect("in")
        self.skip_lines()
        while not self.take("esac"):
            self.take("(")
            patterns = [self.word()]
            while self.take("|"):
                patterns.append(self.word())
            self.expect(")")
            branches.append((tuple(patterns), self.script()))
            self.take(";;")
            self.skip_lines()
        return CaseCommand(subject, tuple(branches))

    def words(self, in_brackets: bool = False) -> tuple[Word, ...]:
        words: list[Word] = []
        while True:
            self.match(_BLANKS)
            in_brackets = in_brackets and not (words and literal(words[-1]) == "]]")
            if in_brackets and (operator := self.match(_IN_DOUBLE_BRACKETS)):
                words.append((operator[0],))
            elif self.match(_REDIRECTION):
                self.word()
            elif word := self.word():
                words.append(word)
            else:
                return tuple(words)

    def word(self) -> Word:
        self.match(_BLANKS)
        parts: Word = ()
        while (character := self.text[self.at : self.at + 1]) not in _WORD_ENDS:
            if character == "'":
                if (end := self.text.find("'", self.at + 1)) < 0:
                    raise NotUnderstoodError
                parts, self.at = (*parts, self.text[self.at + 1 : end]), end + 1
            elif character == '"':
                self.at += 1
                parts += ("",)
                while not self.text.startswith('"', self.at):
                    parts += self.part(is_quoted=True)
                self.at += 1
            else:
                parts += self.part(is_quoted=False)
        return parts

    def part(self, is_quoted: bool) -> Word:
        """Parse the next piece of a shell word: a character, or an expansion like `$(...)`.

        `is_quoted` says that it is within double quotes.
        """
        text, start = self.text, self.at
        if start >= len(text):
            raise NotUnderstoodError
        if text.startswith("$((", start):
            self.at += 3
            return (self.arithmetic(),)
        if text.startswith("$(", start):
            self.at += 2
            return (Substitution(self.script(")"), is_quoted),)
        if found := self.match(_BACKTICKS):
            inner = re.sub(r"\\([`$\\])", r"\1", found[1])
            return (Substitution(parse_script(inner, self.depth), is_quoted),)
        if found := self.match(_VARIABLE):
            return (Variable(found[1] or found[2], is_quoted),)
        is_escape = text[start] == "\\" and (
            not is_quoted or text[start + 1 : start + 2] in '$`"\\'
        )
        self.at = min(start + 1 + is_escape, len(text))
        return (text[self.at - 1],)

    def arithmetic(self) -> Arithmetic:
        self.descend()
        parts: Word = ()
        open_brackets = 0
        while open_brackets or not self.text.startswith("))", self.at):
            parts += self.part(is_quoted=True)
            open_brackets += (parts[-1] == "(") - (parts[-1] == ")")
        self.at += 2
        self.depth -= 1
        return Arithmetic(parts)
