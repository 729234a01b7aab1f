"""What the manual says about each warning and error code, for the page and for SARIF.

docs/warnings.md and docs/errors.md are installed with the package, so each text is written once.
"""

import re
from functools import cache

from msgspec import Struct

from explainer.resources import DOCS

_WARNING_SECTION = re.compile(r"(?ms)^### ([a-z-]+)\n\n(.+?)\n\n(.+?)(?=^##|\Z)")
_ERROR_ROW = re.compile(r"(?m)^\| `([a-z-]+)` \| (.+?) \| (.+) \|$")
_LINK_TO_OTHER_PAGE = re.compile(r"\[([^\]]+)\]\([^#)][^)]*\)")


class CodeHelp(Struct, frozen=True):
    """The manual's entry for one error or warning code, in Markdown."""

    meaning: str  # one sentence
    advice: str  # an example, and what to do


def read_page(name: str) -> str:
    """Return a page of the manual, such as `errors.md`, as Markdown.

    Links to other pages become text, as those are not installed.
    """
    return _LINK_TO_OTHER_PAGE.sub(r"\1", (DOCS / name).read_text("utf-8"))


@cache
def help_by_code() -> dict[str, CodeHelp]:
    """Return the manual's entry for each error and warning code.

    If an error and a warning share a code, the warning's entry is used.
    """
    entries = [
        *_ERROR_ROW.findall(read_page("errors.md")),
        *_WARNING_SECTION.findall(read_page("warnings.md")),
    ]
    return {code: CodeHelp(meaning, advice.strip()) for code, meaning, advice in entries}
