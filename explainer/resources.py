"""Paths to the package's templates, static files and translation catalogs."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel holds these folders inside the package; a checkout has them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "locales").is_dir() else _PACKAGE.parent

LOCALES = _ROOT / "locales"
STATIC = _ROOT / "static"
TEMPLATES = _ROOT / "templates"
