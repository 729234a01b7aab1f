"""Finds the jobs in crontab files, and faults of the file such as a missing final newline."""

import re

from msgspec.structs import replace

from explainer.extract.crontabs.containers import find_daemon
from explainer.extract.crontabs.daemons import USUAL_CRON, Daemon, guess_daemon_from_paste
from explainer.extract.crontabs.lines import crontab_jobs, is_job_line, is_mostly_jobs
from explainer.extract.file import File
from explainer.extract.formats import TAG
from explainer.extract.job import Job, Product, Remark
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.registry import known_products, without_template_ending

_STRUCTURED = lazy_regex(
    r"(?m)^[ \t]*+(?:[\w.-]++:(?:\s|$)|[{\[<](?![{%])|FROM |RUN |[\w.]++(?:\(| \{))"
)
_SHORT_JOB = lazy_regex(r"(?:[\d*][\d*,/-]*+[ \t]++){2,4}/[a-z]")
# What is copied along with a crontab: a prompt, a code block's fence, a heading.
_PASTED_ALONG = lazy_regex(r"```|(?:\S{0,80}[$#>%] )?(?:sudo )?(?:crontab -|cat )")


def read(file: File, daemon: Daemon | None = None) -> list[Job]:
    # The scripts for cron.daily and its like are often named *.cron too.
    if re.match(r"#!(?!.*crontab)", file.text[:200]):
        return []
    own_path = without_template_ending(file.path)
    usual = USUAL_CRON.for_path(own_path) if file.path else guess_daemon_from_paste(file.text)
    daemon = daemon or find_daemon(file) or usual
    is_template = own_path != file.path or "ansible_managed" in file.text
    text = TAG.sub(_flatten_tag, file.text) if is_template else file.text
    lines = list(enumerate(text.split("\n"), 1))
    if not file.path:
        lines = [(number, line) for number, line in lines if not _PASTED_ALONG.match(line)]
    jobs = list(crontab_jobs(lines, daemon))
    if not jobs:
        return []
    if file.has_carriage_returns and not daemon.is_edited:
        jobs[0] = _with_remark(jobs[0], "windows-line-ends")
    is_unended = file.path and re.match(r"\s*+[^\s#{]", lines[-1][1])
    if is_unended and daemon.needs_final_newline and not daemon.is_edited:
        jobs[-1] = _with_remark(jobs[-1], "no-final-newline", is_daemon_specific=True)
    if daemon.has_system_crontabs and re.search(r"cron\.d/+[^/.]*+\.[^/]*+$", daemon.path):
        jobs[0] = _with_remark(jobs[0], "dot-in-name", is_daemon_specific=True)
    return jobs


def is_named_as_crontab(file: File) -> bool:
    return PRODUCT in known_products().matching_path(file.path)


def _read_if_mostly_jobs(file: File) -> list[Job]:
    is_read = not file.path or is_named_as_crontab(file)
    return read(file) if not is_read and is_mostly_jobs(file.lines) else []


def _flatten_tag(tag: re.Match[str]) -> str:
    """Put a template's `{{ value }}` tag on one line, or drop a logic or comment tag.

    Its line breaks are added after it, so that line numbers do not change.
    """
    is_value = tag[0].startswith(("{{", "<%=")) and "ansible_managed" not in tag[0]
    return " ".join(tag[0].split()) * is_value + "\n" * tag[0].count("\n")


def _with_remark(job: Job, code: str, is_daemon_specific: bool = False) -> Job:
    return replace(job, remarks=(*job.remarks, Remark(code, is_daemon_specific=is_daemon_specific)))


def _looks_like_crontab(text: str) -> bool:
    lines = re.finditer(r"(?m)^[ \t]*+-?([\d*@].*\S)", text)
    has_job = any(is_job_line(line[1]) or _SHORT_JOB.match(line[1]) for line in lines)
    return has_job and not _STRUCTURED.search(text)


_NAMES = ("crontab", "*.crontab", "*-crontab", "*_crontab", "*.cron", "*.cron.d")
PRODUCT = Product(
    (*_NAMES, "cron.d/*", "crontabs/*", "spool/cron/*"), (), read, _looks_like_crontab
)
# These names only hint at a crontab, as `crontab.prod` and `backup-cron` do.
_HINTS = ("cron", "cronjob", "cronjobs", "cronfile", "cron*.txt", "cron*.conf", "cron*.tab")
HINTED = Product(("crontab*", *(f"*{name}" for name in _HINTS)), ("*", "@"), _read_if_mostly_jobs)
