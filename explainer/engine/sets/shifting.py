"""Shifts, subtracts and fingerprints schedules by their wall-clock times, ignoring DST."""

from collections.abc import Hashable, Iterable, Sequence
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from msgspec import Struct
from msgspec.structs import replace

from explainer.engine.sets.blocks import Block, SideBySide, shift_blocks
from explainer.engine.sets.day_sets import SampleYears, sample_years, to_day_fields, year_kind
from explainer.engine.sets.times import mask_times, split_into_grids
from explainer.engine.timing import (
    END_OF_TIME,
    YEAR,
    Calendar,
    Timing,
    Union,
    calendars_of,
    combine_calendars,
)
from explainer.engine.zones import changes_between, offset_at
from explainer.errors import ScheduleError

MOST_CALENDARS = 120
_GRIDS_A_CALENDAR = 50  # with more groups of times than this, the result would be too long
Years = tuple[int, ...] | None


class Season(Struct, frozen=True):
    """A period in which one time zone is `seconds` ahead of another, starting at `start` in UTC."""

    start: datetime
    seconds: int


def find_seasons(
    zone: ZoneInfo, to: ZoneInfo, start: datetime, span: timedelta = YEAR
) -> list[Season]:
    """Split the `span` after `start` into periods with a constant difference between two zones.

    Each period says how far `to` is ahead of `zone`. Berlin and London give just one, since they
    change their clocks together.
    """
    end = start + min(span, END_OF_TIME - start)
    changes = {change.at for each in (zone, to) for change in changes_between(each, start, end)}
    found: list[Season] = []
    for at in [start, *sorted(at for at in changes if at > start)]:
        seconds = int((offset_at(to, at) - offset_at(zone, at)).total_seconds())
        if not found or found[-1].seconds != seconds:
            found.append(Season(at, seconds))
    return found


def shift_timing(timing: Timing, seconds: int) -> Timing:
    """Return a schedule whose wall-clock times are all `seconds` later.

    It may take several cron lines, which share no run and name no zone. Raises ScheduleError if
    cron cannot express it: the day after 28 February is 1 March only in common years.
    """
    calendars = [replace(calendar, zone=None) for calendar in calendars_of(timing)]
    if not calendars:
        return timing
    if any(calendar.rhythm for calendar in calendars):
        raise ScheduleError("cannot-shift")
    found = []
    for (_, years), group in _group_by_rules(c for c in calendars if c.ever_runs()).items():
        try:
            found += _shift_calendars(group, years, seconds)
        except ScheduleError:
            if not years:
                raise
            for leap in (False, True):
                if some := tuple(year for year in years if (year_kind(year)[1] == 29) == leap):
                    found += _shift_calendars(group, some, seconds)
    return combine_calendars(found or calendars)


def _shift_calendars(calendars: list[Calendar], years: Years, seconds: int) -> list[Calendar]:
    samples = _choose_samples(years)
    if years is None:
        return _to_calendars(_to_blocks(calendars, samples, seconds), (), samples, calendars, years)
    # Runs that are shifted across New Year need lines of their own, with another year field.
    own = _to_blocks(calendars, samples, seconds, samples.own_days)
    found = _to_calendars(own, (), samples, calendars, years)
    samples = sample_years()
    crossing = _to_blocks(calendars, samples, seconds, ~samples.own_days)
    other_years = tuple(year + (1 if seconds > 0 else -1) for year in years)
    return found + _to_calendars(crossing, (), samples, calendars, other_years)


def subtract_timing(first: Timing, second: Timing, seconds: int = 0) -> list[Calendar]:
    """Return cron lines for the times that `first` has and `second`, moved by `seconds`, lacks.

    Raises ScheduleError if cron cannot express that, as when their year fields differ.
    """
    ours, theirs = calendars_of(first), calendars_of(second)
    years = {calendar.years for calendar in (*ours, *theirs)}
    has_rhythm = any(calendar.rhythm for calendar in (*ours, *theirs))
    if has_rhythm or len(years) != 1 or (seconds and None not in years):
        raise ScheduleError("cannot-shift")
    samples = _choose_samples(listed := years.pop())
    blocks = _to_blocks(ours, samples, 0), _to_blocks(theirs, samples, seconds)
    return _to_calendars(*blocks, samples, ours, listed, most=4)


def fingerprint(timing: Timing) -> Hashable:
    """Return a value that is equal for schedules with the same times, DST rules and zones.

    How they are written does not matter: `0 9 * * MON-FRI` and `0 9 * * 1-5` get the same one.
    """
    if not isinstance(timing, Calendar | Union):
        return timing
    running = (_drop_idle_years(c) for c in calendars_of(timing) if c.ever_runs())
    parts = []
    for (rules, years), group in _group_by_rules(running).items():
        samples = _choose_samples(years)
        kinds = years and {year_kind(year) for year in years}
        occurring = kinds and [year for year in samples.years if year_kind(year) in kinds]
        times = _times_by_days(
            _to_blocks(group, samples, 0), (), samples.within(occurring or None) & samples.own_days
        )
        parts.append((rules, years, frozenset(times.items())))
    return frozenset(parts)


def _drop_idle_years(calendar: Calendar) -> Calendar:
    years = calendar.years and tuple(filter(calendar.has_dates_in, calendar.years))
    return replace(calendar, years=years)


def _group_by_rules(calendars: Iterable[Calendar]) -> dict[tuple[Hashable, Years], list[Calendar]]:
    groups: dict[tuple[Hashable, Years], list[Calendar]] = {}
    for each in calendars:
        rules = each.clock_rule, each.zone, each.rhythm
        groups.setdefault((rules, each.years), []).append(each)
    return groups


def _choose_samples(years: Years) -> SampleYears:
    return (
        sample_years(frozenset(year_kind(year)[1] for year in years)) if years else sample_years()
    )


def _to_blocks(
    calendars: Sequence[Calendar], samples: SampleYears, seconds: int, only: int = -1
) -> list[Block]:
    return [
        block
        for each in calendars
        for block in shift_blocks(each, samples.days_of(each.days, each.months) & only, seconds)
    ]


def _times_by_days(
    blocks: Sequence[Block], less: Sequence[Block], within: int, most: int | None = None
) -> dict[int, int]:
    times_by_days: dict[int, int] = {}
    kept = ((grid, days & within) for grid, days in SideBySide(blocks, less).excess())
    for taken, (grid, days) in enumerate(block for block in kept if block[1]):
        times_by_days[days] = times_by_days.get(days, 0) | mask_times(*grid)
        if most and (len(times_by_days) > most or taken > most * _GRIDS_A_CALENDAR):
            raise ScheduleError("cannot-shift")
    return times_by_days


def _to_calendars(
    blocks: Sequence[Block],
    less: Sequence[Block],
    samples: SampleYears,
    sources: Sequence[Calendar],
    years: Years,
    most: int = MOST_CALENDARS,
) -> list[Calendar]:
    # If the days are unchanged, keep the way in which they were written, such as `15W`.
    known = {
        samples.days_of(each.days, each.months) & samples.own_days: [(each.days, each.months)]
        for each in sources
    }
    found = []
    for wanted, times in _times_by_days(blocks, less, samples.own_days, most).items():
        if (dates := known.get(wanted) or to_day_fields(wanted, samples)) is None:
            raise ScheduleError("cannot-shift")
        found += [
            replace(
                sources[0], seconds=s, minutes=m, hours=h, days=days, months=months, years=years
            )
            for s, m, h in split_into_grids(times)
            for days, months in dates
        ]
        if len(found) > most:
            raise ScheduleError("cannot-shift")
    return found
