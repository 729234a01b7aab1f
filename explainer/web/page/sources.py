"""Where the dialect and the zone come from: the one place that applies docs/page.md's rule.

`State.dialect` and `State.timezone` hold choices and nothing else. What the paste names is read
from the paste each time.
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


def source_of(chosen: str, named: str | None) -> SettingSource:
    if chosen:
        return SettingSource("chosen", named if named != chosen else None)
    return SettingSource("paste" if named else "assumed")


def named_for_sure(state: State, named: Surroundings) -> Surroundings:
    """A command after the fields shows only that this is a crontab, so it cannot contradict the
    choice of another cron that takes commands."""
    both = (DIALECTS.get(state.dialect), DIALECTS.get(named.dialect or ""))
    is_open = all(dialect and dialect.takes_command for dialect in both)
    return replace(named, dialect=None) if is_open else named


def fingerprint(text: str) -> str:
    """Lets the next request tell whether the box has changed, without posting it twice."""
    return str(crc32(text.encode(errors="replace")))


def shown_fields(state: State, named: Surroundings, form: Mapping[str, str]) -> dict[str, str]:
    """The hidden fields by which `after_pasting` tells what is new in the next request."""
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
    """Drop each choice that was made for an earlier text, where the new one names its own.

    The script says in `change` whether the text was pasted or only edited by keys.
    """
    change = form.get("change")
    is_new = change == "paste" or (not change and has_new_text(state, form))
    for name in _SETTINGS:
        own = getattr(named, name)
        is_older = form.get(f"shown-{name}") in (getattr(state, name), form.get(name, ""))
        is_renamed = own and own != form.get(f"named-{name}")
        settles = own or (name == "timezone" and implies_zone(named, state.expression))
        if is_older and settles and (is_new or is_renamed):
            state = replace(state, **{name: ""})
    return state


def implies_zone(named: Surroundings, text: str) -> bool:
    """Whether the text settles its zone without naming one: it has a placeholder for the zone, or
    it is a workflow, which runs in UTC unless it says otherwise."""
    dialect = DIALECTS.get(named.dialect or "")
    has_surroundings = named.span is None or text[slice(*named.span)] != text.strip()
    return named.zone_is_unknown or bool(dialect and dialect.utc_by_default and has_surroundings)


def carried_over(state: State, before: Surroundings, after: Surroundings) -> State:
    """When the page itself rewrites the box, what the text no longer names becomes a choice."""
    lost = [name for name in _SETTINGS if not (getattr(state, name) or getattr(after, name))]
    return replace(state, **{name: getattr(before, name) or "" for name in lost})
