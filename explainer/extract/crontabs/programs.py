"""Names a crontab job after the program it runs, without its arguments, which may be secret."""

import re
from collections.abc import Iterator
from contextlib import suppress

from explainer.extract.crontabs.percent import before_percent
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.line_shapes import CRONTAB_FIELDS, Line, is_field
from explainer.extract.shell import syntax

_LONGEST_COMMAND, _DEEPEST = 1000, 3
_USUAL_USER = lazy_regex(
    r"root|www(?:-data)?|wwwrun|nobody|daemon|apache|postgres|ubuntu|ec2-user|vagrant|\S*\$user\S*"
)
_TEMPLATE_TAG = lazy_regex(r"\{\{.*?\}\}|<%.*?%>|[$#]\{[^{}]*+\}")
_ASSIGNMENT = lazy_regex(r"\w++=")
_PROGRAM = lazy_regex(r"(?:[\w.~$+-]*+/)*+((?:[A-Za-z_\d]|(?<=/)\w)[\w.+-]{0,59})")
_PROSE = lazy_regex(r"[A-Z][a-z]*|each|every|fires?|means|once|runs?")
# Commands that only prepare or guard the real one, which follows after `&&`, `||` or `;`.
_PREPARING = lazy_regex(
    r"cd|test|expr|\[\[?|\.|source|export|set|umask|ulimit|sleep|exit|true|if|case|for|while|until"
)
# These are the job only if there is no other, as they often report a skipped day.
_MESSAGES = ("date", "echo", "logger", "printf")
_FILE_TOOLS = lazy_regex(r"cat|cp|mv|rm|ln|ls|touch|echo|find|tar|rsync|scp|curl|wget|git|ssh")
_INTERPRETER = lazy_regex(r"(?:ba|da|z|k)?sh|(?:python|php|ruby|perl)[\d.]*|node(?:js)?|Rscript")
# For each program that runs another: its options that take a value, its options that take none,
# and the number of operands before the command. After any other option we name the wrapper, since
# we cannot tell the option's value from the command.
_WRAPPERS = {
    "flock": ("-[nxsu]*[wE]|--(?:timeout|wait)", "-[nxsueoF]+|-w[\\d.]+|--non?b(?:lock)?", 1),
    "nice": ("-n", r"-n?-?\d+", 0),
    "ionice": ("-[cn]", r"-[cn]\d|-t", 0),
    "timeout": ("-[sk]", r"--(?:signal|kill-after)=.*|--foreground|--preserve-status", 1),
    "sudo": ("-[EHin]*[ug]", "-[EHin]+|--user=.*", 0),
    "runuser": ("-u", "--", 0),
    "env": ("-u", "-i?", 0),
    "systemd-cat": ("-[tp]", "--identifier=.*", 0),
    **dict.fromkeys(
        ("nohup", "exec", "time", "command", "chronic", "cronic", "run-one", "setsid"),
        ("(?!)", "(?!)", 0),
    ),
}


def line_program_name(line: Line, has_user: bool | None = None) -> str | None:
    """Return the name of the program in a crontab line: `tidy.py` for `nice python3 tidy.py`.

    `has_user` says whether a user name comes before the command, and is None if that is not known.
    """
    fields = line.schedule.split()
    is_whole = len(fields) >= CRONTAB_FIELDS and all(map(is_field, fields))
    # After a mistyped schedule, what seems to be the command may be one of its arguments.
    if not (line.command and (is_whole or re.fullmatch("@[a-z]+", line.schedule))):
        return None
    command = line.command[:_LONGEST_COMMAND]
    # The signs of a template tag such as `<%= user %>` never reach cron, so they end nothing.
    command = command[: len(before_percent(re.sub("<%|%>", "__", command)))]
    command = _TEMPLATE_TAG.sub(lambda tag: "$user" if "user" in tag[0].lower() else "$x", command)
    words = command.split(None, 2)
    if words[1:] and (_is_user(words[0], words[1]) if has_user is None else has_user):
        command = command.split(None, 1)[1]
    return main_program_name(command)


def _is_user(first: str, second: str) -> bool:
    """Return True if the first word after a schedule is clearly a user name, not a program.

    It is a user in `root backup` and `deploy /usr/bin/php a.php`. In `sign /srv/bin/key` it could
    be either, and is taken for the program, so that an argument is never shown.
    """
    if "/" not in first and _USUAL_USER.fullmatch(first):
        return True
    is_program = _may_precede_program(first) or _FILE_TOOLS.fullmatch(first)
    if is_program or not re.fullmatch(r"[a-z][\w-]*|\$x", first):
        return False
    program = re.sub(r"^(?:/usr(?:/local)?)?/bin/", "", second)
    is_interpreter = program != second and _INTERPRETER.fullmatch(program)
    return bool(is_interpreter or program in ("cd", "[", "flock", "nice", "ionice"))


