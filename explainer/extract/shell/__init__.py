"""Date tests in shell commands. The text is parsed and interpreted here, and is never run."""

import re

_DATE = re.compile(r"(?<![\w.-])g?date(?![\w./=-])")
_TEST = re.compile(
    r"(?<![\w.$-])(?:\[\[?\s|\[\[?(?=[\"`$])|(?:test|expr|if|case|let|e?grep)\s)|(?<![$(])\(\("
)


def may_test_date(command: str) -> bool:
    """Tell quickly whether a command has both a call of `date` and something that tests."""
    return "date" in command and bool(_DATE.search(command) and _TEST.search(command))
