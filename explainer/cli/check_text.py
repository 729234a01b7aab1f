"""`check`'s report as text."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby

import click

from explainer.check.report import Change, Finding, Report, Skipped
from explainer.check.wording import (
    describe_groups,
    describe_peak,
    describe_week,
    format_expression,
    format_next_run,
    format_place,
    format_scheduler,
    printable,
    viewers_zone,
)
from explainer.cli.columns import GAP, align, align_wrapped, column_widths, measure, wrap
from explainer.describe import Translator

_COLOURS = {"error": "red", "warning": "yellow", "unchecked": "cyan"}
_INDENT = "    "
_NARROWEST_NAME, _NARROWEST_SENTENCE = 16, 26


def finding_notes(finding: Finding) -> Iterator[tuple[str, str, str, str | None]]:
    """Yield the level, code, message and fix of a finding's error and of each of its warnings."""
    if error := finding.error:
        yield finding.status, error.code, error.message, error.fix
    for warning in finding.concerns:
        yield "warning", warning.code, warning.message, warning.fix


def change_lines(change: Change, words: Translator) -> list[str]:
    before, after = (each and _in_one_line(each, words) for each in (change.before, change.after))
    if not before:
        return [words.say("check", "Added: {schedule}", schedule=after)]
    if not after:
        return [words.say("check", "Removed: {schedule}", schedule=before)]
    return [
        words.say("check", "Before: {schedule}", schedule=before),
        words.say("check", "After: {schedule}", schedule=after),
    ]


