"""Notes for a conversion, on how the target scheduler behaves differently from the source."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import partial
from zoneinfo import ZoneInfo

from explainer.conversion.refusals import MESSAGES
from explainer.describe import Translator
from explainer.describe.translator import message
from explainer.engine.effects import Hit, find_hits
from explainer.engine.sets.times import runs_closer_than
from explainer.engine.timing import YEAR, Timing, Union, calendars_of
from explainer.engine.zones import zone_named
from explainer.syntax import Dialect, Parsed

# Long enough for a run on a fixed date to meet the weekday of a change.
_LOOKAHEAD = 7 * YEAR
_USUAL_ZONES = ("Europe/Berlin", "Europe/London", "America/New_York")
RUNS_IN_UTC = message("conversion", "{dialect} runs in UTC unless it is given a time zone.")
_RUNS_DIFFER = message("conversion", "The runs differ while the clocks change in {zone}.")
_OVERLAP_NOTES = {
    "first": message(
        "conversion",
        "When the clocks go back and a run's time occurs twice, {dialect} runs only the first "
        "time, unlike {source}.",
    ),
    "second": message(
        "conversion",
        "When the clocks go back and a run's time occurs twice, {dialect} runs only the second "
        "time, unlike {source}.",
    ),
    "both": message(
        "conversion",
        "When the clocks go back and a run's time occurs twice, {dialect} runs both times, "
        "unlike {source}.",
    ),
}


def notes_on_lines(lines: Sequence[Timing], to: Dialect, words: Translator) -> Iterator[str]:
    say = partial(words.say, dialect=to.title)
    calendars = [calendar for line in lines for calendar in calendars_of(line)]
    if len(lines) > 1:
        yield say(
            "conversion",
            "One {dialect} line cannot hold exactly these times and days, so use all of these "
            "lines. No run is in two of them.",
        )
    needs_both = (each.days.sets_both_fields and not each.days.either for each in calendars)
    if to.star_needs_both_days and any(needs_both):
        yield say(
            "conversion",
            "The star at the start of a day field makes {dialect} require both day fields. Other "
            "schedulers read this line differently.",
        )
    if runs_closer_than(to.shortest_interval, lines):
        yield say(
            "conversion",
            "{dialect} needs at least {duration} between runs, so some of these will not happen.",
            duration=words.duration(to.shortest_interval),
        )
    if "nearest-weekday-at-edge" in to.undocumented and any(
        form.is_at_edge for calendar in calendars for form in calendar.days.nearest_weekdays
    ):
        yield say(
            "conversion",
            "{dialect} may miss or move the nearest weekday (W) in this case. Check its runs.",
        )


def notes_on_clock_changes(
    source: Parsed,
    zone: ZoneInfo | None,
    lines: Sequence[Timing],
    to: Dialect,
    to_zone: ZoneInfo | None,
    words: Translator,
) -> Iterator[str]:
    """Yield notes on how the source and target schedulers treat runs at clock changes differently.

    If the schedule's zone is unknown, a few common zones with DST are checked instead.
    """
    say = partial(words.say, dialect=to.title)
    now = datetime.now(UTC)
    target = Union(tuple(calendar for line in lines for calendar in calendars_of(line)))
    for own in [zone] if zone else map(zone_named, _USUAL_ZONES):
        before = {
            hit.change.at: hit for hit in find_hits(source.timing, own, now, now + _LOOKAHEAD)
        }
        after = find_hits(target, to_zone or own, now, now + _LOOKAHEAD)
        shared = before.keys() & {hit.change.at for hit in after}
        for hit in (*before.values(), *after) if to_zone not in (None, own) else ():
            if hit.change.at not in shared and not hit.keeps_rhythm:
                yield say(
                    *_RUNS_DIFFER,
                    zone=words.literal(hit.zone.key),
                )
        for hit in after:
            old = before.get(hit.change.at)
            if hit.effect in to.undocumented and to is not source.dialect:
                yield say(
                    "conversion",
                    "{dialect} does not fully document what it does when the clocks change.",
                )
            elif old and not hit.change.is_gap:
                if hit.rule.overlap != old.rule.overlap:
                    yield say(*_OVERLAP_NOTES[hit.rule.overlap], source=source.dialect.title)
            elif old and hit.rule.gap != old.rule.gap and _make_up_run(hit) != _make_up_run(old):
                yield _gap_note({hit.rule.gap: to.title, old.rule.gap: source.dialect.title}, words)
            elif old and _make_up_run(hit) and hit.last_moved_to != old.last_moved_to:
                yield say(*_RUNS_DIFFER, zone=words.literal(hit.zone.key))


def _make_up_run(hit: Hit) -> datetime | None:
    """Return the UTC time of the extra run that makes up for runs in a skipped hour, if any."""
    if hit.effect != "moved" or hit.calendar.has_time(hit.moved_to):
        return None
    return hit.moved_to - hit.change.after


def _gap_note(titles: Mapping[str, str], words: Translator) -> str:
    """Explain how two schedulers differ when the clocks jump forward past a run.

    `titles` maps each one's rule ("skip", "move" or "shift") to the scheduler's name.
    """
    if "shift" in titles:
        return words.say(
            "conversion",
            "When the clocks go forward past a run's time, {one} runs it later by the length of "
            "the jump, unlike {other}.",
            one=titles["shift"],
            other=titles.get("skip") or titles.get("move", ""),
        )
    return words.say(
        "conversion",
        "When the clocks go forward past a run's time, {one} skips that run, while "
        "{other} makes it up straight after the change.",
        one=titles["skip"],
        other=titles["move"],
    )


def notes_on_zone(
    source: Dialect, to: Dialect, zone: str | None, words: Translator
) -> Iterator[str]:
    say = partial(words.say, dialect=to.title)
    if to.zone_place == "none":
        if zone is None:
            yield say(*MESSAGES["only-utc"])
    elif zone is None:
        if to.utc_by_default and not source.utc_by_default:
            yield say(*RUNS_IN_UTC)
    elif to.zone_place == "machine":
        yield say(
            "conversion",
            "{dialect} follows the machine's time zone, so the machine must be set to {zone}.",
            zone=words.literal(zone),
        )
    elif not (zone == "UTC" and to.utc_by_default):
        yield say(
            "conversion",
            "{dialect} uses the time zone {zone} only when told to, as the snippet does.",
            zone=words.literal(zone),
        )
