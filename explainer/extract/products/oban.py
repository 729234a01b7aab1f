"""Finds the jobs in the `crontab:` option of Oban, an Elixir library."""

import re
from collections.abc import Iterator

from explainer.extract.job import Job, Zone, disabled_by
from explainer.extract.line_shapes import looks_like_schedule
from explainer.extract.source.files import read_as
from explainer.extract.source.jobs import code_product, jobs_from_expression
from explainer.extract.source.languages import ELIXIR
from explainer.extract.source.source import Code, Source, once_per_source
from explainer.extract.source.values import entries_around, is_word, resolved
from explainer.extract.source.zones import agreed_zone, evaluate_zone

_ENTRY = r"\{\s*+(?:[\w.@\"\0]|\([^()]*+\))++,\s*+(?P<worker>(?:[A-Z]|__MODULE__)[\w.]*+)\s*+[,}]"


def read(source: Source) -> Iterator[Job]:
    if not source.may_use("Oban") or source.file.name == "test.exs":
        return
    source = read_as(source, ELIXIR)
    # In Oban 1, `crontab:` and `timezone:` stand in the `config` call, without brackets.
    outer_zone = agreed_zone(map(evaluate_zone, source.values_after(r"^  timezone:")))
    zones: dict[Code, Zone | None] = {}
    whole = source.code(0, len(source.text))
    for crontab in source.values_after(r"\bcrontab:"):
        entries = _value(crontab) or crontab
        is_one_list = source.closing_bracket(entries.start) == entries.end - 1
        is_in_plugin = source.opening_around(crontab.start) >= 0
        zone = evaluate_zone(_value(entries_around(crontab).get("timezone")))
        # If the list is put together, as in `base ++ extra`, any entry of the file may be in it.
        zones.setdefault(entries if is_one_list else whole, zone if is_in_plugin else outer_zone)
    listed = [job for code in zones if code != whole for job in _tuple_jobs(code, zones[code])]
    yield from listed
    if whole in zones:
        spans = {job.span for job in listed}
        others = (job for job in _tuple_jobs(whole, zones[whole]) if job.span not in spans)
        yield from (job for job in others if looks_like_schedule(job.text or ""))


def _tuple_jobs(code: Code, zone: Zone | None) -> Iterator[Job]:
    """Yield a job for each tuple such as `{"0 9 * * *", Worker, queue: :mail}`."""
    source = code.source
    for found in re.compile(_ENTRY).finditer(source.masked, code.start, code.end):
        items, options = source.items(found.start())
        if len(items) > 2 and items[2].masked.startswith("["):
            options = source.items(items[2].start)[1]
        own_zone = evaluate_zone(_value(options.get("timezone")))
        is_paused = is_word(options.get("paused"), "true")
        yield from jobs_from_expression(
            _value(items[0]),
            "oban",
            own_zone or zone,
            name=found["worker"],
            disabled=is_paused,
            off_reason=disabled_by("paused: true"),
        )


def _value(code: Code | None) -> Code | None:
    """Resolve an Elixir variable or module attribute, such as `@crontab`, to its value."""
    if code and re.fullmatch(r"@\w++", code.masked):
        return _attributes(code.source).get(code.masked, code)
    return code and (code if code.is_string or "(" in code.masked else resolved(code))


@once_per_source
def _attributes(source: Source) -> dict[str, Code]:
    definitions = re.finditer(r"(?m)^[ \t]*+(@\w++) ", source.masked)
    return {found[1]: source.value_at(found.end()) for found in definitions}


PRODUCT = code_product(read, (ELIXIR,), ("cron",), ("crontab:",))
