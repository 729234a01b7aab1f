"""Describes schedules, errors and clock changes in each language that has a translation."""

from explainer.describe.locales import available_tags, get_translator, is_full, negotiate
from explainer.describe.translator import Translator

__all__ = ["Translator", "available_tags", "get_translator", "is_full", "negotiate"]