class TextReport:
    """Formats the parts of a check report as text. A part with nothing to say is an empty string.

    With a `width`, the text is fitted to a terminal. Without one it is for a pipe or a log: no line
    is wrapped, and each job's line starts with `file:line:`.
    """

    def __init__(self, words: Translator, width: int | None = None) -> None:
        self._words = words
        self._width = width

    def jobs(self, findings: list[Finding]) -> str:
        """List the jobs, one to a line, file by file."""
        if not findings:
            return ""
        # A chart's template leads to jobs in its values, so a file's jobs may not be adjacent.
        order = {file: n for n, file in enumerate(dict.fromkeys(f.file for f in findings))}
        findings = sorted(findings, key=lambda finding: (order[finding.file], finding.line))
        lines = self._fitted_jobs(findings, self._width) if self._width else self._jobs(findings)
        return "\n".join(lines)

    def _jobs(self, findings: list[Finding]) -> Iterator[str]:
        rows = [
            (self._place(f), *self._cells(f, shows_zone=True), format_scheduler(f, self._words))
            for f in findings
        ]
        widths = column_widths(rows)
        for finding, row in zip(findings, rows, strict=True):
            yield GAP.join([align(row, widths), *_remarks(finding)])

    def _fitted_jobs(self, findings: list[Finding], width: int) -> Iterator[str]:
        """Yield the job list for a terminal that is `width` columns wide.

        Each file has a heading, with the scheduler and zone that most of its jobs have.
        """
        digits = len(str(max(finding.line for finding in findings)))
        rows = [(f"{f.line:>{digits + 2}}:", *self._cells(f, shows_zone=False)) for f in findings]
        # If the widest cells fit, no row needs to be wrapped.
        widest = [max(map(measure, column)) for column in zip(*rows, strict=True)]
        widths = widest if _fit(widest, width) == widest else _fit(column_widths(rows), width)
        indent = " " * widths[0] + GAP
        if zone := next(filter(None, map(viewers_zone, findings)), None):
            title = f"{self._words.say('check table', 'Next run')} ({self._words.literal(zone)})"
            yield (
                " " * min(sum(n + len(GAP) for n in widths[:-1] if n), width - measure(title))
                + title
            )
        for file, group in groupby(zip(findings, rows, strict=True), lambda pair: pair[0].file):
            pairs = list(group)
            settings = Counter(self._setting(finding) for finding, _ in pairs if finding.timezone)
            usual = settings.most_common(1)[0][0] if settings else self._setting(pairs[0][0])
            heading = click.style(printable(file or ""), bold=True)
            yield f"{heading}  ({usual})" if usual else heading
            for finding, row in pairs:
                yield from align_wrapped(row, widths)
                setting = self._setting(finding)
                is_usual = setting in ("", usual) or usual.startswith(f"{setting}, ")
                for remark in _remarks(finding) if is_usual else [setting, *_remarks(finding)]:
                    lines = wrap(remark, max(width - len(indent), _NARROWEST_SENTENCE))
                    yield from (indent + click.style(line, dim=True) for line in lines)

    def _cells(self, finding: Finding, shows_zone: bool) -> tuple[str, str, str, str]:
        """Return a job's table cells: name, expression, description, and next run or status.

        With `shows_zone`, the cells also name the job's time zone.
        """
        words = self._words
        meaning = finding.description
        if not meaning and finding.error and finding.status == "unchecked":
            meaning = finding.error.message
        if finding.error:
            state = click.style(finding.status, fg=_COLOURS[finding.status])
        elif finding.disabled:
            state = words.say("check table", "switched off")
        else:
            state = format_next_run(finding, words, shows_zone)
        if shows_zone and finding.timezone and (viewers_zone(finding) or not finding.next_run):
            meaning = f"{meaning} ({words.literal(finding.timezone)})"
        return finding.name or "", format_expression(finding), meaning or "", state

    def _setting(self, finding: Finding) -> str:
        parts = format_scheduler(finding, self._words), finding.timezone
        return ", ".join(filter(None, parts))

    def change(self, change: Change) -> str:
        lines = change_lines(change, self._words)
        if (after := change.after) and (run := after.next_run):
            say, zone = self._words.say, self._words.literal(str(run.tzinfo))
            values = {"moment": self._words.moment(run), "zone": zone}
            lines.append(
                say("check", "Next run, as an example: {moment} ({zone})", **values)
                if after.is_example
                else say("check", "Next run: {moment} ({zone})", **values)
            )
        if after:
            lines += [remark for remark in _remarks(after) if remark != after.off_reason]
        return self._paragraph(self._label(change.latest), lines)

    def timeline(self, report: Report) -> Iterator[str]:
        words, timeline = self._words, report.timeline
        nothing = [words.say("check", "None in the coming week.")]
        yield self._wrapped(describe_week(timeline, words))
        peaks = [(words.time(peak.hour, 0), describe_peak(peak, words)) for peak in timeline.peaks]
        lines = [align(row, column_widths(peaks)) for row in peaks]
        yield self._paragraph(words.say("heading", "Busiest hours"), lines or nothing)
        lines = []
        for group in describe_groups(timeline, words):
            members = [self._label(report.schedules[index]) for index in group.schedules]
            lines.append(f"{group.moment}: {group.size}")
            lines += [f"  {each}" for each in (*members, group.others) if each]
        yield self._paragraph(words.say("heading", "Jobs that start together"), lines or nothing)

    def skipped(self, skipped: list[Skipped]) -> str:
        lines = [f"{self._place(each)} {each.reason}" for each in skipped]
        heading = self._words.say("heading", "Not read, but may hold schedules")
        return self._paragraph(heading, lines) if lines else ""

    def problems(self, findings: list[Finding]) -> str:
        """List the warnings and then the errors, as a compiler does: `file:line: error ...`."""
        alike = defaultdict(list)
        for finding in findings:
            for note in finding_notes(finding):
                alike[note].append(finding)
        lines = []
        for level, code, message, fix in sorted(alike, key=lambda note: note[0] == "error"):
            mark = click.style(f"{level} [{code}]", fg=_COLOURS[level])
            affected = [] if level == "unchecked" else alike[level, code, message, fix]
            for finding in affected:
                subject = ", ".join(filter(None, (finding.name, format_expression(finding))))
                start = f"{self._place(finding)} {mark} {subject}".rstrip()
                if self._width and finding is not affected[-1]:
                    lines.append(start)  # a terminal gets the message once, after all its places
                    continue
                lines.append(self._wrapped(f"{start}{':' * bool(subject)} {message}", _INDENT))
                if fix:
                    fixed = f"\n{_INDENT}  ".join(map(printable, fix.split("\n")))
                    lines.append(f"{_INDENT}→ {fixed}")
        return "\n".join(lines)

    def summary(
        self, findings: list[Finding], skipped: list[Skipped], changes: list[Change] | None
    ) -> str:
        words, statuses = self._words, Counter(finding.status for finding in findings)
        totals = words.say(
            "check",
            "Schedules: {schedules}. Errors: {errors}. Warnings: {warnings}. "
            "Unchecked: {unchecked}.",
            schedules=len(findings),
            errors=statuses["error"],
            warnings=sum(len(finding.concerns) for finding in findings),
            unchecked=statuses["unchecked"],
        )
        doubts = words.say(
            "check",
            "Guessed: {guessed}. Assumed: {assumed}. Skipped: {skipped}.",
            guessed=sum(finding.guessed for finding in findings),
            assumed=sum(bool(finding.assumed) for finding in findings),
            skipped=len(skipped),
        )
        line = words.joined(totals, doubts)
        lines = [totals, doubts] if self._width and measure(line) > self._width else [line]
        if changes is not None:
            counts = Counter[str](change.change for change in changes)
            values = {name: counts[name] for name in ("added", "removed", "changed")}
            changed = words.say(
                "check", "Added: {added}. Removed: {removed}. Changed: {changed}.", **values
            )
            lines.insert(0, changed)
        return "\n".join(lines)

    def _place(self, found: Finding | Skipped) -> str:
        return f"{format_place(found.file, found.line, self._words)}:"

    def _label(self, finding: Finding) -> str:
        parts = self._place(finding), finding.name, format_expression(finding)
        return GAP.join(filter(None, parts))

    def _paragraph(self, heading: str, lines: list[str]) -> str:
        indented = (self._wrapped(_INDENT + line, _INDENT * 2) for line in lines)
        return "\n".join([click.style(heading, bold=True), *indented])

    def _wrapped(self, line: str, indent: str = "") -> str:
        """Wrap a line on a terminal. A long path stays whole, so that it can be clicked."""
        if not self._width:
            return line
        return "\n".join(wrap(line, self._width, indent, splits_words=not line.isascii()))


