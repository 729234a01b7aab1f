"""Holds a schedule's runs as "blocks", so that two schedules can be compared without listing runs.

A block is a pair: a grid of times (seconds, minutes, hours), and a bit mask of the days on which
all those times run. `day_sets.py` explains the mask.
"""

from collections.abc import Iterator, Sequence

from explainer.engine.days import mask_of
from explainer.engine.sets.day_sets import shift_days
from explainer.engine.sets.times import TimeGrid
from explainer.engine.timing import Calendar

Block = tuple[TimeGrid, int]
_MOST_KEPT = 4000  # cached bit masks of days, of up to 20 kB each


def shift_blocks(calendar: Calendar, days: int, seconds: int) -> Iterator[Block]:
    """Move a schedule's times of day later by `seconds`, and yield the (times, days) that result.

    `days` is a bit mask. There can be several results: an hour later, `0 9,23 * * MON` runs at
    10:00 on Monday and at 00:00 on Tuesday.
    """
    for to_minutes, new_seconds in _add_with_carry(calendar.seconds, seconds, 60):
        for to_hours, minutes in _add_with_carry(calendar.minutes, to_minutes, 60):
            for to_days, hours in _add_with_carry(calendar.hours, to_hours, 24):
                yield (new_seconds, minutes, hours), shift_days(days, to_days)


def _add_with_carry(
    values: tuple[int, ...], amount: int, size: int
) -> list[tuple[int, tuple[int, ...]]]:
    """Add `amount` to each value modulo `size`, and group the results by their carry.

    Minutes `(10, 50)` plus 20 give `[(0, (30,)), (1, (10,))]`: the second is in the next hour.
    """
    carry, rest = divmod(amount, size)
    below = tuple([value + rest for value in values if value + rest < size])
    above = tuple([value + rest - size for value in values[len(below) :]])
    return [part for part in ((carry, below), (carry + 1, above)) if part[1]]


class SideBySide:
    """Finds the runs that one list of (times, days) blocks has and another lacks.

    For each second, minute and hour it notes the "holders": a bit mask of the blocks that have that
    value. Values with the same holders are handled together, so `*` costs no more than a single
    number. Times that occur only in blocks which both lists share are skipped.
    """

    def __init__(self, first: Sequence[Block], second: Sequence[Block]) -> None:
        self._blocks = [*first, *second]
        self._first = (1 << len(first)) - 1
        shared = set(first).intersection(second)
        self._unshared = mask_of(at for at, block in enumerate(self._blocks) if block not in shared)
        self._seconds, self._minutes, self._hours = (
            _group_by_holders(self._blocks, n) for n in range(3)
        )
        self._days = {0: 0}

    def excess(self) -> Iterator[Block]:
        """Yield the runs that only the first schedule has, as (times, days) that do not overlap."""
        for of_hours, hours in self._hours.items():
            for of_minutes, minutes in self._minutes.items():
                if not (of_both := of_hours & of_minutes) & self._unshared:
                    continue
                for of_seconds, seconds in self._seconds.items():
                    ours, theirs = self._sides(of_both & of_seconds)
                    if of_both & of_seconds & self._unshared and (days := ours & ~theirs):
                        yield (seconds, minutes, hours), days

    def differing_days(self) -> list[int]:
        """Return two bit masks: the days with a run that only the first has, or only the second."""
        of_both = {hours & minutes for hours in self._hours for minutes in self._minutes}
        only_ours = only_theirs = 0
        for holders in {both & seconds for both in of_both for seconds in self._seconds}:
            if holders & self._unshared:
                ours, theirs = self._sides(holders)
                if ours != theirs:
                    either = ours | theirs
                    only_ours |= either ^ theirs
                    only_theirs |= either ^ ours
        return [only_ours, only_theirs]

    def _sides(self, holders: int) -> tuple[int, int]:
        if len(self._days) > _MOST_KEPT:
            self._days = {0: 0}
        ours = holders & self._first
        return self._days_of(ours), self._days_of(holders ^ ours)

    def _days_of(self, holders: int) -> int:
        if holders not in self._days:
            last = holders.bit_length() - 1
            self._days[holders] = self._days_of(holders ^ 1 << last) | self._blocks[last][1]
        return self._days[holders]


def _group_by_holders(blocks: Sequence[Block], axis: int) -> dict[int, tuple[int, ...]]:
    """Group the seconds, minutes or hours (`axis` 0, 1 or 2) by which of the blocks have them.

    Each key is a bit mask of indexes into `blocks`, and its value lists the numbers that exactly
    those blocks have.
    """
    holders_of_values: dict[tuple[int, ...], int] = {}
    for index, (grid, _) in enumerate(blocks):
        holders_of_values[grid[axis]] = holders_of_values.get(grid[axis], 0) | 1 << index
    holders_of = [0] * 60
    for values, holders in holders_of_values.items():
        for value in values:
            holders_of[value] |= holders
    values_of: dict[int, tuple[int, ...]] = {}
    for value, holders in enumerate(holders_of):
        values_of[holders] = (*values_of.get(holders, ()), value)
    values_of.pop(0, None)
    return values_of
