"""Collects all warning rules and applies them to a job. docs/warnings.md lists the codes."""

from collections.abc import Sequence
from functools import cache

from explainer.describe import Translator
from explainer.diagnose.warnings import (
    clock_changes,
    day_fields,
    defects,
    field_order,
    job_facts,
    misread_text,
    no_next_run,
    platforms,
    steps,
    stray_stars,
    time_zones,
    undocumented,
    weekday_numbers,
)
from explainer.diagnose.warnings.case import Case, build_whole
from explainer.diagnose.warnings.defects import defect_warnings, doubt_label
from explainer.diagnose.warnings.entries import ENTRIES, Advice, WarningRule
from explainer.diagnose.warnings.weekday_numbers import weekday_numbering_note
from explainer.extract.job import Trait
from explainer.syntax import Dialect
from explainer.syntax.fields import DAY_FIELDS

__all__ = [
    "CODES",
    "Advice",
    "Case",
    "collect_warnings",
    "command_faults",
    "defect_warnings",
    "doubt_label",
    "weekday_numbering_note",
]

# Mistakes in the text come first, then what the clock, the platform and the engine do.
_MODULES = (
    *(misread_text, steps, field_order, stray_stars, day_fields, weekday_numbers),
    *(no_next_run, clock_changes, platforms, time_zones, undocumented, defects),
)
_ENTRIES = [each for at in _MODULES for each in ENTRIES if each.check.__module__ == at.__name__]
CODES = (
    *dict.fromkeys(code for entry in _ENTRIES for code in entry.codes),
    *job_facts.FACT_WARNINGS,
    *job_facts.MESSAGES,
)
_COMMAND_FAULTS = (
    "unescaped-percent",
    "date-test-needs-bash",
    "date-test-needs-gnu",
    "date-test-octal",
)
# Each fix repeats the whole expression, so many lines are corrected a few at a time.
_MOST_FAULTY_LINES = 3


def collect_warnings(case: Case, words: Translator) -> list[Advice]:
    """Return the warnings about a job, except any that are silenced, as by an ignore comment.

    A disabled job gets none about its schedule. If the scheduler is a guess, none has a fix.
    """
    reading, job = case.reading, case.reading.job
    facts = job_facts.list_facts(case, words)
    if case.disabled:
        found = [Advice(job_facts.SWITCHED_OFF, facts[job_facts.SWITCHED_OFF])]
    else:
        found = [] if job.is_window else _schedule_warnings(case, words)
        found += [Advice(code, facts[code]) for code in facts if code in job_facts.FACT_WARNINGS]
        found += job_facts.comment_warnings(case, words)
    found += job_facts.remark_warnings(job, reading.parsed.dialect, words)
    if reading.guessed:
        found = [Advice(each.code, each.message) for each in found]
    return job_facts.drop_silenced(found, job)


def command_faults(case: Case, words: Translator) -> list[Advice]:
    """Return the warnings that a job's command may fail before it does its work.

    An example is an unescaped `%` in a crontab, where cron cuts the command short.
    """
    if not (case.reading.is_tested or "%" in (case.reading.command or "")):
        return []
    return [each for each in collect_warnings(case, words) if each.code in _COMMAND_FAULTS]


def _schedule_warnings(case: Case, words: Translator) -> list[Advice]:
    whole, reading = build_whole(case, words), case.reading
    for_fields, for_lines, for_whole = _applicable_rules(
        whole.dialect, reading.job.traits, reading.guessed
    )
    found: list[Advice] = []
    faulty_lines = 0
    for line in whole.lines:
        before = len(found)
        for field in line.fields.values():
            text = field.text
            if not (text == "*" or text.isdigit() or (text == "?" and field.name in DAY_FIELDS)):
                _apply(for_fields, found, line, field)
        _apply(for_lines, found, line)
        faulty_lines += len(found) > before
        if faulty_lines == _MOST_FAULTY_LINES:
            break
    _apply(for_whole, found, whole)
    return list(dict.fromkeys(found)) if whole.lines[1:] else found


@cache
def _applicable_rules(
    dialect: Dialect, traits: frozenset[Trait], guessed: bool
) -> list[list[WarningRule]]:
    applying = [
        each
        for each in _ENTRIES
        if each.trait in (None, *traits)
        and each.only(dialect)
        and (each.for_any_scheduler or not guessed)
    ]
    scopes = ("field", "line", "whole")
    return [[entry for entry in applying if entry.scope == scope] for scope in scopes]


def _apply(entries: Sequence[WarningRule], found: list[Advice], *subject: object) -> None:
    for entry in entries:
        if result := entry.check(*subject):
            result = (result, None) if isinstance(result, str) else result
            found += result if isinstance(result, list) else [Advice(entry.codes[0], *result)]
