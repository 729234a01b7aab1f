"""One module for each scheduler, with all that is known of it."""

from explainer.dialects.detection import detect, dialect_named, other_readings
from explainer.dialects.registry import (
    DETECTED,
    DIALECTS,
    GUESSABLE,
    NICKNAMES,
    DialectName,
    canonical_name,
)

__all__ = [
    "DETECTED",
    "DIALECTS",
    "GUESSABLE",
    "NICKNAMES",
    "DialectName",
    "canonical_name",
    "detect",
    "dialect_named",
    "other_readings",
]
