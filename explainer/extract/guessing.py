"""Whether a setting that no known product owns is a schedule."""

import re
from itertools import islice

from msgspec.structs import replace

from explainer.engine.zones import zone_named
from explainer.errors import ScheduleError
from explainer.extract.clues import WRAPPING
from explainer.extract.configs import known_text, listed_variables, schedule_at, with_zone_prefix
from explainer.extract.formats import ABSENT, Node
from explainer.extract.job import Job, Zone
from explainer.extract.line_shapes import WRAPPED, ZONE_PREFIX, is_field, looks_like_schedule

# Each starts with a fixed character, which makes the search many times faster.
_SIGNS = [
    re.compile(pattern)
    for pattern in (
        r"\*(?<=[\dA-Za-z*?][ \t]\*)(?:(?<=[\d*?][ \t]\*)|[ \t][\d*?]|[\"'])",
        r"\*[ \t]++[\d*?][^ \n]*+ ++[\d*?A-Z]",
        r"\?(?<=[\d*L] \?)",
        r"@(?<=[\s\"'=]@)(?:every |hourly|daily|midnight|weekly|monthly|yearly|annually)",
        r"\((?<=rate\()\d",
    )
]
_TOPIC = re.compile(r"(?i)cron|schedul|recurrence|trigger")
_SPOKEN_OF = re.compile(
    r"(?i)example|sample|placeholder|hint|help|label$|desc(?:ription)?$|title|tooltip|message"
    r"|comment|regex|invalid|expected"
)
_ZONE_KEYS = ("timezone", "tz", "crontimezone", "scheduletimezone", "timezoneid", "zone")


def may_hold_cron(text: str) -> bool:
    return any(sign.search(text) for sign in _SIGNS)


def is_about_scheduling(key: str, outer_keys: list[str], node: Node) -> bool:
    is_marked = WRAPPED.fullmatch(node.text or "") or any(map(_TOPIC.search, (key, *outer_keys)))
    return bool(is_marked) and not _SPOKEN_OF.search(key)


def guessed(key: str, node: Node, owner: Node) -> Job | None:
    """None unless the whole value is meant as a schedule. `owner` holds the settings beside it."""
    text = known_text(node) or ""
    bare = text[prefix.end() :] if (prefix := ZONE_PREFIX.match(text)) else text
    words, zone = bare.split(), _zone_beside(owner)
    if len(words) > 5 and re.fullmatch(r"UTC|[A-Z][a-z]+/[A-Z][\w/+-]*", words[-1]):
        zone, text = Node(words.pop(), 1), " ".join(words)
    is_fields = 4 <= len(words) <= 7 and all(map(is_field, words)) and re.search("[*?]", bare)
    is_keyword = WRAPPED.fullmatch(bare) or re.fullmatch(r"@every \S+|@[a-z]+", bare)
    if not (is_fields or is_keyword) or not looks_like_schedule(bare):
        return None
    switches = owner.loosely("disabled", "suspend", "suspended", "paused")
    is_off = switches.is_true or any(
        each.loosely("enabled", "enable", "active").is_false for each in (owner, owner.outer)
    )
    name = known_text(owner["name"]) or owner.key or key
    is_named = bare.startswith("rate(") or (
        bare.startswith(f"{WRAPPING.wrapper}(") and len(words) == len(WRAPPING.fields)
    )
    found = schedule_at(node, WRAPPING if is_named else None, zone, disabled=is_off, name=name)
    if not is_named:
        text = re.sub(r"^cron\((.*)\)$", r"\1", text)
    return _with_known_zone(with_zone_prefix(replace(found, text=text, silenced=("rate-unit",))))


def _zone_beside(owner: Node) -> Node:
    zone = owner.loosely(*_ZONE_KEYS) or owner.outer.loosely(*_ZONE_KEYS[:-1])
    # A plain `zone` is also a data centre or a DNS zone.
    return zone if zone and (zone.key != "zone" or "/" in zone.word) else _variable_beside(owner)


def _variable_beside(owner: Node) -> Node:
    """`TZ` in a container's list of variables."""
    variables = islice(listed_variables(owner["environment"] or owner.outer["env"]), 200)
    return next(
        (Node(text, 1) for name, text in variables if name.lower() in _ZONE_KEYS[:2]), ABSENT
    )


def _with_known_zone(found: Job) -> Job:
    """A product that we do not know may have names for zones that we do not know."""
    try:
        zone_named((found.zone and found.zone.name) or "UTC")
    except ScheduleError:
        return replace(found, zone=Zone(None))
    return found
