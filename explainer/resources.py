"""Paths to the package's templates, static files, translation catalogs and installed docs."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel holds these folders inside the package; a checkout has them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "locales").is_dir() else _PACKAGE.parent

DOCS = _ROOT / "docs"  # a wheel has only warnings.md and errors.md
LOCALES = _ROOT / "locales"
STATIC = _ROOT / "static"
TEMPLATES = _ROOT / "templates"
