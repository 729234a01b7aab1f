"""Describes schedules, errors and clock changes in each language that has a translation."""

from explainer.describe.locales import available_tags, is_full, negotiate, words_for
from explainer.describe.words import Words

__all__ = ["Words", "available_tags", "is_full", "negotiate", "words_for"]
