"""Which of a text's settings are schedules, and the dialect and zone that belong to each."""

import re
from bisect import bisect_left
from collections.abc import Callable
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from explainer.dialects import DIALECTS
from explainer.extract.clues import SCHEDULE_KEY, SCHEDULE_TOPIC, WRAPPING, Clue, clue_in, naming
from explainer.extract.job import Job, Zone
from explainer.extract.line_shapes import WRAPPED, looks_like_schedule, split_line
from explainer.extract.placeholders import PLACEHOLDER, default_in
from explainer.extract.settings import ITEM, Scope, Setting
from explainer.syntax import Dialect

_REFERENCE = re.compile(r">(?:ref$|fn::.*)")  # CloudFormation's functions
_SECRET = re.compile(r"(?:secret|password|token|apikey)$")


class Candidate(Struct, frozen=True):
    """Text that is meant as a schedule. A command may follow the schedule within it."""

    text: str
    at: int
    is_literal: bool = True
    is_line: bool = False
    clue: Clue | None = None
    zone: Zone | None = None
    # Keywords, a preset or a method mean a schedule without holding its text. For those: where
    # that code ends, and what writes the code for another expression.
    code_end: int | None = None
    respell: Callable[[str], str] | None = None
    job: Job = Job()
    is_disabled: bool = False
    refusal: str | None = None  # the code of an error that is known without reading the text

    @property
    def dialect(self) -> Dialect | None:
        """The scheduler, where the surroundings leave no doubt."""
        return self.clue.dialect if self.clue and self.clue.is_certain else None

    @property
    def zone_is_unknown(self) -> bool:
        return bool(
            self.zone
            and self.zone.variable != "TZ"
            and (self.zone.name is None or PLACEHOLDER.search(self.zone.name))
        )


def candidates_among(settings: list[Setting], is_paste: bool, text: str = "") -> list[Candidate]:
    """In a paste, any value that looks like a schedule is one. A file needs a key that says so."""
    text_has = cache(lambda pattern: re.search(pattern, text))
    found: list[tuple[Setting, Candidate]] = []
    doubtful = []
    variables: dict[str, Zone | None] = {}
    for setting in settings:
        if setting.variable:
            variables[setting.variable] = _as_written(setting)
            continue
        if _SECRET.search(setting.label):
            continue
        is_shaped = setting.is_line or _is_shaped(setting.value)
        if not is_shaped and not (setting.is_direct and _may_name_schedule(setting)):
            continue
        trail = setting.trail()
        if function := _REFERENCE.search(trail):
            trail = trail[: function.start()]
            is_whole = is_shaped and "join" not in function[0]
            setting = _as_value_of_property(setting, is_whole)
        candidate = _candidate(setting, trail, text_has)
        if setting.is_line and not candidate.zone:
            candidate = replace(candidate, zone=variables.get("CRON_TZ") or variables.get("TZ"))
        if _is_meant(candidate, trail, is_shaped, is_paste):
            _add_branch(found, setting, candidate)
        elif is_paste and SCHEDULE_KEY.search(trail) and _is_attempt(candidate):
            doubtful.append(candidate)
    candidates = [candidate for _, candidate in found] or doubtful[:1]
    if is_paste and len(candidates) == 1:
        return [_with_only_zone(candidates[0], settings)]
    return candidates


def _is_shaped(value: str) -> bool:
    return looks_like_schedule(value) or ("{" in value and default_in(value) is not None)


def _may_name_schedule(setting: Setting) -> bool:
    scope = setting.scope
    outer = scope.name if setting.key or not scope.parent else scope.parent.name
    return bool(SCHEDULE_KEY.search(setting.label) or SCHEDULE_KEY.search(outer))


def _as_value_of_property(argument: Setting, is_whole: bool) -> Setting:
    """An argument of `Fn::If` and its like, as one branch of the property's own value."""
    scopes = argument.scope.and_parents()
    named = next((s for s in scopes if s.name != ITEM and not s.name.startswith("fn::")), scopes[0])
    scope = named.parent or named
    return Setting(named.name, argument.value, argument.at, scope, is_whole, is_direct=False)


