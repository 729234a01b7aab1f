"""Interprets date tests in shell commands, like `[ $(date +%u) = 1 ] && job`. Nothing is run."""

import re

from explainer.extract.lazy_regex import lazy_regex

_DATE = lazy_regex(r"(?<![\w.-])g?date(?![\w./=-])")
_TEST = lazy_regex(
    r"(?<![\w.$-])(?:\[\[?\s|\[\[?(?=[\"`$])|(?:test|expr|if|case|let|e?grep)\s)|(?<![$(])\(\("
)


def may_test_date(command: str) -> bool:
    """Return True if a shell command both calls `date` and has a test such as `[` or `if`."""
    return "date" in command and bool(_DATE.search(command) and _TEST.search(command))


def looks_like_date_test(command: str) -> bool:
    """Return True if shell text appears to compare the output of `date`, without parsing it."""
    tests = re.finditer(r"(?=((?:\[|\(\(|\b(?:test|expr|case)\s)[^;&|\]\n]{0,200}))", command)
    operator = r"\s(?:-eq|-ne|-[lg][et]|[=!]?=|\\?%|in)\s"
    return any(_DATE.search(test[1]) and re.search(operator, test[1]) for test in tests)
