"""What the readers of configuration files share."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from msgspec.structs import replace

from explainer.dialects import DIALECTS
from explainer.errors import ScheduleError
from explainer.extract.assumptions import CONDITION, default_of, safe_name
from explainer.extract.file import File
from explainer.extract.formats import ABSENT, UNKNOWN, Node, mappings
from explainer.extract.job import Job, Remark, Zone, off_by
from explainer.extract.line_shapes import ZONE_PREFIX
from explainer.extract.placeholders import PLACEHOLDER, default_in, variable_in
from explainer.syntax import Dialect

_TO_BE_REPLACED = re.compile(r"(?=.*(?:_|CRON|SCHEDULE|PLACE|CHANGE|TODO))[A-Z_-]{4,80}")
_SWITCHES = ("suspend", "paused", "state", "State", "enabled", "Enabled", "is_enabled")
# The values that switch a job off.
_NO = ("false", "no", "off", "disabled", "0")
_OFF = dict.fromkeys(("suspend", "paused"), ("true", "yes", "on"))
_FULL_NAME = re.compile(r"(?i)\b([a-z]{3})[a-z]++")


@cache
def borrowed(name: str, title: str, **differences: Any) -> Dialect:
    """The record of a product that takes a scheduler's grammar."""
    return DIALECTS[name].variant(title=title, **differences)


def schedule_at(
    node: Node,
    dialect: str | Dialect | None,
    zone: Node = ABSENT,
    disabled: bool = False,
    zone_is_exact: bool = False,
    **details: Any,
) -> Job:
    """The `Job` for a node, on the line of its value. `details` are passed on to it."""
    if place := node.place:
        details |= {"file": place.file, "error": place.error or details.get("error")}
        details["rendered_by"] = place.rendered_by or details.get("rendered_by")
    text = None if _TO_BE_REPLACED.fullmatch(node.text or "") else known_text(node)
    is_empty = not (place or node.value)  # in a template, the value may be given later
    count = _count_around(node)
    if place and place.is_off:
        disabled, details["off_reason"] = True, Remark("chart-values")
    elif count.text == "0":
        disabled, details["off_reason"] = True, off_by("count = 0")
    assumed = _assumed_by(node, text) if text else node.assumed if disabled else ()
    return Job(
        (place or node).line,
        text or ("" if is_empty else None),
        dialect,
        _zone_at(zone, zone_is_exact),
        disabled=disabled,
        assumed=(*assumed, *_assumed_of_switches(node.outer, count, disabled)),
        needs=None if text else _needed_by(node),
        **details,
    )


def find_off_switch(owner: Node, *keys: str) -> Remark | None:
    """Return the first of these settings that switches a job off, as the reason why it is."""
    for key in keys:
        switch = owner.loosely(key)
        if key in ("state", "status"):
            is_off = switch.word == "disabled"
        else:
            is_off = switch.is_false if "enable" in key or key == "active" else switch.is_true
        if is_off:
            written = switch.key if switch.key.lower() == key else key
            return off_by(f"{written}: {switch.text}")
    return None


def _zone_at(node: Node, is_exact: bool) -> Zone | None:
    if node.value is None or (name := known_text(node, is_zone=True)) == "":
        return None
    if name is None:
        return Zone(None, needs=_needed_by(node))
    return Zone(name, is_exact=is_exact, assumed=_assumed_by(node, name))


def _assumed_by(node: Node, value: str) -> tuple[Remark, ...]:
    """List what a node's value rests on, including the default in `${NAME:-value}`."""
    if value == (written := (node.text or "")[:2000].strip()):
        return node.assumed
    return (*node.assumed, default_of(variable_in(written), value))


def _needed_by(node: Node) -> str | None:
    return node.needs or safe_name(node["Ref"].text) or variable_in(node.text or "")


def _count_around(node: Node) -> Node:
    """Return the `count` of the Terraform resource that the node is in."""
    while node.parent:
        node = node.parent
        if node.outer.outer.key == "resource":
            return node["count"]
    return ABSENT


