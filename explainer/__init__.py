"""A true sentence and the exact next runs for any scheduler's cron expression."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from explainer.check.report import Report as Report
    from explainer.conversion import Conversion as Conversion
    from explainer.dialects import DialectName as DialectName
    from explainer.errors import ScheduleError as ScheduleError
    from explainer.errors import Workaround as Workaround
    from explainer.usecases.check import check_text as check_text
    from explainer.usecases.compare import Comparison as Comparison
    from explainer.usecases.compare import compare as compare
    from explainer.usecases.compose import Composition as Composition
    from explainer.usecases.compose import compose as compose
    from explainer.usecases.convert import convert as convert
    from explainer.usecases.explain import Explanation as Explanation
    from explainer.usecases.explain import explain as explain
    from explainer.usecases.parse import Schedule as Schedule
    from explainer.usecases.parse import is_valid as is_valid
    from explainer.usecases.parse import parse as parse
    from explainer.usecases.why import Verdict as Verdict
    from explainer.usecases.why import why as why

# Each name is imported on first use, so that a program pays only for what it calls.
_NAMES_BY_MODULE = {
    "explainer.conversion": "Conversion",
    "explainer.dialects": "DialectName",
    "explainer.errors": "ScheduleError Workaround",
    "explainer.check.report": "Report",
    "explainer.usecases.check": "check_text",
    "explainer.usecases.compare": "Comparison compare",
    "explainer.usecases.compose": "Composition compose",
    "explainer.usecases.convert": "convert",
    "explainer.usecases.explain": "Explanation explain",
    "explainer.usecases.parse": "Schedule is_valid parse",
    "explainer.usecases.why": "Verdict why",
}
__all__ = sorted(" ".join(_NAMES_BY_MODULE.values()).split())


def __getattr__(name: str) -> object:
    for module, names in _NAMES_BY_MODULE.items():
        if name in names.split():
            globals()[name] = getattr(import_module(module), name)
            return globals()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
