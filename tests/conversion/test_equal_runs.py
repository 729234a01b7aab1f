"""Between any two dialects: the same runs, none twice, or a refusal."""

from datetime import UTC, datetime
from functools import reduce
from operator import or_

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from explainer import ScheduleError
from explainer.conversion import build_conversion, write_expressions
from explainer.conversion.refusals import MESSAGES
from explainer.describe import get_translator
from explainer.dialects import DIALECTS
from explainer.engine.days import month_shape, possible_shapes
from explainer.engine.search import find_runs
from explainer.engine.timing import calendars_of
from explainer.engine.zones import zone_named
from explainer.syntax import parse_as
from tests.strategies import expressions

START = datetime(2027, 1, 1, tzinfo=UTC)
# Every month takes each of its shapes within 28 years.
YEARS = range(2027, 2055)
MONTHS = [(year, month, month_shape(year, month)) for year in YEARS for month in range(1, 13)]
quick = settings(
    max_examples=12, derandomize=True, deadline=None, suppress_health_check=HealthCheck
)


def dates_of(calendar):
    """A bit for each date of the 28 years."""
    masks = {shape: calendar.days.matching(*shape) for shape in possible_shapes(calendar.months)}
    years = set(calendar.years or YEARS)
    return sum(
        masks[shape] << 32 * index
        for index, (year, month, shape) in enumerate(MONTHS)
        if month in calendar.months and year in years
    )


def runs_of(timing):
    return find_runs(timing, zone_named("UTC"), START, 60)


def check_every_target(source):
    runs = [run for run in runs_of(source.timing) if run.year < 2100]
    calendars = calendars_of(source.timing)
    dates = dates_of(calendars[0])
    answers = 0
    for to in DIALECTS.values():
        try:
            written = write_expressions(source, to)
        except ScheduleError as error:
            assert error.code in MESSAGES  # noqa: PT017
            continue
        lines = [each for line in written for each in calendars_of(parse_as(line, to).timing)]
        answers += 1
        converted = sorted(run for line in lines for run in runs_of(line))
        # Kubernetes gives up after five years without a run.
        if dates.bit_count() >= len(YEARS) or to.name != "kubernetes":
            assert converted[: len(runs)] == runs, written
        if len(calendars) == 1:
            each = [dates_of(line) for line in lines]
            assert reduce(or_, each) == sum(each) == dates, written
            assert not dates or {line.runs_a_day for line in lines} == {calendars[0].runs_a_day}
    return answers


@pytest.mark.parametrize("name", DIALECTS)
def test_the_lines_have_the_same_runs_and_none_twice(name):
    answers = []

    @quick
    @given(expressions(name))
    def check(text):
        answers.append(check_every_target(parse_as(text, DIALECTS[name])))

    check()
    # A target without seconds, years or L must refuse much of this, but refusing all is no pass.
    assert sum(answers) >= len(answers) * len(DIALECTS) / 5


@quick
@given(expressions("unix").map(lambda text: f"{text.rpartition(' ')[0]} *"))
def test_every_target_can_say_a_crontab_line_without_weekdays(text):
    source = parse_as(text, DIALECTS["unix"])
    assume(source.timing.ever_runs())
    assert check_every_target(source) == len(DIALECTS)


@quick
@given(st.lists(expressions("jenkins"), min_size=2, max_size=3))
def test_jenkins_lines_that_overlap_become_lines_that_do_not(lines):
    check_every_target(parse_as("\n".join(lines), DIALECTS["jenkins"]))


@pytest.mark.parametrize("to", ["unix", "github"])
@quick
@given(text=expressions("unix"))
def test_a_wildcard_job_stays_one_and_a_fixed_time_job_too(to, text):
    source = parse_as(text, DIALECTS["unix"])
    try:
        lines = build_conversion(source, DIALECTS[to], None, get_translator()).expressions
    except ScheduleError:
        return
    for line in lines:
        assert parse_as(line, DIALECTS[to]).timing.clock_rule == source.timing.clock_rule
