"""Finds the scheduled jobs in a file or in pasted text. Start reading at `reader.py`."""

from explainer.extract.file import MAX_PASTE
from explainer.extract.messages import MESSAGES
from explainer.extract.paste import (
    holds_several,
    read_expression,
    read_paste,
    read_surroundings,
    rewrite,
)
from explainer.extract.reading import Reading, Surroundings

__all__ = [
    "MAX_PASTE",
    "MESSAGES",
    "Reading",
    "Surroundings",
    "holds_several",
    "read_expression",
    "read_paste",
    "read_surroundings",
    "rewrite",
]
