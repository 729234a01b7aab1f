"""Operations on wall times, which know nothing of clock changes: shift, subtract, fingerprint."""

from collections.abc import Hashable, Iterable, Sequence
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from msgspec import Struct
from msgspec.structs import replace

from explainer.engine.sets.blocks import Block, SideBySide, moved
from explainer.engine.sets.day_sets import SampleYears, kind_of, samples_of, spelled
from explainer.engine.sets.times import grids_of, times_in
from explainer.engine.timing import (
    END_OF_TIME,
    YEAR,
    Calendar,
    Timing,
    Union,
    calendars_of,
    timing_of,
)
from explainer.engine.zones import changes_between, offset_at
from explainer.errors import ScheduleError

MOST_CALENDARS = 120
_GRIDS_A_CALENDAR = 50  # more than these do not join up into a few lines
Years = tuple[int, ...] | None


class Season(Struct, frozen=True):
    """From `start` (in UTC) until the next season, one clock is `seconds` ahead of the other."""

    start: datetime
    seconds: int


def seasons(zone: ZoneInfo, to: ZoneInfo, start: datetime, span: timedelta = YEAR) -> list[Season]:
    """How far `to` is ahead of `zone` from `start` on. One season means that they keep in step."""
    end = start + min(span, END_OF_TIME - start)
    changes = {change.at for each in (zone, to) for change in changes_between(each, start, end)}
    found: list[Season] = []
    for at in [start, *sorted(at for at in changes if at > start)]:
        seconds = int((offset_at(to, at) - offset_at(zone, at)).total_seconds())
        if not found or found[-1].seconds != seconds:
            found.append(Season(at, seconds))
    return found


def shifted(timing: Timing, seconds: int) -> Timing:
    """Each wall time so much later, in calendars that name no zone and share no run.

    Raises ScheduleError where no calendar can say it: the day after 28 February is 1 March only
    in common years.
    """
    calendars = [replace(calendar, zone=None) for calendar in calendars_of(timing)]
    if not calendars:
        return timing
    if any(calendar.rhythm for calendar in calendars):
        raise ScheduleError("cannot-shift")
    found = []
    for (_, years), group in _grouped(c for c in calendars if c.ever_runs()).items():
        try:
            found += _shifted(group, years, seconds)
        except ScheduleError:
            if not years:
                raise
            for leap in (False, True):
                if some := tuple(year for year in years if (kind_of(year)[1] == 29) == leap):
                    found += _shifted(group, some, seconds)
    return timing_of(found or calendars)


def _shifted(calendars: list[Calendar], years: Years, seconds: int) -> list[Calendar]:
    samples = _samples_for(years)
    if years is None:
        return _calendars(_blocks(calendars, samples, seconds), (), samples, calendars, years)
    # Runs that cross New Year belong to other years. Every kind of year has the same edges.
    own = _blocks(calendars, samples, seconds, samples.own_days)
    found = _calendars(own, (), samples, calendars, years)
    samples = samples_of()
    crossing = _blocks(calendars, samples, seconds, ~samples.own_days)
    other_years = tuple(year + (1 if seconds > 0 else -1) for year in years)
    return found + _calendars(crossing, (), samples, calendars, other_years)


def without(first: Timing, second: Timing, seconds: int = 0) -> list[Calendar]:
    """The wall times of the first that the second, shifted by `seconds`, lacks.

    Raises ScheduleError where calendars cannot say that, as between different years.
    """
    ours, theirs = calendars_of(first), calendars_of(second)
    years = {calendar.years for calendar in (*ours, *theirs)}
    has_rhythm = any(calendar.rhythm for calendar in (*ours, *theirs))
    if has_rhythm or len(years) != 1 or (seconds and None not in years):
        raise ScheduleError("cannot-shift")
    samples = _samples_for(listed := years.pop())
    blocks = _blocks(ours, samples, 0), _blocks(theirs, samples, seconds)
    return _calendars(*blocks, samples, ours, listed, most=4)


def fingerprint(timing: Timing) -> Hashable:
    """Equal for timings that have the same wall times under the same clock rules and zones."""
    if not isinstance(timing, Calendar | Union):
        return timing
    running = (_in_running_years(c) for c in calendars_of(timing) if c.ever_runs())
    parts = []
    for (rules, years), group in _grouped(running).items():
        samples = _samples_for(years)
        kinds = years and {kind_of(year) for year in years}
        occurring = kinds and [year for year in samples.years if kind_of(year) in kinds]
        times = _times_by_days(
            _blocks(group, samples, 0), (), samples.within(occurring or None) & samples.own_days
        )
        parts.append((rules, years, frozenset(times.items())))
    return frozenset(parts)


def _in_running_years(calendar: Calendar) -> Calendar:
    years = calendar.years and tuple(filter(calendar.has_dates_in, calendar.years))
    return replace(calendar, years=years)


def _grouped(calendars: Iterable[Calendar]) -> dict[tuple[Hashable, Years], list[Calendar]]:
    groups: dict[tuple[Hashable, Years], list[Calendar]] = {}
    for each in calendars:
        rules = each.clock_rule, each.zone, each.rhythm
        groups.setdefault((rules, each.years), []).append(each)
    return groups


def _samples_for(years: Years) -> SampleYears:
    return samples_of(frozenset(kind_of(year)[1] for year in years)) if years else samples_of()


def _blocks(
    calendars: Sequence[Calendar], samples: SampleYears, seconds: int, only: int = -1
) -> list[Block]:
    return [
        block
        for each in calendars
        for block in moved(each, samples.days_of(each.days, each.months) & only, seconds)
    ]


def _times_by_days(
    blocks: Sequence[Block], less: Sequence[Block], within: int, most: int | None = None
) -> dict[int, int]:
    times_by_days: dict[int, int] = {}
    kept = ((grid, days & within) for grid, days in SideBySide(blocks, less).excess())
    for taken, (grid, days) in enumerate(block for block in kept if block[1]):
        times_by_days[days] = times_by_days.get(days, 0) | times_in(*grid)
        if most and (len(times_by_days) > most or taken > most * _GRIDS_A_CALENDAR):
            raise ScheduleError("cannot-shift")
    return times_by_days


def _calendars(
    blocks: Sequence[Block],
    less: Sequence[Block],
    samples: SampleYears,
    sources: Sequence[Calendar],
    years: Years,
    most: int = MOST_CALENDARS,
) -> list[Calendar]:
    # Days that stay as they were keep their spelling, such as `15W`.
    known = {
        samples.days_of(each.days, each.months) & samples.own_days: [(each.days, each.months)]
        for each in sources
    }
    found = []
    for wanted, times in _times_by_days(blocks, less, samples.own_days, most).items():
        if (dates := known.get(wanted) or spelled(wanted, samples)) is None:
            raise ScheduleError("cannot-shift")
        found += [
            replace(
                sources[0], seconds=s, minutes=m, hours=h, days=days, months=months, years=years
            )
            for s, m, h in grids_of(times)
            for days, months in dates
        ]
        if len(found) > most:
            raise ScheduleError("cannot-shift")
    return found
