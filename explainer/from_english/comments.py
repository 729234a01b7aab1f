"""Finds the schedule that a code comment states, as in `# Back up every night at 2am`.

It is cautious: if there is any doubt, the comment is taken to state nothing.
"""

import re
from itertools import groupby

from msgspec import Struct

from explainer.engine.timing import Timing
from explainer.errors import ScheduleError
from explainer.from_english.facts import DAILY, DAY_KINDS, TIME_KINDS, WINDOW_KINDS, Fact
from explainer.from_english.grammar import parse_facts
from explainer.from_english.meaning import parse_phrase
from explainer.from_english.tokens import tokenize
from explainer.from_english.vocabulary import MONTHS, STANDARD, WEEKDAYS
from explainer.from_english.zones import without_zone

_LONGEST = 160
_MOST_OTHER_WORDS = 10
_CUE = re.compile(
    r"\b(?:every|each|once|daily|hourly|nightly|weekly|monthly|quarterly|yearly|noon|midnight"
    r"|month|week(?:day|end)s?|(?:mon|tues|wednes|thurs|fri|satur|sun)days?)\b"
    r"|\d ?[ap]\.?m\b|\d:\d\d",
    re.IGNORECASE,
)
# Signs that the comment is about another time, another job or an example, or is unsure.
_DOUBT = re.compile(
    r"[?*~=<>/#@$]|n't\b|\be\.?g\b|\bi\.?e\b|\b(?:not|no|never|was|were|used|previously|formerly"
    r"|originally|old|instead|rather|example|examples|default|defaults|like|such|try|use|set|could"
    r"|would|should|can|may|might|todo|fixme|if|unless|when|while|once (?!a|an|per|every|each)|or"
    r"|about|around|roughly|approx\w*|almost|nearly|ish|least|most|max\w*|min(?:imum)|than|within"
    r"|so|because|since|as|but|before|after|until|ahead|avoid\w*|skip\w*|expire\w*|is|are|has|have"
    r"|that|which|who|where|keep\w*|retain\w*|disabled|change\w*|switch\w*|random\w*|then|also"
    r"|plus|following|previous|prior|next|early|late|too|enough|more|less|testing|temporar\w*)\b",
    re.IGNORECASE,
)
# Words that may stand at the edge of a phrase without being part of it.
_GLUE_WORDS = (
    "a the and at on in of for from to by it this my i all up run cron schedule please only "
    "system work start end last other time , ; - ( )"
)
_GLUE = frozenset(_GLUE_WORDS.split())
_NAMES = (*WEEKDAYS, *MONTHS, "weekday", "weekend", "weeknight", "noon", "midnight")


class Statement(Struct, frozen=True):
    """A schedule stated in a comment, with flags for which parts the comment really gave.

    The other parts of `timing` are defaults, as in `compose`, and must not be compared.
    """

    timing: Timing
    timezones: tuple[str, ...]  # the zones that its zone name can mean; some names mean several
    words: str  # the part of the comment that states it
    has_times: bool  # false for "every Monday", whose midnight is only assumed
    has_phase: bool  # false for "every 6 hours" too, which may start at any time
    has_days: bool  # false for "at 3am" and "hourly", which may hold on some days only
    has_dates: bool  # false for "weekly" too, whose Sunday is only assumed


def find_statements(comment: str) -> list[Statement]:
    """Return the schedule that a comment states, as a list that is empty if it states none.

    A comment that gives the time in several zones, as in `2pm UTC (6am PST)`, has one for each.
    """
    if whole := _statement(comment):
        return [whole]
    parts = [part for part in re.split(r"[()=,;]| [/-] ", comment[:_LONGEST]) if part.strip()]
    each = [_statement(part) for part in parts] if 1 < len(parts) < 5 else []
    zones = {said.timezones for said in each if said and said.timezones}
    return list(filter(None, each)) if len(zones) == len(each) else []


