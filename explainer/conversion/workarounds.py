"""Works around days that a scheduler cannot express, with a broader schedule and a shell test.

The test stops the job on the unwanted days. It is POSIX shell for GNU's or BusyBox's `date`. It
counts days from midnight of the local date, taken as UTC, because `date -d tomorrow` is not in
BusyBox and can slip at a clock change.
"""

from collections.abc import Sequence
from datetime import date, datetime
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from explainer.conversion.day_lines import sample_days_mask
from explainer.conversion.notes import notes_on_zone
from explainer.conversion.writer import write
from explainer.describe import Translator
from explainer.engine.days import ALL_WEEKDAYS, Days, LastDay, list_days, mask_of, union
from explainer.engine.rhythms import WEEK, DayCycle, Rhythm
from explainer.engine.search import find_runs
from explainer.engine.sets.day_sets import Dates, sample_years, to_day_fields
from explainer.engine.spacing import stretches
from explainer.engine.timing import DAY, Calendar, Timing, calendars_of, combine_calendars
from explainer.engine.zones import iana_name, zone_named
from explainer.errors import ScheduleError, Workaround
from explainer.syntax import Dialect, Parsed

# The error codes for which a date test may be a workaround.
NEEDS_DATE_TEST = (
    "cannot-say-days",
    "cannot-say-interval",
    "cannot-shift",
    "needs-too-many-lines",
    "would-fire-twice",
)
_EPOCH = date(1970, 1, 1).toordinal()
_LONGEST_TEST = 800  # cron cuts a command off at about 1000 characters
_MOST_DAYS_BEFORE_LAST = 27  # beyond this, the first of a month may be that of the month after next


def build_workaround(
    timing: Timing, to: Dialect, zone: ZoneInfo | None, now: datetime
) -> Workaround | None:
    """Build a broader schedule plus a shell date test that together run exactly at `timing`.

    Return None if the scheduler runs no shell commands, or if one test cannot select the days.
    """
    calendars = [replace(each, zone=None) for each in calendars_of(timing) if each.ever_runs()]
    name = iana_name(zone) if zone and to.zone_place != "machine" else None
    if not (to.tested_snippet and calendars) or (zone and not name and to.zone_place != "machine"):
        return None
    name = None if name == "UTC" and to.utc_by_default else name
    if not (test := write_date_test(calendars, name, first_run(timing, zone, now))):
        return None
    days, months = _wider_days(calendars)
    in_line = name if to.zone_place == "last-word" else None
    wider = (replace(c, days=days, months=months, rhythm=None, zone=in_line) for c in calendars)
    try:
        lines = write(combine_calendars(list(dict.fromkeys(wider))), to)
    except ScheduleError:
        return None
    snippet = to.tested_snippet(lines, None if in_line else name, test)
    return Workaround("\n".join(lines), test, "\n".join(snippet))


def snippet_with_date_test(parsed: Parsed, zone: ZoneInfo | None, now: datetime) -> str | None:
    """Write a snippet for a job whose command has a date test, without revealing the command.

    The snippet has the job's expression and an equivalent generated test. Return None if there is
    no such test.
    """
    to, calendars = parsed.dialect, calendars_of(parsed.timing)
    name = iana_name(zone) if zone and to.zone_place != "machine" else None
    first = first_run(parsed.timing, zone, now)
    test = write_date_test(calendars, name, first) if first else '[ "$(date +%d)" -eq 0 ]'
    if not (test and to.tested_snippet):
        return None
    return "\n".join(to.tested_snippet(parsed.expression.split("\n"), name, test))


def notes_on_workaround(
    timing: Timing, to: Dialect, zone: ZoneInfo | None, now: datetime, words: Translator
) -> list[str]:
    notes = [
        words.say(
            "conversion",
            "A date test does it in {dialect}: a wider line starts the job, and the test stops "
            "the other runs.",
            dialect=to.title,
        )
    ]
    if any(each.rhythm for each in calendars_of(timing)) and (
        first := first_run(timing, zone, now)
    ):
        notes.append(words.say("conversion", "The first run is on {date}.", date=words.date(first)))
    if zone and to.zone_place == "machine":
        notes += notes_on_zone(to, to, iana_name(zone) or zone.key, words)
    return notes


def first_run(timing: Timing, zone: ZoneInfo | None, now: datetime) -> datetime | None:
    return next(iter(find_runs(timing, zone or zone_named("UTC"), now, 1)), None)


def starting_next(
    calendars: Sequence[Calendar], length: int, zone: ZoneInfo, now: datetime
) -> Timing:
    """Make daily or weekly calendars repeat every `length` days, starting with their next run."""
    first = first_run(combine_calendars(calendars), zone, now) or now
    day = first.toordinal() - (0 if length % WEEK else first.weekday())
    return combine_calendars(
        [replace(each, rhythm=DayCycle(length, day % length)) for each in calendars]
    )


