"""Finds values that look like complete schedules in settings files, code and pasted snippets."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from msgspec.structs import replace

from explainer.dialects import DETECTED
from explainer.errors import ScheduleError
from explainer.extract.config_jobs import (
    find_off_switch,
    job_from_node,
    known_text,
    listed_variables,
    with_zone_prefix,
)
from explainer.extract.fallback import code, scope
from explainer.extract.file import File
from explainer.extract.formats import (
    ABSENT,
    UNKNOWN,
    Node,
    documents,
    scalars,
    uses_tolerant_parser,
)
from explainer.extract.formats.fragments import fragment_trees
from explainer.extract.formats.node import normalize_key
from explainer.extract.job import Job, Product, Zone, disabled_by
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.line_shapes import (
    SCHEDULE_KEY,
    WRAPPED,
    WRAPPING,
    ZONE_PREFIX,
    is_field,
    looks_like_schedule,
    split_line,
)
from explainer.extract.placeholders import placeholder_name
from explainer.extract.products.aws import with_aws_settings
from explainer.extract.source.configuration import setting
from explainer.extract.source.job_names import is_descriptive
from explainer.extract.source.source import Source
from explainer.extract.zones import iana_name, zone_after_fields
from explainer.syntax import Dialect

# Signs of a cron expression. Each starts with a fixed character, which makes searching fast.
_SIGNS = [
    lazy_regex(pattern)
    for pattern in (
        r"\*(?<=[\dA-Za-z*?][ \t]\*)(?:(?<=[\d*?][ \t]\*)|[ \t][\d*?]|[\"'])",
        r"\*[ \t]++[\d*?][^ \n]*+ ++[\d*?A-Z]",
        r"\?(?<=[\d*L] \?)",
        r"@(?<![^\s\"'`=>]@)(?:reboot|every |hourly|daily|midnight|weekly|monthly|yearly|annually)",
        r"\((?<=rate\()\d",
        r"\((?<=at\()\d{4}-",
    )
]
# Matches the start of a value with four fields (but not `24 * 60 * 60`), `@daily` or `cron(`.
_VALUE_IN_CODE = lazy_regex(
    r"""(?:^|cron|schedule|["'`>=:\[]|TZ=\S++)[ \t]*+(?:(?![1-9]\d*+ \* \d++ \* \d)"""
    r"(?:(?:[\d*?H][\w*?,/#()-]*+|[A-Z,#\d-]++"
    r"|[^\s{]*+\{++[^{}]*+\S++|<%[^<>]*+>)[ \t]++){3}[\w*?{<$]"
    r"|@[a-z]|rate\(|at\(|cron\()"
)
_MAY_BE_SCHEDULE = lazy_regex(r"[*?@(]")
_TOPIC = lazy_regex(
    r"(?i)cron|schedul|recurr|trigger|periodic|frequency|interval|timer|\b(?:jobs?|sched)\b"
)
# Under these keys, a schedule is documentation and not a setting.
_DOCUMENTATION = lazy_regex(
    r"(?i)(?:x-)?examples?|enum|allowedvalues|openapiv3schema|translations?"
)
_DESCRIPTIVE_KEY = lazy_regex(
    r"(?i)example|sample|placeholder|hint|help|label$|desc(?:ription)?$|title|tooltip|message"
    r"|comment|regex|invalid|expected"
)
_LOOK_ALIKE = lazy_regex(r"(?i)mask|glob|format|banner|dummy|mock|fake")
# In code, a value with a digit and two stars counts if the file mentions scheduling anywhere.
_UNMISTAKABLE = lazy_regex(r"(?=.*\d)(?=.*[*?].* [*?])")
_PRODUCT_OF_NUMBERS = lazy_regex(r"(?!0 )\d++(?: [*/-] \d++)++(?: \*)?")  # `24 * 60 * 60`
_NEAR = 3  # for other values, scheduling must be mentioned within this many lines above
_NAME_KEYS = ("name", "jobname", "id", "taskname", "task", "class", "jobclass")
_ON_SWITCHES = ("enabled", "enable", "active")
_SECRET = lazy_regex(r"(?:secret|password|token|apikey)$")
_ZONE_KEYS = (
    *("timezone", "tz", "crontimezone", "scheduletimezone", "scheduleexpressiontimezone"),
    *("timezoneid", "zoneid", "executiontimezone", "zone"),
)
_ANY_ZONE_KEY = lazy_regex(
    r"(?!(?:view|display|to|second)timezone).*(?:zone(?:id|info)?(?:\.of)?\(?|^tz)$"
)


def may_hold_schedule(file: File) -> bool:
    """Return True if the file is code or settings, and a quick scan finds cron-like text in it.

    Tests, docs and assets give False.
    """
    return scope.is_searched(file.own_path) and any(sign.search(file.text) for sign in _SIGNS)


def may_hold_settings(file: File) -> bool:
    """Return True for a settings file (not code) that seems to hold schedules.

    A syntax error in such a file is worth reporting.
    """
    return not scope.is_code(file) and may_hold_schedule(file) and bool(_TOPIC.search(file.text))


def read(file: File) -> list[Job]:
    """Find schedules in a file that no known tool accounts for, and return them as guessed jobs.

    A value must look like cron and, as a rule, be near a word such as "schedule".
    """
    if not may_hold_schedule(file):
        return []
    if scope.is_code(file):
        source = scope.live_code(file) if _has_unclaimed_value(file, file.claimed_lines) else None
        return (
            _read_code(file, source)
            if source and _has_unclaimed_value(source.file, file.claimed_lines)
            else []
        )
    if any(map(_is_schema, documents(file))):
        return []
    # The file sets an AWS schedule's zone, which may apply to these values, so theirs is unknown.
    has_zone = file.has("ScheduleExpressionTimezone", "schedule_expression_timezone")
    return [
        replace(job, zone=Zone(None)) if has_zone and not job.zone else job
        for key, node in _candidates(file, documents(file))
        if (_is_under_topic(key, node) or _is_near_topic(key, node, file))
        and (job := _job_if_schedule(key, node, file))
    ]


def _has_unclaimed_value(file: File, taken: set[int]) -> bool:
    """Return True if a line whose number is not in `taken` seems to hold a schedule."""
    text = file.text
    if taken:
        text = "\n".join(line for number, line in enumerate(file.lines, 1) if number not in taken)
    signs = (found.start() for sign in _SIGNS for found in sign.finditer(text))
    starts = (text.rfind("\n", max(at - 200, 0), at) + 1 or max(at - 200, 0) for at in signs)
    lines = (text[start : start + 300].partition("\n")[0] for start in starts)
    return any(map(_VALUE_IN_CODE.search, lines))


def _read_code(file: File, source: Source) -> list[Job]:
    """Return guessed jobs for the cron-like values and crontab lines in code or unknown text."""
    text, jobs = source.file, {}
    has_topic = bool(_TOPIC.search(file.text) or _TOPIC.search(file.own_path))
    for key, node in _candidates(file, fragment_trees(text)) if has_topic else ():
        span = text.find(node.text or "", node.line)
        is_loose = not (file.path or node.key or node.parent)  # a paste's bare line is no guess
        if not span or is_loose or _LOOK_ALIKE.search(key) or _is_overridden(node, file):
            continue
        job = _job_if_schedule(key, node, text)
        if not job or code.is_only_mentioned(source, node, *span):
            continue
        if file.claimed_lines and code.may_feed_product(source, span[0], file.claimed_lines):
            continue
        is_meant = _is_under_topic(key, node) or _is_near_topic(key, node, file)
        is_meant |= not file.claimed_lines and bool(_UNMISTAKABLE.match(job.text or ""))
        is_whole = len((job.text or "").split()) != 4 or SCHEDULE_KEY.search(normalize_key(key))
        if is_whole and is_meant:
            is_line = scope.CRONTAB_LINE.match(node.text or "")
            jobs[job.line, job.text] = (
                job if is_line else code.with_code_facts(job, source, span[0])
            )
    lines = list(code.crontab_lines(file, list(enumerate(text.lines, 1)))) if file.path else []
    if has_topic or 2 * len(lines) >= sum(
        1 for line in text.lines if re.match(r"[^\s{<A-Z]", line)
    ):
        jobs |= {(job.line, job.text): job for job in lines}
    guesses = list(jobs.values())
    if guesses and not (file.claimed_lines or lines or any(job.zone for job in guesses)):
        zone = code.zone_above(source, guesses[0].line)
        guesses = [replace(job, zone=zone) for job in guesses]
    return list(map(_with_valid_zone, guesses))


def _candidates(file: File, trees: list[Node]) -> Iterator[tuple[str, Node]]:
    """Yield the key and node of each value that may be a schedule, skipping examples and docs.

    Values on lines where a known tool's job was already found are skipped too.
    """
    for node in (node for tree in trees for node in tree.descendants()):
        is_open = node.place or node.line not in file.claimed_lines
        if is_open and _MAY_BE_SCHEDULE.search(node.text or "", 0, 300):
            key, node = _key_and_value(node)
            is_documentation = any(map(_DOCUMENTATION.fullmatch, _keys_above(key, node)))
            is_documentation |= bool(node.key == "default" and node.outer["displayName"])  # a form
            if not (is_documentation or _DESCRIPTIVE_KEY.search(key)):
                yield key, node


def _is_overridden(node: Node, file: File) -> bool:
    """Return True if the value is `${name:default}` and the app's settings files define `name`."""
    placeholder = re.match(r"\\?\$\{([\w.-]++):", node.text or "")
    return bool(placeholder and _TOPIC.search(placeholder[1]) and setting(file, placeholder[1]))


def read_leniently(paste: File) -> list[Job]:
    """Return a job for each value in a paste that looks like a schedule, whatever its key.

    If there is none, take the first value under a key such as `cron`, even a variable, so that its
    error can be shown.
    """
    jobs, attempts = [], []
    for key, node in map(_key_and_value, scalars(paste)):
        text, plain = known_text(node), normalize_key(key)
        if _SECRET.search(plain):
            continue
        if text and looks_like_schedule(text):
            is_crontab_line = bool(split_line(text).command)
            jobs.append(replace(_job(key, node, paste), is_bare=is_crontab_line))
        elif SCHEDULE_KEY.search(plain) and (text is None or re.match(r"[\d*@]", text)):
            attempts.append(_job(key, node, paste))
    return jobs or attempts[:1]


def only_zone(paste: File) -> Zone | None:
    """Return the time zone that a pasted snippet sets under any key, if it sets exactly one."""
    zones = [
        text
        for node in scalars(paste)
        if node.key != "TZ" and _ANY_ZONE_KEY.match(normalize_key(node.key))
        if (text := known_text(node, is_zone=True)) and ("/" in text or text == "UTC")
    ]
    return Zone(zones[0]) if len(zones) == 1 else None


def _is_schema(top: Node) -> bool:
    return bool(top["openapi"] or top["swagger"] or "json-schema.org" in top["$schema"].word)


def _key_and_value(node: Node) -> tuple[str, Node]:
    """Return a value's key and node, unpacking `KEY=value` and `{name: KEY, value: ...}`."""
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
    """Return True if a word such as "cron" or "schedule" is on the value's line or just above.

    The result is False if jobs of a known tool were found in the file, if the value comes from a
    rendered template, or if its `key` suggests that it only looks like a schedule.
    """
    if file.claimed_lines or node.place or _LOOK_ALIKE.search(key):
        return False
    lines = file.lines[max(node.line - 1 - _NEAR, 0) : node.line]
    return any(_TOPIC.search(line, 0, 300) for line in lines)


def _job_if_schedule(key: str, node: Node, file: File) -> Job | None:
    """Return a job if the value is a schedule (a zone is allowed) or a crontab line, else None."""
    written = (node.text or "").strip()
    if file.path and "\n" not in written and scope.CRONTAB_LINE.match(written):
        line = next(code.crontab_lines(file, [(node.line, written)]), None)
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
    # Platforms other than AWS put five fields in `cron(...)`. In a paste that is likely a typo.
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
    is_off = bool(reason and (owner.parent or not uses_tolerant_parser(file)))
    # Its own switch shares the key's prefix: `TIDY_ENABLED` for `TIDY_CRON`.
    switch = owner.loosely(*(prefix + "enabled" for prefix in _prefixes(key)[:1]))
    if switch.is_false:
        is_off, reason = True, disabled_by(f"{switch.key}={switch.text}")
    zone = _zone_beside(owner, key)
    if not zone and owner.outer.key == "variable":
        zone = file.parsed(_zone_variable)
    job = job_from_node(
        node, None, zone, disabled=is_off, off_reason=reason, name=_guess_job_name(key, node)
    )
    if WRAPPED.match(job.text or ""):
        return with_aws_settings(replace(job, silenced=("rate-unit",) if file.path else ()), owner)
    return replace(job, likely_dialect=_likely_dialect(f"{owner.key}>{key}", zone.key))


def _guess_job_name(key: str, node: Node) -> str | None:
    """Name a job after a `name` or `id` setting near its schedule, or else a descriptive key."""
    given = known_text(node.outer.loosely(*_NAME_KEYS))
    if given and given != key:  # in `{name: CRON, value: ...}` the name is only the key
        return given
    # `tidyCron` says more than the class around it, which may hold other schedules.
    names = [key] if node.key != key else [key * bool(_TOPIC.search(key)), node.outer.key, key]
    for outer in islice(node.outer.outer.outwards(), 4):
        names += [
            known_text(outer["name"] or outer["id"] or outer["metadata"]["name"]) or "",
            outer.key,
        ]
    names.append(placeholder_name(node.text or "") or "")
    # A block's key may be a phrase, such as `public class Tidy` or a command with its arguments.
    words = (re.sub(r"^(?:\w++ )*?(?:class|object|type) (\w++).*", r"\1", name) for name in names)
    return next((word for word in words if " " not in word and is_descriptive(word)), None)


def _likely_dialect(keys: str, zone_key: str) -> Dialect | None:
    """Guess a schedule's dialect from the names of the config keys around it, or return None.

    `keys` are those of the schedule, and `zone_key` that of its time zone. The dialect whose
    `usual_keys` pattern gives the longest match wins.
    """
    written = f"{keys} {zone_key}".lower()
    likely, longest = None, 0
    for dialect in DETECTED.values():
        found = re.search(dialect.usual_keys, written) if dialect.usual_keys else None
        if found and len(found[0]) > longest:
            likely, longest = dialect, len(found[0])
    return likely


def _prefixes(key: str) -> list[str]:
    """List a key's normalised prefixes, longest first: `a.b.` and `a.` for `a.b.cron`."""
    return [normalize_key(key[: mark.end()]) for mark in re.finditer("[._]", key[:120])][::-1]


def _zone_variable(file: File) -> Node:
    """Return the default of a Terraform file's time zone variable, or `ABSENT` if it has none.

    The node's value is UNKNOWN if the variable has no default, or if several such variables differ.
    """
    variables = (each for top in documents(file) for _, each in top["variable"].pairs())
    zones = [each["default"] for each in variables if normalize_key(each.key).endswith("timezone")]
    if not zones:
        return ABSENT
    return zones[0] if zones[0] and len({each.text for each in zones}) == 1 else Node(UNKNOWN, 1)


def _zone_beside(owner: Node, key: str) -> Node:
    """Find the time zone setting that goes with the schedule under `key` in the mapping `owner`.

    It may be in that mapping or its parent, or share the key's prefix: `TIDY_TZ` for `TIDY_CRON`.
    Return `ABSENT` if there is none.
    """
    beside = owner.loosely(*(start + end for start in (*_prefixes(key), "") for end in _ZONE_KEYS))
    for zone in (beside, owner.outer.loosely(*_ZONE_KEYS)):
        # A plain `zone` is also a data centre or a DNS zone.
        if zone and ("/" in zone.word or re.search(r"(?i)time_?-?zone|tz$", zone.key)):
            return zone
    for _, sibling in islice(owner.outer.pairs(), 50) if owner["name"].text == key else ():
        if (
            normalize_key(sibling["name"].word) == "timezone"
        ):  # XML's `<property name=... value=...>`
            return sibling["value"] or Node(UNKNOWN, 1)
    variables = islice(listed_variables(owner["environment"] or owner.outer["env"]), 200)
    zones = (Node(text, 1) for name, text in variables if name.lower() in _ZONE_KEYS[:2])
    return next(zones, ABSENT)


# A walk offers the fallback every other text file too: see `reader.read_file`.
FALLBACK = Product(
    (*scope.SETTINGS_PATHS, *scope.CODE_PATHS), ("cron", "schedul", "rate(", " * *", "\t*\t*"), read
)
