"""How ascending values are spaced."""

from collections.abc import Sequence

Stretch = tuple[int, int]  # first and last, both included


def stretches(values: Sequence[int]) -> list[Stretch]:
    """Ascending values as stretches of consecutive ones."""
    found = []
    first = last = values[0]
    for value in values[1:]:
        if value != last + 1:
            found.append((first, last))
            first = value
        last = value
    return [*found, (first, last)]


def bit_stretches(mask: int) -> list[Stretch]:
    """The first and last bit of each unbroken run of set bits, ascending."""
    found = []
    while mask:
        lowest = mask & -mask
        past = mask + lowest & ~mask
        found.append((lowest.bit_length() - 1, past.bit_length() - 2))
        mask -= past - lowest
    return found


def find_step(values: tuple[int, ...]) -> int | None:
    """The distance between evenly spaced values, if there are several."""
    if len(values) < 2:
        return None
    step = values[1] - values[0]
    return step if values == tuple(range(values[0], values[-1] + 1, step)) else None
