"""Finds the jobs in Salt's `cron.present` states.

A state file is a Jinja template and often not valid YAML, so it is read line by line.
"""

import re
from collections.abc import Iterator

from explainer.errors import ScheduleError
from explainer.extract.crontabs.programs import main_program_name
from explainer.extract.crontabs.tool_settings import crontab_schedule
from explainer.extract.file import File
from explainer.extract.job import Job, Product, disabled_by
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.placeholders import PLACEHOLDER, placeholder_name
from explainer.extract.shell.job_scripts import with_crontab_command

_STATE = lazy_regex(
    r"(?m)^(?:(?P<id>[^\s#{].*):[ \t]*+\n)?"
    r"(?P<indent> ++)(?P<function>cron)(?:\.present:|:(?=\s++- present\b)).*+\n"
    r"(?P<body>(?:(?:(?P=indent)[ -].*+|[ \t]*+(?:(?:#|\{[%#]).*+)?)(?:\n|\Z))*+)"
)
_ARGUMENT = lazy_regex(r"(?m)^ *+- (\w++): *+(.*)")
_KEYS = "special minute hour daymonth month dayweek"


def read(file: File) -> Iterator[Job]:
    text = re.sub(r"\{#(?s:.*?)(?:#\}|\Z)", lambda note: re.sub(".", " ", note[0]), file.text)
    for state in _STATE.finditer(text):
        written: dict[str, str] = {}
        for key, rest in _ARGUMENT.findall(state["body"]):
            value = _unquoted(rest.partition(" #")[0])
            # Jinja chooses between the values of a repeated key.
            written[key] = value if written.get(key, value) == value else "$unknown"
        times = {key: written[key].lstrip("@") for key in _KEYS.split() if key in written}
        known = {key: None if PLACEHOLDER.search(value) else value for key, value in times.items()}
        # A tag among the arguments may add a field or leave one out.
        after_tag = state["body"].partition("{%")[2]
        is_fixed = not any(key in times for key, _ in _ARGUMENT.findall(after_tag))
        is_random = "random" in times.values()  # Salt picks a value for each machine
        state_id = _unquoted(state["id"] or "")
        command = written.get("name", state_id)
        labels = (written.get("identifier", ""), state_id)  # either may be the whole command
        label = next((each for each in labels if re.fullmatch(r"[\w.-]+", each)), None)
        job = Job(
            file.line_at(state.start("function")),
            crontab_schedule(known, _KEYS) if is_fixed and not is_random else None,
            "unix",
            name=label or main_program_name(command[:1000]),
            disabled=written.get("commented", "").lower() == "true",
            off_reason=disabled_by("commented: True"),
            error=ScheduleError("own-syntax") if is_random else None,
            needs=placeholder_name(" ".join(times.values())),
        )
        yield with_crontab_command(job, command)


def _unquoted(value: str) -> str:
    return re.sub(r"""^(["'])(.*)\1$""", r"\2", value.strip())


PRODUCT = Product(("*.sls",), ("cron",), read, re.compile(r"(?m)^ +cron\.present:").search)
