"""The supported schedulers. Each has a module that defines its grammar, rules and known bugs."""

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
