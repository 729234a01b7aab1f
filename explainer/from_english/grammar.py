"""Parses the tokens of an English phrase into facts, left to right, by the longest matching rule.

In a rule's pattern, a word in lower case is that token and one in capitals is a macro. Square
brackets capture, round ones only group, and the rest is as in a regular expression.
"""

import re
from bisect import bisect_left
from functools import cache
from itertools import accumulate

from explainer.errors import ScheduleError
from explainer.from_english import day_rules, time_rules
from explainer.from_english.facts import Fact, Rule
from explainer.from_english.tokens import Token
from explainer.from_english.vocabulary import MONTHS, WEEKDAYS

# Regular expressions for one token.
_TOKENS = {
    "N": r"\d{1,6}",
    "QUANTITY": r"\d{1,6}(?:\.\d{1,3})?",
    "SMALL": r"\d\d?",
    "PAIR": r"[0-5]\d",
    "NTH": r"\d\d?th",
    "DIGITS": r"\d\d?(?:[:.]\d\d|:\d\d:\d\d)?|\d{3,4}",
    "PASTMARK": r":\d\d",
    "YEAR": r"19[7-9]\d|2[01]\d\d",
    "DAYNAME": "|".join(WEEKDAYS),
    "MONTH": "|".join(MONTHS),
}
_MACROS = {
    "AND": ", and | , | and",
    "ORDINAL": "NTH | second",
    **time_rules.MACROS,
    **day_rules.MACROS,
}
_RULES: list[Rule] = [
    *time_rules.RULES,
    *day_rules.RULES,
    (  # words that only hold a sentence together
        "^(please | i want | how | should | run | (a | the | my)? (cron | schedule) for?"
        "| to (?= run | schedule) | (it | this | that | which)"
        "(?= to run | run | cron | should | every | at))+"
        "| (run | cron | schedule | please | only)+ $ | sharp",
        {},
    ),
    (", | ; all of this only | run", {"link": ","}),
    ("and also? | or (?! at | DIGITS | noon | midnight | every SHORT)", {"link": "and"}),
    ("; (also | and)?", {"link": ";"}),
    (
        "but? only | (but? only)? (if | when) (it | that day?) (is | fall on) a?"
        "| (that | which) fall",
        {"link": "only"},
    ),
    (
        "but? (except for? | not | no (?= after | before) | outside of?) | but",
        {"link": "except"},
    ),
    ("counted from the schedule start", {"from-start": True}),
    (
        "(1 time)? ((at | on | after) (every? boot | (every | the)? system (boot | start)) | boot"
        "| (every time | when) the system start)",
        {"reboot": True},
    ),
]


def _regex(pattern: str) -> str:
    def translate(part: re.Match[str]) -> str:
        text = part[0]
        if text in _TOKENS:
            return f"(?:(?:{_TOKENS[text]}) )"
        if text in _MACROS:
            return f"(?:{_regex(_MACROS[text])})"
        return {"(": "(?:", "[": "(", "]": ")", " ": ""}.get(text, f"(?:{text} )")

    return re.sub(r"\w+|[,; \[\]]|\((?!\?)", translate, pattern)


@cache
def _compiled() -> list[re.Pattern[str]]:
    return [re.compile(_regex(pattern), re.ASCII) for pattern, _ in _RULES]


def parse_facts(tokens: list[Token]) -> list[Fact]:
    """Parse tokens into facts, or raise `ScheduleError` at the first that no rule matches."""
    text = "".join(f"{token.text} " for token in tokens)
    starts = [0, *accumulate(len(token.text) + 1 for token in tokens)]
    facts: list[Fact] = []
    at = 0
    while at < len(tokens):
        matches = [
            (found, means)
            for pattern, (_, means) in zip(_compiled(), _RULES, strict=True)
            if (found := pattern.match(text, starts[at])) and found[0]
        ]
        for found, means in sorted(matches, key=lambda match: -match[0].end()):
            end = bisect_left(starts, found.end())
            span = tokens[at].span[0], tokens[end - 1].span[1]
            try:
                meaning = means(*map(str.strip, found.groups(""))) if callable(means) else means
            except ScheduleError as error:
                error.span = span
                raise
            if meaning is not None:
                break
        else:
            shown = tokens[at : at + 3]  # the first word alone is often only "every" or "at"
            raise ScheduleError("does-not-fit", span=(shown[0].span[0], shown[-1].span[1]))
        facts += [Fact(kind, value, span) for kind, value in meaning.items()]
        at = end
    return facts
