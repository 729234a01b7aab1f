"""Finds the time zone in a phrase: "9am UTC", "at 9am Berlin time", "noon (Asia/Tokyo)"."""

import re
from collections.abc import Iterator

from explainer.errors import ScheduleError, Span
from explainer.from_english.vocabulary import STANDARD
from explainer.inputs import zone_from

# An offset, but not the end of a range such as "9am UTC - 5pm UTC".
_HOURS = r"(?:0?\d|1[0-4])(?::?\d\d)?(?![\d:]| ?[ap]\.?m)"
_OFFSET = re.compile(
    rf"(?i)(?<![a-z/])(?:(?:UTC|GMT)(?: ?[-+−] ?{_HOURS})?(?![a-z/])|\+{_HOURS})"
    rf"|(?<=[m\d] )\+{_HOURS}|(?<=:\d\d)Z\b"
)
_WORD = re.compile(r"[A-Za-z_]+/[\w/+-]+|[^\W\d][^\W\d]*(?:\.(?= [A-Z]))?")
_LEAD_IN = re.compile(r"(?i)(?:\b(?:in(?: the)?|(?:in (?:the )?)?time ?zone:?|tz:?) +)?[(\[]? *$")
_LEAD_OUT = re.compile(r"(?i)(?: time ?zone\b| time\b)? *[)\]]?")
_AFTER_A_TIME = re.compile(r"(?i)(?:\d|\b(?:[ap]\.?m\.?|noon|midnight|o'clock)|\d[ap]m),? *$")
_LONGEST_NAME = 5  # words
_MOST_TRIES = 15  # a failed look-up is slow, and text with more unknown words is refused anyway
_HOLIDAYS = ("christmas", "easter")  # which are islands with zones, too


def without_zone(text: str) -> tuple[str, str | None]:
    """Find the time zone in a phrase, and return the phrase without it and the zone's name.

    The zone's words are replaced by spaces, so that error offsets stay right. The name is None if
    the phrase has no zone.
    """
    zone = None
    for find in (_offsets, _places):
        for (start, end), named in list(find(text)):
            if zone not in (None, named):
                raise ScheduleError("does-not-fit", span=(start, end))
            zone = named
            before, after = _LEAD_IN.search(text[:start]), _LEAD_OUT.match(text, end)
            assert before and after  # both may match nothing  # noqa: PT018
            start, end = before.start(), after.end()
            text = f"{text[:start]}{' ' * (end - start)}{text[end:]}"
    return text, zone


def _offsets(text: str) -> Iterator[tuple[Span, str]]:
    for found in _OFFSET.finditer(text):
        if not (zone := _zone_at(text, found.span())):
            raise ScheduleError("does-not-fit", span=found.span())
        yield found.span(), zone


def _places(text: str) -> Iterator[tuple[Span, str]]:
    words = list(_WORD.finditer(text))
    done = 0
    unknown = [at for at, word in enumerate(words) if word[0].lower() not in STANDARD]
    for at in unknown[:_MOST_TRIES]:
        word = words[at]
        if word.start() < done or word[0].lower() in _HOLIDAYS:
            continue
        for last in reversed(words[at : at + _LONGEST_NAME]):
            span = word.start(), last.end()
            if _is_used_as_zone(text, span) and (zone := _zone_at(text, span)):
                done = last.end()
                yield span, zone
                break


def _is_used_as_zone(text: str, span: Span) -> bool:
    """Return whether the words at `span` are used as a time zone, as in "9am Berlin time".

    A place name that is not, as in "china sales report", must be left alone.
    """
    before, name, after = text[: span[0]], text[slice(*span)], text[span[1] :]
    return bool(
        "/" in name
        or name.isupper()
        or re.search(r"(?i)\b(?:in|in the|zone|timezone|tz):? +$|\($", before)
        or re.match(r"(?i) time", after)
        or name.lower().endswith(" time")
        or _AFTER_A_TIME.search(before)
    )


def _zone_at(text: str, span: Span) -> str | None:
    """Return the name of the time zone that the words at `span` stand for, or None.

    If they can mean several zones, raise a `ScheduleError` that lists them.
    """
    name = text[slice(*span)]
    if name.upper() in ("EST", "MST"):  # said all year, though IANA's have no summer time
        name += " time"
    elif name.upper() == "PST":  # in an English phrase, this is not Philippine time
        name = "PT"
    try:
        return zone_from(name).key
    except ScheduleError as error:
        if not error.values.get("choices"):
            return None
        error.span, error.field = span, None
        raise
