"""Expands a shell command's words and evaluates its `[ ... ]` tests, for each simulated day."""

import re
from itertools import groupby

from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.shell.columns import (
    COMPARISONS,
    Column,
    apply,
    calculate,
    compare,
    concatenate,
    to_numbers,
)
from explainer.extract.shell.date_program import DateProgram
from explainer.extract.shell.syntax import (
    Arithmetic,
    NotUnderstoodError,
    Script,
    SimpleCommand,
    Substitution,
    Variable,
    Word,
    literal,
)

_MOST_EXPANSIONS = 80
_SLOT = "\0"  # stands for an expansion in the text of `$((...))`
_TOKEN = lazy_regex(r"[\w#\0]++|&&|\|\||[<>=!]=|\S")
_ASSIGNMENT = lazy_regex(r"([A-Za-z_]\w*+)=")
_EXPR_OPERATORS = ("(", ")", "+", "-", "*", "/", "%", "=", "==", "!=", "<", "<=", ">", ">=")
_FILE_TESTS = ("-d", "-e", "-f", "-r", "-s", "-w")
# `cal | awk 'NF {last = $NF} END {print last}'`, without its spaces.
_LAST_DATE_OF_CAL = lazy_regex(r"(?:NF|/\[0-9\]/)\{(\w+)=\$NF;?\};?END\{print\1;?\}")


def program_name(word: Word) -> str:
    """Return the program that a shell word names, without its path; "" if it has a variable."""
    return (literal(word) or "").rpartition("/")[2]


def split_assignments(words: tuple[Word, ...]) -> tuple[dict[str, Word], tuple[Word, ...]]:
    """Split `TZ=UTC date +%d` into its variables and its command."""
    assigned = {}
    for at, word in enumerate(words):
        start = "".join(part if isinstance(part, str) else _SLOT for part in word[:80])
        if found := _ASSIGNMENT.match(start):
            assigned[found[1]] = word[found.end() :]
        elif at or program_name(word) != "env":
            return assigned, words[at:]
    return assigned, ()


