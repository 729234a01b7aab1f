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
    """Return a regex like `re.compile` does, but compile it only when it is first used.

    Call its methods, as in `PATTERN.search(text)`; `re.search(PATTERN, text)` does not work.
    """
    return cast("re.Pattern[str]", _LazyPattern(pattern, flags))
