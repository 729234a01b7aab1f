"""Decides whether the user's choice or the pasted text sets the dialect and the time zone.

docs/page.md gives the rule. `State.dialect` and `State.timezone` hold either the user's choice or a
"carried" value: one that the page set itself when it rewrote the text, and that ends with the next
paste. What the paste names is read from the paste each time.
"""

from collections.abc import Mapping
from typing import Literal
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from explainer.dialects import DIALECTS
from explainer.extract import Surroundings
from explainer.web.page.state import State

_SETTINGS = ("dialect", "timezone")


class SettingSource(Struct, frozen=True):
    kind: Literal["paste", "chosen", "assumed"]
    overruled: str | None = None  # what the paste names, where a choice differs from it


def setting_source(state: State, name: str, named: str | None) -> SettingSource:
    """Say whether the page's "dialect" or "timezone" (`name`) was chosen, pasted or assumed.

    `named` is the value that the pasted text gives it, if any.
    """
    if getattr(state, f"carried_{name}").startswith("paste "):
        return SettingSource("paste")
    if chosen := getattr(state, name):
        return SettingSource("chosen", named if named != chosen else None)
    return SettingSource("paste" if named else "assumed")


def drop_weak_dialect(state: State, named: Surroundings) -> Surroundings:
    """Drop the dialect that pasted text implies, if it is too weak to override the user's choice.

    A command after the fields shows only that this is a crontab, so it does not contradict the
    choice of another cron that takes commands.
    """
    both = (DIALECTS.get(state.dialect), DIALECTS.get(named.dialect or ""))
    is_open = all(dialect and dialect.takes_command for dialect in both)
    return replace(named, dialect=None) if is_open else named


def fingerprint(text: str) -> str:
    """Return a checksum of the text box, by which the next request can tell if it has changed."""
    return str(crc32(text.encode(errors="replace")))


def shown_fields(state: State, named: Surroundings, form: Mapping[str, str]) -> dict[str, str]:
    """Return hidden form fields that record the text, dialect and zone that the page now shows.

    The next request compares with them to see what the user changed. `named` holds the dialect and
    zone that the text itself names.
    """
    fields = {"shown-text": fingerprint(state.expression)}
    for name in _SETTINGS:
        # Half-typed text names nothing for a moment, and is still the same paste afterwards.
        earlier = form.get(f"named-{name}", "") if form.get("change") == "keys" else ""
        fields[f"named-{name}"] = getattr(named, name) or earlier
        fields[f"shown-{name}"] = getattr(state, name)
    return fields


def has_new_text(state: State, form: Mapping[str, str]) -> bool:
    return form.get("shown-text") not in (None, fingerprint(state.expression))


def after_pasting(state: State, named: Surroundings, form: Mapping[str, str]) -> State:
    """Reset the dialect and the zone where new text in the box makes them out of date.

    A value that the page set for an earlier text is dropped, and so is an older choice that the new
    text overrides. The form's `change` field says whether the text was pasted or typed.
    """
    change = form.get("change")
    is_new = change == "paste" or (not change and has_new_text(state, form))
    for name in _SETTINGS:
        own = getattr(named, name)
        is_older = form.get(f"shown-{name}") in (getattr(state, name), form.get(name, ""))
        is_renamed = own and own != form.get(f"named-{name}")
        settles = own or (name == "timezone" and implies_zone(named, state.expression))
        has_ended = _is_carried(state, name) and (is_new or not state.expression.strip())
        if has_ended or (is_older and settles and (is_new or is_renamed)):
            state = replace(state, **{name: ""})
        if f"set-{name}" in form or not _is_carried(state, name):
            state = replace(state, **{f"carried_{name}": ""})
    return state


def _is_carried(state: State, name: str) -> bool:
    value: str = getattr(state, f"carried_{name}").partition(" ")[2]
    return bool(value) and value == getattr(state, name)


def carrying(state: State, name: str, value: str, tag: str = "paste") -> State:
    """Return the form's state with "dialect" or "timezone" (`name`) set only until the next paste.

    `tag` is the label for where the value came from.
    """
    if value == getattr(state, name):
        return state
    return replace(state, **{name: value, f"carried_{name}": value and f"{tag} {value}"})


def without_carried(state: State) -> State:
    carried = [name for name in _SETTINGS if _is_carried(state, name)]
    return replace(state, **dict.fromkeys(carried, ""), carried_dialect="", carried_timezone="")


def implies_zone(named: Surroundings, text: str) -> bool:
    """Return whether pasted text decides its time zone without naming one.

    It does if it has a placeholder for the zone, or if it is the config of a scheduler that
    defaults to UTC, such as a GitHub workflow. `named` is what was read from the text: its dialect,
    its zone and its schedule's position.
    """
    dialect = DIALECTS.get(named.dialect or "")
    has_surroundings = named.span is None or text[slice(*named.span)] != text.strip()
    return named.zone_is_unknown or bool(dialect and dialect.utc_by_default and has_surroundings)


def carried_over(state: State, before: Surroundings, after: Surroundings) -> State:
    """Keep a dialect or zone that the text box named until the page rewrote it.

    `before` and `after` are what the old and the new text name. A lost value is set in the returned
    state until the next paste, unless the user has chosen one.
    """
    for name in _SETTINGS:
        if not (getattr(state, name) or getattr(after, name)):
            state = carrying(state, name, getattr(before, name) or "")
    return state