def main_program_name(command: str, depth: int = 0) -> str | None:
    """Return the name of the main program in a shell command: `tidy` for `cd /srv && ./tidy -v`.

    Return None if no name is clear. `depth` counts nested commands such as `sh -c`, to limit them.
    """
    # Parsing is slow, and the arguments matter only if the first word leads to another command.
    start = re.match(r"(?:[\w.-]*+/)*+([\w.-]++)(?!\S)", command)
    if start and not (_may_precede_program(start[1]) or start[1] in _MESSAGES):
        return _simple_command_name([start[0]], depth)
    message = guard = None
    for words in _simple_commands(_parse_start(command)):
        while words and _ASSIGNMENT.match(words[0]):
            del words[0]
        if not words or words[0] == "((":
            continue
        name = _simple_command_name(words, depth)
        is_guard = _PREPARING.fullmatch(name or words[0]) or words[:2] == ["command", "-v"]
        if is_guard or (name == "perl" and "sleep" in words[-1]):
            guard = guard or name
        elif name in _MESSAGES:
            message = message or name
        else:
            return name
    return message or guard


def _may_precede_program(program: str) -> bool:
    return program in _WRAPPERS or any(p.fullmatch(program) for p in (_PREPARING, _INTERPRETER))


def _parse_start(command: str) -> syntax.Script:
    """Parse a command or, if it was cut off inside a quote or a bracket, the part before that."""
    openings = [found.start() for found in re.finditer(r"""\$\(|[`"']""", command)]
    for end in (len(command), *openings[:-4:-1]):
        with suppress(syntax.NotUnderstoodError):
            return syntax.parse_script(command[:end])
    return syntax.Script()


def _simple_commands(command: syntax.Command) -> Iterator[list[str]]:
    """Yield the words of each command that starts a pipeline, with `$x` for every expansion."""
    if isinstance(command, syntax.SimpleCommand):
        yield ["".join(p if isinstance(p, str) else "$x" for p in word) for word in command.words]
        return
    parts: list[syntax.Command]
    if isinstance(command, syntax.Script):
        parts = [pipeline.commands[0] for _, pipeline in command.steps]
    elif isinstance(command, syntax.IfCommand):
        parts = [command.condition, command.then, command.otherwise]
    else:
        parts = [script for _, script in command.branches]
    for part in parts:
        yield from _simple_commands(part)


def _simple_command_name(words: list[str], depth: int) -> str | None:
    """Name the program that one command runs, looking past wrappers like `nice` and `python`.

    Return None if the first word is no program's name. `depth` counts the wrappers passed so far.
    """
    found = _PROGRAM.fullmatch(words[0])
    name, rest = found[1] if found else None, words[1:]
    if name == words[0] and (_PROSE.fullmatch(name) or name.isdigit()):
        return None
    if depth < 2 * _DEEPEST and (wrapper := _WRAPPERS.get(name or words[0])):
        with_value, alone, operands = wrapper
        while rest and rest[0] != "-c":
            if re.fullmatch(with_value, rest[0]):
                rest = rest[2:]
            elif re.fullmatch(alone, rest[0]) or _ASSIGNMENT.match(rest[0]):
                rest = rest[1:]
            elif operands and not rest[0].startswith("-"):
                rest, operands = rest[1:], operands - 1
            else:
                return _simple_command_name(rest, depth + 1) or name
        return (main_program_name(rest[1], depth + 1) if rest[1:] else None) or name
    if name and _INTERPRETER.fullmatch(name):
        return _script_name(name, rest, depth) or name
    return name


def _script_name(interpreter: str, arguments: list[str], depth: int) -> str | None:
    """Name the script or module that an interpreter runs, or the program run by `sh -c`.

    Return None if the arguments do not make that clear. `depth` limits nested `sh -c` commands.
    """
    is_shell = interpreter.endswith("sh")
    for at, word in enumerate(arguments):
        if is_shell and re.fullmatch(r"-[lex]*c", word) and arguments[at + 1 :]:
            return main_program_name(arguments[at + 1], depth + 1) if depth < _DEEPEST else None
        if not re.fullmatch(r"-[lex]+" if is_shell else r"-[qfumwO]", word):
            return found[1] if (found := _PROGRAM.fullmatch(word)) else None
    return None
