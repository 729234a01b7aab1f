"""Finds the schedules that are parsed with Rust's `cron` crate."""

import re
from collections.abc import Iterator

from pytz import all_timezones, common_timezones

from explainer.extract.job import Job, Zone
from explainer.extract.source.files import read_as
from explainer.extract.source.jobs import code_product, jobs_from_expression
from explainer.extract.source.languages import RUST
from explainer.extract.source.source import Code, Source, once_per_source
from explainer.extract.source.values import evaluate_string, resolved
from explainer.extract.source.zones import UNKNOWN_ZONE, agreed_zone

_CRATE = r"\bcron::(?:\{[^}]{0,200}?)?(?:Schedule(?: as (\w++))?|\*)"
_TEXT = r'("[^"]*+"|\b\w++)\s*+'


def read(source: Source) -> Iterator[Job]:
    source = read_as(source, RUST)
    imported = re.search(_CRATE, source.masked)
    has_other = source.has(r"\buse [\w:]++(?:\{[^}]{0,200})?(?<=\W)Schedule\b", r"::Schedule;")
    if not imported and (has_other or not source.is_fragment):
        return
    name = (imported and imported[1]) or "Schedule"
    texts = [call.argument(0) for call in source.calls(rf"{name}::(?:from_str|try_from)")]
    for pattern in (rf"{_TEXT}\.parse::<(?:cron::)?{name}>", rf"\b{name} = {_TEXT}\.parse\("):
        texts += [Code(source, *each.span(1)) for each in re.finditer(pattern, source.masked)]
    for text in filter(None, texts):
        # A schedule that is not in the code is mostly one that a user typed.
        yield from (
            job for job in jobs_from_expression(text, "rust-cron", _find_zone(text)) if job.text
        )


def _find_zone(text: Code) -> Zone | None:
    """Find the time zone that Rust code passes to this schedule's `upcoming()` or `after()`.

    `text` is the code of the schedule's string. If its variable has no such call, all such calls in
    the file are used. Return None for the local zone or no calls, and `UNKNOWN_ZONE` if they
    disagree.
    """
    bound = re.search(r"\blet (?:mut )?(\w++)[^;{}]*+\Z", text.before(200))
    asked = _zones_in_calls(text.source)
    own = [zone for at, name, zone in asked if bound and name == bound[1] and at > text.start]
    zones = own[:1] or [zone for _, _, zone in asked]
    return UNKNOWN_ZONE if None in zones and any(zones) else agreed_zone(zones)


@once_per_source
def _zones_in_calls(source: Source) -> list[tuple[int, str, Zone | None]]:
    """List (offset, variable, zone) for each `schedule.upcoming(zone)` or `.after(&time)` call.

    The zone is None for the machine's local zone.
    """
    return [
        (call.code.start, call.receiver.masked if call.receiver else "", _zone(call.positional[0]))
        for call in source.calls(r"\.(?:upcoming|after)(?:_owned)?")
        if call.positional
    ][:200]


def _zone(code: Code, depth: int = 0) -> Zone | None:
    """Evaluate a Rust `TimeZone` or `DateTime` expression to a zone, or None for the local one.

    If the zone cannot be worked out, the result's `name` is None.
    """
    value = resolved(code)
    source, masked = value.source, value.masked
    if moved := re.search(r"\.with_timezone\(", masked):
        return (
            _zone(source.value_at(value.start + moved.end()), depth + 1)
            if depth < 3
            else UNKNOWN_ZONE
        )
    if plain := re.match(r"(?:chrono::)?(?:offset::)?(Utc|Local)\b", masked):
        return Zone("UTC") if plain[1] == "Utc" else None
    if parsed := re.match(rf"{_TEXT}\.parse\b", masked):
        name = evaluate_string(source.code(value.start, value.start + parsed.end(1)))
        return Zone(name, is_exact=True)
    # `chrono_tz::Europe::Berlin`, `Tz::Europe__Berlin`, or an imported `Berlin`.
    constant = re.fullmatch(r"(?:chrono_tz::)?(?:Tz::)?([A-Z][\w:]*+)", masked)
    if not constant:
        return UNKNOWN_ZONE
    path = re.sub("::|__", "/", constant[1])
    names = (*common_timezones, *all_timezones)
    return Zone(next((name for name in names if _matches_constant(name, path)), None))


def _matches_constant(zone: str, path: str) -> bool:
    """Return True if `path` is chrono-tz's name for `zone`, as `GMTMinus9` is for `Etc/GMT-9`."""
    spelled = re.sub(r"-(?=\d)", "Minus", zone).replace("+", "Plus").replace("-", "")
    return f"/{spelled}".endswith(f"/{path}")


PRODUCT = code_product(
    read, (RUST,), ("schedul",), ("cron::", "Schedule::from_str", "Schedule::try_from", "Schedule>")
)
