"""Converts an expression to another scheduler's, with the same local times or else an error."""

from explainer.conversion.result import Conversion, conversion_of
from explainer.conversion.writer import expressions_for

__all__ = ["Conversion", "conversion_of", "expressions_for"]
