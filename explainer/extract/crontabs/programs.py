"""Names a crontab job after the program it runs, without its arguments, which may be secret."""

import re
import shlex
from itertools import groupby

from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.line_shapes import CRONTAB_FIELDS, Line, is_field

_LONGEST_COMMAND, _DEEPEST = 1000, 3
_USUAL_USER = lazy_regex(
    r"root|www(?:-data)?|wwwrun|nobody|daemon|apache|postgres|ubuntu|ec2-user|vagrant|\S*\$user\S*"
)
_TEMPLATE_TAG = lazy_regex(r"\{\{.*?\}\}|<%.*?%>|[$#]\{[^{}]*+\}")
_SUBSTITUTION = lazy_regex(r"\$\((?:[^()]|\([^()]*+\))*+\)|`[^`]*+`")
_ASSIGNMENT = lazy_regex(r"\w++=")
_PROGRAM = lazy_regex(r"(?:[\w.~$+-]*+/)*+((?:[A-Za-z_\d]|(?<=/)\w)[\w.+-]{0,59})")
_SCRIPT = lazy_regex(r".*/s?bin/[\w.-]+|.*\.(?:sh|py|php|rb|pl|[mc]?js|ts|jar|R)")
_PROSE = lazy_regex(r"[A-Z][a-z]*|each|every|fires?|means|once|runs?")
# Commands that only prepare or guard the real one, which follows after `&&`, `||` or `;`.
_PREPARING = lazy_regex(
    r"cd|test|expr|\[\[?|\.|source|export|set|umask|ulimit|sleep|exit|true|if|fi"
)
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
        ("nohup", "exec", "time", "command", "chronic", "cronic", "run-one", "setsid", "then", "{"),
        ("(?!)", "(?!)", 0),
    ),
}


def name_in_line(line: Line, has_user: bool | None = None) -> str | None:
    """Return the name of the program in a crontab line: `tidy.py` for `nice python3 tidy.py`.

    `has_user` says whether a user name comes before the command, and is None if that is not known.
    """
    fields = line.schedule.split()
    is_whole = len(fields) >= CRONTAB_FIELDS and all(map(is_field, fields))
    # After a mistyped schedule, what seems to be the command may be one of its arguments.
    if not (line.command and (is_whole or re.fullmatch("@[a-z]+", line.schedule))):
        return None
    command = re.split(r"(?<![\\<])%(?!>)", line.command[:_LONGEST_COMMAND])[0]
    command = _TEMPLATE_TAG.sub(lambda tag: "$user" if "user" in tag[0].lower() else "$x", command)
    words = command.split(None, 2)
    if words[1:] and (_is_user(words[0], words[1]) if has_user is None else has_user):
        command = command.split(None, 1)[1]
    return name_in_command(command)


def _is_user(first: str, second: str) -> bool:
    """Return True if the first word after a schedule is clearly a user name, not a program.

    It is a user in `root backup` and `deploy /srv/run.sh`, but not in `backup /srv/keys`.
    """
    if "/" not in first and _USUAL_USER.fullmatch(first):
        return True
    is_program = any(each.fullmatch(first) for each in (_PREPARING, _FILE_TOOLS, _INTERPRETER))
    if is_program or first in _WRAPPERS or not re.fullmatch(r"[a-z][\w-]*|\$x", first):
        return False
    is_script = second.startswith(("/", "$x/")) and _SCRIPT.fullmatch(second)
    return bool(is_script or second in ("cd", "[", "flock", "nice", "ionice"))


def name_in_command(command: str, depth: int = 0) -> str | None:
    """Return the name of the main program in a shell command: `tidy` for `cd /srv && ./tidy -v`."""
    # Splitting is slow, and the arguments matter only if the first word leads to another command.
    start = re.match(r"(?:[\w.-]*+/)*+([\w.-]++)(?!\S)", command)
    words = [start[0]] if start and not _may_precede_program(start[1]) else _shell_words(command)
    first = None
    for is_operator, group in groupby(words, lambda word: bool(re.fullmatch(r"[;&|()]+", word))):
        simple = [] if is_operator else list(group)
        while simple and (_ASSIGNMENT.match(simple[0]) or simple[0] == "!"):
            del simple[0]
        if not simple:
            continue
        name = _simple_command_name(simple, depth)
        is_guard = _PREPARING.fullmatch(name or simple[0]) or simple[:2] == ["command", "-v"]
        if not is_guard and not (name == "perl" and "sleep" in simple[-1]):
            return name
        first = first or name
    return first


def _may_precede_program(program: str) -> bool:
    return program in _WRAPPERS or any(p.fullmatch(program) for p in (_PREPARING, _INTERPRETER))


def _shell_words(command: str) -> list[str]:
    """Split a command into words as a shell would, stopping at an unclosed quote."""
    lexer = shlex.shlex(_SUBSTITUTION.sub("$x", command), posix=True, punctuation_chars=";&|()")
    lexer.whitespace_split = True
    words: list[str] = []
    try:
        for word in lexer:
            if word == "(" and words and words[-1].endswith(("$", "=")):
                break  # a substitution that is too involved to skip
            words.append(word)
    except ValueError:
        pass
    # `>/dev/null 2>&1` is split at its `&`, which would make `1` a command.
    return re.sub(r"\0\d?>\0&\0\d", "", "\0".join(words)).split("\0")


def _simple_command_name(words: list[str], depth: int) -> str | None:
    """Name the program that one command runs, looking past wrappers like `nice` and `python`."""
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
        return (name_in_command(rest[1], depth + 1) if rest[1:] else None) or name
    if name and _INTERPRETER.fullmatch(name):
        return _script_name(name, rest, depth) or name
    return name


def _script_name(interpreter: str, arguments: list[str], depth: int) -> str | None:
    """Name the script or module that an interpreter runs, or the program run by `sh -c`."""
    is_shell = interpreter.endswith("sh")
    for at, word in enumerate(arguments):
        if is_shell and re.fullmatch(r"-[lex]*c", word) and arguments[at + 1 :]:
            return name_in_command(arguments[at + 1], depth + 1) if depth < _DEEPEST else None
        if not re.fullmatch(r"-[lex]+" if is_shell else r"-[qfumwO]", word):
            return found[1] if (found := _PROGRAM.fullmatch(word)) else None
    return None
