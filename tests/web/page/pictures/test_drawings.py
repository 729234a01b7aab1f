"""The pictures are made from masks; the search, which lists the runs, must agree with them."""

import re
from datetime import date

import pytest

from explainer import check_text
from explainer.describe import get_translator
from explainer.engine.days import list_days
from explainer.usecases.explain import Question, answer
from explainer.web.page.pictures.day import draw_day_strip
from explainer.web.page.pictures.night import announcements
from explainer.web.page.pictures.timeline import draw_spans
from explainer.web.page.pictures.year import months_ahead, run_days

YEAR = [(2027, month) for month in range(1, 13)]


def asked(expression, timezone="Europe/Amsterdam", **options):
    return answer(Question(expression, timezone=timezone, after="2027-01-15T12:00:00Z", **options))


@pytest.mark.parametrize(
    ("expression", "timezone"),
    [
        ("0 9 * * 1-5", "UTC"),
        ("0 0 1,15 * 1", "Asia/Tokyo"),
        ("0 15 10 ? 3-8 6L", "UTC"),
        ("0 30 2 * * ?", "Europe/Amsterdam"),  # 28 March is skipped
        ("30 23 * * 6", "America/Nuuk"),  # 27 March moves past midnight
        ("30 0 * * *", "America/Havana"),  # the gap starts at midnight
        ("0 0 9 * * ? 2028", "UTC"),
        ("rate(3 days)", "UTC"),
        ("H 1 * * 1\nH 2 5 * *", "UTC"),
    ],
)
def test_the_calendar_marks_exactly_the_days_with_a_run(expression, timezone):
    dialect = "jenkins" if "H" in expression else None
    case = asked(expression, timezone, count=400, dialect=dialect).case
    masks = run_days(case, YEAR)
    marked = {date(*month, day) for month in YEAR for day in list_days(masks[month])}
    assert marked == {run.date() for run in case.runs if run.year == 2027}


def test_the_calendar_starts_the_week_as_the_region_does():
    case = asked("0 9 1 * *").case
    # 1 February 2027 is a Monday, and 28 March a Sunday.
    american, british = (months_ahead(case, get_translator(tag)) for tag in ("en-US", "en-GB"))
    assert (american[1].runs, british[1].runs) == ("M30 30h0", "M10 30h0")
    assert (american[2].changes, british[2].changes) == ("M10 110h0", "M130 90h0")


@pytest.mark.parametrize(
    ("expression", "patterns", "count"),
    [
        ("30 9,17 * * *", [("M30 0v1H31V0z", [9, 17])], "2"),
        ("* * * * * ?", [("M0 0v1H60V0z", list(range(24)))], "86,400"),
        ("rate(12 hours)", [("M0 0v1H1V0z", [1, 13])], "2"),
    ],
)
def test_the_strip_has_the_times_of_day_and_their_count(expression, patterns, count):
    strip = draw_day_strip(asked(expression))
    assert (strip.patterns, strip.runs_a_day) == (patterns, count)


AT_0230, AT_0300 = "M90 0v1H91V0z", "M120 0v1H121V0z"


@pytest.mark.parametrize(
    ("expression", "dialect", "spring", "autumn"),
    [
        ("30 2 * * *", "unix", [AT_0300], [AT_0230, ""]),
        ("0 30 2 * * ?", "quartz", [""], ["", AT_0230]),
        ("30 2 * * *", "kubernetes", [""], [AT_0230, AT_0230]),
    ],
)
def test_the_night_shows_where_each_scheduler_runs(expression, dialect, spring, autumn):
    nights = [night for _, night in announcements(asked(expression, dialect=dialect))]
    assert [[lane.runs for lane in night.lanes] for night in nights] == [spring, autumn]


def test_the_strip_of_an_interval_shows_its_times_on_both_sides_of_a_clock_change():
    told = answer(Question("rate(12 hours)", timezone="Europe/Amsterdam", after="2027-03-26 13:00"))
    ((_, hours),) = draw_day_strip(told).patterns
    assert set(hours) == {run.local.hour for run in told.explanation.runs} == {1, 2, 13, 14}


def test_the_timelines_columns_start_at_midnight_whatever_the_hour_and_the_clock_do():
    text = "0 9 * * * one\n0 0 * * 1 two"
    report = check_text(text, timezone="Europe/Amsterdam", after="2027-03-26 17:20")
    day, week = draw_spans(report, get_translator())
    assert (day.labels[::2], week.labels[0], week.days) == (["Fri", "Sat"], "Fri", 8)
    starts = [[int(at) for at in re.findall(r"M(\d+)", cells)] for _, cells in week.rows]
    assert starts == [[24 * days + 9 for days in range(1, 8)], [3 * 24]]
