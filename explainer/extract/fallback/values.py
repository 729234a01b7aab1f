"""Finds the values that are a whole schedule, in the tree of a settings file or of any text."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from msgspec.structs import replace

from explainer.dialects import DETECTED
from explainer.errors import ScheduleError
from explainer.extract.configs import (
    find_off_switch,
    known_text,
    listed_variables,
    schedule_at,
    with_zone_prefix,
)
from explainer.extract.fallback import code, scope
from explainer.extract.file import File
from explainer.extract.formats import ABSENT, UNKNOWN, Node, documents, is_flat, scalars
from explainer.extract.formats.fragments import fragment_trees
from explainer.extract.formats.node import plain_name
from explainer.extract.job import Job, Product, Zone
from explainer.extract.line_shapes import (
    SCHEDULE_KEY,
    WRAPPED,
    WRAPPING,
    ZONE_PREFIX,
    is_field,
    looks_like_schedule,
    split_line,
)
from explainer.extract.products.aws import with_aws_settings
from explainer.extract.source.configuration import setting
from explainer.extract.source.job_names import is_telling
from explainer.extract.source.source import Source
from explainer.extract.zones import iana_name, zone_after_fields
from explainer.syntax import Dialect

# Each starts with a fixed character, which makes the search many times faster.
_SIGNS = [
    re.compile(pattern)
    for pattern in (
        r"\*(?<=[\dA-Za-z*?][ \t]\*)(?:(?<=[\d*?][ \t]\*)|[ \t][\d*?]|[\"'])",
        r"\*[ \t]++[\d*?][^ \n]*+ ++[\d*?A-Z]",
        r"\?(?<=[\d*L] \?)",
        r"@(?<![^\s\"'`=>]@)(?:reboot|every |hourly|daily|midnight|weekly|monthly|yearly|annually)",
        r"\((?<=rate\()\d",
        r"\((?<=at\()\d{4}-",
    )
]
# Where a value starts, four fields that are not a product of numbers, or a keyword.
_VALUE_IN_CODE = re.compile(
    r"""(?:^|cron|schedule|["'`>=:\[]|TZ=\S++)[ \t]*+(?:(?![1-9]\d*+ \* \d++ \* \d)"""
    r"(?:(?:[\d*?H][\w*?,/#()-]*+|[A-Z,#\d-]++"
    r"|[^\s{]*+\{++[^{}]*+\S++|<%[^<>]*+>)[ \t]++){3}[\w*?{<$]"
    r"|@[a-z]|rate\(|at\(|cron\()"
)
_MAY_BE_SCHEDULE = re.compile(r"[*?@(]")
_TOPIC = re.compile(
    r"(?i)cron|schedul|recurr|trigger|periodic|frequency|interval|timer|\b(?:jobs?|sched)\b"
)
# Under these keys, a schedule is documentation and not a setting.
_DOCUMENTATION = re.compile(
    r"(?i)(?:x-)?examples?|enum|allowedvalues|openapiv3schema|translations?"
)
_SPOKEN_OF = re.compile(
    r"(?i)example|sample|placeholder|hint|help|label$|desc(?:ription)?$|title|tooltip|message"
    r"|comment|regex|invalid|expected"
)
_LOOK_ALIKE = re.compile(r"(?i)mask|glob|format|banner|dummy|mock|fake")
# In code, a value of this shape is a schedule wherever in the file the topic comes up.
_UNMISTAKABLE = re.compile(r"(?=.*\d)(?=.*[*?].* [*?])")
_PRODUCT_OF_NUMBERS = re.compile(r"(?!0 )\d++(?: [*/-] \d++)++(?: \*)?")  # `24 * 60 * 60`
_NEAR = 3  # lines above a value of any other shape
_NAME_KEYS = ("name", "jobname", "id", "taskname", "task", "class", "jobclass")
_ON_SWITCHES = ("enabled", "enable", "active")
_SECRET = re.compile(r"(?:secret|password|token|apikey)$")
_ZONE_KEYS = (
    *("timezone", "tz", "crontimezone", "scheduletimezone", "scheduleexpressiontimezone"),
    *("timezoneid", "zoneid", "executiontimezone", "zone"),
)
_ANY_ZONE_KEY = re.compile(
    r"(?!(?:view|display|to|second)timezone).*(?:zone(?:id|info)?(?:\.of)?\(?|^tz)$"
)


def may_hold_schedule(file: File) -> bool:
    """A quick test for something cron-shaped, in a file that the fallback searches."""
    return scope.is_searched(file.own_path) and any(sign.search(file.text) for sign in _SIGNS)


def may_hold_settings(file: File) -> bool:
    """Whether the file is one of settings that may be schedules, so that it has to parse."""
    return not scope.is_code(file) and may_hold_schedule(file) and bool(_TOPIC.search(file.text))


def read(file: File) -> list[Job]:
    """Find each value that is a whole schedule and stands near a word about scheduling."""
    if not may_hold_schedule(file):
        return []
    if scope.is_code(file):
        source = scope.live_code(file) if _has_value(file, file.taken) else None
        return _read_code(file, source) if source and _has_value(source.file, file.taken) else []
    if any(map(_is_schema, documents(file))):
        return []
    # What is left over may well be meant for the resource that has this zone.
    has_zone = file.has("ScheduleExpressionTimezone", "schedule_expression_timezone")
    return [
        replace(job, zone=Zone(None)) if has_zone and not job.zone else job
        for key, node in _candidates(file, documents(file))
        if (_is_under_topic(key, node) or _is_near_topic(key, node, file))
        and (job := _whole_schedule(key, node, file))
    ]


def _has_value(file: File, taken: set[int]) -> bool:
    """Whether a line that no product has taken may have a schedule. Parsing code is slow."""
    text = file.text
    if taken:
        text = "\n".join(line for number, line in enumerate(file.lines, 1) if number not in taken)
    signs = (found.start() for sign in _SIGNS for found in sign.finditer(text))
    starts = (text.rfind("\n", max(at - 200, 0), at) + 1 or max(at - 200, 0) for at in signs)
    lines = (text[start : start + 300].partition("\n")[0] for start in starts)
    return any(map(_VALUE_IN_CODE.search, lines))


def _read_code(file: File, source: Source) -> list[Job]:
    """Read a program, or text of an unknown format, with the tolerant parser."""
    text, jobs = source.file, {}
    has_topic = bool(_TOPIC.search(file.text) or _TOPIC.search(file.own_path))
    for key, node in _candidates(file, fragment_trees(text)) if has_topic else ():
        span = text.find(node.text or "", node.line)
        is_loose = not (file.path or node.key or node.parent)  # a paste's bare line is no guess
        if not span or is_loose or _LOOK_ALIKE.search(key) or _is_overridden(node, file):
            continue
        job = _whole_schedule(key, node, text)
        if not job or code.is_only_mentioned(source, node, *span):
            continue
        if file.taken and code.may_feed_product(source, span[0], file.taken):
            continue
        is_meant = _is_under_topic(key, node) or _is_near_topic(key, node, file)
        is_meant |= not file.taken and bool(_UNMISTAKABLE.match(job.text or ""))
        is_whole = len((job.text or "").split()) != 4 or SCHEDULE_KEY.search(plain_name(key))
        if is_whole and is_meant:
            is_line = scope.CRONTAB_LINE.match(node.text or "")
            jobs[job.line, job.text] = (
                job if is_line else code.with_code_facts(job, source, span[0])
            )
    lines = list(code.crontab_lines(list(enumerate(text.lines, 1)))) if file.path else []
    if has_topic or 2 * len(lines) >= sum(
        1 for line in text.lines if re.match(r"[^\s{<A-Z]", line)
    ):
        jobs |= {(job.line, job.text): job for job in lines}
    found = list(jobs.values())
    if found and not (file.taken or lines or any(job.zone for job in found)):
        zone = code.zone_above(source, found[0].line)
        found = [replace(job, zone=zone) for job in found]
    return list(map(_with_valid_zone, found))


def _candidates(file: File, trees: list[Node]) -> Iterator[tuple[str, Node]]:
    """Yield the values that may be a schedule, with their keys, but none in documentation."""
    for node in (node for tree in trees for node in tree.descendants()):
        is_open = node.place or node.line not in file.taken
        if is_open and _MAY_BE_SCHEDULE.search(node.text or "", 0, 300):
            key, node = _setting(node)
            is_documentation = any(map(_DOCUMENTATION.fullmatch, _keys_above(key, node)))
            is_documentation |= bool(node.key == "default" and node.outer["displayName"])  # a form
            if not (is_documentation or _SPOKEN_OF.search(key)):
                yield key, node


def _is_overridden(node: Node, file: File) -> bool:
    """Whether the value is `${name:default}`, and the application's settings give that name."""
    placeholder = re.match(r"\\?\$\{([\w.-]++):", node.text or "")
    return bool(placeholder and _TOPIC.search(placeholder[1]) and setting(file, placeholder[1]))


def read_leniently(paste: File) -> list[Job]:
    """Find the values that look like a schedule under any key, since a person pasted one.

    Failing that, take the first value that stands in a schedule's place, such as a variable, so
    that its error can be shown.
    """
    found, attempts = [], []
    for key, node in map(_setting, scalars(paste)):
        text, plain = known_text(node), plain_name(key)
        if _SECRET.search(plain):
            continue
        if text and looks_like_schedule(text):
            is_crontab_line = bool(split_line(text).command)
            found.append(replace(_job(key, node, paste), is_bare=is_crontab_line))
        elif SCHEDULE_KEY.search(plain) and (text is None or re.match(r"[\d*@]", text)):
            attempts.append(_job(key, node, paste))
    return found or attempts[:1]


def only_zone(paste: File) -> Zone | None:
    """Return the zone of a fragment that names exactly one, wherever it stands."""
    zones = [
        text
        for node in scalars(paste)
        if node.key != "TZ" and _ANY_ZONE_KEY.match(plain_name(node.key))
        if (text := known_text(node, is_zone=True)) and ("/" in text or text == "UTC")
    ]
    return Zone(zones[0]) if len(zones) == 1 else None


def _is_schema(top: Node) -> bool:
    return bool(top["openapi"] or top["swagger"] or "json-schema.org" in top["$schema"].word)


def _setting(node: Node) -> tuple[str, Node]:
    """Return a value's real key, also for `KEY=value` and for `{name: KEY, value: ...}`."""
    if assignment := re.match(r"([\w.-]++)=(?<!TZ=)(.*)", node.text or ""):
        return assignment[1], replace(node, value=assignment[2].strip("\"'"))
    if node.key.lower() in ("value", "default", ""):
        named = node.outer["name"] or node.outer["path"] or node.outer["key"]
        return named.text or node.outer.key, node
    return node.key, node


def _keys_above(key: str, node: Node) -> list[str]:
    keys = [key]
    for outer in islice(node.outer.outwards(), 6):
        keys += [outer.key, outer["type"].word]
    return keys


def _is_under_topic(key: str, node: Node) -> bool:
    keys = _keys_above(key, node)[:6]
    return bool(WRAPPED.fullmatch(node.text or "")) or any(map(_TOPIC.search, keys))


def _is_near_topic(key: str, node: Node, file: File) -> bool:
    """Whether the topic comes up just above the value. Beside a product's job it always does."""
    if file.taken or node.place or _LOOK_ALIKE.search(key):
        return False
    lines = file.lines[max(node.line - 1 - _NEAR, 0) : node.line]
    return any(_TOPIC.search(line, 0, 300) for line in lines)


def _whole_schedule(key: str, node: Node, file: File) -> Job | None:
    """Return the job for a value that is a schedule and nothing else, but for its zone."""
    written = (node.text or "").strip()
    if file.path and "\n" not in written and scope.CRONTAB_LINE.match(written):
        line = next(code.crontab_lines([(node.line, written)]), None)
        if line and line.text and split_line(written).command:
            return replace(_job(key, node, file), text=line.text, name=line.name, error=None)
    text = known_text(node) or ""
    bare = text[prefix.end() :] if (prefix := ZONE_PREFIX.match(text)) else text
    bare = zoned[0] if (zoned := zone_after_fields(bare)) else bare
    words = bare.split()
    is_fields = 4 <= len(words) <= 7 and all(map(is_field, words)) and re.search("[*?]", bare)
    is_keyword = WRAPPED.fullmatch(bare) or re.fullmatch(r"@every \S+|@[a-z]+", bare)
    if _PRODUCT_OF_NUMBERS.fullmatch(bare):
        return None
    if not (is_fields or is_keyword) or not looks_like_schedule(bare):
        return None
    # Other platforms borrow `cron(...)` for five fields. In a paste it is likelier a mistake.
    if file.path and len(words) != len(WRAPPING.fields):
        text = re.sub(r"^cron\((.*)\)$", r"\1", text)
    return _with_valid_zone(with_zone_prefix(replace(_job(key, node, file), text=text)))


def _with_valid_zone(job: Job) -> Job:
    if job.zone and re.fullmatch(r"GMT[-+][\d:]++|.* Standard Time", job.zone.name or ""):
        job = replace(job, zone=replace(job.zone, is_typed=True))  # as Java and Windows write them
    with suppress(ScheduleError):
        if job.zone:
            iana_name(job.zone)
        return job
    return replace(job, zone=Zone(None))  # a product that we do not know may have its own names


def _job(key: str, node: Node, file: File) -> Job:
    owner = node.outer
    # In a flat file, an `ENABLED=false` is as likely to be about anything else.
    reason = find_off_switch(owner, "disabled", "suspend", "suspended", "paused", *_ON_SWITCHES)
    reason = reason or find_off_switch(owner.outer, *_ON_SWITCHES)
    is_off = bool(reason and (owner.parent or not is_flat(file)))
    zone = _zone_beside(owner, key)
    job = schedule_at(node, None, zone, disabled=is_off, off_reason=reason, name=_name(key, node))
    if WRAPPED.match(job.text or ""):
        return with_aws_settings(replace(job, silenced=("rate-unit",) if file.path else ()), owner)
    return replace(job, likely_dialect=_likely_dialect(f"{owner.key}>{key}", zone.key))


def _name(key: str, node: Node) -> str | None:
    """Return the name that stands beside the value or above it, or else the nearest telling key."""
    given = known_text(node.outer.loosely(*_NAME_KEYS))
    if given and given != key:  # in `{name: CRON, value: ...}` the name is only the key
        return given
    names = [key] if node.key != key else [node.outer.key, key]
    for outer in islice(node.outer.outer.outwards(), 4):
        names += [
            known_text(outer["name"] or outer["id"] or outer["metadata"]["name"]) or "",
            outer.key,
        ]
    # A block's key may be a phrase, such as `public class Tidy` or a command with its arguments.
    words = (re.sub(r"^(?:\w++ )*?(?:class|object|type) (\w++).*", r"\1", name) for name in names)
    return next((word for word in words if " " not in word and is_telling(word)), None)


def _likely_dialect(keys: str, zone_key: str) -> Dialect | None:
    """Return the scheduler whose users write these keys. The longest match wins."""
    written = f"{keys} {zone_key}".lower()
    likely, longest = None, 0
    for dialect in DETECTED.values():
        found = re.search(dialect.usual_keys, written) if dialect.usual_keys else None
        if found and len(found[0]) > longest:
            likely, longest = dialect, len(found[0])
    return likely


def _zone_beside(owner: Node, key: str) -> Node:
    """Find the zone in the same mapping or the one above, or under the same prefix as `key`."""
    # For `shop.tidy.cron` these are `shop.tidy.` and `shop.`, and for `TIDY_CRON`, `TIDY_`.
    prefixes = [plain_name(key[: mark.end()]) for mark in re.finditer("[._]", key[:120])][::-1]
    beside = owner.loosely(*(prefix + name for prefix in (*prefixes, "") for name in _ZONE_KEYS))
    for zone in (beside, owner.outer.loosely(*_ZONE_KEYS)):
        # A plain `zone` is also a data centre or a DNS zone.
        if zone and ("/" in zone.word or re.search(r"(?i)time_?-?zone|tz$", zone.key)):
            return zone
    for _, sibling in islice(owner.outer.pairs(), 50) if owner["name"].text == key else ():
        if plain_name(sibling["name"].word) == "timezone":  # XML's `<property name=... value=...>`
            return sibling["value"] or Node(UNKNOWN, 1)
    variables = islice(listed_variables(owner["environment"] or owner.outer["env"]), 200)
    zones = (Node(text, 1) for name, text in variables if name.lower() in _ZONE_KEYS[:2])
    return next(zones, ABSENT)


# A walk offers the fallback every other text file too: see `reader.read_file`.
FALLBACK = Product(
    (*scope.SETTINGS_PATHS, *scope.CODE_PATHS), ("cron", "schedul", "rate(", " * *", "\t*\t*"), read
)
