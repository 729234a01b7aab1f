from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explainer import ScheduleError, explain, parse
from explainer.dialects import DETECTED, DIALECTS, other_readings
from explainer.dialects.runner import default_dialect
from explainer.engine.timing import same_wall_times
from tests.strategies import dialects_and_expressions


def refusal(expression, dialect=None):
    with pytest.raises(ScheduleError) as caught:
        parse(expression, dialect)
    return caught.value


@pytest.mark.parametrize(
    ("dialect", "expression", "code", "field", "underlined"),
    [
        ("unix", "0 25 * * *", "out-of-range", "hour", "25"),
        ("unix", " 0   1,2-99 * * *", "out-of-range", "hour", "99"),
        ("unix", "0 0 * JANUARY *", "bad-value", "month", "JANUARY"),
        ("unix", "*/0 * * * *", "bad-step", "minute", "0"),
        ("unix", "5/15 * * * *", "step-needs-range", "minute", "5/15"),
        ("unix", "1,,2 * * * *", "empty-item", "minute", "1,,2"),
        ("unix", "0 0 L * *", "unsupported-form", "day-of-month", "L"),
        ("unix", "0 0 * * ?", "no-question-mark", "day-of-week", "?"),
        ("unix", "0 0 * * * *", "field-count", None, "*"),
        ("unix", "@DAILY", "unknown-alias", None, "@DAILY"),
        ("unix", "٣ * * * *", "bad-character", None, "٣"),
        ("github", "@daily", "no-aliases", None, "@daily"),
        ("quartz", "0 0/60 * * * ?", "step-too-large", "minute", "0/60"),
        ("quartz", "0 0 0 ? * MON-6", "mixed-range", "day-of-week", "MON-6"),
        ("quartz", "0 0 0 ? * 2#1,6", "form-in-list", "day-of-week", "2#1"),
        ("quartz", "0 0 0 L-31 * ?", "form-out-of-range", "day-of-month", "L-31"),
        ("quartz", "0 0 0 ? * ?", "two-question-marks", "day-of-week", "?"),
        ("quartz", "0 ? 0 * * ?", "misplaced-question-mark", "minute", "?"),
        ("eventbridge", "cron(0 9 * * MON *)", "question-mark-needed", "day-of-month", "*"),
        ("eventbridge", "cron(0 9 ? * 0 *)", "out-of-range", "day-of-week", "0"),
        ("eventbridge", "cron(0 9 * * ? *", "unclosed-bracket", None, "("),
        ("eventbridge", "rate(0 days)", "bad-rate", None, "rate(0 days)"),
        ("spring", "0 0 0 lw * *", "lower-case-form", "day-of-month", "lw"),
        ("kubernetes", "0 0 * * sat-sun", "backwards-range", "day-of-week", "sat-sun"),
        ("kubernetes", "@every 1d", "bad-duration", None, "@every 1d"),
        ("cloud-scheduler", "0-59/60 * * * *", "step-too-large", "minute", "0-59/60"),
        ("jenkins", "H * * * *\nH/61 * * * *", "step-too-large", "minute", "H/61"),
        ("systemd", "*:50/15", "step-never-repeats", "minute", "50/15"),
        ("systemd", "*-*~1,26", "form-out-of-range", "day-of-month", "26"),
        ("systemd", "9:00:00.5", "fraction-of-second", "second", "00.5"),
        ("systemd", "9:00 europe/paris", "unknown-timezone", "timezone", "europe/paris"),
    ],
)
def test_an_error_points_at_its_cause(dialect, expression, code, field, underlined):
    error = refusal(expression, dialect)
    assert (error.code, error.field, expression[slice(*error.span)]) == (code, field, underlined)


def test_an_error_names_the_field_the_value_and_what_is_allowed():
    assert str(refusal("0 25 * * *")) == "“25” is out of range in the hour field: use 0–23."


@pytest.mark.parametrize(
    ("expression", "dialect"),
    [
        ("0 9 * * 1-5", "unix"),
        ("0 0 12 ? * 2", "quartz"),
        ("0 18 ? * MON-FRI *", "eventbridge"),
        ("0 0 9 * * MON", "spring"),
        ("5/15 * * * *", "kubernetes"),
        ("@every 90s", "kubernetes"),
        ("H H * * *", "jenkins"),
        ("Mon..Fri 09:30", "systemd"),
        ("0 0/60 * * * ? 2030", "runner"),
    ],
)
def test_the_first_dialect_that_accepts_the_text_reads_it(expression, dialect):
    assert parse(expression).dialect == dialect


@pytest.mark.parametrize(
    ("expression", "dialect"),
    [
        ("0 9 * *", "unix"),
        ("0 0 25 * * ?", "quartz"),
        ("0 25 * * ? *", "eventbridge"),
        ("cron(0 12 * * *)", "eventbridge"),
        ("0 0 25 * * *", "spring"),
        ("H 25 * * *", "jenkins"),
        ("*-*-* 25:00", "systemd"),
    ],
)
def test_text_that_none_accepts_gets_the_closest_dialects_error(expression, dialect):
    assert refusal(expression).dialect == dialect


@pytest.mark.parametrize(
    ("expression", "others"),
    [
        ("0 9 * * 1-5", []),
        ("0 0 12 ? * MON", []),
        ("0 0 12 ? * 2", ["spring"]),
        ("0 0 13 * 5", ["jenkins"]),
        ("0 0 */2 * 1", ["kubernetes", "github", "cloud-scheduler"]),
    ],
)
def test_other_readings_are_those_with_other_times(expression, others):
    assert [other.dialect for other in explain(expression).other_readings] == others


@settings(max_examples=300)
@given(dialects_and_expressions())
def test_no_other_reading_is_missed(written):
    own = parse(written[1], written[0]).parsed
    differing = []
    for dialect in DETECTED if written[0] in DETECTED and written[1][0] != "@" else ():
        with suppress(ScheduleError):
            if not same_wall_times(own.timing, parse(written[1], dialect).parsed.timing):
                differing.append(dialect)
    assert [other.dialect.name for other in other_readings(own)] == differing


@pytest.mark.parametrize(
    ("text", "seconds"), [("90s", 90), ("1.5h", 5400), ("1h30m", 5400), ("2500ms", 2), ("0", 1)]
)
def test_every_takes_a_go_duration(text, seconds):
    assert parse(f"@every {text}").parsed.timing.seconds == seconds


def test_a_runner_job_is_unix_unless_it_has_seconds():
    expressions = ["0 9 * * *", "@daily", "0 0 9 * * ?", "0 0 9 * * ? *"]
    assert [*map(default_dialect, expressions)] == ["unix", "unix", "runner", "runner"]


NOISE = st.sampled_from(
    [*"*?,-/#LWH()~:. @\t\n0159", "٣", "²", "\ud800", "9" * 30, "MON", "..", "TZ="]
)


@settings(max_examples=1000)
@given(dialects_and_expressions(), st.integers(0, 40), st.lists(NOISE, max_size=3), st.booleans())
def test_any_text_gives_an_answer_or_an_error_in_words(written, at, noise, cut):
    text = written[1][:at] + "".join(noise) + written[1][at + cut :]
    for dialect in (written[0], None):
        try:
            outcome = explain(text, dialect, "Europe/Amsterdam", after="2027-03-01T00:00:00Z")
        except ScheduleError as error:
            outcome = error
        if isinstance(outcome, ScheduleError):
            assert " " in str(outcome).encode().decode()
            assert not outcome.span or 0 <= outcome.span[0] <= outcome.span[1] <= len(text)
        else:
            assert outcome.dialect in DIALECTS
            assert outcome.description