class Expander:
    """Expands shell words and evaluates tests, raising NotUnderstoodError for unsupported ones."""

    def __init__(self, date: DateProgram, environment: dict[str, str], files_exist: bool) -> None:
        self.date, self.environment, self.files_exist = date, environment, files_exist
        self.variables: dict[str, Column] = {}
        self.bashisms: list[str] = []  # syntax that dash lacks
        self.reads_octal = False  # arithmetic meets `08`, `09`, or a number such as `010`
        self.tests_files = False
        self._expansions = 0

    def expand(self, word: Word) -> Column:
        columns = []
        for is_text, group in groupby(word, lambda part: isinstance(part, str)):
            parts = tuple(group)
            if not is_text:
                columns += [self._expand_part(p) for p in parts if not isinstance(p, str)]
            elif text := literal(parts):
                columns.append(Column([text]))
        return concatenate(columns)

    def _spend(self, steps: int = 1) -> None:
        self._expansions += steps
        if self._expansions > _MOST_EXPANSIONS:
            raise NotUnderstoodError

    def _expand_part(self, part: Substitution | Arithmetic | Variable) -> Column:
        self._spend()
        if isinstance(part, Arithmetic):
            return self._arithmetic(part.text)
        value = self._output(part.script) if isinstance(part, Substitution) else self._value(part)
        if part.is_quoted or isinstance(value.values[0], int):
            return value
        # Without quotes, the padding of `%e` goes, and an inner space would make two words.
        value = apply(str.strip, value)
        if any(" " in text or not text for text in set(value.values)):
            raise NotUnderstoodError
        return value

    def _value(self, variable: Variable) -> Column:
        name, strips_zero = variable.name.removesuffix("#0"), variable.name.endswith("#0")
        if name not in self.variables:
            raise NotUnderstoodError
        value = self.variables[name]
        return apply(lambda text: str(text).removeprefix("0"), value) if strips_zero else value

    def _output(self, script: Script) -> Column:
        commands = [each for _, pipeline in script.steps for each in pipeline.commands]
        calls = [split_assignments(c.words) for c in commands if isinstance(c, SimpleCommand)]
        if len(script.steps) != 1 or len(calls) < len(commands) or not all(c for _, c in calls):
            raise NotUnderstoodError
        names = [program_name(words[0]) for _, words in calls]
        assigned, (_, *arguments) = calls[-1]
        if names in (["date"], ["gdate"]):
            own = {name: literal(value) or "?" for name, value in assigned.items()}
            return self.date.run(list(map(self.expand, arguments)), self.environment | own)
        if names == ["expr"]:
            return self.expr(arguments)
        if names == ["cal", "awk"] and len(calls[0][1]) == len(arguments) == 1:
            program = (literal(arguments[0]) or "").replace(" ", "")
            if _LAST_DATE_OF_CAL.fullmatch(program) and "TZ" not in self.environment:
                return self.date.days_in_month()
        raise NotUnderstoodError

    def expr(self, arguments: list[Word]) -> Column:
        return self._calculate(
            [
                text
                if (text := literal(word)) in _EXPR_OPERATORS
                else to_numbers(self.expand(word))
                for word in arguments
            ]
        )

    def _arithmetic(self, word: Word) -> Column:
        expansions = iter([part for part in word if not isinstance(part, str)])
        tokens: list[str | Column] = []
        for token in _TOKEN.findall("".join(p if isinstance(p, str) else _SLOT for p in word)):
            if not re.match(r"[\w\0]", token):
                tokens.append(token)
            elif token.isidentifier():
                tokens.append(self._number(self._value(Variable(token, True))))
            else:
                digits = token.removeprefix("10#")
                value = self.expand(tuple(next(expansions, c) if c == _SLOT else c for c in digits))
                self.bashisms += ["10#"] * (digits != token)
                tokens.append(self._number(value) if digits == token else to_numbers(value))
        return self._calculate(tokens)

    def _number(self, value: Column) -> Column:
        """Convert an operand to a decimal number, noting if the shell would read it as octal."""
        if isinstance(value.values[0], str):
            self.reads_octal |= any(re.match(r"0+([89]|[1-7]\d)", v) for v in set(value.values))
        return to_numbers(value)

    def _calculate(self, tokens: list[str | Column]) -> Column:
        self._spend(len(tokens) // 2)
        value = calculate(tokens)
        if tokens:
            raise NotUnderstoodError
        return value

    def test(self, arguments: list[Word], is_double: bool) -> Column:
        """Evaluate the inside of `[ ... ]`, or of `[[ ... ]]` if `is_double`.

        The result is 1 or 0 for each of the simulated days.
        """
        joints = {"&&": "&&", "||": "||"} if is_double else {"-a": "&&", "-o": "||"}
        texts = [literal(word) or "" for word in arguments] + ["", ""]
        tokens: list[str | Column] = []
        at = 0
        while at < len(arguments):
            if texts[at + 1] in COMPARISONS and at + 2 < len(arguments):
                one, other = self.expand(arguments[at]), self.expand(arguments[at + 2])
                tokens.append(self._compare(one, texts[at + 1], other, is_double))
                at += 3
            elif texts[at] == "-x" or texts[at] in _FILE_TESTS:
                self.tests_files |= texts[at] != "-x"
                tokens.append(Column([int(texts[at] == "-x" or self.files_exist)]))
                at += 2
            elif texts[at] in ("!", "(", ")", *joints):
                tokens.append(joints.get(texts[at], texts[at]))
                at += 1
            else:
                raise NotUnderstoodError
        return self._calculate(tokens)

    def _compare(self, one: Column, name: str, other: Column, is_double: bool) -> Column:
        if name.startswith("-"):
            read = self._number if is_double else to_numbers
            return compare(read(one), name, read(other))
        if name not in ("=", "==", "!="):
            raise NotUnderstoodError
        self.bashisms += [name] * (name == "==" and not is_double)
        return compare(apply(str, one), name, apply(str, other), as_pattern=is_double)
