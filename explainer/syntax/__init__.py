"""Parses and writes cron expressions. What differs between schedulers comes from a `Dialect`."""

from explainer.syntax.dialect import Dialect, Parsed
from explainer.syntax.parser import parse_as, parse_lines

__all__ = ["Dialect", "Parsed", "parse_as", "parse_lines"]
