"""Aligns and wraps text by its width on a terminal, where `漢` takes two columns."""

from collections.abc import Sequence
from itertools import zip_longest

GAP = "  "


def measure(text: str) -> int:
    if text.isascii() and text.isprintable():
        return len(text)
    from wcwidth import width

    return width(text)


def wrap(text: str, width: int, indent: str = "", splits_words: bool = True) -> list[str]:
    """Break a text into lines of at most `width` columns, indenting all but the first.

    If `splits_words` is False, a longer word stays whole and exceeds the width.
    """
    if measure(text) <= width:
        return [text]
    import wcwidth

    return wcwidth.wrap(
        text, width, subsequent_indent=indent, break_on_hyphens=False, break_long_words=splits_words
    )


def align(cells: Sequence[str], widths: Sequence[int]) -> str:
    """Join cells into one table row, padded to `widths`.

    A column of width 0 is left out, and a cell that is too long pushes the next ones right.
    """
    line, behind = "", 0
    for cell, width in zip(cells, widths, strict=True):
        if width:
            spare = width - measure(cell) - behind
            line += cell + " " * spare + GAP
            behind = max(-spare, 0)
    return line.rstrip()


def align_wrapped(cells: Sequence[str], widths: Sequence[int]) -> list[str]:
    """Put cells side by side, each wrapped within its column."""
    wrapped = [wrap(cell, n) if n else [] for cell, n in zip(cells, widths, strict=True)]
    return [align(line, widths) for line in zip_longest(*wrapped, fillvalue="")]


def column_widths(rows: Sequence[Sequence[str]]) -> list[int]:
    """Return column widths that fit about 90% of the cells, so one long cell widens no column."""
    widths = []
    for column in zip(*rows, strict=True):
        sizes = sorted(map(measure, filter(None, column))) or [0]
        usual = sizes[len(sizes) * 9 // 10]
        widths.append(max(size for size in sizes if size <= usual + 4))
    return widths
