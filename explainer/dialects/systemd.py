"""systemd timers, whose `OnCalendar=` takes a date and time pattern in place of cron fields."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime

from explainer.dialects.defects import FOREVER, ClockDefect, Crossing, Defect, Search
from explainer.engine.timing import ClockRule
from explainer.syntax.calendar_events import FIELDS, event_text, read_calendar
from explainer.syntax.dialect import Dialect
from explainer.syntax.grammar import Style

_HOURS = "-".join([r"(?:[01]?\d|2[0-4])(?::\d\d)?"] * 2)


def _timer(lines: Sequence[str], zone: str | None) -> Iterator[str]:
    yield "[Unit]\nDescription=Start my-job.service\n\n[Timer]"
    yield from (f"OnCalendar={line}" for line in lines)
    # By default a timer may fire up to a minute late.
    yield "AccuracySec=1s\nUnit=my-job.service\n\n[Install]\nWantedBy=timers.target"


def _tested_timer(lines: Sequence[str], zone: str | None, test: str) -> Iterator[str]:
    escaped = test.replace("%", "%%").replace("$", "$$")
    yield "# my-job.timer"
    yield from _timer(lines, zone)
    yield "\n# my-job.service\n[Service]\nType=oneshot"
    yield f"ExecCondition=/bin/sh -c '{escaped}'\nExecStart=/path/to/command"


def _day_step_overshoots_the_year(search: Search) -> bool:
    field, months = search.fields.get("day-of-month"), search.calendar.months
    if not field or "/" not in field.text or field.forms or not {1, 12} <= set(months):
        return False
    latest = field.values[-1]
    landings = [
        latest + term.step - (latest - term.first) % term.step - 31
        for term in field.terms
        if term.kind == "from" and term.step
    ]
    return latest < 31 and bool(landings) and min(landings) > field.values[0]


def _the_years_first_run(runs: list[datetime], at: int) -> bool:
    return runs[at].month == 1 and (at == 0 or runs[at - 1].year < runs[at].year)


def _hour_step_lands_on_midnight(crossing: Crossing) -> bool:
    terms = crossing.fields["hour"].terms if "hour" in crossing.fields else ()
    lands = any(term.kind == "from" and (24 - term.first) % (term.step or 1) == 0 for term in terms)
    return lands and crossing.is_due(-1)


def _runs_in_last_quarter(hours: int) -> Callable[[Crossing], bool]:
    return lambda crossing: crossing.change.is_gap and crossing.runs_within(hours, range(45, 60))


def _runs_either_side_of_gap_end(crossing: Crossing) -> bool:
    hour = crossing.change.end.hour
    return crossing.change.is_gap and all(map(crossing.runs_in_hour, (hour - 1, hour)))


DIALECT = Dialect(
    name="systemd",
    title="systemd",
    group="system",
    basis="measured",
    engine="systemd 257.13",
    fields=FIELDS,
    is_cron=False,
    dash="..",
    aliases={
        "minutely": "*-*-* *:*:00",
        "hourly": "*-*-* *:00:00",
        "daily": "*-*-* 00:00:00",
        "weekly": "Mon *-*-* 00:00:00",
        "monthly": "*-*-01 00:00:00",
        "quarterly": "*-01,04,07,10-01 00:00:00",
        **dict.fromkeys(
            ("semiannually", "semi-annually", "biannually", "bi-annually"), "*-01,07-01 00:00:00"
        ),
        **dict.fromkeys(("yearly", "annually", "anually"), "*-01-01 00:00:00"),
    },
    aliases_any_case=True,
    grammar=read_calendar,
    signature=r"^(?=(\S+ ){0,3}\S+$).*([\d*]:[\d*]|\*-\*|\d{4}-\d\d?-\d)",
    # Office hours, such as `mon-fri 9-17`, which it would take for a date or refuse.
    skip_detection_if=rf"(?i)(?:[a-z][a-z,. -]* )?(?:\d+,)*{_HOURS}(?:,{_HOURS})*(?:[,/]\d+)*"
    r"(?: +[a-z][\w/+-]*)?",
    clock_rule=ClockRule("skip", "first", from_wall_clock=True),
    zone_place="last-word",
    style=Style(
        forms={"L": "~01", "L-n": "~{from_end:02}"},
        forms_listed_with="each other",
        most_days_before_last=27,
        steps="start",
        digits=2,
        name_case=str.title,
        pairs_day_fields=True,
        line=event_text,
    ),
    runs_overlap=False,
    defects={
        "systemd 252": (Defect("new-year", _day_step_overshoots_the_year, _the_years_first_run),),
        "systemd 252 / 257": (
            ClockDefect("stuck-at-change", "midnight-gap", _hour_step_lands_on_midnight, FOREVER),
            ClockDefect("stuck-at-change", "off-the-hour", _runs_in_last_quarter(1), FOREVER),
            ClockDefect("runs-near-change", "off-the-hour", _runs_in_last_quarter(2)),
            ClockDefect("runs-near-change", "several-hours", _runs_either_side_of_gap_end),
            ClockDefect("day-lost", "winter-time-gap", Crossing.runs_in_gap_and_later, reach=22),
        ),
    },
    snippet=_timer,
    tested_snippet=_tested_timer,
)
