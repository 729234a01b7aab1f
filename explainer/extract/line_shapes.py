"""Splits a line into schedule and command without parsing it, so that it works despite typos."""

import re

from msgspec import Struct

from explainer.dialects import DETECTED
from explainer.extract.lazy_regex import lazy_regex
from explainer.syntax.fields import FULL_NAMES

# The scheduler of a line with a command, and that of `cron(...)` and `rate(...)`.
CRONTAB = next(each for each in DETECTED.values() if each.takes_command)
WRAPPING = next(each for each in DETECTED.values() if each.wrapper)
# Matches the end of a key, such as `cronExpression`, whose value is always taken as a schedule.
SCHEDULE_KEY = lazy_regex(
    r"(?:cron(?:tab|job|time|spec|string|expr)?|schedule|(?:cron|schedule)expression|recurrence"
    r"|oncalendar|pollscm|^spec|^rate|^config|^calendar)\(?$"
)
# What may precede a pasted line: indentation, `+` (diff), `>` (quote), `$` (prompt) or bullets.
LINE_MARKS = (
    r"(?P<indent>[ \t]*+(?:[+>$•][ \t]++|\+(?=[\d*@].*\s/[a-z]))?)(?P<dashes>(?:-[ \t]++){0,9})"
)
# The crontabs whose lines name a user before the command.
SYSTEM_PATH = lazy_regex(r"(?i)(?:^|/)(?:etc/crontab(?:\.\w+)?$|cron\.d(?:/[^/]*)?$)|\.cron\.d$")
CRONTAB_FIELDS = 5
ZONE_PREFIX = lazy_regex(r"(CRON_TZ|TZ)=[\"']?([^\s\"']*+)[\"']?[ \t]++(?=[^\s#])")
WRAPPED = lazy_regex(r"(?:cron|rate|at) ?\([^)\n\"']{0,1000}+(?:\)|$)", re.M | re.I)

_WEEKDAY = "mon|tue|wed|thu|fri|sat|sun"
_NAME = (
    "(?:mon|tues|wednes|thurs|fri|satur|sun)day|tues|thurs?|january|february|march|april|june|"
    "july|august|sept(?:ember)?|october|november|december|"
    f"{_WEEKDAY}|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
)
_FIELD = lazy_regex(
    rf"(?=[-+/\\#~,]*+[\w*?])(?:[-\d*?,/#~+\\:]|(?i:{_NAME})|H(?:\([\d-]++\))?|[LW]|(?<=\w)[lw])++"
)
# Signs that a word is a command and not a mistyped field: a path, a file name, a long word, shell
# syntax.
_COMMAND_MARK = lazy_regex(
    r"^[-/~.(\[{:]|:$|[=\"'`$@|&<>!_]|[A-Za-z]{10}|\.[A-Za-z]|/[A-Za-z]+[/.]|/[A-Za-z]{4}"
)
_FIELD_START = lazy_regex(rf"[\d*?]|{_WEEKDAY.upper()}|(?i:{_WEEKDAY})[-,#/]|H[(/]")
_LATE_NAME = lazy_regex(rf"(?i:{_WEEKDAY})L?|[LH]")
_COMMENT = lazy_regex(r"#(?!\d)|//")
_WORD = lazy_regex(r"\S+")
_CALENDAR = lazy_regex(
    r"(?:[A-Za-z.,-]++ ++)?(?=[^\s:-]*+(?::|-\S*[-~]))[\d*][-\d*,./~:]*+"
    r"(?: ++[-\d*,./]*+:\S*+)?(?: ++[A-Za-z][\w/+-]*+)?"
    r"|[A-Za-z.,-]++ ++[A-Z][a-z]++/[A-Z][\w/+-]*+"
)
_AWS_CONTENT = lazy_regex(r"cron ?\( *+\S++ ++\S|rate ?\( *+-?[\d.]++ *+[A-Za-z]++ *+\)|at\(\d{4}-")
_ALIASES = {"@reboot", "@every", *CRONTAB.aliases}
# A schedule has a digit, star, ?, H or @ in one of its first two words.
_MAY_BE_SCHEDULE = lazy_regex(r"\s*+(?:[^\s\d*?@H]*+\s*+)?[^\s\d*?@H]*+[\d*?@H]")
_TEMPLATE = lazy_regex(r"\{\{[^{}]*+\}\}|\$\{[^{}]*+\}")
_MOST_WORDS = 70  # a list of every minute, with a space after each comma


class Line(Struct, frozen=True):
    """A line of text, split into its schedule and whatever follows that."""

    schedule: str  # as written, from the start of the text
    fields: int  # 0 for an alias, `cron(...)` or a systemd calendar
    rest: str  # a command, a comment or prose

    @property
    def command(self) -> str | None:
        return None if not self.rest or _COMMENT.match(self.rest) else self.rest


def is_field(word: str) -> bool:
    return bool(_FIELD.fullmatch(word))


def is_nearly_field(word: str) -> bool:
    """Return True if the word is a cron field or could be a mistyped one, rather than a command."""
    return len(word) == 1 or is_field(word) or not _COMMAND_MARK.search(word)


