"""Finds the expressions passed to the Python package croniter."""

import re
from collections.abc import Iterator
from typing import Any

from explainer.dialects import DIALECTS
from explainer.extract.job import Job, dialect_variant, mark_unsupported
from explainer.extract.source.jobs import code_product, jobs_from_expression
from explainer.extract.source.languages import PYTHON
from explainer.extract.source.source import Call, Source
from explainer.extract.source.values import is_word, resolved
from explainer.extract.source.zones import zone_of_date

_SWITCHES = ("day_or", "second_at_beginning", "implement_cron_bug", "expand_from_start_time")


def read(source: Source) -> Iterator[Job]:
    for call in source.calls(r"croniter(?:_range|\.is_valid|\.match(?:_range)?)?"):
        if call.method == "croniter_range":
            text, start = call.argument(2, "expr_format"), call.argument(0, "start")
        else:
            text = call.argument(0, "expr_format", "expression", "cron_expression")
            start = call.argument(1, "start_time", "testdate", "from_datetime")
        zone = zone_of_date(start) if start else None
        differences = _read_switches(call)
        # A naive start gives naive times, which are mostly the machine's.
        if start and not zone and "utcnow" not in resolved(start).masked:
            differences["utc_by_default"] = False
        dialect = (
            dialect_variant("croniter", "croniter", **differences) if differences else "croniter"
        )
        for job in jobs_from_expression(text, dialect, zone, at=call.code):
            if job.text:  # an expression that is not in the code is mostly one that a user typed
                yield job if _is_supported(call, job.text) else mark_unsupported(job)


def _read_switches(call: Call) -> dict[str, Any]:
    """Translate croniter's keyword arguments, such as `day_or=False`, to `Dialect` fields."""
    keywords, differences = call.keywords, dict[str, Any]()
    if is_word(keywords.get("implement_cron_bug"), "true"):
        differences["day_rule"] = "leading-star"
    if is_word(keywords.get("day_or"), "false"):
        differences["day_rule"] = "both"
    if is_word(keywords.get("second_at_beginning"), "true"):
        *five, second, year = DIALECTS["croniter"].fields
        differences["fields"] = (second, *five, year)
    return differences


def _is_supported(call: Call, text: str) -> bool:
    """Return True unless a croniter call uses a hashed field, or an option we cannot evaluate.

    `text` is the call's cron expression.
    """
    switches = [call.keywords[key] for key in _SWITCHES if key in call.keywords]
    return (
        all(is_word(each, "true", "false") for each in switches)
        and not is_word(call.keywords.get("expand_from_start_time"), "true")
        and not ("hash_id" in call.keywords and re.search(r"(?i)\bH\b|@", text))
    )


PRODUCT = code_product(read, (PYTHON,), ("cron",), ("croniter",))
