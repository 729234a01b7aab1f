"""Finds ranges and steps in sorted numbers, for writing them as `1-5` or `*/15`."""

from collections.abc import Sequence

Stretch = tuple[int, int]  # first and last, both included


def stretches(values: Sequence[int]) -> list[Stretch]:
    """Group sorted numbers into consecutive ranges: `[1, 2, 3, 7]` gives `[(1, 3), (7, 7)]`."""
    found = []
    first = last = values[0]
    for value in values[1:]:
        if value != last + 1:
            found.append((first, last))
            first = value
        last = value
    return [*found, (first, last)]


def bit_stretches(mask: int) -> list[Stretch]:
    """Return the first and last bit of each run of set bits: `0b1011` gives `[(0, 1), (3, 3)]`."""
    found = []
    while mask:
        lowest = mask & -mask
        past = mask + lowest & ~mask
        found.append((lowest.bit_length() - 1, past.bit_length() - 2))
        mask -= past - lowest
    return found


def find_step(values: tuple[int, ...]) -> int | None:
    """Return the distance between two or more evenly spaced values, or else None."""
    if len(values) < 2:
        return None
    step = values[1] - values[0]
    return step if values == tuple(range(values[0], values[-1] + 1, step)) else None
