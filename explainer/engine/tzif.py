"""Reads and writes the parts of a time zone file (TZif, RFC 8536) that `zoneinfo` hides."""

from struct import Struct, pack, unpack_from
from typing import NamedTuple

# After the magic and the version: the counts of UT flags, standard flags, leap seconds,
# transitions, local time types and bytes of names.
_HEADER = Struct(">4sc15x6l")


class History(NamedTuple):
    transitions: tuple[int, ...]  # in seconds since 1970
    has_yearly_rule: bool  # the clock goes on changing after the last of them


def read_history(file: bytes) -> History:
    """Read the times at which a zone's clock changes from the bytes of its TZif file."""
    _, version, ut, standard, leaps, count, types, names = _HEADER.unpack_from(file)
    if version == b"\0":
        return History(unpack_from(f">{count}l", file, _HEADER.size), False)
    # The same data comes twice, the second time with 64-bit times. The last line is the rule.
    second = _HEADER.size + ut + standard + 8 * leaps + 5 * count + 6 * types + names
    count = _HEADER.unpack_from(file, second)[5]
    transitions = unpack_from(f">{count}q", file, second + _HEADER.size)
    return History(transitions, b"," in file.rsplit(b"\n", 2)[1])


def build_fixed_offset_file(seconds: int, name: str) -> bytes:
    """Build the bytes of a TZif file for a zone that is always `seconds` ahead of UTC."""
    header = _HEADER.pack(b"TZif", b"\0", 0, 0, 0, 0, 1, len(name) + 1)
    return header + pack(">lbb", seconds, 0, 0) + name.encode() + b"\0"
