"""Jinja, set up to draw the page on every keystroke.

Values are escaped by `finalize` rather than by `autoescape`, which makes a Markup object of each.
To a template the only difference is that a macro gives plain text, whose values are escaped
already, so a call of one ends in `| safe`.
"""

import re
from collections.abc import Callable
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

_INCLUDE = re.compile(r'\{% include "([^"]+)" %\}\n?')


def environment_for(folder: Path) -> Environment:
    return Environment(
        loader=_InliningLoader(folder),
        finalize=_escaped,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        undefined=StrictUndefined,
    )


class _InliningLoader(FileSystemLoader):
    """Writes each included file in its place, since an include copies the whole context."""

    def get_source(
        self, environment: Environment, template: str
    ) -> tuple[str, str, Callable[[], bool]]:
        source, path, is_current = super().get_source(environment, template)
        whole = _INCLUDE.sub(lambda found: self.get_source(environment, found[1])[0], source)
        return whole, path, is_current


def _escaped(value: object) -> object:
    if type(value) is str:
        has_markup = "&" in value or "<" in value or ">" in value or '"' in value or "'" in value
        return escape(value) if has_markup else value
    return value if type(value) is int or type(value) is Markup else escape(value)
