"""One language's messages, with one region's way of writing times, dates and lists."""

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

__all__ = ["Words", "message"]

_ISOLATE, _END_ISOLATE = "\u2066", "\u2069"


class Words(Messages):
    """Puts everything that one reader is told into that reader's language.

    A partial language has only what describes a schedule. Its reader gets English words, whose
    `own` holds that language, so that no message can mix the two.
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
        self._joints = cache(self._joints_of)
        self._date_templates: dict[tuple[str | None, int, int, bool], str] = {}
        self.own = self  # the language asked for: of descriptions, field lines and marks on runs
        self.inline = self  # for a description that stands inside another message

    def literal(self, text: str) -> str:
        """An expression, an offset or a zone's name, kept in order within right-to-left text."""
        return f"{_ISOLATE}{text}{_END_ISOLATE}" if self.direction == "rtl" else text

    def quoted(self, text: str) -> str:
        return self.quoted_words(self.literal(text))

    def quoted_words(self, text: str) -> str:
        """Text in this language, which keeps the language's direction."""
        return self.say("quoted text", "“{text}”", text=text)

    def all_of(self, items: Sequence[str]) -> str:
        return items[0] if len(items) == 1 else self._list(items, "standard")

    def one_of(self, items: Sequence[str]) -> str:
        return items[0] if len(items) == 1 else self._list(items, "or")

    def _list(self, items: Sequence[str], style: Literal["standard", "or"]) -> str:
        if not items:
            return ""
        between, before_last, in_pair = self._joints(style)
        joint, last = in_pair if len(items) == 2 else before_last, items[-1]
        if joint[-1].isalpha() and last.lstrip(_ISOLATE)[:1].isascii():
            # Translators: the last item of a list, where it starts with a digit or a Latin
            # letter and "and" is written against it. Hebrew puts a hyphen there.
            last = self.say("last item of a list", "{item}", item=last)
        return f"{between.join(items[:-1])}{joint}{last}"

    def _joints_of(self, style: Literal["standard", "or"]) -> list[str]:
        """What stands between a list's items, before its last one, and between just two."""
        # Translators: what stands between items, for "and" and for "or", with its spaces, as in
        # ", | and | or ". "-" keeps the region's own.
        between, *last = self.say("joints of a list", "-").split("|")
        if last:
            return [between, last[style == "or"], last[style == "or"]]
        three, two = (format_list(items, style, self.locale) for items in ("@@@", "@@"))
        return three.split("@")[1:-1] + two.split("@")[1:-1]

    def joined(self, *sentences: str | None) -> str:
        """Sentences in a row; not every script puts a space between them."""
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

    def time_of(self, moment: datetime) -> str:
        return self.time(moment.hour, moment.minute, moment.second or None)

    def _date_template(self, day: date, skeleton: str | None) -> str:
        """Babel takes long to format a date, so only the digits are filled in each time."""
        formats = self.locale.datetime_skeletons if skeleton else self.locale.date_formats
        pattern = str(formats[skeleton or "long"])
        slots = {"d": "{0}", "dd": "{0:02}", "y": "{1}", "yyyy": "{1}"}
        template = plain_spaces(format_date(day, with_slots(pattern, slots), self.locale))
        if day.day == 1 and "MMMM" in pattern:
            # Translators: as in "1er janvier", where CLDR has just the number.
            return template.replace("{0}", self.say("first day of a month, in a date", "1"))
        return template

    def date(self, day: date, skeleton: str | None = None) -> str:
        """The long date, or the parts that a CLDR skeleton such as `yMMMEd` names."""
        key = skeleton, day.month, day.weekday(), day.day == 1
        if not (template := self._date_templates.get(key)):
            template = self._date_templates[key] = self._date_template(day, skeleton)
        return template.format(day.day, day.year)

    def moment(self, moment: datetime) -> str:
        day, clock = self.date(moment, "yMMMEd"), self.time_of(moment)
        return self.say("a moment", "{date}, {time}", date=day, time=clock)

    def offset(self, offset: timedelta | None) -> str:
        minutes = int(offset.total_seconds() / 60) if offset else 0
        hours, rest = divmod(abs(minutes), 60)
        return self.literal(f"UTC{'-' if minutes < 0 else '+'}{hours:02}:{rest:02}")

    def offset_of(self, moment: datetime) -> str:
        """Format a moment's offset, or nothing in UTC, where it would only repeat the zone."""
        return "" if str(moment.tzinfo) == "UTC" else self.offset(moment.utcoffset())

    def _duration(self, seconds: int) -> str:
        """Exactly, in the largest unit that divides it: `90 minutes`, `2 hours`."""
        units = (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))
        unit, size = next((unit, size) for unit, size in units if (seconds or 1) % size == 0)
        from babel.units import format_unit

        text = plain_spaces(format_unit(seconds // size, f"duration-{unit}", locale=self.locale))
        # CLDR puts a space after the number even in scripts that have none between words.
        return text if " " in self.joined("a", "b") else text.replace(" ", "")
