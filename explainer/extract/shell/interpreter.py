"""Works out on which days a shell command passes its date tests and starts its job.

A set of days is stored as an integer with one byte for each simulated day.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import compress

from explainer.extract.shell import looks_like_date_test, may_test_date
from explainer.extract.shell.columns import Column, apply, compare
from explainer.extract.shell.expansion import Expander, program_name, split_assignments
from explainer.extract.shell.syntax import (
    Arithmetic,
    CaseCommand,
    Command,
    IfCommand,
    NotUnderstoodError,
    Pipeline,
    Script,
    SimpleCommand,
    Substitution,
    Variable,
    Word,
    literal,
    parse_script,
)

_TESTS = ("[", "[[", "test", "expr", "((", "let")
_SHELLS = ("sh", "dash", "bash", "ash", "ksh", "zsh")
# These prepare for a job or look for its program, and are taken to succeed.
_PREPARATIONS = (":", ".", "cd", "set", "sleep", "source", "true", "type", "umask", "which")
# These count as the job only if there is nothing else, as they often report a skipped day.
_MESSAGES = ("date", "echo", "logger", "printf")
_SETTINGS = ("TZ", "LANG", "LC_ALL", "LC_TIME")


class Interpreter:
    """Simulates a shell script on many days at once, assuming that every program succeeds."""

    def __init__(self, expander: Expander, days: list[int], shell: str) -> None:
        self.expander, self._days, self._shell = expander, days, shell
        self.has_date_test = False
        self.bashisms: list[str] = []  # those that were given to /bin/sh
        self._every_day = self._alive = int.from_bytes(b"\1" * len(days))
        self._dated: set[str] = set()  # the variables whose values come from `date`
        self._jobs: list[int] = []
        self._messages: list[int] = []
        self._is_selective = self._has_unsupported_part = False
        self._depth = 0

    def job_days(self, script: Script) -> list[int]:
        """Return the days on which the script gets past its tests and starts its main program.

        Raises NotUnderstoodError if that cannot be told for sure.
        """
        status = self._run(script, self._every_day)
        starts = self._jobs or self._messages or [status]
        # An error handler, as in `job || alert`, never starts. Two jobs on different days are not
        # one schedule, and a test that stops nothing has some other purpose.
        distinct = set(starts) - {0} or {0}
        is_idle = self._is_selective and distinct == {self._every_day}
        if self._has_unsupported_part or len(distinct) > 1 or is_idle:
            raise NotUnderstoodError
        return list(compress(self._days, distinct.pop().to_bytes(len(self._days))))

    def _run(self, command: Command, days: int) -> int:
        """Simulate a command on a set of days, and return the days on which it succeeds.

        Both are bit masks over the simulated days.
        """
        days &= self._alive
        if isinstance(command, SimpleCommand):
            return self._simple_command(command, days)
        if isinstance(command, IfCommand):
            passed = self._run(command.condition, days)
            return self._run(command.then, passed) | self._run(command.otherwise, days & ~passed)
        if isinstance(command, CaseCommand):
            return self._case(command, days)
        expander, status = self.expander, days
        saved = self._alive, expander.environment, expander.variables
        for joint, pipeline in command.steps:
            reached = {"&&": status, "||": days & ~status}.get(joint, days) & self._alive
            status = status & ~reached | self._pipeline(pipeline, reached)
        if command.is_subshell:
            self._alive, expander.environment, expander.variables = saved
        return status

    def _pipeline(self, pipeline: Pipeline, days: int) -> int:
        first, *others = pipeline.commands
        status = self._run(first, days)
        for command in others:
            is_filter = isinstance(command, SimpleCommand) and "grep" in program_name(
                command.words[0]
            )
            if is_filter and next(_names(first), "") in _MESSAGES and self._mentions_date(first):
                self.has_date_test = self._has_unsupported_part = True
            status = self._run(command, days) if is_filter else days
        return days & ~status if pipeline.is_negated else status

    def _case(self, command: CaseCommand, days: int) -> int:
        if not self._mentions_date(SimpleCommand((command.subject,))):
            self._has_unsupported_part = True
        else:
            self.has_date_test = self._is_selective = True
        subject, status, left = apply(str, self.expander.expand(command.subject)), 0, days
        for patterns, script in command.branches:
            matched = 0
            for pattern in map(self.expander.expand, patterns):
                matched |= left & self._days_where_true(
                    compare(subject, "=", pattern, as_pattern=True)
                )
            status, left = status | self._run(script, matched), left & ~matched
        return status | left

    def _simple_command(self, command: SimpleCommand, days: int) -> int:
        assigned, words = split_assignments(command.words)
        name, texts = program_name(words[0]) if words else "", [literal(w) or "" for w in words]
        if name == "export" or not words:
            self._assign(split_assignments(words[1:])[0] if words else assigned, days, bool(words))
        elif name in _TESTS:
            return self._test(name, list(words), days)
        elif name == "exit":
            self._alive &= ~days
            return days if texts[1:] in ([], ["0"]) else 0
        elif name == "false":
            return 0
        elif any(map(may_test_date, texts)):
            return self._inner_shell(texts, assigned, days)
        elif name not in _PREPARATIONS and texts[:2] != ["command", "-v"]:
            (self._messages if name in _MESSAGES else self._jobs).append(days)
        return days

    def _assign(self, assigned: dict[str, Word], days: int, is_exported: bool) -> None:
        expander = self.expander
        for name, word in assigned.items():
            if name in _SETTINGS:
                is_known = is_exported and days == self._alive
                expander.environment = expander.environment | {
                    name: (is_known and literal(word)) or "?"
                }
            if self._mentions_date(SimpleCommand((word,))):
                self._dated.add(name)
            variables = {key: value for key, value in expander.variables.items() if key != name}
            with suppress(NotUnderstoodError):  # which matters only if a test reads the variable
                if days == self._alive:
                    variables[name] = expander.expand(word)
            expander.variables = variables

    def _inner_shell(self, texts: list[str], assigned: dict[str, Word], days: int) -> int:
        """Simulate the script in `sh -c '...'`, and return the days on which it succeeds.

        `texts` are the command's words, and `assigned` the variables set before it. `days` and the
        result are bit masks over the simulated days.
        """
        at = next(at for at, text in enumerate(texts) if may_test_date(text))
        shells = [name for text in texts[:at] if (name := text.rpartition("/")[2]) in _SHELLS]
        is_elsewhere = not {"ssh", "docker", "kubectl", "env"}.isdisjoint(texts[:at])
        self._depth += 1
        if not shells or not re.fullmatch(r"-[a-z]*c[a-z]*", texts[at - 1]) or self._depth > 3:
            if looks_like_date_test(texts[at]):
                self.has_date_test = self._has_unsupported_part = True
            self._jobs.append(days)
            return days
        expander, outer = self.expander, self._shell
        saved = expander.environment, expander.variables
        self._shell, expander.variables = shells[-1], {}
        self._has_unsupported_part |= is_elsewhere
        self._assign(assigned, days, is_exported=True)
        status = self._run(Script(parse_script(texts[at]).steps, is_subshell=True), days)
        self._shell, (expander.environment, expander.variables) = outer, saved
        return status

    def _test(self, name: str, words: list[Word], days: int) -> int:
        expander, is_dated = self.expander, self._mentions_date(SimpleCommand(tuple(words)))
        self.has_date_test |= is_dated
        expander.bashisms = [name] * (name in ("[[", "(("))
        try:
            if name.startswith("[") and literal(words.pop()) != "]" * len(name):
                raise NotUnderstoodError
            if name == "expr":
                result = expander.expr(words[1:])
            elif name == "((":
                result = expander.expand(words[1])
            else:
                result = expander.test(words[1:], is_double=name == "[[")
            passed = days & self._days_where_true(result)
        except NotUnderstoodError:
            self._has_unsupported_part = True
            return days
        finally:
            if self._shell in ("sh", "dash") and words and "/" not in (literal(words[0]) or ""):
                self.bashisms += expander.bashisms
        names_file = any(literal(word) in ("-d", "-e", "-f", "-s") for word in words)
        # The file's name may hold the date. A test that is never reached is behind some program.
        self._has_unsupported_part |= is_dated and (
            not days or (names_file and result.text is not None)
        )
        self._is_selective |= is_dated and passed not in (0, days)
        return passed

    def _days_where_true(self, result: Column) -> int:
        """Return a bit mask of the simulated days on which `result` is not 0.

        Raises NotUnderstoodError for a value that never repeats, such as the year.
        """
        if result.grows:
            raise NotUnderstoodError
        if result.text:
            return self._every_day * bool(result.values[0])
        return int.from_bytes(bytes(map(bool, result.values)))

    def _mentions_date(self, command: Command) -> bool:
        return any(name in ("date", "gdate") or name in self._dated for name in _names(command))


def _names(command: Command) -> Iterator[str]:
    """Yield the programs that a command calls and the variables that it reads."""
    if isinstance(command, Script):
        for _, pipeline in command.steps:
            for each in pipeline.commands:
                yield from _names(each)
    elif isinstance(command, SimpleCommand):
        yield from map(program_name, split_assignments(command.words)[1][:1])
        for part in (part for word in command.words for part in word):
            if isinstance(part, Substitution):
                yield from _names(part.script)
            elif isinstance(part, Variable):
                yield from re.findall(r"\w+", part.name)
            elif isinstance(part, Arithmetic):
                yield from _names(SimpleCommand((part.text,)))
                yield from re.findall(r"\w+", "".join(p for p in part.text if isinstance(p, str)))
