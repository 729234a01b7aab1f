"""Finds Snowflake's `USING CRON ...` schedules in SQL, in strings in code and in Terraform."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from explainer.errors import ScheduleError
from explainer.extract.file import File
from explainer.extract.formats import YAML
from explainer.extract.job import Job, Product, Zone, disabled_by
from explainer.extract.line_shapes import CRONTAB_FIELDS
from explainer.extract.source.files import is_test, open_source
from explainer.extract.source.languages import ANY, BY_EXTENSION

# Without a quote before them the words must be in capitals, since prose has "using cron" too.
_SCHEDULE = (
    r"""(?:USING CRON|(?<=['"])(?i:using\s++cron)|\busing_cron\s*+=\s*+")"""
    r"""\s*+(?P<cron>[\d*{$][^'"`\\\n]{0,300}+)"""
    r"""|(?i:\bschedule\s*+=\s*+'(?P<interval>\d++ *+(?:hour|minute|second|[hms]\b)s?)')"""
)
# A pattern that starts with fixed letters is searched many times faster than `_SCHEDULE`.
_INTERVAL_SIGNS = (r"chedule\s*+=\s*+'\d", r"CHEDULE\s*+=\s*+'\d")
_TASK = r"(?i)\b(?:create|replace|alter)\s++(?:task|alert)\s++(?:if (?:not )?exists )?([\w.$]*+)"


def read(file: File) -> Iterator[Job]:
    has_cron = file.has("ing cron", "ing Cron", "ing CRON", "ING CRON", "using_cron")
    if not (has_cron or any(re.search(sign, file.text) for sign in _INTERVAL_SIGNS)):
        return
    if file.path and is_test(file):
        return
    for found in re.finditer(_SCHEDULE, file.text):
        start = found.start(found.lastgroup or 0)
        text = found[found.lastgroup or 0].rstrip()
        statement = file.text[max(start - 2000, 0) : start].rpartition(";")[2]
        task = re.search(_TASK, statement)
        if (found["interval"] and not task) or _is_comment(file, start):
            continue
        span, name = (start, start + len(text)), (task and task[1]) or None
        job = Job(file.line_at(start), text, "snowflake", name=name, span=span)
        if switch := _find_switch(file, start, name):
            job = replace(job, disabled=True, off_reason=disabled_by(switch))
        # A hole in the string, or a string that ends in a space, is filled in by the program.
        if re.search(r"[{$%]", text) or (found[0].endswith(" ") and len(text.split()) < 6):
            yield replace(job, text=None, is_verbatim=False)
        elif len(text.split()) == CRONTAB_FIELDS and not re.search(r"/[A-Z]|UTC", text):
            error = ScheduleError("zone-needed", example="UTC")
            error.expression, error.dialect = text, "snowflake"
            yield replace(job, text=None, is_verbatim=False, error=error)
        elif re.search(r" (?:[a-z]++/\S++|utc)$", text):  # it would be taken for a command
            yield replace(job, is_verbatim=False)
        else:
            zone = re.search(r" ([A-Za-z][\w/+-]*+)$", text) if len(text.split()) == 6 else None
            yield replace(job, zone=zone and Zone(zone[1], start + zone.start(1), is_exact=True))


def _find_switch(file: File, at: int, task: str | None) -> str | None:
    """Return what suspends the Snowflake task at offset `at`, such as `started = false`, or None.

    `task` is its name in SQL, where a later `ALTER TASK … SUSPEND` counts. Without a name, it is
    taken to be a Terraform resource.
    """
    before, after = file.text[max(at - 2000, 0) : at], file.text[at : at + 20_000]
    if task:
        change = rf"(?im)^[ \t]*+alter task (?:if exists )?{re.escape(task)} (suspend|resume)\b"
        changes = re.findall(change, after)
        return "ALTER TASK … SUSPEND" if changes and changes[-1].lower() == "suspend" else None
    _, header, settings = before.rpartition('resource "snowflake_task"')
    settings += after.partition("\n}")[0]
    found = header and re.search(r"(?m)^[ \t]*+(started|enabled) *+= *+false\b", settings)
    return f"{found[1]} = false" if found else None


def _is_comment(file: File, at: int) -> bool:
    source = open_source(file)
    if source.language is not ANY and source.masked[at] == " ":
        return True
    # This also finds a comment in SQL that stands in another language's string.
    return file.lines[file.line_at(at) - 1].lstrip().startswith(("--", "#", "//"))


PRODUCT = Product(
    (*(f"*.{name}" for name in BY_EXTENSION), *YAML, "*.tf"), ("cron", "schedul"), read
)
