"""Bit masks as stretches."""


def stretches(mask: int) -> list[tuple[int, int]]:
    """The first and last bit of each unbroken run of set bits, ascending."""
    found = []
    while mask:
        lowest = mask & -mask
        past = mask + lowest & ~mask
        found.append((lowest.bit_length() - 1, past.bit_length() - 2))
        mask -= past - lowest
    return found


def bars(minutes: int) -> str:
    """A path with a bar for each stretch. It is stroked too, so a single minute still shows."""
    return "".join([f"M{first} 0v1H{last + 1}V0z" for first, last in stretches(minutes)])
