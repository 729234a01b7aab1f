"""Snowflake's tasks: `USING CRON 0 9 * * MON-FRI Europe/Berlin`, or `10 MINUTES`."""

import re
from collections.abc import Iterator, Sequence

from explainer.engine.timing import DAY, HOUR, MINUTE, Interval
from explainer.engine.zones import exact_zone_name
from explainer.syntax import fields
from explainer.syntax.dialect import Dialect, Parsed
from explainer.syntax.grammar import Style, Syntax
from explainer.syntax.line import parse_line, word_spans
from explainer.syntax.parser import expression_error
from explainer.syntax.writer import named_jobs

_UNITS = {"HOUR": HOUR, "MINUTE": MINUTE, "SECOND": 1}
_MEANT_AS_ZONE = r"[-+]|[A-Za-z]++/[A-Za-z]"  # an offset is refused as an unknown zone
_INTERVALS = range(10, 8 * DAY + 1)


def _read(text: str, dialect: Dialect, seed: str | None) -> Parsed:
    if found := re.fullmatch(r"(?i)(\d{1,9}) *+(hours?|minutes?|seconds?|[hms])", text.strip()):
        size = next(size for unit, size in _UNITS.items() if unit[0] == found[2][0].upper())
        if int(found[1]) * size not in _INTERVALS:
            error = expression_error("bad-duration", text)
            error.values["example"] = "10 MINUTES"
            raise error
        return Parsed(dialect, " ".join(text.split()), Interval(int(found[1]) * size))
    # The keywords are blanked, so that an error's offsets stay right.
    line = re.sub(r"(?i)^\s*+USING\s++CRON(?=\s++\S)", lambda words: " " * len(words[0]), text)
    if len(words := line.split()) > len(dialect.fields) and re.match(_MEANT_AS_ZONE, words[-1]):
        exact_zone_name(words[-1], word_spans(line)[-1])
    return parse_line(line, dialect)


def _interval_text(seconds: int) -> str | None:
    unit, size = next((unit, size) for unit, size in _UNITS.items() if seconds % size == 0)
    return f"{seconds // size} {unit}{'S' * (seconds != size)}" if seconds in _INTERVALS else None


def _create_task(lines: Sequence[str], zone: str | None) -> Iterator[str]:
    for name, line in named_jobs(lines, "_"):
        if (count := len(line.split())) > 2:
            line = f"USING CRON {line}{' UTC' * (count == 5)}"
        yield f"CREATE TASK {name}\n  SCHEDULE = '{line}'\nAS\n  CALL my_job();"
        yield f"ALTER TASK {name} RESUME;"


DIALECT = Dialect(
    name="snowflake",
    title="Snowflake",
    group="cloud",
    basis="documented",
    engine="Snowflake's documentation",
    fields=(*fields.BEFORE_WEEKDAY, fields.WEEKDAY_0_TO_6),
    syntax=Syntax(forms=frozenset({"L", "dL"})),
    grammar=_read,
    day_rule="plain-star",
    runs_overlap=False,
    zone_place="last-word",
    style=Style(
        forms={"dL": "{number}L"},
        forms_listed_with="nothing",
        weekday_forms_alone=True,
        interval=_interval_text,
    ),
    undocumented=frozenset({"starred-day"}),
    snippet=_create_task,
)
