"""Finds the jobs in Ruby code for Sidekiq's schedulers, GoodJob and rufus, which all use fugit."""

from collections.abc import Iterator

from msgspec.structs import replace

from explainer.extract.job import Job, disabled_by, mark_unsupported
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.products.fugit_phrases import is_phrase, names_zone, phrase_to_cron
from explainer.extract.products.rails_zones import rails_zone
from explainer.extract.source.jobs import code_product, jobs_from_expression
from explainer.extract.source.languages import RUBY
from explainer.extract.source.process_zone import process_zone
from explainer.extract.source.source import Code, Source
from explainer.extract.source.values import entries, entries_around, evaluate_string, is_word

_LIBRARIES = r"Sidekiq|sidekiq.(?:cron|scheduler)|good_job|GoodJob|Rufus|rufus|Fugit"
_KEY = (
    r'(?:(?<![\w.:])cron:|(?::cron|"cron")\s*+(?:=>|:)|\["cron"\]\s*+(?:\|\|)?=(?!=)|\bjob\.cron =)'
)
_CALL = r"(?:\b(?:scheduler|s)\.(?:schedule_)?cron|Fugit(?:::Cron)?\.(?:do_)?parse(?:_cron)?)\b[ (]"
_OFF = {"status": "disabled", "enabled": "false", "enabled_by_default": "false"}
_CLASS = r"""\b(?:class|klass)["']?\s*+(?::|=>)\s*+["']?[A-Z]"""
_YAML_KEY = lazy_regex(r"(?m)^[ \t]*+cron: *+\Z")


def read(source: Source) -> Iterator[Job]:
    if not source.has(_LIBRARIES, _CLASS):
        return
    is_stopped = source.has(r"(?m)^[^#\n]{0,80}enable_cron = false")
    for value in source.values_after(_KEY):
        beside = entries_around(value)
        # `cron:` may also hold the whole table of jobs, or be a flag.
        if entries(value) or is_word(value, "true", "false", "{}") or _is_yaml(value):
            continue
        is_job = "class" in beside or "klass" in beside or evaluate_string(value)
        switches = (
            f"{key}: {word}" for key, word in _OFF.items() if is_word(beside.get(key), word)
        )
        switch = next(switches, "enable_cron = false" if is_stopped else "")
        if is_job:
            yield from _jobs(value, switch, evaluate_string(beside.get("name")))
    if source.may_use("Rufus|rufus"):
        for value in source.values_after(_CALL):
            yield from _jobs(value.split(r"\bdo\b")[0], "", None)


def _is_yaml(value: Code) -> bool:
    """Return True if a pasted `cron:` value looks like a line of YAML, not a Ruby hash entry."""
    source = value.source
    is_listed = source.opening_around(value.start) >= 0 or source.masked.startswith(",", value.end)
    return source.is_fragment and not is_listed and bool(_YAML_KEY.search(value.before(80)))


def _jobs(value: Code, switch: str, name: str | None) -> Iterator[Job]:
    for job in jobs_from_expression(
        value, "fugit", disabled=bool(switch), off_reason=disabled_by(switch), name=name
    ):
        if job.text and is_phrase(job.text):
            line = phrase_to_cron(job.text)
            job = replace(job, text=line, is_verbatim=False) if line else mark_unsupported(job)
        if not names_zone(job.text):
            # fugit asks for `TZ` before it asks Rails.
            zone = process_zone(value.source) or rails_zone(value.source, "time_zone")
            job = replace(job, zone=zone)
        yield job


PRODUCT = code_product(read, (RUBY,), ("cron", "fugit"), ("cron", "Fugit"))
