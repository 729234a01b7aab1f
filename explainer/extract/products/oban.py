"""The `crontab:` of Oban's cron plugin, in Elixir."""

import re
from collections.abc import Iterator

from explainer.extract.job import Job
from explainer.extract.source.files import read_as
from explainer.extract.source.jobs import code_product, jobs_from
from explainer.extract.source.languages import ELIXIR
from explainer.extract.source.source import Code, Source
from explainer.extract.source.values import entries_around, resolved
from explainer.extract.source.zones import agreed_zone, zone_of

_WORKER = r"(?:[A-Z]|__MODULE__)[\w.]*+"


def read(source: Source) -> Iterator[Job]:
    if not source.may_use("Oban") or source.file.name == "test.exs":
        return
    source = read_as(source, ELIXIR)
    for crontab in source.values_after(r"\bcrontab:"):
        # In Oban 1, `crontab:` and `timezone:` stand in the `config` call, without brackets.
        is_in_plugin = source.opening_around(crontab.start) >= 0
        zones = [] if is_in_plugin else source.values_after(r"^  timezone:")
        zone = zone_of(_value(entries_around(crontab).get("timezone")))
        zone = zone or agreed_zone(map(zone_of, zones))
        for entry, options in _tuples_in(_value(crontab) or crontab):
            if len(entry) > 1 and re.fullmatch(_WORKER, entry[1].masked):
                own_zone = zone_of(_value(options.get("timezone")))
                is_paused = "paused" in options and options["paused"].masked == "true"
                yield from jobs_from(
                    _value(entry[0]),
                    "oban",
                    own_zone or zone,
                    name=entry[1].masked,
                    disabled=is_paused,
                )


def _tuples_in(code: Code) -> Iterator[tuple[list[Code], dict[str, Code]]]:
    """Yield the items and the options of each `{"0 9 * * *", Worker, queue: :mail}`."""
    source, at = code.source, code.start
    while (at := source.masked.find("{", at, code.end)) >= 0:
        items, options = source.items(at)
        in_brackets = len(items) > 2 and items[2].masked.startswith("[")
        yield items, source.items(items[2].start)[1] if in_brackets else options
        at = source.close_of(at)


def _value(code: Code | None) -> Code | None:
    """Follow a variable, or a module attribute such as `@crontab [...]`, to its value."""
    if code and re.fullmatch(r"@\w++", code.masked):
        return next(code.source.values_after(rf"^[ \t]*+{code.masked} "), code)
    return code and (code if code.is_string or "(" in code.masked else resolved(code))


PRODUCT = code_product(read, (ELIXIR,), ("cron",), ("crontab:",))
