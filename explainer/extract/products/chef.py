"""Finds the jobs in Chef's `cron` and `cron_d` resources."""

import re
from collections.abc import Iterator

from explainer.extract.assumptions import CONDITION, default_assumption, safe_name
from explainer.extract.crontabs.tool_settings import crontab_schedule, short_names
from explainer.extract.file import File
from explainer.extract.job import Job, Product
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.shell.job_scripts import unquote, with_crontab_command

_RESOURCE = lazy_regex(
    r"(?m)^([ \t]*+)cron(?:_d)?[ (]([^\n]{1,200}?)\)? do *+(?:#.*)?\n((?:(?!\1end\b).*+\n)*+)"
)
_KEYS = "predefined_value|time minute hour day month weekday"
_PROPERTY = lazy_regex(r"(?m)^[ \t]*+(\w++)[ (] *+(.*)")
_LITERAL = lazy_regex(r"""(?:["']([^"'#]*+)["']|:(\w++)|(\d++))\)?\s*+(?:#.*)?""")
_ATTRIBUTE = lazy_regex(r"(?m)^[ \t]*+default((?:\[[^\]\n]*+\])++) *+= *+(.*)")


def read(file: File) -> Iterator[Job]:
    for resource in _RESOURCE.finditer(file.text):
        written = dict(_PROPERTY.findall(resource[3]))
        if "command" not in written or re.match(r":delete\b", written.get("action", "")):
            continue
        given = {key: _value(file, value) for key, value in written.items() if value}
        text = short_names(crontab_schedule(given, _KEYS))
        text = text and text.replace("@@", "@")  # `predefined_value` already has the `@`
        attributes = {
            f"node.{_path(written[key][4:])}": given[key]
            for key in re.split("[ |]", _KEYS)
            if written.get(key, "").startswith("node[")
        }
        assumed = [default_assumption(name, value) for name, value in attributes.items()]
        is_guarded = {"only_if", "not_if"} & written.keys() or "?" in written.get("action", "")
        job = Job(
            file.line_at(resource.start()),
            text,
            "unix",
            name=resource[2].strip("\"'"),
            assumed=(*assumed, CONDITION) if is_guarded else tuple(assumed),
            needs=next((safe_name(name) for name, value in attributes.items() if not value), None),
        )
        yield with_crontab_command(job, unquote(written["command"]))


def _value(file: File, written: str) -> str | None:
    if re.fullmatch(r"node(?:\[[^\]]*+\])++\)?\s*", written):
        written = file.parsed(_attributes).get(_path(written[4:]), "")
    literal = _LITERAL.fullmatch(written)
    return literal and (literal[1] or literal[2] or literal[3])


def _attributes(file: File) -> dict[str, str]:
    """Read the cookbook's `attributes/*.rb`, and map each attribute's path to its default."""
    texts = (each.text for each in file.beside("../attributes/*.rb"))
    return {_path(path): value for text in texts for path, value in _ATTRIBUTE.findall(text)}


def _path(brackets: str) -> str:
    return ".".join(re.findall(r"[\w-]+", brackets))


PRODUCT = Product(("*.rb",), ("cron",), read, re.compile(r"(?m)^cron(?:_d)? ['\"].* do$").search)
