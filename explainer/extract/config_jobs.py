"""Builds jobs from the parsed values of configuration files (YAML, JSON, TOML and HCL)."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from explainer.extract.assumptions import CONDITION, default_assumption, safe_name
from explainer.extract.file import File
from explainer.extract.formats import ABSENT, UNKNOWN, Node, mappings
from explainer.extract.job import Job, Remark, Zone, disabled_by
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.line_shapes import ZONE_PREFIX
from explainer.extract.placeholders import PLACEHOLDER, placeholder_default, placeholder_name
from explainer.syntax import Dialect

# Matches a marker that a deploy script will replace, such as `CRON_SCHEDULE` or `CHANGEME`.
_TO_BE_REPLACED = lazy_regex(r"(?=.*(?:_|CRON|SCHEDULE|PLACE|CHANGE|TODO))[A-Z_-]{4,80}")
_SWITCHES = ("suspend", "paused", "state", "State", "enabled", "Enabled", "is_enabled")
# The values that switch a job off.
_NO = ("false", "no", "off", "disabled", "0")
_OFF = dict.fromkeys(("suspend", "paused"), ("true", "yes", "on"))


def job_from_node(
    node: Node,
    dialect: str | Dialect | None,
    zone: Node = ABSENT,
    disabled: bool = False,
    zone_is_exact: bool = False,
    **details: Any,
) -> Job:
    """Build the `Job` whose schedule is the value of `node` in a parsed configuration file.

    `zone` is the node that holds its time zone, and `details` are further fields of the `Job`.
    `zone_is_exact` says that the scheduler refuses a zone name in the wrong letter case.
    """
    if place := node.place:
        details |= {"file": place.file, "error": place.error or details.get("error")}
        details["rendered_by"] = place.rendered_by or details.get("rendered_by")
    text = None if _TO_BE_REPLACED.fullmatch(node.text or "") else known_text(node)
    is_empty = not (place or node.value)  # in a template, the value may be given later
    count = _terraform_count(node)
    if place and place.is_off:
        disabled, details["off_reason"] = True, Remark("chart-values")
    elif count.text == "0":
        disabled, details["off_reason"] = True, disabled_by("count = 0")
    assumed = _value_assumptions(node, text) if text else node.assumed if disabled else ()
    return Job(
        (place or node).line,
        text or ("" if is_empty else None),
        dialect,
        _read_zone(zone, zone_is_exact),
        disabled=disabled,
        assumed=(*assumed, *_switch_assumptions(node.outer, count, disabled)),
        needs=None if text else _missing_variable(node),
        **details,
    )


def find_off_switch(owner: Node, *keys: str) -> Remark | None:
    """Find the first of `keys` in the mapping `owner` that disables a job, like `suspend: true`.

    Returns it as the reason to show to the user, or None if the job is enabled.
    """
    for key in keys:
        switch = owner.loosely(key)
        if key in ("state", "status"):
            is_off = switch.word == "disabled"
        else:
            is_off = switch.is_false if "enable" in key or key == "active" else switch.is_true
        if is_off:
            written = switch.key if switch.key.lower() == key else key
            return disabled_by(f"{written}: {switch.text}")
    return None


def _read_zone(node: Node, is_exact: bool) -> Zone | None:
    if node.value is None or (name := known_text(node, is_zone=True)) == "":
        return None
    if name is None:
        return Zone(None, needs=_missing_variable(node))
    return Zone(name, is_exact=is_exact, assumed=_value_assumptions(node, name))


def _value_assumptions(node: Node, value: str) -> tuple[Remark, ...]:
    """List what was assumed to get a node's value, including the default in `${NAME:-value}`."""
    if value == (written := (node.text or "")[:2000].strip()):
        return node.assumed
    return (*node.assumed, default_assumption(placeholder_name(written), value))


def _missing_variable(node: Node) -> str | None:
    return node.needs or safe_name(node["Ref"].text) or placeholder_name(node.text or "")


def _terraform_count(node: Node) -> Node:
    """Return the `count` setting of the Terraform resource that contains the node, or `ABSENT`.

    Inside a `dynamic` block the result has the value UNKNOWN, as the block may be generated any
    number of times.
    """
    is_dynamic = False
    while node.parent:
        node = node.parent
        is_dynamic |= node.key == "content" and bool(node.outer["for_each"])
        if node.outer.outer.key == "resource":
            is_open = is_dynamic and node["count"].text != "0"
            return Node(UNKNOWN, node.line, key="count") if is_open else node["count"]
    return ABSENT


def _switch_assumptions(owner: Node, count: Node, is_off: bool) -> Iterator[Remark]:
    """Yield notes on what was assumed about a job's on/off settings, such as `enabled`.

    They name any default that turned the job off. `CONDITION` is yielded for a setting whose value
    is unknown, unless the job is off anyway (`is_off`). `owner` is the mapping with the settings,
    and `count` is Terraform's `count`.
    """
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
    """Return a config value's text, or None if it is not known.

    For a placeholder with a default, such as `${AT:-@daily}`, return the default. The default must
    look like a schedule or, with `is_zone`, a time zone.
    """
    if (text := node.text) is None:
        return None
    text = text[:2000].strip()
    if not PLACEHOLDER.search(text):
        return text
    if is_zone and re.fullmatch(r"\$\{[\w.-]++:[-=]?UTC\}", text):
        return "UTC"
    default = placeholder_default(text, is_zone)
    return default[0] if default else None


def possible_values(node: Node) -> list[Node]:
    """List a node's possible values: the branches of CloudFormation's `Fn::If`, or the node."""
    if not isinstance(node.value, dict):
        return [node]
    both = [each for branch in node["Fn::If"].items[1:] for each in possible_values(branch)]
    known = (each for each in both if known_text(each))
    return [replace(each, assumed=(*each.assumed, CONDITION)) for each in known] or [node]


def with_zone_prefix(job: Job) -> Job:
    """Move the zone from a schedule such as `CRON_TZ=Europe/Paris 0 9 * * *` to `job.zone`."""
    if job.text and (prefix := ZONE_PREFIX.match(job.text)):
        text, is_named = job.text[prefix.end() :], bool(job.dialect)
        return replace(job, text=text, zone=Zone(prefix[2], is_exact=is_named))
    return job


def warn_of_ignored_zone(setting: str, owner: Node, *inner: Node) -> tuple[Remark, ...]:
    """Return a warning if a time zone is set under a key that the scheduler ignores.

    `setting` is the correct key. If the mapping `owner` lacks it, a similar key such as `tz` is
    looked for there and in the nested mappings `inner`.
    """
    if not owner[setting.rpartition(".")[2]]:
        for mapping in filter(None, (owner, *inner)):
            if (zone := mapping.loosely("timezone", "tz", "crontz", "crontimezone")).text:
                return (Remark("zone-not-read", {"key": zone.key[:40], "setting": setting}),)
    return ()


def manifests(file: File, *kinds: str) -> Iterator[tuple[Node, str | None]]:
    """Yield each Kubernetes object in the file whose `kind` is one of `kinds`, with its name."""
    for mapping in mappings(file, *kinds):
        if mapping["kind"].text in kinds:
            yield mapping, known_text(mapping["metadata"]["name"])


def listed_variables(variables: Node) -> Iterator[tuple[str, str]]:
    """Yield the name and value of each environment variable in a container's list of them.

    An item is either `NAME=value` or a mapping with the keys `name` and `value`.
    """
    for each in variables.items:
        name, _, value = (each.text or each["name"].text or "").partition("=")
        yield name, value.strip("\"'") or each["value"].text or UNKNOWN
