"""Date tests in shell commands. The text is parsed and interpreted here, and is never run."""

import re

_DATE = re.compile(r"(?<![\w.-])g?date(?![\w./=-])")
_TEST = re.compile(
    r"(?<![\w.$-])(?:\[\[?\s|\[\[?(?=[\"`$])|(?:test|expr|if|case|let|e?grep)\s)|(?<![$(])\(\("
)


def may_test_date(command: str) -> bool:
    """Tell quickly whether a command has both a call of `date` and something that tests."""
    return "date" in command and bool(_DATE.search(command) and _TEST.search(command))


def looks_like_date_test(command: str) -> bool:
    """Tell by its shape alone whether text that cannot be interpreted compares the date."""
    tests = re.finditer(r"(?=((?:\[|\(\(|\b(?:test|expr|case)\s)[^;&|\]\n]{0,200}))", command)
    operator = r"\s(?:-eq|-ne|-[lg][et]|[=!]?=|\\?%|in)\s"
    return any(_DATE.search(test[1]) and re.search(operator, test[1]) for test in tests)
