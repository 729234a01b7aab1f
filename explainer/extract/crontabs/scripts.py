"""The crontab lines that a shell script writes, with `echo`, `printf` or a here-document."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from explainer.extract.assumptions import default_assumption, is_time_value, unique_assumptions
from explainer.extract.crontabs.containers import CRON_PATH
from explainer.extract.crontabs.daemons import Daemon
from explainer.extract.crontabs.lines import crontab_jobs, is_job_line
from explainer.extract.job import Job, Remark
from explainer.extract.lazy_regex import lazy_regex

# A command, over its continued lines, and the here-document that follows it.
# The repeat is atomic, since `re` can lose a group within a possessive one.
_COMMAND = lazy_regex(
    r"""(?m)^[ \t]*+(?!\#)(?P<command>(?>(?:[^\n<\\]++|<<-? ?["']?(?P<end>\w++)|\\\n|[^\n])+))"""
    r"(?(end)\n(?P<body>(?s:.*?))(?:^[ \t]*+(?P=end)$|\Z))"
)
_ARGUMENTS = r"""(?:[ \t]|\\\n)++(?:-\w++|\$?"(?:[^"\\]|\\(?s:.))*+"|\$?'[^']*+')"""
_PRINTED = lazy_regex(rf"\b(?:echo|printf)((?:{_ARGUMENTS})++)")
_UNQUOTED = lazy_regex(r"\becho ++(?:-\w++ ++)?((?:[\d@*]|\\\*)(?:\\\n|[^|>;&)\n])*+)")
_ASSIGNED = lazy_regex(
    r"""(?m)^[ \t]*+(?:export |local |ENV |ARG )?(\w++)=(["']|(?=\$\{))(.*)\2[ \t]*+$"""
)
_STRING = lazy_regex(r""""((?:[^"\\]|\\(?s:.))*+)"|'([^']*+)'""")
_VARIABLE = lazy_regex(r"\$(?:\{(\w++)(?::?[-=]([^{}]*+))?\}|(\w++))")
_LEADING_FIELDS = lazy_regex(r"(?:\$\{[^{}]*+\}|\$\w++|[\d*,/ -])++")
_INSTALLS = lazy_regex(r"\bcrontab\b|>>? *+\S{0,200}cron")


def jobs_written_by_script(script: str, first_line: int, daemon: Daemon) -> Iterator[Job]:
    """Yield the jobs that a shell script writes to a crontab, as in `echo "..." | crontab -`.

    `first_line` is the line of the file on which the script starts.
    """
    values: dict[str, str] = {}
    defaults: dict[str, tuple[Remark, ...]] = {}
    for name, _, value in _ASSIGNED.findall(script):
        defaults[name] = _assumed_defaults(value, defaults)
        values[name] = _expand_variables(value, values)
    line, counted = first_line, 0
    for command in _COMMAND.finditer(script):
        path = CRON_PATH.search(command["command"])
        if not (path or _INSTALLS.search(command["command"])):
            continue
        line, counted = line + script.count("\n", counted, command.start()), command.start()
        printed = [(line + n, text) for n, text in _printed_lines(command)]
        lines = [(n, _expand_variables(text, values)) for n, text in printed]
        assumed = {n: _assumed_defaults(text, defaults) for n, text in printed}
        # A script also prints messages, so keep only the lines that could be jobs.
        wanted = r"(?:CRON_)?TZ=\S*$|\$\{?\w*(?i:cron|sched)\w*+\}? +\S|(?:[\d*$]\S*+ +){4}"
        lines = [(n, text) for n, text in lines if is_job_line(text) or re.match(wanted, text)]
        is_piped = "| crontab" in command["command"]
        for job in crontab_jobs(lines, daemon.for_path(path[0] if path and not is_piped else "")):
            yield replace(job, assumed=(*job.assumed, *assumed[job.line]))


def _assumed_defaults(text: str, known: dict[str, tuple[Remark, ...]]) -> tuple[Remark, ...]:
    """List notes on the defaults, as in `${AT:-@daily}`, used by the schedule that starts `text`.

    `known` holds such notes for each variable that the script has already assigned.
    """
    fields = _LEADING_FIELDS.match(text[:1000].lstrip())
    remarks: list[Remark] = []
    for found in _VARIABLE.finditer(fields[0] if fields else ""):
        name, default = found[1] or found[3], (found[2] or "").strip("'\"")
        if name in known:
            remarks += known[name]
        elif is_time_value(default):
            remarks.append(default_assumption(name, default))
    return unique_assumptions(remarks)


def _printed_lines(command: re.Match[str]) -> Iterator[tuple[int, str]]:
    """Yield each line that a shell command prints, with its line offset within the command."""
    text = command["command"]
    for printed in _PRINTED.finditer(text, 0, 20_000):
        for string in _STRING.finditer(text, *printed.span(1)):
            below = text.count("\n", 0, string.start())
            for line in re.split(r"\\n", string[1] or string[2] or ""):
                below += line.startswith("\\\n")
                for n, part in enumerate(line.replace("\\\n", "").split("\n")):
                    yield below + n, part
    for bare in _UNQUOTED.finditer(text, 0, 20_000):
        # The shell puts file names in the place of a star that stands alone.
        words = re.sub(r"(?<!\S)\*(?!\S)", "$files", bare[1].replace("\\\n", ""))
        yield text.count("\n", 0, bare.start()), re.sub(r"""[\\"']""", "", words)
    if command["body"]:
        yield from enumerate(command["body"].split("\n"), text.count("\n") + 1)


def _expand_variables(text: str, values: dict[str, str]) -> str:
    def value(found: re.Match[str]) -> str:
        name = found[1] or found[3]
        return values[name] if name in values else (found[2] or found[0]).strip("'\"")

    return _VARIABLE.sub(value, text[:1000])[:1000].strip().replace("%%", "%")
