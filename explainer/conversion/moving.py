"""Rewrites a schedule so that it runs at the same instants in another time zone.

If the zones change their clocks on different dates, the difference between them varies. A period
with one difference is a "season", and each season then gets lines of its own.
"""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from itertools import pairwise, product
from zoneinfo import ZoneInfo

from msgspec import Struct
from msgspec.structs import replace

from explainer.describe import Translator
from explainer.engine.days import list_days
from explainer.engine.search import find_runs
from explainer.engine.sets.shifting import Season, find_seasons, fingerprint, shift_timing
from explainer.engine.timing import (
    ALL_MONTHS,
    YEAR,
    Calendar,
    Timing,
    calendars_of,
    combine_calendars,
)
from explainer.engine.wall_times import BACKWARD
from explainer.engine.zones import SECOND, offset_at

# Long enough for each date to fall on either side of a change that goes by weekday.
_YEARS = 8
_ENOUGH_DAYS = 700


class Miss(Struct, frozen=True):
    """A period in which the converted lines run at the wrong time.

    The runs from `first` to `last`, in the original zone, come `seconds` late (early if negative).
    """

    first: datetime
    last: datetime
    seconds: int


class Moved(Struct, frozen=True):
    timing: Timing
    is_seasonal: bool = False  # the zones' difference varies in a way that affects the runs
    misses: list[Miss] = []
    seams: list[int] = []  # months at whose start a run can fall between two seasons' lines


def move_to_zone(timing: Timing, zone: ZoneInfo, to: ZoneInfo, now: datetime) -> Moved:
    """Rewrite a schedule from `zone` into the local times of zone `to`, noting any inexact runs.

    Raise `ScheduleError` if the runs land on days that no calendar can express.
    """
    ahead = find_seasons(zone, to, now, _YEARS * YEAR)
    shifts = sorted({season.seconds for season in ahead})
    whole = [shift_timing(timing, seconds) for seconds in shifts]
    if len(whole) == 1 or len(set(map(fingerprint, whole))) == 1:
        return Moved(whole[0])
    # Each season's lines take the months of the new clock in which most runs are in that season.
    lead = timedelta(0, shifts[0])
    by_month = _usual_shifts(timing, zone, to, now.year, lead)
    parts = [
        _limit_to_months([month for month in ALL_MONTHS if by_month[month] == seconds], moved)
        for seconds, moved in zip(shifts, whole, strict=True)
    ]
    changes_day = any(
        len({timedelta(hours=hour, minutes=minute, seconds=shift).days for shift in shifts}) > 1
        for calendar in calendars_of(timing)
        for hour, minute in product(calendar.hours, calendar.minutes)
    )
    seams = [m for m in ALL_MONTHS if changes_day and by_month[m] != by_month[(m - 2) % 12 + 1]]
    misses = list(_find_misses(timing, zone, ahead, by_month, lead))
    calendars = sum(parts, ())
    is_seasonal = bool(misses) or sum(map(bool, parts)) > 1
    return Moved(combine_calendars(calendars), is_seasonal, misses, seams if is_seasonal else [])


def _limit_to_months(months: list[int], timing: Timing) -> tuple[Calendar, ...]:
    limited = (
        replace(calendar, months=tuple(month for month in calendar.months if month in months))
        for calendar in calendars_of(timing)
    )
    return tuple(calendar for calendar in limited if calendar.ever_runs())


def _usual_shifts(
    timing: Timing, zone: ZoneInfo, to: ZoneInfo, start: int, lead: timedelta
) -> dict[int, int]:
    """Return, for each month, the seconds that `to` is ahead of `zone` on most days with a run.

    `start` is the first year to sample. `lead` is added to a run's time to decide its month.
    """
    times = [datetime(start, month, 15, tzinfo=zone) for month in ALL_MONTHS]
    for calendar in filter(Calendar.ever_runs, calendars_of(timing)):
        for year, month in product(calendar.years or range(start, start + _YEARS), calendar.months):
            times += [
                datetime(year, month, day, calendar.hours[0], calendar.minutes[0], tzinfo=zone)
                for day in list_days(calendar.dates_in(year, month))
            ]
            if month == calendar.months[-1] and len(times) > _ENOUGH_DAYS:
                break
    counts: dict[int, Counter[int]] = {month: Counter() for month in ALL_MONTHS}
    for time in times:
        shift = offset_at(to, time) - offset_at(zone, time)
        counts[(time + lead).month][int(shift.total_seconds())] += 1
    return {month: counted.most_common(1)[0][0] for month, counted in counts.items()}


def _find_misses(
    timing: Timing, zone: ZoneInfo, ahead: list[Season], by_month: dict[int, int], lead: timedelta
) -> Iterator[Miss]:
    start = ahead[0].start
    months = product(range(start.year, start.year + _YEARS), ALL_MONTHS)
    firsts = ((datetime(*month, 1, tzinfo=zone) - lead).astimezone(UTC) for month in months)
    cuts = sorted({*(season.start for season in ahead), *(cut for cut in firsts if cut > start)})
    for begin, end in pairwise(cuts):
        real = next(season.seconds for season in reversed(ahead) if season.start <= begin)
        used = by_month[(begin.astimezone(zone) + lead).month]
        if used != real and (runs := _first_and_last_runs(timing, zone, begin, end)):
            yield Miss(min(runs).astimezone(zone), max(runs).astimezone(zone), used - real)


def _first_and_last_runs(
    timing: Timing, zone: ZoneInfo, begin: datetime, end: datetime
) -> list[datetime]:
    """Return each calendar's first and last run, in UTC, within a period of at most a month."""
    runs = []
    for calendar in calendars_of(timing):
        first = find_runs(replace(calendar, search_years=1), zone, begin - SECOND, 1)
        if first and first[0] < end:
            runs += first + find_runs(calendar, zone, end, 1, BACKWARD)
    return [run.astimezone(UTC) for run in runs]


def notes_on_misses(moved: Moved, words: Translator) -> Iterator[str]:
    """Yield notes on the runs that a change of zone makes early, late, lost or doubled.

    Only the first year is covered. The dates of later years differ slightly.
    """
    if moved.seams:
        yield words.say(
            "conversion",
            "The lines change over on {dates}. A run near that midnight can be lost or doubled.",
            dates=words.all_of(
                [words.date(date(2001, month, 1), "MMMMd") for month in moved.seams]
            ),
        )
    misses = moved.misses
    for miss in misses:
        if miss.first - misses[0].first > YEAR - timedelta(days=30):
            return
        first, last = words.date(miss.first), words.date(miss.last)
        values = {
            "dates": first if first == last else f"{first} – {last}",
            "duration": words.duration(abs(miss.seconds)),
        }
        if miss.seconds > 0:
            yield words.say("conversion", "{dates}: these lines run {duration} late.", **values)
        else:
            yield words.say("conversion", "{dates}: these lines run {duration} early.", **values)
