"""Any other setting about scheduling whose value is a schedule. Its scheduler is a guess."""

import re
from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from explainer.errors import ScheduleError
from explainer.extract.file import File
from explainer.extract.formats import JSON, YAML, Node, documents, mappings, syntax_error
from explainer.extract.fragments import scanned
from explainer.extract.guessing import guessed, is_about_scheduling, may_hold_cron
from explainer.extract.job import Job, Product, Zone

# Under these keys, a schedule is documentation and not a setting.
_DOCUMENTATION = re.compile(
    r"(?i)(?:x-)?examples?|enum|allowedvalues|openapiv3schema|translations?"
)
_MAY_BE_SCHEDULE = re.compile(r"[*?@(]")
_NO_SETTINGS = re.compile(
    r"(?i)/(?:locales?|i18n|lang|translations?|(?:__)?fixtures(?:__)?|testdata)/|\.schema\.json$"
)


def read(file: File) -> Iterator[Job]:
    if not may_hold_cron(file.text) or _NO_SETTINGS.search(file.own_path):
        return
    if error := syntax_error(file):
        yield from _in_broken(file, error)
    elif not any(map(_is_schema, documents(file))):
        # What is left over may well be meant for the resource that has this zone.
        has_zone = file.has("ScheduleExpressionTimezone", "schedule_expression_timezone")
        for owner in mappings(file):
            for key, value in owner.pairs():
                for node in value.value if isinstance(value.value, list) else (value,):
                    is_open = isinstance(node.value, str) and (
                        node.place or node.line not in file.taken
                    )
                    if is_open and (found := _guess(key, node, owner)):
                        is_unsure = has_zone and not found.zone
                        yield replace(found, zone=Zone(None)) if is_unsure else found


def _is_schema(top: Node) -> bool:
    return bool(top["openapi"] or top["swagger"] or "json-schema.org" in top["$schema"].word)


def _guess(key: str, node: Node, owner: Node) -> Job | None:
    if not _MAY_BE_SCHEDULE.search(node.text or "", 0, 300):
        return None
    if assignment := re.match(r"([\w.-]++)=(?<!TZ=)(.*)", node.text or ""):
        key, node = assignment[1], Node(assignment[2].strip("\"'"), node.line, node.place)
    elif key.lower() in ("value", "default"):
        key = owner["name"].text or owner["path"].text or owner.key
    keys = [key]
    for outer in islice(owner.outwards(), 6):
        keys += [outer.key, outer["type"].word]
    if any(map(_DOCUMENTATION.fullmatch, keys)) or not is_about_scheduling(key, keys[1:6], node):
        return None
    return guessed(key, node, owner)


def _in_broken(file: File, error: ScheduleError) -> Iterator[Job]:
    """A file that does not parse is an error if it is a known scheduler's, and else skipped."""
    found, line = scanned(file), error.values.get("line")
    if line and any(each.dialect for each in found):
        line = min(line, len(file.lines))
        is_star = re.search(r"[:-] ++\*", file.lines[line - 1])
        yield Job(line, None, error=ScheduleError("star-in-yaml") if is_star else error)
        yield from (each for each in found if each.line != line)
    elif found and not line:
        yield from found
    else:
        raise error


PRODUCT = Product(
    (*YAML, *JSON, "*.template", "*.tf", "*.tfvars", "*.hcl", "*.nomad", "*.toml"),
    ("cron", "schedul", "recurrence", "rate("),
    read,
    re.compile(r"""(?m)^[ \t-]*+["']?[\w.-]++["']?:(?:\s|$)|\A\s*+[{\[]""").search,
    is_fallback=True,
)
