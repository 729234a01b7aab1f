"""Interprets date tests in shell commands, like `[ $(date +%u) = 1 ] && job`. Nothing is run."""

import re

from explainer.extract.lazy_regex import lazy_regex

_DATE = lazy_regex(r"""(?<![\w.-])g?date(?![\w./=-])|\$\{?DATE\}? ++["']?\+""")
# A test in another language, such as `perl -e 'exit((localtime)[6] != 1)' && job`.
_ONE_LINER = lazy_regex(
    r"""\b(?:perl|python[\d.]*+|ruby|php|node) ++-[ecr] ++(["'])"""
    r"""(?=(?:(?!\1).){0,300}?exit)(?=(?:(?!\1).){0,300}?(?:localtime|strftime|[Dd]ate))"""
    r"""(?:(?!\1).){0,300}+\1 *+(?:&&|\|\||; *+then)"""
)
_TEST = lazy_regex(
    r"(?<![\w.$-])(?:\[\[?\s|\[\[?(?=[\"`$])|(?:test|expr|if|case|let|e?grep)\s)|(?<![$(])\(\("
)


def may_test_date(command: str) -> bool:
    """Return True if a shell command may test the date, as in `[ $(date +%u) = 1 ] && backup`.

    This is a quick check. It looks for `date` together with a test such as `[` or `if`, or for a
    one-line script that may do the same.
    """
    calls_date = ("date" in command or "DATE" in command) and _DATE.search(command)
    return bool(calls_date and _TEST.search(command)) or _has_one_liner(command)


def looks_like_date_test(command: str) -> bool:
    """Return True if shell text appears to compare the output of `date`, without parsing it."""
    tests = re.finditer(r"(?=((?:\[|\(\(|\b(?:test|expr|case)\s)[^;&|\]\n]{0,200}))", command)
    operator = r"\s(?:-eq|-ne|-[lg][et]|[=!]?=|\\?%|in)\s"
    compares = (_DATE.search(test[1]) and re.search(operator, test[1]) for test in tests)
    return any(compares) or _has_one_liner(command)


def _has_one_liner(command: str) -> bool:
    return "exit" in command and bool(_ONE_LINER.search(command))
