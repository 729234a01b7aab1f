"""The Ruby libraries that hand their text to fugit: Sidekiq's schedulers, GoodJob and rufus."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from explainer.extract.source.fugit_words import cron_for, is_phrase, names_zone
from explainer.extract.source.job import CodeJob, Reader, jobs_from
from explainer.extract.source.languages import RUBY
from explainer.extract.source.process_zone import process_zone
from explainer.extract.source.rails_zones import rails_zone
from explainer.extract.source.source import Code, Source
from explainer.extract.source.values import entries, entries_around, is_word, string_of

_LIBRARIES = r"Sidekiq|sidekiq.(?:cron|scheduler)|good_job|GoodJob|Rufus|rufus|Fugit"
_KEY = (
    r'(?:(?<![\w.:])cron:|(?::cron|"cron")\s*+(?:=>|:)|\["cron"\]\s*+(?:\|\|)?=(?!=)|\bjob\.cron =)'
)
_CALL = r"(?:\b(?:scheduler|s)\.(?:schedule_)?cron|Fugit(?:::Cron)?\.(?:do_)?parse(?:_cron)?)\b[ (]"
_OFF = {"status": "disabled", "enabled": "false", "enabled_by_default": "false"}
_CLASS = r"""\b(?:class|klass)["']?\s*+(?::|=>)\s*+["']?[A-Z]"""
# Their YAML files are pasted too. Whole ones have a kind of file.
_CLASS_IN_YAML = r"""(?m)^[ \t]*+class: ++["']?[A-Z][\w:]*+["']?[ \t\r]*+$"""
_KEY_IN_YAML = re.compile(
    r"""(?m)^[ \t]*+(?:cron|schedule): ++["']?((?:[^"'#\r\n]|(?<! )#)++)(?!["'],)"""
)


def read(source: Source) -> Iterator[CodeJob]:
    if source.is_paste and source.has(_CLASS_IN_YAML):
        for found in _KEY_IN_YAML.finditer(source.text):
            value = source.code(*found.span(1))
            yield _for_fugit(CodeJob(value, found[1].strip(), "fugit", value=value))
        return
    if not source.has(_LIBRARIES, _CLASS):
        return
    is_stopped = source.has(r"(?m)^[^#\n]{0,80}enable_cron = false")
    for value in source.values_after(_KEY):
        beside = entries_around(value)
        # `cron:` may also hold the whole table of jobs, or be a flag.
        if entries(value) or is_word(value, "true", "false", "{}"):
            continue
        is_job = "class" in beside or "klass" in beside or string_of(value)
        is_off = any(is_word(beside.get(key), word) for key, word in _OFF.items())
        if is_job:
            yield from _jobs(value, is_off or is_stopped, string_of(beside.get("name")))
    if source.may_use("Rufus|rufus"):
        for value in source.values_after(_CALL):
            yield from _jobs(value.split(r"\bdo\b")[0], False, None)


def _jobs(value: Code, is_off: bool, name: str | None) -> Iterator[CodeJob]:
    return map(_for_fugit, jobs_from(value, "fugit", None, is_off, name))


def _for_fugit(job: CodeJob) -> CodeJob:
    if job.text and is_phrase(job.text):
        line = cron_for(job.text)
        job = replace(job, text=line, is_supported=bool(line))
    if names_zone(job.text):
        return job
    # fugit asks for `TZ` before it asks Rails.
    return replace(job, zone=process_zone(job.code.source) or rails_zone(job.code.source))


READERS = [Reader((RUBY,), ("cron", "class: ", "Fugit"), read)]
