"""BullMQ's job schedulers, which read their pattern with cron-parser."""

from collections.abc import Iterator, Sequence

from explainer.dialects import defects, nestjs
from explainer.dialects.defects import ClockDefect, Crossing, Defect, Search
from explainer.engine.days import ALL_DATES, ALL_WEEKDAYS, SUNDAY
from explainer.engine.timing import ClockRule
from explainer.syntax import fields
from explainer.syntax.dialect import Dialect
from explainer.syntax.fields import WEEKDAYS
from explainer.syntax.grammar import Refusal, Style, Syntax
from explainer.syntax.writer import named_jobs


def _job_scheduler(lines: Sequence[str], zone: str | None) -> Iterator[str]:
    in_zone = f", tz: '{zone}'" if zone else ""
    for name, line in named_jobs(lines):
        yield f"await queue.upsertJobScheduler('{name}', {{ pattern: '{line}'{in_zone} }});"


def _has_disputed_day_fields(search: Search) -> bool:
    """Return whether BullMQ 5 may pick other days for this expression than BullMQ 6 does.

    That is so if one day field lists all its values or has `#` while the other is also set, and for
    a weekday step such as `2/2`.
    """
    days, field = search.calendar.days, search.fields["day-of-week"]
    one_lists_all = (days.dates == ALL_DATES) != (days.weekdays == ALL_WEEKDAYS)
    if days.either and (one_lists_all or (days.sets_both_fields and "#" in field.text)):
        return True
    return SUNDAY not in field.values and any(term.kind == "from" for term in field.terms)


DIALECT = Dialect(
    name="bullmq",
    title="BullMQ",
    group="node",
    basis="measured",
    engine="BullMQ 6.9.0 with cron-parser 5.10.7",
    fields=(fields.SECOND, *fields.BEFORE_WEEKDAY, fields.WEEKDAY_0_TO_7),
    optional=("second",),
    syntax=Syntax(
        refusals=(
            Refusal(r"(?<![^,])H(?![A-Za-z])[^,]*", "not-supported"),  # drawn anew for each run
            fields.DATE_FORMS_IN_CAPITALS,
            fields.WEEKDAY_L_IN_CAPITALS,
            fields.refuse_in_list(r"\w+#\d", WEEKDAYS),
        ),
        repeats=False,
        question_mark="anywhere",
        forms=frozenset({"L", "dL", "d#k"}),
    ),
    aliases={**nestjs.DIALECT.aliases, "@annually": "0 0 1 1 *"},
    day_rule="lone-star",
    refuses_impossible="schedule",
    clock_rule=ClockRule("shift", "first"),
    follows_clock="every-hour",
    frequent_rule=ClockRule("shift", "both"),
    zone_setting="tz",
    style=Style(weekday_forms_alone=True),
    defects={
        "BullMQ 6.9.0": (defects.START_LOSES_MOVED_RUN, defects.START_IN_SECOND_PASS),
        "BullMQ 5": (
            ClockDefect("runs-near-change", "midnight-gap", Crossing.moves_a_run),
            Defect("day-fields", _has_disputed_day_fields),
        ),
    },
    short_line_padded_by="BullMQ 6.9.0",
    snippet=_job_scheduler,
)