def write_date_test(
    calendars: Sequence[Calendar], zone: str | None, first: date | None
) -> str | None:
    """Write a shell test that succeeds only on the calendars' days, or return None if none can.

    A cycle such as "every 3 days" is counted from the date `first`. `zone` is the `TZ` to give
    `date`, or None for the machine's own.
    """
    by_times: dict[object, int] = {}
    for each in calendars:
        times = each.seconds, each.minutes, each.hours
        by_times[times] = by_times.get(times, 0) | sample_days_mask(each.days, each.months)
    day_sets, rhythms = set(by_times.values()), {each.rhythm for each in calendars}
    if len(day_sets) > 1 or len(rhythms) > 1 or any(each.years for each in calendars):
        return None
    parts, rhythm = _plain_parts(day_sets.pop(), calendars), rhythms.pop()
    forms = [form for days, _ in parts or () for form in days.date_forms]
    if not parts or any(
        isinstance(f, LastDay) and f.before > _MOST_DAYS_BEFORE_LAST for f in forms
    ):
        return None
    writer = _TestWriter(f"TZ={zone} date" if zone else "date")
    conditions = _any_of([writer.days(*part) for part in parts])
    if rhythm:
        is_one_weekday = union(days.weekdays for days, _ in parts).bit_count() == 1
        conditions.append(writer.rhythm(rhythm, first, is_one_weekday))
    test = " && ".join(conditions)
    return test if 0 < len(test) <= _LONGEST_TEST else None


def _plain_parts(cells: int, calendars: Sequence[Calendar]) -> list[Dates] | None:
    """Express a set of days using only weekdays, dates and distances from the month's end.

    These are what a `date` test can check. `cells` is the bit mask of the days on which the
    `calendars` run. Return None if those means are not enough.
    """
    days, months = _wider_days(calendars)
    last_week = Days(0, days.weekdays, tuple(map(LastDay, range(WEEK))))
    is_last_week = cells == sample_days_mask(last_week, months)
    return [(last_week, months)] if is_last_week else to_day_fields(cells, sample_years())


def _wider_days(calendars: Sequence[Calendar]) -> Dates:
    """Return simple days and months that include every day on which the calendars run.

    The days are either dates or weekdays, whichever starts the job less often.
    """
    cells = union(sample_days_mask(each.days, each.months) for each in calendars)
    dates = mask_of(day for day in range(1, 32) if cells & sample_days_mask(Days(1 << day)))
    weekdays = mask_of(
        day for day in range(WEEK) if cells & sample_days_mask(Days(weekdays=1 << day))
    )
    months = tuple(sorted({month for each in calendars for month in each.months}))
    by_weekday = weekdays != ALL_WEEKDAYS and weekdays.bit_count() * 4 < dates.bit_count()
    return Days(weekdays=weekdays) if by_weekday else Days(dates), months


def _any_of(alternatives: list[list[str]]) -> list[str]:
    """Combine alternatives with the shell's `||`.

    Each, like the result, is a list to join with `&&`.
    """
    if len(alternatives) == 1:
        return alternatives[0]
    groups = (each[0] if len(each) == 1 else f"{{ {' && '.join(each)}; }}" for each in alternatives)
    return [f"{{ {' || '.join(groups)}; }}"]


def _between(number: str, low: int, high: int, limit: int) -> list[str]:
    """Write shell tests for `low <= number <= high`, where `number` is always from 1 to `limit`."""
    if low == high:
        return [f'[ "{number}" -eq {low} ]']
    return [f'[ "{number}" -ge {low} ]'] * (low > 1) + [f'[ "{number}" -le {high} ]'] * (
        high < limit
    )


class _TestWriter:
    def __init__(self, date_command: str) -> None:
        self._date = date_command
        self._midnight = f'$(date -u -d "$({date_command} +%F)" +%s)'

    def days(self, days: Days, months: tuple[int, ...]) -> list[str]:
        dates = self._among("d", list_days(days.dates), 31)
        before = sorted(form.before for form in days.date_forms if isinstance(form, LastDay))
        for low, high in stretches(before) if before else ():
            # On the last 3 days of a month, the date 3 days later is at most the 3rd.
            later = f'$(date -u -d "@$(( {self._midnight} + {(high + 1) * DAY} ))" +%d)'
            dates.append(_between(later, 1, high - low + 1, 31))
        weekdays = self._among("u", [weekday + 1 for weekday in list_days(days.weekdays)], WEEK)
        return [*_any_of(self._among("m", months, 12)), *_any_of(weekdays), *_any_of(dates)]

    def _among(self, letter: str, values: Sequence[int], limit: int) -> list[list[str]]:
        number = f"$({self._date} +%{letter})"
        return [_between(number, *ends, limit) for ends in (stretches(values) if values else ())]

    def rhythm(self, rhythm: Rhythm, first: date | None, is_one_weekday: bool) -> str:
        if not isinstance(rhythm, DayCycle):
            number = f"$({self._date} +%{rhythm.numbering})"
            return f'[ "$(expr "{number}" % {rhythm.step})" -eq {rhythm.remainder} ]'
        if first and (is_one_weekday or not rhythm.weeks):
            start = f"$(date -u -d {first:%Y-%m-%d} +%s)"
            return f'[ "$(( ({self._midnight} - {start}) / {DAY} % {rhythm.length} ))" -eq 0 ]'
        lead, span = (_EPOCH - rhythm.first) % rhythm.length, WEEK if rhythm.weeks else 1
        return f'[ "$(( ({self._midnight} / {DAY} + {lead}) % {rhythm.length} ))" -lt {span} ]'
