"""A report's jobs as a document for people: a Markdown table, or CSV for a spreadsheet."""

import csv
import io
import re
from collections.abc import Callable

from msgspec import Struct

from explainer.check.report import Finding
from explainer.check.wording import (
    format_expression,
    format_next_run,
    format_place,
    format_scheduler,
    printable,
    viewers_zone,
)
from explainer.describe import Translator

_CSV_COLUMNS = (
    *("name", "place", "description", "timezone", "next_run"),
    *("expression", "scheduler", "status", "notes"),
)
# Where a spreadsheet would start a formula. In many regions it splits cells at semicolons too.
_FORMULA_START = re.compile(r"""(?:^|(?<=;))(?=[\s"]*+[-=+@－＝＋＠])""")
_NUMBER_OR_DATE = re.compile(r"[\d.,:/eE%-]++")
# What starts markup, or a link that a renderer makes by itself. `snake_case` is never emphasis.
_MARKUP = re.compile(r"[\\`*\[\]|~$#@{]|(?<![^\W_])_|_(?![^\W_])|:(?=[/a-z+])|(?<=[Ww]{3})\.")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
# Within a table, renderers disagree about these, even between backticks.
_UNSAFE_IN_CODE = re.compile(r"[\\`|<>\[]")


class DocumentFormat(Struct, frozen=True):
    write: Callable[[list[Finding], Translator], str]
    extension: str
    media_type: str


def write_markdown(findings: list[Finding], words: Translator) -> str:
    """Return the findings as a table in GitHub's Markdown, with a row for each schedule.

    It has a column of notes only if a job has one.
    """
    headings = [
        words.say("check table", "Name"),
        words.say("check table", "Place"),
        words.say("check table", "Schedule"),
        words.say("check table", "Meaning"),
        words.say("check table", "Time zone"),
        words.say("check table", "Next run"),
        words.say("check table", "Notes"),
    ]
    rows = [_markdown_row(finding, words) for finding in findings]
    count = len(headings) - (not any(row[-1] for row in rows))
    table = [headings, ["---"] * count, *rows]
    return "".join(f"| {' | '.join(row[:count])} |\n" for row in table)


def write_csv(findings: list[Finding], words: Translator) -> str:
    """Return the findings as CSV, with a row for each schedule.

    The headings and `next_run` (ISO 8601) are the same in every language.
    """
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(_CSV_COLUMNS)
    for finding in findings:
        cells = (
            finding.name,
            format_place(finding.file, finding.line, words),
            finding.description,
            finding.timezone,
            finding.next_run.isoformat() if finding.next_run else None,
            format_expression(finding),
            format_scheduler(finding, words),
            "disabled" if finding.disabled and finding.status == "ok" else finding.status,
            _join_notes(finding, words, _example_mark(finding, words)),
        )
        writer.writerow(_as_spreadsheet_text(cell or "") for cell in cells)
    return output.getvalue()


FORMATS = {
    "markdown": DocumentFormat(write_markdown, "md", "text/markdown"),
    "csv": DocumentFormat(write_csv, "csv", "text/csv"),
}


def _markdown_row(finding: Finding, words: Translator) -> list[str]:
    schedule = _as_markdown_code(format_expression(finding))
    if scheduler := format_scheduler(finding, words):
        schedule = f"{schedule} ({_as_markdown_text(scheduler)})".lstrip()
    return [
        _as_markdown_code(finding.name or ""),
        _as_markdown_code(format_place(finding.file, finding.line, words)),
        schedule,
        _as_markdown_text(finding.description or ""),
        _as_markdown_text(finding.timezone or ""),
        _as_markdown_text(format_next_run(finding, words, shows_zone=bool(viewers_zone(finding)))),
        _as_markdown_text(_join_notes(finding, words)),
    ]


def _example_mark(finding: Finding, words: Translator) -> str | None:
    if not (finding.is_example and finding.next_run):
        return None
    return words.say("check", "The next run is an example.")


def _join_notes(finding: Finding, words: Translator, *more: str | None) -> str:
    messages = [each.message for each in (finding.error, *finding.warnings) if each]
    notes = [*messages, *finding.assumed, *filter(None, more)]
    return " ".join(words.joined(*notes).split()) if notes else ""


def _as_markdown_text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text).translate(_ENTITIES)


def _as_markdown_code(text: str) -> str:
    text = printable(text).strip()
    return _as_markdown_text(text) if not text or _UNSAFE_IN_CODE.search(text) else f"`{text}`"


def _as_spreadsheet_text(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would compute: `=1+1`, `@daily`, `007`."""
    return f"'{text}" if _NUMBER_OR_DATE.fullmatch(text) else _FORMULA_START.sub("'", text)
