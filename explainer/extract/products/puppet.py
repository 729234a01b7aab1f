"""Finds the jobs of Puppet's `cron` resource and puppet/cron module, in manifests and Hiera."""

import re
from collections.abc import Iterator

from explainer.extract.assumptions import CONDITION, default_assumption, safe_name
from explainer.extract.crontabs.tool_settings import crontab_schedule, short_names
from explainer.extract.file import File
from explainer.extract.formats import YAML, mappings
from explainer.extract.job import Job, Product, disabled_by
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.shell.job_scripts import unquote, with_crontab_command

_STRING = r"""(?:"(?:[^"\\]|\\(?s:.))*+"|'(?:[^'\\]|\\(?s:.))*+')"""
_COMMENT = lazy_regex(rf"({_STRING})|#.*|/\*(?s:.*?)(?:\*/|\Z)")
_HASH = lazy_regex(rf"""\{{(?:{_STRING}|[^{{}}"'])*+\}}""")
_RESOURCE = lazy_regex(
    rf"(?<![\w$:])(?:::)?cron(?:::(job::multiple|job|hourly|daily|weekly|monthly))?\s*+\{{"
    rf"""((?:{_STRING}|{_HASH.pattern}|[^{{}}"'])*+)"""
)
_BODY = lazy_regex(rf"""\s*+({_STRING}|\$[\w:]*\w|default)\s*+:((?:{_STRING}|[^;"'])*+);?""")
_ATTRIBUTE = lazy_regex(
    rf"""\b(\w++)["']?\s*+=>\s*+((?:{_STRING}|\[[^\]]*+\]|\([^)]*+\)|[^,\n"'])*+)"""
)
_PARAMETERS = lazy_regex(r"\b(?:class|define) [\w:]++\s*+\(((?:[^()]|\([^()]*+\))*+)\)")
_KEYS = "special minute hour monthday|date month weekday"
_DEFAULTS = {"hourly": "0****", "daily": "00***", "weekly": "00**0", "monthly": "001**"}


def read(file: File) -> Iterator[Job]:
    text = _COMMENT.sub(lambda found: found[1] or re.sub(".", " ", found[0]), file.text)
    assigned = re.findall(r"(\$\w++)\s*+=(?![=>~])\s*+(\[[^\]]*+\]|\S[^\n]*+)", text)
    # A variable that is set twice depends on a condition.
    names = {name: value.rstrip(" ,){") for name, value in assigned}
    names |= {name: "?" for name, value in assigned if names[name] != value.rstrip(" ,){")}
    parameters = {
        name for header in _PARAMETERS.findall(text) for name in re.findall(r"\$\w+", header)
    }
    for at, name, body, defaults in _declarations(text):
        written = {key: value.strip() for key, value in _ATTRIBUTE.findall(body)}
        given = {key: _value(value, names) for key, value in written.items()}
        if given.get("ensure") == "absent" and written["ensure"] not in parameters:
            continue
        used = [key for key in written if key in (*re.split("[ |]", _KEYS), "ensure")]
        assumed = [
            default_assumption(written[key], given[key])
            for key in used
            if written[key] in parameters
        ]
        job = Job(
            file.line_at(at),
            _schedule(given, defaults),
            "unix",
            name=name.strip("\"'"),
            disabled=given.get("ensure") == "absent",
            off_reason=disabled_by("ensure => absent"),
            assumed=(*assumed, *[CONDITION] * (given.get("ensure", "") is None)),
            needs=next((safe_name(written[key]) for key in used if given[key] is None), None),
        )
        yield with_crontab_command(job, unquote(written.get("command", "")))


def read_hiera(file: File) -> Iterator[Job]:
    for job in mappings(file) if "::" in file.text or "hiera" in file.own_path else ():
        # A job stands under its title, or in a list of `jobs` under one.
        keys = (job.key, job.outer.key, job.outer.outer.key)
        key = next((key for key in keys if "cron" in key and "::" in key), None)
        if not key and "hiera" in file.own_path and "cron" in job.outer.key:
            key = job.outer.key
        is_absent = "absent" in (job["ensure"].word, job.outer["ensure"].word)
        if key and job["command"] and not is_absent:
            given = {
                name: _value(",".join(item.text or "?" for item in node.items), {})
                for name, node in job.pairs()
                if node.value
            }
            defaults = _DEFAULTS.get(key.rpartition(":")[2])
            if defaults or given.keys() & {"minute", "hour", "special"}:
                found = Job(job.line, _schedule(given, defaults or "*****"), "unix", name=job.key)
                yield with_crontab_command(found, job["command"].text)


def _declarations(text: str) -> Iterator[tuple[int, str, str, str]]:
    """Yield the offset, title, attribute text and default fields of each Puppet cron resource.

    The default fields are five characters, such as `*****`, for the fields that it leaves out.
    """
    for resource in _RESOURCE.finditer(text):
        at, shared = resource.start(2), ""
        while body := _BODY.match(text, at, resource.end(2)):
            at = body.end()
            if body[1] == "default":
                shared = f"{body[2]}\n"
            elif resource[1] == "job::multiple":
                for job in _HASH.finditer(text, *body.span(2)):
                    yield job.start(), body[1], job[0][1:-1], "*****"
            else:
                yield body.start(1), body[1], shared + body[2], _DEFAULTS.get(resource[1], "*****")


def _schedule(given: dict[str, str | None], defaults: str) -> str | None:
    present = {key: value for key, value in given.items() if value != "absent"}
    return short_names(crontab_schedule(present, _KEYS, defaults))


def _value(written: str, names: dict[str, str]) -> str | None:
    written = names.get(written, written)
    items = [item.strip(" \t\n\"'") for item in written.strip("[], \n").split(",")]
    if not all(re.fullmatch(r"[\w*/-]+", item) for item in items):
        return None
    return "absent" if written == "undef" else ",".join(items)


HIERA = Product(YAML, ("cron",), read_hiera)
PRODUCT = Product(
    ("*.pp",), ("cron",), read, re.compile(r"(?m)^[ \t]*+cron(?:::\w+)? *\{ *['\"]").search
)