def _assumed_of_switches(owner: Node, count: Node, is_off: bool) -> Iterator[Remark]:
    """Yield the defaults that switch a job off, or a condition if a switch's value is unknown."""
    for switch in filter(None, (count, *(owner[key] for key in _SWITCHES))):
        if switch.word in _OFF.get(switch.key, _NO):
            yield from switch.assumed
        elif (
            not is_off
            and switch.value
            and (not switch.text or PLACEHOLDER.search(switch.word[:200]))
        ):
            yield CONDITION


def known_text(node: Node, is_zone: bool = False) -> str | None:
    """A scalar's text, or the default that its placeholder carries."""
    if (text := node.text) is None:
        return None
    text = text[:2000].strip()
    if not PLACEHOLDER.search(text):
        return text
    if is_zone and re.fullmatch(r"\$\{[\w.-]++:[-=]?UTC\}", text):
        return "UTC"
    default = default_in(text, is_zone)
    return default[0] if default else None


def branches(node: Node) -> list[Node]:
    """The value itself or, if it is a conditional, each of its known branches."""
    if not isinstance(node.value, dict):
        return [node]
    both = [each for branch in node["Fn::If"].items[1:] for each in branches(branch)]
    known = (each for each in both if known_text(each))
    return [replace(each, assumed=(*each.assumed, CONDITION)) for each in known] or [node]


def in_own_syntax(found: Job) -> Job:
    """Marks a schedule as unchecked: its service may accept this text, but we cannot read it."""
    return replace(found, text=None, error=ScheduleError("own-syntax"))


def with_zone_prefix(found: Job) -> Job:
    """Moves the zone out of robfig/cron's `CRON_TZ=Europe/Paris 0 9 * * *`."""
    if found.text and (prefix := ZONE_PREFIX.match(found.text)):
        text, is_named = found.text[prefix.end() :], bool(found.dialect)
        return replace(found, text=text, zone=Zone(prefix[2], is_exact=is_named))
    return found


def unread_zone(setting: str, owner: Node, *inner: Node) -> tuple[Remark, ...]:
    """A warning if `owner` lacks its zone's key, but has one that is misspelt or too deep."""
    if not owner[setting.rpartition(".")[2]]:
        for mapping in filter(None, (owner, *inner)):
            if (zone := mapping.loosely("timezone", "tz", "crontz", "crontimezone")).text:
                return (Remark("zone-not-read", {"key": zone.key[:40], "setting": setting}),)
    return ()


def manifests(file: File, *kinds: str) -> Iterator[tuple[Node, str | None]]:
    """The Kubernetes objects of these kinds, and their names."""
    for mapping in mappings(file, *kinds):
        if mapping["kind"].text in kinds:
            yield mapping, known_text(mapping["metadata"]["name"])


def listed_variables(variables: Node) -> Iterator[tuple[str, str]]:
    """A container's variables, from `NAME=value` items or mappings of `name` and `value`."""
    for each in variables.items:
        name, _, value = (each.text or each["name"].text or "").partition("=")
        yield name, value.strip("\"'") or each["value"].text or UNKNOWN


def crontab_schedule(
    given: Mapping[str, str | None], keys: str, defaults: str = "*****"
) -> str | None:
    """The five fields or alias, from a crontab-writing tool's settings, in which None is unknown.

    `keys` names the setting for an alias and those for the five fields, with `|` between synonyms.
    """
    alias, *fields = (
        next((given[key] for key in synonyms.split("|") if key in given), default)
        for synonyms, default in zip(keys.split(), ("", *defaults), strict=True)
    )
    if alias != "":
        return alias and f"@{alias}"
    known = [field.replace(", ", ",") for field in fields if field is not None]
    return " ".join(known) if len(known) == len(fields) else None


def short_names(text: str | None) -> str | None:
    """Puppet and Chef also take `Monday`."""
    return text if not text or text[0] == "@" else _FULL_NAME.sub(r"\1", text)
