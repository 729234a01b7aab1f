"""Recognises template placeholders such as `${AT:-@daily}`, and reads their names and defaults."""

import re

from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.line_shapes import looks_like_schedule

# A variable that starts a path, as in `$HOME/bin/job`, belongs to a command.
PLACEHOLDER = lazy_regex(
    r"\{[{%]|<%|[$#%]\{[^{}]*+\}?+(?!/[A-Za-z])|\$[A-Za-z_(]\w*+(?!/[A-Za-z])"
    r"|^![A-Z]|^\{[\w.-]++\}$|^\*[A-Za-z]\w\w|^(?:__|@|%|<)[A-Za-z][\w.-]*(?:__|@|%|>)"
)
_DEFAULT = lazy_regex(
    r"""(?:default\W{0,3}?|,\s*+|\|\|\s*+|^!Sub\s++)["']([^"'${}]++)["']"""
    r"|^\\?\$\{[\w.-]++:[-=]?([^{}$]++)\}$"
)
_VARIABLE = lazy_regex(
    r"(?:\{\{-?|<%=|\$\{|\$\(|^\{)\s*+(?:(?:env|opt|self|param):)?"
    r"([$@.]?[A-Za-z_][\w.-]{0,80}+)(?=\s*+(?:[|:,)}]|-?[%}]))"
    r"""|(?:ENV(?:\.fetch\(|\[)|lookup\(["']env["'], *+)["'](\w{1,80}+)["']"""
    r"|^%([\w.:-]{1,80}+)%$|\$([A-Z_][A-Z_0-9]{0,80}+)\b"
)


def placeholder_name(text: str) -> str | None:
    """Return the variable name in the first placeholder: `AT` for `${AT:-@daily}` or `{{ AT }}`."""
    found = _VARIABLE.search(text[:2000])
    return found[found.lastindex or 0] if found else None


def placeholder_default(text: str, is_zone: bool = False) -> tuple[str, int] | None:
    """Return the default in `${name:value}` or `{{ name | default "value" }}`, and its offset.

    The default must look like a schedule or, with `is_zone`, a time zone; otherwise the result is
    None.
    """
    if re.search(r"\b(?:ternary|replace|if)\b", text):
        return None  # what follows a comma there is no default
    for found in _DEFAULT.finditer(text):
        group = found.lastindex or 0
        if "/" in found[group] if is_zone else looks_like_schedule(found[group]):
            return found[group], found.start(group)
    return None
