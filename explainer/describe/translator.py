"""Translates messages, and formats times, dates and lists, for one language and region."""

from collections.abc import Callable, Sequence
from datetime import date, datetime, timedelta
from functools import cache, cached_property, lru_cache, reduce
from typing import Literal

from babel import Locale
from babel.dates import format_date
from babel.lists import format_list

from explainer.describe.clock import TimeFormatter, with_slots
from explainer.describe.messages import Messages, Translations, message, plain_spaces
from explainer.describe.names import Names

__all__ = ["Translator", "message"]

_ISOLATE, _END_ISOLATE = "\u2066", "\u2069"


class Translator(Messages):
    """Translates messages and formats values for one user's language and region.

    Some languages are only partly translated: they have schedule descriptions, but no errors or
    warnings. For those, this object produces English, so that no message mixes two languages, and
    `for_descriptions` is a second translator for the language itself.
    """

    def __init__(
        self,
        locale: Locale,
        catalog: str,
        translations: Translations,
        plural_form: Callable[[int], int],
        clock: str | None,
    ) -> None:
        super().__init__(translations, plural_form)
        self.locale = locale
        self.catalog = catalog
        self.tag = str(locale).replace("_", "-")
        self.direction: str = locale.text_direction
        self.times = TimeFormatter(self, locale, clock)
        self.time = self.times.label
        self.duration = lru_cache(256)(self._duration)
        self._separators = cache(self._list_separators)
        self._date_templates: dict[tuple[str | None, int, int, bool], str] = {}
        # The translator for descriptions, field explanations and labels on runs. It always uses the
        # language that was asked for.
        self.for_descriptions = self
        # The translator for a description that is embedded in another message.
        self.for_embedding = self

    def literal(self, text: str) -> str:
        """Protect text such as an expression or a zone name from being reordered on display.

        In a right-to-left language this adds Unicode isolate marks. In others it changes nothing.
        """
        return f"{_ISOLATE}{text}{_END_ISOLATE}" if self.direction == "rtl" else text

    def quoted(self, text: str) -> str:
        return self.quoted_words(self.literal(text))

    def quoted_words(self, text: str) -> str:
        """Put this language's quotation marks around text that is itself in this language."""
        return self.say("quoted text", "“{text}”", text=text)

    def all_of(self, items: Sequence[str]) -> str:
        return items[0] if len(items) == 1 else self._list(items, "standard")

    def one_of(self, items: Sequence[str]) -> str:
        return items[0] if len(items) == 1 else self._list(items, "or")

    def _list(self, items: Sequence[str], style: Literal["standard", "or"]) -> str:
        if not items:
            return ""
        between, before_last, in_pair = self._separators(style)
        joint, last = in_pair if len(items) == 2 else before_last, items[-1]
        if joint[-1].isalpha() and last.lstrip(_ISOLATE)[:1].isascii():
            # Translators: the last item of a list, where it starts with a digit or a Latin
            # letter and "and" is written against it. Hebrew puts a hyphen there.
            last = self.say("last item of a list", "{item}", item=last)
        return f"{between.join(items[:-1])}{joint}{last}"

    def _list_separators(self, style: Literal["standard", "or"]) -> list[str]:
        """Return a list's separators: between items, before the last item, and between just two.

        `style` is "standard" for a list with "and", and "or" for one with "or".
        """
        # Translators: what stands between items, for "and" and for "or", with its spaces, as in
        # ", | and | or ". "-" keeps the region's own.
        between, *last = self.say("joints of a list", "-").split("|")
        if last:
            return [between, last[style == "or"], last[style == "or"]]
        three, two = (format_list(items, style, self.locale) for items in ("@@@", "@@"))
        return three.split("@")[1:-1] + two.split("@")[1:-1]

    def joined(self, *sentences: str | None) -> str:
        """Join sentences, skipping empty ones. Not every script puts a space between them."""
        return reduce(
            lambda one, other: self.say("two sentences", "{one} {other}", one=one, other=other),
            filter(None, sentences),
        )

    def capitalized(self, sentence: str) -> str:
        first = sentence[:1]
        # Translators: leave this as it is, unless the capital keeps its dot.
        capital = self.say("capital of the letter i", "I") if first == "i" else first.upper()
        return capital + sentence[1:]

    @cached_property
    def names(self) -> Names:
        return Names(self)

    def clock_time(self, moment: datetime) -> str:
        return self.time(moment.hour, moment.minute, moment.second or None)

    def _date_template(self, day: date, skeleton: str | None) -> str:
        """Format a date with `{0}` for its day and `{1}` for its year, for reuse, as Babel is slow.

        `skeleton` is a CLDR skeleton such as `yMMMEd`, or None for the locale's long form.
        """
        formats = self.locale.datetime_skeletons if skeleton else self.locale.date_formats
        pattern = str(formats[skeleton or "long"])
        slots = {"d": "{0}", "dd": "{0:02}", "y": "{1}", "yyyy": "{1}"}
        template = plain_spaces(format_date(day, with_slots(pattern, slots), self.locale))
        if day.day == 1 and "MMMM" in pattern:
            # Translators: as in "1er janvier", where CLDR has just the number.
            return template.replace("{0}", self.say("first day of a month, in a date", "1"))
        return template

    def date(self, day: date, skeleton: str | None = None) -> str:
        """Format a date in the locale's long form, or by a CLDR skeleton such as `yMMMEd`."""
        key = skeleton, day.month, day.weekday(), day.day == 1
        if not (template := self._date_templates.get(key)):
            template = self._date_templates[key] = self._date_template(day, skeleton)
        return template.format(day.day, day.year)

    def moment(self, moment: datetime) -> str:
        day, clock = self.date(moment, "yMMMEd"), self.clock_time(moment)
        return self.say("a moment", "{date}, {time}", date=day, time=clock)

    def offset(self, offset: timedelta | None) -> str:
        minutes = int(offset.total_seconds() / 60) if offset else 0
        hours, rest = divmod(abs(minutes), 60)
        return self.literal(f"UTC{'-' if minutes < 0 else '+'}{hours:02}:{rest:02}")

    def offset_label(self, moment: datetime) -> str:
        """Format a datetime's offset, such as `UTC+02:00`. Return "" if its zone is UTC itself."""
        return "" if str(moment.tzinfo) == "UTC" else self.offset(moment.utcoffset())

    def _duration(self, seconds: int) -> str:
        """Format a duration exactly, in the largest whole unit: `90 minutes`, `2 hours`."""
        units = (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))
        unit, size = next((unit, size) for unit, size in units if (seconds or 1) % size == 0)
        from babel.units import format_unit

        text = plain_spaces(format_unit(seconds // size, f"duration-{unit}", locale=self.locale))
        # CLDR puts a space after the number even in scripts that have none between words.
        return text if " " in self.joined("a", "b") else text.replace(" ", "")
