"""Formats times of day for a locale, both as plain labels and inside sentences."""

import re
from datetime import time
from functools import cache
from typing import Literal

from babel import Locale
from babel.dates import format_time

from explainer.describe.messages import Messages, message, plain_spaces

TimeRole = Literal["at", "from", "to", "hour"]

_ROLES = {
    # Translators: any time, then midnight and noon, which may be left out. A choice can go by
    # {hour} as the clock shows it, or by {spoken}, the last number said: 5 for 9:45, 30 for 9:30.
    "at": message("a time after 'at'", "{time}|midnight|noon"),
    "from": message("a time after 'from'", "{time}|midnight|noon"),
    "to": message("a time after 'to'", "{time}|midnight|noon"),
    # Translators: {time} is the hour's start. You may use its {number}, 0 to 23, instead.
    "hour": message("an hour in a list", "{time}|midnight|noon"),
}
_MINUTE, _SECOND = "<1>", "<2>"  # placeholders in a time template
_TWO_DIGITS = [f"{number:02}" for number in range(60)]
_LAST_SPOKEN = [number % 10 or number for number in range(60)]


def with_slots(pattern: str, slots: dict[str, str]) -> str:
    """Replace the fields of a CLDR date or time pattern that are keys of `slots`.

    For example, `H:mm` with `{"mm": "<1>"}` gives `H:<1>`. Quoted literal text is left alone.
    """
    return re.sub(r"'[^']*'|(\w)\1*", lambda part: slots.get(part[0], part[0]), pattern)


class TimeFormatter:
    """Formats times of day for one locale, on its usual clock or a forced 12 or 24-hour one.

    Babel is slow, so each hour is formatted once, as a template for the minutes and seconds.
    """

    def __init__(self, messages: Messages, locale: Locale, forced: str | None) -> None:
        self._messages, self._locale, self._forced = messages, locale, forced
        self._labels, self._phrases = cache(self._label_template), cache(self._phrase_template)

    def label(self, hour: int, minute: int, second: int | None = None) -> str:
        text = self._labels(hour, second is not None).replace(_MINUTE, _TWO_DIGITS[minute])
        return text if second is None else text.replace(_SECOND, _TWO_DIGITS[second])

    def phrase(self, role: TimeRole, seconds: int, with_seconds: bool = False) -> str:
        """Format a time, given in seconds since midnight, for use in a sentence.

        `role` is its place in the sentence, such as after "at" or "from", which some languages
        inflect. The result may be a word, such as "noon".
        """
        minute, second = seconds // 60 % 60, seconds % 60
        text = self._phrases(role, seconds // 3600, _LAST_SPOKEN[second or minute], with_seconds)
        text = text.replace(_MINUTE, _TWO_DIGITS[minute])
        return text.replace(_SECOND, _TWO_DIGITS[second]) if with_seconds else text

    def _label_template(self, hour: int, with_seconds: bool) -> str:
        return self._template(hour, self._pattern(with_seconds))

    def _phrase_template(self, role: TimeRole, hour: int, spoken: int, with_seconds: bool) -> str:
        pattern = self._pattern(with_seconds)
        is_twelve = "H" not in pattern
        # Translators: CLDR patterns with ":mm" for the 12 and the 24-hour clock, such as
        # "B h:mm|H:mm". "-" keeps the region's own.
        own = self._messages.say("clock patterns", "-|-").split("|")[not is_twelve]
        if own != "-":
            pattern = own.replace(":mm", ":mm:ss") if with_seconds else own
        if role == "hour" and is_twelve:
            pattern = pattern.replace(":mm", "")
        shown = (hour % 12 or 12) if is_twelve else hour
        digits, *named = self._messages.say(
            *_ROLES[role],
            time=self._template(hour, pattern),
            hour=shown,
            number=hour,
            spoken=spoken or _LAST_SPOKEN[shown],
        ).split("|")
        if spoken or with_seconds or self._forced == "24":
            return digits
        return dict(zip((0, 12), named, strict=False)).get(hour, digits)

    def _template(self, hour: int, pattern: str) -> str:
        pattern = with_slots(pattern, {"mm": _MINUTE, "ss": _SECOND})
        # With minute 0, a pattern with day periods would call the whole hour "midnight".
        return plain_spaces(format_time(time(hour, 1), pattern, locale=self._locale))

    def _pattern(self, with_seconds: bool) -> str:
        formats, key = self._locale.time_formats, "medium" if with_seconds else "short"
        if self._forced:
            formats = self._locale.datetime_skeletons
            key = ("hm" if self._forced == "12" else "Hm") + "s" * with_seconds
        return str(formats[key])
