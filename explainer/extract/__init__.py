"""From whatever was pasted to an expression, its dialect and its zone."""

from explainer.extract.messages import MESSAGES
from explainer.extract.paste import MAX_PASTE, holds_several, read_paste, rewrite, surroundings_of
from explainer.extract.reading import Reading, Surroundings

__all__ = [
    "MAX_PASTE",
    "MESSAGES",
    "Reading",
    "Surroundings",
    "holds_several",
    "read_paste",
    "rewrite",
    "surroundings_of",
]
