"""Template placeholders, and the default values that some of them carry."""

import re

from explainer.extract.line_shapes import looks_like_schedule

# A variable that starts a path, as in `$HOME/bin/job`, belongs to a command.
PLACEHOLDER = re.compile(
    r"\{[{%]|<%|[$#%]\{[^{}]*+\}?+(?!/[A-Za-z])|\$[A-Za-z_(]\w*+(?!/[A-Za-z])"
    r"|^![A-Z]|^\{[\w.-]++\}$|^\*[A-Za-z]\w\w|^(?:__|@|%|<)[A-Za-z][\w.-]*(?:__|@|%|>)"
)
_DEFAULT = re.compile(
    r"""(?:default\W{0,3}?|,\s*+|\|\|\s*+|^!Sub\s++)["']([^"'${}]++)["']"""
    r"|^\\?\$\{[\w.-]++:[-=]?([^{}$]++)\}$"
)


def default_in(text: str, is_zone: bool = False) -> tuple[str, int] | None:
    """The value in `${name:value}` or `{{ name | default "value" }}`, and its offset."""
    for found in _DEFAULT.finditer(text):
        group = found.lastindex or 0
        if "/" in found[group] if is_zone else looks_like_schedule(found[group]):
            return found[group], found.start(group)
    return None
