"""Converts an expression to another scheduler's, with the same local times or else an error."""

from explainer.conversion.result import Conversion, build_conversion
from explainer.conversion.writer import write_expressions

__all__ = ["Conversion", "build_conversion", "write_expressions"]