def _candidate(setting: Setting, trail: str, text_has: Callable[[str], object]) -> Candidate:
    text, at, is_literal = setting.value, setting.at, setting.is_literal
    if not setting.is_line and PLACEHOLDER.search(text) and (default := default_in(text)):
        text, at, is_literal = default[0], at + default[1], True
    clue = clue_in(trail, text, text_has)
    scopes = setting.owner.and_parents()[: 3 if clue and clue.inherits else 1]
    named = next((scope.values["dialect"] for scope in scopes if "dialect" in scope.values), "")
    # A `dialect` key makes only the schedule beside it certain, and not, say, a password.
    if named in DIALECTS and (setting.label == "expression" or SCHEDULE_KEY.search(setting.label)):
        clue = naming(DIALECTS[named])
    elif WRAPPED.match(text) and not (clue and clue.is_certain):
        clue = replace(clue, is_certain=True) if clue and clue.dialect.wrapper else naming(WRAPPING)
    elif clue and clue.dialect.takes_lines:
        text = _unescaped(text, has_parameters="parameterized" in trail)
    zone = next((zone for scope in scopes if (zone := _zone_beside(setting, scope, clue))), None)
    is_disabled = setting.owner.values.get("suspend", "").lower() == "true"
    return Candidate(text, at, is_literal, setting.is_line, clue, zone, is_disabled=is_disabled)


def _unescaped(text: str, has_parameters: bool) -> str:
    """A Groovy string with its escapes undone, padded so that no offset changes."""
    text = text.replace("\\n", " \n").replace("\\t", "  ")
    if has_parameters:
        text = re.sub(r"%[^\n]*", lambda parameters: " " * len(parameters[0]), text)
    return text


def _is_meant(candidate: Candidate, trail: str, is_shaped: bool, is_paste: bool) -> bool:
    text, clue = candidate.text, candidate.clue
    if candidate.dialect and not WRAPPED.match(text):
        return text.strip() != candidate.dialect.switched_off or not candidate.is_literal
    if is_shaped or looks_like_schedule(text):
        is_whole = not split_line(text.strip()).rest
        on_topic = WRAPPED.match(text) or SCHEDULE_TOPIC.search(trail.replace("kind=cronjob", ""))
        return is_paste or candidate.is_line or bool(is_whole and on_topic)
    if candidate.dialect:
        return True
    if is_paste or not clue or not SCHEDULE_KEY.search(trail) or trail.endswith("config"):
        return False
    return _is_attempt(candidate) if clue.dialect.wrapper else bool(PLACEHOLDER.search(text))


def _is_attempt(candidate: Candidate) -> bool:
    text = candidate.text
    return not candidate.is_literal or bool(PLACEHOLDER.search(text) or re.match(r"[\d*@]", text))


def _add_branch(
    found: list[tuple[Setting, Candidate]], setting: Setting, candidate: Candidate
) -> None:
    """In `cron(isMain ? "H 4 * * *" : other)` the string counts, and the variables do not."""
    earlier = found[-1][0] if found and not setting.is_direct else None
    if earlier and earlier.scope is setting.scope and earlier.key == setting.key:
        if not setting.is_literal:
            return
        if not earlier.is_literal:
            found.pop()
    found.append((setting, candidate))


def _zone_beside(setting: Setting, scope: Scope, clue: Clue | None) -> Zone | None:
    if not scope.zones:
        return None
    after = bisect_left(scope.zones, setting.at, key=lambda zone: zone.at)
    return _as_zone(scope.zones[min(after, len(scope.zones) - 1)], clue)


def _as_zone(setting: Setting, clue: Clue | None) -> Zone | None:
    # A plain `zone` is also a data centre or a DNS zone.
    is_own_key = clue and clue.dialect.zone_setting == "zone"
    if setting.label == "zone" and "/" not in setting.value and not is_own_key:
        return None
    if PLACEHOLDER.search(setting.value):
        if not (default := default_in(setting.value, is_zone=True)):
            return Zone(None, setting.at)
        setting = replace(setting, value=default[0], at=setting.at + default[1])
    return _as_written(setting)


def _as_written(zone: Setting) -> Zone | None:
    name = zone.value if zone.is_literal else None
    return Zone(name, zone.at, zone.variable) if zone.value else None


def _with_only_zone(candidate: Candidate, settings: list[Setting]) -> Candidate:
    """A paste's only zone belongs to its only schedule, unless the scheduler fixes its place."""
    if candidate.dialect or (candidate.zone and (candidate.zone.name or candidate.zone.variable)):
        return candidate
    zones = [_as_zone(s, candidate.clue) for s in settings if s.is_literal and s.names_zone]
    return replace(candidate, zone=zones[0]) if len(zones) == 1 and zones[0] else candidate
