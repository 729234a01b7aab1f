"""Works out the times of day that a clause of an English phrase means.

A set of times is an integer with one bit for each second since midnight.
"""

from explainer.engine.days import mask_of, union
from explainer.engine.sets.times import mask_every, mask_times
from explainer.engine.timing import DAY, HOUR, MINUTE
from explainer.errors import ScheduleError
from explainer.from_english.clock import resolve_times
from explainer.from_english.facts import (
    DAILY,
    TIME_KINDS,
    WINDOW_KINDS,
    Clause,
    Fact,
    FactKind,
    ambiguous,
    misfit,
    uneven,
)
from explainer.from_english.time_rules import UNITS
from explainer.from_english.windows import Window, are_plain_hours, closed_window, find_windows

_DAWN = 6 * HOUR
# Each unit of up to a day, with the kind of fact that places runs within it.
_FINER = {"day": "hours", "hour": "minutes", "minute": "seconds", "second": ""}
_FIELD_KINDS: tuple[FactKind, ...] = ("seconds", "minutes", "hours")


class TimesOfDay:
    """Works out a clause's times of day, and records what had to be assumed.

    `is_daily` says that the schedule runs every day, so it cannot matter which day the hours after
    midnight belong to.
    """

    def __init__(self, clause: Clause, is_daily: bool) -> None:
        self.clause = clause
        self.is_daily = is_daily
        self.assumed: list[str] = []  # names of the notes that tell the user what was assumed

    def times(self) -> int:
        clause = self.clause
        daypart = clause.one("daypart")
        # With nothing to repeat, "daily starting at 9am" is at 9am.
        is_lone = [fact.kind for fact in clause.all("count", *TIME_KINDS)] == ["start"]
        if clock := clause.one("start" if is_lone else "clock"):
            times = self._clock(clock, daypart)
        elif daypart and not self._has_hours(daypart):
            raise ambiguous(daypart)
        elif rhythm := self._rhythm():
            times = self._repeated(rhythm)
        else:
            times = self._by_fields()
        if daypart and daypart.value == "night" and not self.is_daily and times % (1 << _DAWN):
            raise ambiguous(daypart, clock or daypart)
        for exception in clause.exceptions:
            if exception.kind in TIME_KINDS:
                times = self._without(times, exception)
        self._check_count(times)
        if not times:
            raise ScheduleError("never-runs")
        return times

    def _has_hours(self, daypart: Fact) -> bool:
        """Return whether a vague word such as "morning" can be turned into definite times.

        That is so if the phrase also has a range of times, or for "nightly" alone, which is
        midnight.
        """
        if self.clause.all("window"):
            return True
        return daypart.value == "night" and not (self.clause.all(*TIME_KINDS) or self._rhythm())

    def _clock(self, clock: Fact, daypart: Fact | None) -> int:
        self.clause.forbid(*{"minutes", "hours", "offset", *WINDOW_KINDS} - {clock.kind})
        if not self.is_daily and any(time.is_end_of_day for time in clock.value):
            raise ambiguous(clock)
        times = mask_of(resolve_times(clock, daypart))
        if rhythm := self.clause.one("rhythm"):
            step = rhythm.value
            if DAY % step or times != mask_every(step, earliest(times) % step, DAY - 1):
                raise ambiguous(rhythm, clock)
        if seconds := self.clause.one("seconds"):
            if any(reading.has_seconds for reading in clock.value):
                raise misfit(seconds)
            return union(times << second for second in seconds.value)
        return times

    def _rhythm(self) -> Fact | None:
        """Return the part of the phrase that repeats within a day ("every 5 minutes"), or None.

        "Four times a day" with no times given counts as every six hours.
        """
        clause = self.clause
        if rhythm := clause.one("rhythm"):
            return rhythm
        count = clause.one("count")
        if not count or count.value.unit not in _FINER:
            return None
        times, unit = count.value.number, count.value.unit
        if clause.all(_FINER[unit]) or count.value == DAILY:
            return None
        has_end = unit == "day" and clause.all("window", "after", "until", "before")
        if not times or UNITS[unit] % times or has_end:
            raise ambiguous(count)
        return Fact("rhythm", UNITS[unit] // times, count.span)

    def _repeated(self, rhythm: Fact) -> int:
        clause, step = self.clause, rhythm.value
        seconds, minutes, hours = (clause.one(kind) for kind in _FIELD_KINDS)
        windows = find_windows(clause, self.is_daily)
        if DAY % step and (not windows or step > DAY):
            raise uneven(rhythm)
        if (seconds and step % MINUTE) or (hours and HOUR % step):
            raise misfit(seconds or hours or rhythm)
        if minutes and step > HOUR and step % HOUR:
            raise misfit(minutes)
        # Minutes place a run within a step of hours, start a step of minutes, and select among
        # steps of a minute or less.
        placing = minutes if step >= HOUR else None
        phase = self._phase(step, minutes if MINUTE < step < HOUR else None, windows)
        if start := clause.one("start"):
            if not windows:
                windows = [self._from_start(rhythm, start)]
            elif clause.all("window"):
                raise misfit(start)
        selected = minutes.value if minutes and step <= MINUTE else range(60)

        unit = HOUR if placing else MINUTE if seconds else 1
        if phase and phase % unit:
            raise misfit(placing or seconds or rhythm)
        within = mask_times(
            seconds.value if seconds else (0,), placing.value if placing else (0,), (0,)
        )
        # Multiplying the bit sets puts a copy of `within` at each step, as no two copies overlap.
        if phase is None and windows:
            times = union(
                self._inside(mask_every(step, w.first - w.first % unit, w.last) * within, [w])
                for w in windows
            )
        else:
            times = self._inside(mask_every(step, phase or 0, DAY - 1) * within, windows)
        return times & mask_times(range(60), selected, hours.value if hours else range(24))

    def _from_start(self, rhythm: Fact, start: Fact) -> Window:
        """Return the part of the day for "every N from T", which names no end.

        It normally stops at midnight. On a daily schedule it goes on past midnight if N is over
        an hour ("every 6 hours from 8am" includes 2am), or if the second run is at or after
        midnight. Raises ScheduleError if the phrase is ambiguous.
        """
        step, (first,) = rhythm.value, resolve_times(start)
        if first < step:
            return Window(first, DAY - 1)
        may_be_minute = step <= HOUR and start.value[0].is_bare
        if may_be_minute or (first + step >= DAY and not self.is_daily):
            raise ambiguous(rhythm, start)
        if self.is_daily and (step > HOUR or first + step >= DAY):
            self.assumed.append("through-the-night")
            return Window(first, first + DAY - 1)
        return Window(first, DAY - 1, is_assumed=True)

    def _phase(self, step: int, minutes: Fact | None, windows: list[Window]) -> int | None:
        """Return the offset in seconds of a repeat such as "every 15 minutes, at 5 past", or None.

        None means that the phrase gives no offset. `step` is the interval in seconds, `minutes` any
        listed minutes, and `windows` the ranges of time that limit it.
        """
        given = [*self.clause.all("offset"), *([minutes] if minutes else [])]
        if not given:
            return None
        fact = given[0]
        has_hours = windows or self.clause.all("start")
        if given[1:] or DAY % step or (HOUR % step and (step % HOUR or has_hours)):
            raise misfit(given[-1])
        first = fact.value
        if fact.kind == "minutes":
            first = min(fact.value) * MINUTE
            implied = {time // MINUTE for time in range(first, HOUR, step)}
            if len(fact.value) > 1 and fact.value != implied:
                raise misfit(fact)
        if first >= step:
            raise ambiguous(*self.clause.all("rhythm"), fact)
        return int(first)

    def _by_fields(self) -> int:
        clause = self.clause
        seconds, minutes, hours = (clause.one(kind) for kind in _FIELD_KINDS)
        windows = find_windows(clause, self.is_daily)
        clause.forbid("offset", *(() if clause.all("until", "before") else ("start",)))
        if not (seconds or minutes or hours):
            if not windows:
                return 1
            if not are_plain_hours(windows, clause):
                raise ambiguous(*clause.all(*WINDOW_KINDS))
            self.assumed.append("hourly")
        # "Every day at 5 past" names no hour.
        period, mark = next(iter(clause.all("period")), None), minutes or seconds
        if period and mark and not (hours or windows):
            is_afterthought = period.value.unit == "day" and period.span > mark.span
            if not is_afterthought:
                raise ambiguous(period, mark)
        times = mask_times(
            seconds.value if seconds else (0,),
            minutes.value if minutes else range(60) if seconds else (0,),
            hours.value if hours else range(24),
        )
        return self._inside(times, windows)

    def _inside(self, times: int, windows: list[Window]) -> int:
        if not windows:
            return times
        if times >> DAY == 0:
            times |= times << DAY
        minutes = self.clause.one("minutes") or self.clause.one("offset")
        kept = 0
        for window in windows:
            # "At half past, until 5pm" could also have been meant to run at 5:30pm.
            if window.is_assumed or (minutes and window.last % HOUR < MINUTE):
                self.assumed.append("first-and-last")
            kept |= times & mask_every(1, window.first, window.last)
        return _within(kept | kept >> DAY, 0, DAY)

    def _without(self, times: int, fact: Fact) -> int:
        is_dense = any(_within(times, hour, HOUR).bit_count() > 1 for hour in range(0, DAY, HOUR))
        if fact.kind == "clock":
            removed = mask_of(resolve_times(fact))
            # "Every 5 minutes except 3am" may leave out one run or twelve.
            if removed & ~times or (is_dense and removed & mask_every(HOUR, 0, DAY - 1)):
                raise ambiguous(fact)
        elif fact.kind == "window":
            window = closed_window(fact, self.clause, self.is_daily)
            first, last = window.first, window.last
            # "Every 5 minutes except from 1am to 5am" goes on at 5:00 rather than at 5:05.
            if last % HOUR < MINUTE and _within(times, last % DAY + 1, -(last + 1) % HOUR):
                last -= last % HOUR + 1
                self.assumed.append("pause")
            removed = mask_every(1, first, last)
            removed |= removed >> DAY
        elif fact.kind == "hours":
            removed = mask_times(range(60), range(60), fact.value)
        else:
            removed = mask_times(range(60), fact.value, range(24))
        if not times & removed:
            raise misfit(fact)
        return times & ~removed

    def _check_count(self, times: int) -> None:
        if not (count := self.clause.one("count")):
            return
        # In a week or more, the days make up the count, so each has one run.
        amount = count.value if count.value.unit in _FINER else DAILY
        size = UNITS[amount.unit]
        first = earliest(times)
        if _within(times, first - first % size, size).bit_count() != amount.number:
            raise misfit(count)


def earliest(times: int) -> int:
    return max((times & -times).bit_length() - 1, 0)


def _within(times: int, start: int, length: int) -> int:
    return times >> start & (1 << length) - 1
