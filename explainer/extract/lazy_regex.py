"""Regular expressions that are compiled on first use.

The reader has hundreds of them, and any one text needs only a few. Compiling them all on import
would make the command line start a third slower.
"""

import re
from typing import cast


class _LazyPattern:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> object:
        value = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, value)  # so the next call goes straight to the compiled pattern
        return value


def lazy_regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Like `re.compile`, but compile the pattern only when one of its methods is first used.

    Call `PATTERN.search(text)`. The functions of `re`, as in `re.search(PATTERN, text)`, refuse it.
    """
    return cast("re.Pattern[str]", _LazyPattern(pattern, flags))