def _fit(widths: list[int], room: int) -> list[int]:
    """Shrink the job table's column widths to fit a terminal that is `room` characters wide.

    The expression column is dropped first, since the description says the same.
    """
    line, name, expression, sentence, run = widths

    def excess() -> int:
        columns = [each for each in (line, name, expression, sentence, run) if each]
        return max(sum(columns) + len(GAP) * (len(columns) - 1) - room, 0)

    run = min(run, max(room // 3 + 2, _NARROWEST_NAME))
    expression = 0 if excess() else expression
    name = min(name, max(name - excess(), room // 4))
    sentence = min(sentence, max(sentence - excess(), _NARROWEST_SENTENCE))
    name = min(name, max(name - excess(), _NARROWEST_NAME))
    return [line, name, expression, sentence, run]


def _remarks(finding: Finding) -> list[str]:
    """Return the notes to print with a job: why it is off or unchecked, and what was assumed."""
    error = finding.error if finding.status == "unchecked" and finding.description else None
    reasons = finding.off_reason, error.message if error else None
    return [*filter(None, reasons), *finding.assumed]


def _in_one_line(finding: Finding, words: Translator) -> str:
    said = finding.description or (finding.error.message if finding.error else "")
    within = ", ".join(filter(None, (format_expression(finding), finding.timezone)))
    line = f"{said} ({words.literal(within)})" if within else said
    return f"{line} – {finding.off_reason}" if finding.off_reason else line
