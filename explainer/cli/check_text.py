"""`check`'s report for a terminal."""

from collections import Counter
from collections.abc import Iterator

import click

from explainer.check.report import Change, Finding, Report, Skipped
from explainer.describe import Words

_COLOURS = {"error": "red", "warning": "yellow", "unchecked": "cyan"}
_MOST_LISTED = 10


def notes_of(finding: Finding) -> Iterator[tuple[str, str, str, str | None]]:
    """Level, code, message and fix."""
    if error := finding.error:
        yield finding.status, error.code, error.message, error.fix
    for warning in finding.concerns:
        yield "warning", warning.code, warning.message, warning.fix


def finding_text(finding: Finding, words: Words) -> str:
    lines = [finding.description] if finding.description else []
    if finding.disabled:
        lines.append(_switched_off(words))
    return _paragraph(_heading(finding, words), [*lines, *_details(finding, words)])


def change_text(change: Change, words: Words) -> str:
    details = _details(change.after, words) if change.after else ()
    return _paragraph(_heading(change.latest, words), [*change_lines(change, words), *details])


def change_lines(change: Change, words: Words) -> list[str]:
    before, after = (each and _in_one_line(each, words) for each in (change.before, change.after))
    if not before:
        return [words.say("check", "Added: {schedule}", schedule=after)]
    if not after:
        return [words.say("check", "Removed: {schedule}", schedule=before)]
    return [
        words.say("check", "Before: {schedule}", schedule=before),
        words.say("check", "After: {schedule}", schedule=after),
    ]


def skipped_text(skipped: list[Skipped], words: Words) -> str:
    lines = [f"{_printable(each.file or '')}:{each.line}: {each.reason}" for each in skipped]
    return _paragraph(words.say("heading", "Not read, but may hold schedules"), lines)


def timeline_texts(report: Report, words: Words) -> Iterator[str]:
    timeline, nothing = report.timeline, [words.say("check", "None in the coming week.")]
    zone = words.literal(timeline.timezone)
    hours = [timeline.hours[index] for index in timeline.busiest]
    lines = [
        f"{words.moment(hour.start)}: "
        + words.count("check table", "{n} run", "{n} runs", hour.runs)
        for hour in hours
        if hour.runs > 1
    ]
    yield _paragraph(f"{words.say('heading', 'Busiest hours')} ({zone})", lines or nothing)
    lines = []
    for group in timeline.together:
        times = words.count("check table", "{n} time this week", "{n} times this week", group.times)
        members = [report.schedules[index] for index in group.schedules]
        lines.append(f"{words.moment(group.first)}: {times}")
        lines += [f"  {_heading(member, words)}" for member in members[:_MOST_LISTED]]
        lines += [f"  … +{len(members) - _MOST_LISTED}"] * (len(members) > _MOST_LISTED)
    heading = words.say("heading", "Jobs that start together")
    yield _paragraph(f"{heading} ({zone})", lines or nothing)


def summary_text(findings: list[Finding], words: Words) -> str:
    statuses = Counter(finding.status for finding in findings)
    return words.say(
        "check",
        "Schedules: {schedules}. Errors: {errors}. Warnings: {warnings}. Unchecked: {unchecked}.",
        schedules=len(findings),
        errors=statuses["error"],
        warnings=sum(len(finding.concerns) for finding in findings),
        unchecked=statuses["unchecked"],
    )


def changes_summary_text(changes: list[Change], words: Words) -> str:
    counts = Counter[str](change.change for change in changes)
    return words.say(
        "check",
        "Added: {added}. Removed: {removed}. Changed: {changed}.",
        **{name: counts[name] for name in ("added", "removed", "changed")},
    )


def _heading(finding: Finding, words: Words) -> str:
    heading = click.style(f"{_printable(finding.file or '')}:{finding.line}:", bold=True)
    if finding.expression:
        heading += " " + _expression(finding)
    if finding.guessed and finding.expression:
        heading += f"  ({words.say('check', 'scheduler unknown')})"
    elif finding.scheduler:
        heading += f"  ({finding.scheduler})"
    return f"{heading}  {finding.name}" if finding.name else heading


def _details(finding: Finding, words: Words) -> Iterator[str]:
    if run := finding.next_run:
        values = {"moment": words.moment(run), "zone": words.literal(str(run.tzinfo))}
        yield (
            words.say("check", "Next run, as an example: {moment} ({zone})", **values)
            if finding.is_example
            else words.say("check", "Next run: {moment} ({zone})", **values)
        )
    yield from finding.assumed
    for level, code, message, fix in notes_of(finding):
        yield f"{click.style(f'{level} [{code}]', fg=_COLOURS[level])} {message}"
        if fix:
            yield "  → " + "\n        ".join(map(_printable, fix.split("\n")))


def _in_one_line(finding: Finding, words: Words) -> str:
    said = finding.description or (finding.error.message if finding.error else "")
    within = ", ".join(filter(None, (_expression(finding), finding.timezone)))
    line = f"{said} ({words.literal(within)})" if within else said
    return f"{line} – {_switched_off(words)}" if finding.disabled else line


def _switched_off(words: Words) -> str:
    return words.say("check", "This job is switched off.")


def _expression(finding: Finding) -> str:
    return _printable((finding.expression or "").replace("\n", " | "))


def _paragraph(heading: str, lines: list[str]) -> str:
    return "\n    ".join([heading, *lines]) + "\n"


def _printable(text: str) -> str:
    """File names and refused text come from the repository, and must not drive the terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else "�" for c in text)