def _statement(comment: str) -> Statement | None:
    comment = comment.strip().lstrip("#/;-* \t").rstrip("*/ \t")
    if len(comment) > _LONGEST or not _CUE.search(comment):
        return None
    try:
        text, zones = _without_any_zone(comment)
        if _DOUBT.search(text) or not (phrase := _only_phrase(text)):
            return None
        # "Monday" or "midnight" alone is as likely to be part of a name.
        if not (" " in phrase or phrase.endswith("ly") or zones):
            return None
        facts = parse_facts(tokenize(phrase))
        wish = parse_phrase(phrase)
    except ScheduleError:
        return None
    is_assumed = any(name != "24-hour-clock" for name, *_ in wish.assumptions)
    kinds = {fact.kind for fact in facts}
    # The times in "twice a day at 7:15 and 19:15" settle what the count leaves open.
    telling = [fact for fact in facts if fact.kind != "count" or "clock" not in kinds]
    if is_assumed or not all(map(_is_precise, telling)):
        return None
    zone_words = "".join(old if old != new else " " for old, new in zip(comment, text, strict=True))
    for fact in facts:
        if fact.kind == "count":
            kinds.add("rhythm" if fact.value.unit in ("second", "minute", "hour") else "period")
    return Statement(
        wish.timing,
        zones,
        " ".join([*re.sub(r" (?=,)|[()]", "", phrase).split(), *zone_words.split()]),
        has_times=not kinds.isdisjoint(TIME_KINDS),
        has_phase=not kinds.isdisjoint(("clock", "minutes")),
        has_days=not kinds.isdisjoint(DAY_KINDS),
        has_dates="days" in kinds or any(fact.value == DAILY for fact in facts),
    )


def _without_any_zone(comment: str) -> tuple[str, tuple[str, ...]]:
    """Blank out a comment's time zone, and return that text and the zones that it can mean."""
    try:
        text, zone = without_zone(comment)
    except ScheduleError as error:
        if not (error.span and error.values.get("choices")):
            raise
        start, end = error.span
        text = comment[:start] + " " * (end - start) + comment[end:]
        return text, tuple(error.values["choices"])
    return text, (zone,) if zone else ()


def _is_precise(fact: Fact) -> bool:
    """Return whether a fact from a comment is precise enough to check a schedule against.

    The ends of a time range, the spacing of "twice a day" and a bare "at 3" are not.
    """
    if fact.kind == "clock":
        return not any(reading.is_bare for reading in fact.value)
    if fact.kind == "count":
        return bool(fact.value.number == 1)
    return fact.kind not in (*WINDOW_KINDS, "reboot", "years")


def _only_phrase(text: str) -> str | None:
    """Return the words of a comment that describe a schedule, or None if they are not clear.

    They must stand together in one place, with few other words and no other numbers around them.
    """
    words = re.findall(r"[(),;]|[^\s(),;]+", text.lower())
    words = [word.rstrip(".:!") or ";" for word in words]
    runs = [(is_known, list(run)) for is_known, run in groupby(words, _is_known)]
    others = [word for is_known, run in runs if not is_known for word in run]
    if len(others) > _MOST_OTHER_WORDS or any(re.search(r"(?<![a-z])\d", w) for w in others):
        return None
    phrases = []
    for at, (is_known, run) in enumerate(runs):
        if not is_known:
            continue
        # "Weekly report", "every second request": the last word belongs to the noun after it.
        has_noun = at + 1 < len(runs) and run[-1] not in "(),;-"
        while run and _standard(run[-1]) in _GLUE:
            has_noun = has_noun and _standard(run[-1]) in ("cron", "run")
            run.pop()
        if has_noun and run and _is_adjective(run[-1]):
            if run[-1] in ("hourly", "second") or not _is_glue(run[:-1]):
                return None
            continue
        while run and _standard(run[0]) in _GLUE - {"at", "on", "last", "start", "end", "work"}:
            run.pop(0)
        if not _is_glue(run):
            phrases.append(" ".join(run))
    if len(phrases) != 1:
        return None
    if "last" in phrases[0] and " of " not in phrases[0]:  # "a report on the last day"
        return None
    return phrases[0]


def _is_known(word: str) -> bool:
    if word in STANDARD or word == "-":
        return True
    try:
        return bool(re.search(r"^\W*\d|^\D*\W\D*$", word) and tokenize(word))  # not "S3"
    except ScheduleError:
        return False


def _standard(word: str) -> str:
    return STANDARD.get(word, word)


def _is_glue(words: list[str]) -> bool:
    return all(_standard(word) in _GLUE for word in words)


def _is_adjective(word: str) -> bool:
    return word.endswith("ly") or word in ("second", "annual") or _standard(word) in _NAMES
