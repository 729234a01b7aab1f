"""Cron-shaped values that no product has claimed. Their scheduler is only a guess."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from msgspec.structs import replace

from explainer.dialects import DETECTED
from explainer.errors import ScheduleError
from explainer.extract.configs import known_text, listed_variables, schedule_at, with_zone_prefix
from explainer.extract.file import File
from explainer.extract.formats import ABSENT, JSON, SCRIPTS, YAML, Node, documents, is_flat, scalars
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
from explainer.extract.zones import iana_name, zone_after_fields
from explainer.syntax import Dialect

# Each starts with a fixed character, which makes the search many times faster.
_SIGNS = [
    re.compile(pattern)
    for pattern in (
        r"\*(?<=[\dA-Za-z*?][ \t]\*)(?:(?<=[\d*?][ \t]\*)|[ \t][\d*?]|[\"'])",
        r"\*[ \t]++[\d*?][^ \n]*+ ++[\d*?A-Z]",
        r"\?(?<=[\d*L] \?)",
        r"@(?<=[\s\"'=]@)(?:every |hourly|daily|midnight|weekly|monthly|yearly|annually)",
        r"\((?<=rate\()\d",
        r"\((?<=at\()\d{4}-",
    )
]
_MAY_BE_SCHEDULE = re.compile(r"[*?@(]")
_TOPIC = re.compile(r"(?i)cron|schedul|recurrence|trigger")
# Under these keys, a schedule is documentation and not a setting.
_DOCUMENTATION = re.compile(
    r"(?i)(?:x-)?examples?|enum|allowedvalues|openapiv3schema|translations?"
)
_SPOKEN_OF = re.compile(
    r"(?i)example|sample|placeholder|hint|help|label$|desc(?:ription)?$|title|tooltip|message"
    r"|comment|regex|invalid|expected"
)
_NO_SETTINGS = re.compile(
    r"(?i)/(?:locales?|i18n|lang|translations?|(?:__)?fixtures(?:__)?|testdata)/|\.schema\.json$"
)
# A key that tells one job from another, unlike `spec`, `schedule` or a function that is called.
_NAME = re.compile(r"(?i)(?!(?:spec|properties|(?:cron|schedule)s?[_-]?(?:expression)?)$)[\w.:/-]+")
_SECRET = re.compile(r"(?:secret|password|token|apikey)$")
_ZONE_KEYS = (
    *("timezone", "tz", "crontimezone", "scheduletimezone", "scheduleexpressiontimezone"),
    *("timezoneid", "zone"),
)
_ANY_ZONE_KEY = re.compile(
    r"(?!(?:view|display|to|second)timezone).*(?:zone(?:id|info)?(?:\.of)?\(?|^tz)$"
)
_STRING = re.compile(r"""["'`>]([\d*@cr][^"'`<\n]{4,200}+)(?=["'`<])""")
_UNREAD = "go rs ex exs erl scala clj swift dart lua pl ps1 fs vb nix bicep jsonnet cue xml sls"
_UNREAD_ENDINGS = tuple(f".{each}" for each in _UNREAD.split())


def may_hold_settings(file: File) -> bool:
    """A quick test for something cron-shaped, outside of test data and translations."""
    return any(sign.search(file.text) for sign in _SIGNS) and not _NO_SETTINGS.search(file.own_path)


def read(file: File) -> Iterator[Job]:
    """Yield each value that is a whole schedule and stands under a key about scheduling."""
    if not may_hold_settings(file):
        return
    if file.name.endswith(_UNREAD_ENDINGS):
        if not file.taken and any(map(looks_like_schedule, _STRING.findall(file.text))):
            raise ScheduleError("no-reader")
        return
    if any(map(_is_schema, documents(file))):
        return
    # What is left over may well be meant for the resource that has this zone.
    has_zone = file.has("ScheduleExpressionTimezone", "schedule_expression_timezone")
    for node in scalars(file):
        is_open = node.place or node.line not in file.taken
        if is_open and _MAY_BE_SCHEDULE.search(node.text or "", 0, 300):
            key, node = _setting(node)
            if _is_about_scheduling(key, node) and (job := _whole_schedule(key, node, file)):
                yield replace(job, zone=Zone(None)) if has_zone and not job.zone else job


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
        return node.outer["name"].text or node.outer["path"].text or node.outer.key, node
    return node.key, node


def _is_about_scheduling(key: str, node: Node) -> bool:
    keys = [key]
    for outer in islice(node.outer.outwards(), 6):
        keys += [outer.key, outer["type"].word]
    if any(map(_DOCUMENTATION.fullmatch, keys)) or _SPOKEN_OF.search(key):
        return False
    return bool(WRAPPED.fullmatch(node.text or "")) or any(map(_TOPIC.search, keys[:6]))


def _whole_schedule(key: str, node: Node, file: File) -> Job | None:
    """Return the job for a value that is a schedule and nothing else, but for its zone."""
    text = known_text(node) or ""
    bare = text[prefix.end() :] if (prefix := ZONE_PREFIX.match(text)) else text
    bare = zoned[0] if (zoned := zone_after_fields(bare)) else bare
    words = bare.split()
    is_fields = 4 <= len(words) <= 7 and all(map(is_field, words)) and re.search("[*?]", bare)
    is_keyword = WRAPPED.fullmatch(bare) or re.fullmatch(r"@every \S+|@[a-z]+", bare)
    if not (is_fields or is_keyword) or not looks_like_schedule(bare):
        return None
    # Other platforms borrow `cron(...)` for five fields. In a paste it is likelier a mistake.
    if file.path and len(words) != len(WRAPPING.fields):
        text = re.sub(r"^cron\((.*)\)$", r"\1", text)
    job = with_zone_prefix(replace(_job(key, node, file), text=text))
    with suppress(ScheduleError):
        if job.zone:
            iana_name(job.zone)
        return job
    return replace(job, zone=Zone(None))  # a product that we do not know may have its own names


def _job(key: str, node: Node, file: File) -> Job:
    owner = node.outer
    # In a flat file, an `ENABLED=false` is as likely to be about anything else.
    is_off = bool(owner.parent or not is_flat(file)) and (
        owner.loosely("disabled", "suspend", "suspended", "paused").is_true
        or any(
            each.loosely("enabled", "enable", "active").is_false for each in (owner, owner.outer)
        )
    )
    zone = _zone_beside(owner, key)
    names = (each for each in (owner.key, key) if _NAME.fullmatch(each))
    name = known_text(owner["name"]) or next(names, None)
    job = schedule_at(node, None, zone, disabled=is_off, name=name)
    if WRAPPED.match(job.text or ""):
        return with_aws_settings(replace(job, silenced=("rate-unit",) if file.path else ()), owner)
    return replace(job, likely_dialect=_likely_dialect(f"{owner.key}>{key}", zone.key))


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
    variables = islice(listed_variables(owner["environment"] or owner.outer["env"]), 200)
    zones = (Node(text, 1) for name, text in variables if name.lower() in _ZONE_KEYS[:2])
    return next(zones, ABSENT)


FALLBACK = Product(
    (
        *(*YAML, *JSON, *SCRIPTS, "*.template", "*.tf", "*.tfvars", "*.hcl", "*.nomad", "*.toml"),
        *("*.properties", "*.env", ".env.*", "*.ini", "*.cfg", "*.conf", "dockerfile*"),
        *(f"*{ending}" for ending in _UNREAD_ENDINGS),
    ),
    ("cron", "schedul", "recurrence", "rate("),
    read,
)
