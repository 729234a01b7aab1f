"""From schedules, errors and clock changes to sentences, in each language that has a catalog."""

from explainer.describe.locales import available_tags, is_full, negotiate, words_for
from explainer.describe.words import Words

__all__ = ["Words", "available_tags", "is_full", "negotiate", "words_for"]