def is_calendar(text: str) -> bool:
    """Return True if the text has the shape of a systemd calendar event, like `Mon *-*-* 09:00`."""
    return len(text) < 200 and bool(_CALENDAR.fullmatch(text))


def split_line(text: str, needed: int = CRONTAB_FIELDS) -> Line:
    """Split a stripped line into its schedule and the command, comment or prose after it.

    `needed` is the smallest number of fields that the scheduler accepts.
    """
    if wrapped := WRAPPED.match(text):
        return Line(wrapped[0], 0, text[wrapped.end() :].strip())
    if is_calendar(text):
        return Line(text, 0, "")
    words = text.split(None, _MOST_WORDS)
    if text.startswith("@"):
        fields, taken = 0, 1
        if words[0] == "@every":
            taken = 2 + _count_fields(words[2:], 1)
    else:
        fields = taken = _count_fields(words, needed)
    if taken >= len(words):
        return Line(text, fields, "")
    rest = text.split(None, taken)[-1]
    return Line(text[: len(text) - len(rest)].rstrip(), fields, rest)


def _count_fields(words: list[str], needed: int) -> int:
    """Count the words at the start of a line that are meant as cron fields, even if mistyped."""
    for index, word in enumerate(words[:_MOST_WORDS]):
        following = words[index + 1] if index + 1 < len(words) else None
        if _COMMENT.match(word) or (index == 0 and word[0] == "#"):
            return index
        if word in ("-", "/", ",", "\\"):
            counts = bool(following and is_field(following))
        elif index < needed:
            counts = is_field(word) or _is_mistyped(word, following, needed - index - 1)
        elif following is None:
            meant = _FIELD_START.match(word) or (index == 5 and "?" in words[3:5])
            counts = is_field(word) if not meant else is_nearly_field(word)
        else:
            # `jan` and `may` are users too, and `Monday` may start a remark.
            counts = is_field(word) and not (word.isalpha() and not _LATE_NAME.fullmatch(word))
        if not counts:
            return index
    return min(len(words), _MOST_WORDS)


def _is_mistyped(word: str, following: str | None, still_needed: int) -> bool:
    """Return True if a word that is not a valid cron field was probably meant as one.

    `following` is the next word, and `still_needed` is how many more fields the schedule needs
    after this one.
    """
    if not is_nearly_field(word):
        return False
    if _FIELD_START.match(word) or (not still_needed and _is_nearly_weekday(word)):
        return True
    if following is None:
        return not still_needed
    return is_field(following) if still_needed else following in ("*", "?")


def _is_nearly_weekday(word: str) -> bool:
    """Return True if the word is one typo away from a weekday's name, like `Mnday`.

    A short word in lower case, such as `cat`, is taken as a command instead.
    """

    def shortened(text: str) -> set[str]:
        return {text[:at] + text[at + 1 :] for at in range(len(text) + 1)}

    if not word.isalpha() or (word.islower() and len(word) < 5):
        return False
    typed = shortened(word.lower())
    return any(typed & (shortened(day) | shortened(day[:3])) for day in FULL_NAMES[:7])


def looks_like_schedule(text: str) -> bool:
    """Return True if `text` starts with something meant as a schedule, whether valid or not."""
    if "{" in text and "*" in text:
        text = _TEMPLATE.sub("0", text)
    if not _MAY_BE_SCHEDULE.match(text) and not text.startswith(("TZ=", "CRON_TZ=")):
        return False
    text = text.strip()
    if prefix := ZONE_PREFIX.match(text):
        text = text[prefix.end() :]
    if WRAPPED.match(text):
        return bool(_AWS_CONTENT.match(text))
    first, *others = text.split(None, 1)
    if first.startswith("@"):
        mistyped = first[1:].isalpha() and first.islower() and others and "/" in others[0]
        return first.lower() in _ALIASES or bool(mistyped)
    line = split_line(text)
    words = line.schedule.split()
    # In `cron 0 5 * * *`, `cron` is not a mistyped seconds field.
    is_lead_in = first[1:].isalpha() or not re.search(r"[\w*]", first)
    if len(words) > CRONTAB_FIELDS and is_lead_in and not is_field(first):
        return False
    fields = sum(map(is_field, words[: line.fields]))
    has_star = any(mark in line.schedule for mark in "*?")
    return fields >= (3 if has_star else 4) or (fields >= 2 and line.rest.startswith("/"))


def find_fields_in_prose(text: str) -> tuple[int, int] | None:
    """Return the span of the first five or more consecutive cron fields in a sentence, if any."""
    run: list[re.Match[str]] = []
    for word in _WORD.finditer(re.sub(r"[\"'`|=\[\]<>]|[.;,):](?=\s|$)|(?<!H)\(", " ", text)):
        adjoins = not run or not text[run[-1].end() : word.start()].strip(" \t,")
        if len(run) >= CRONTAB_FIELDS and not (adjoins and is_field(word[0])):
            break
        if not is_field(word[0]):
            run = []
        elif adjoins and run:
            run.append(word)
        else:
            run = [] if word[0][0].isalpha() and word[0][0] != "H" else [word]
    if len(run) < CRONTAB_FIELDS:
        return None
    return run[0].start(), run[-1].end()
