import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explainer import ScheduleError, explain, parse
from explainer.dialects import DIALECTS
from explainer.engine.timing import same_wall_times
from tests.diagnose.warnings.asking import NEW_YEAR, refusal
from tests.recordings import RECORDED_DIALECTS, rows
from tests.strategies import dialects_and_expressions


@pytest.mark.parametrize(
    ("dialect", "expression", "fix"),
    [
        ("unix", "0 24 * * *", "0 0 * * *"),
        ("unix", "0 18-24 * * *", "0 18-23,0 * * *"),
        ("unix", "0 0-24/2 * * *", "0 0-23/2 * * *"),
        ("unix", "60 * * * *", "0 * * * *"),
        ("unix", "9 30 * * *", "30 9 * * *"),
        ("unix", "0 0 12 25 *", "0 0 25 12 *"),
        ("unix", "0 0 0 * *", "0 0 * * *"),
        ("unix", "5/15 * * * *", "5-59/15 * * * *"),
        ("unix", "0/15 * * * *", "*/15 * * * *"),
        ("unix", "0 0 1/2 * 1", "0 0 1-31/2 * 1"),
        ("unix", "/5 * * * *", "*/5 * * * *"),
        ("unix", "0 9 * * monday", "0 9 * * mon"),
        ("unix", "0 24 * * Tues,Thurs", "0 0 * * Wed,Fri"),
        ("unix", "0 9 ? * 1-5", "0 9 * * 1-5"),
        ("unix", "0 24 * * 5", "0 0 * * 6"),
        ("unix", "0 24 15 * *", "0 0 16 * *"),
        ("unix", "0 9 * * MOM", "0 9 * * MON"),
        ("unix", "0 9 1 Febuary *", "0 9 1 Feb *"),
        ("unix", "0 9 * * saturday-sunday", "0 9 * * sat,sun"),
        ("unix", "0 9 1/1 * MON", "0 9 * * MON"),
        ("unix", "0 9 1 0-11 *", "0 9 1 1-12 *"),
        ("unix", "weekly", "@weekly"),
        ("github", "0 9 * * 1-5 *", "0 9 * * 1-5"),
        ("github", "0 0 9 * * *", "0 9 * * *"),
        ("github", "0 */5 * * * *", "*/5 * * * *"),
        ("systemd", "Fri 24:00", "Sat *-*-* 00:00:00"),
        ("quartz", "0 0/90 * * * ?", "0 0 0/3 * * ?\n0 30 1/3 * * ?"),
        ("quartz", "0 0/5 * * ?", "0 0/5 * * * ?"),
        ("quartz", "0 12 * * ? *", "0 0 12 * * ?"),
        ("eventbridge", "cron(0 9 * * 1-5 *)", "cron(0 9 ? * MON-FRI *)"),
        ("eventbridge", "cron(0 0 12 * * ?)", "cron(0 12 * * ? *)"),
        ("apscheduler", "0 9 * * 7", "0 9 * * sun"),
        ("apscheduler", "0 9 * * sun-thu", "0 9 * * mon-thu,sun"),
        ("apscheduler", "0 9 L * *", "0 9 last * *"),
        ("airflow", "0 9 * * 5L", "0 9 * * L5"),
        ("airflow", "0 30 9 * * *", "30 9 * * *"),
        ("eventbridge", "cron(0 30 9 * * MON)", "cron(30 9 ? * MON *)"),
        ("celery", "0 9 * * 7", "0 9 * * 0"),
        ("cloudflare", "0 9 * * 0", "0 9 * * SUN"),
        ("cloudflare", "0 0 9 * * 1-5", "0 9 * * MON-FRI"),
        ("busybox", "0 24 * * Monday", "0 0 * * Tue"),
        ("bullmq", "0 9 * * 0,7", "0 9 * * 0"),
        ("laravel", "0/5 * * * *", "*/5 * * * *"),
        ("laravel", "0 9 1 JAN/3 *", "0 9 1 */3 *"),
        ("pg-cron", "0 9 L * *", "0 9 $ * *"),
        ("vercel", "0 9 * * MON-FRI", "0 9 * * 1-5"),
        ("unix", "0, 30 * * * *", "0,30 * * * *"),
        ("unix", "1,,2 * * * *", "1,2 * * * *"),
        ("unix", "0 9 * *", "0 9 * * *"),
        ("unix", "@Daily", "@daily"),
        ("github", "@daily", "0 0 * * *"),
        ("kubernetes", "0 9 * * sat-sun", "0 9 * * sat,sun"),
        ("kubernetes", "0 9 * * 7", "0 9 * * 0"),
        ("kubernetes", "0 22-2 * * *", "0 22-23,0-2 * * *"),
        ("kubernetes", "0 30 7 * * ?", "30 7 * * *"),
        ("kubernetes", "@every 2d", "@every 48h"),
        ("quartz", "0 0/60 * * * ?", "0 0 * * * ?"),
        ("quartz", "0 0/120 * * * ?", "0 0 0/2 * * ?"),
        ("quartz", "0 0 9 * * MON", "0 0 9 ? * MON"),
        ("quartz", "0 0 9 ? * ?", "0 0 9 * * ?"),
        ("quartz", "0 0 9 ? * MONDAY-FRIDAY", "0 0 9 ? * MON-FRI"),
        ("quartz", "0 0 9 ? * MON-6", "0 0 9 ? * MON-FRI"),
        ("quartz", "0 0 9 0/5 * ?", "0 0 9 1/5 * ?"),
        ("quartz", "0 9 * * 1-5", "0 0 9 ? * MON-FRI"),
        ("spring", "0 0 9 lw * *", "0 0 9 LW * *"),
        ("spring", "0 0 9 * * FRI-MON", "0 0 9 * * MON,FRI,SAT,SUN"),
        ("eventbridge", "cron(0 12 * * * *)", "cron(0 12 * * ? *)"),
        ("eventbridge", "cron(0 12 ? * 0 *)", "cron(0 12 ? * SUN *)"),
        ("eventbridge", "cron(0 12 ? * 6,0 *)", "cron(0 12 ? * SAT,SUN *)"),
        ("eventbridge", "cron(0 12 * * 1-5)", "cron(0 12 ? * MON-FRI *)"),
        ("eventbridge", "cron(0 12 ? * 2)", "cron(0 12 ? * 2 *)"),
        ("eventbridge", "cron(0 12 * * ? *", "cron(0 12 * * ? *)"),
        ("eventbridge", "rate(1 week)", "rate(7 days)"),
        ("eventbridge", "at(2030-01-31 09:00)", "at(2030-01-31T09:00:00)"),
        ("jenkins", "h 9 * * MON-FRI", "H 9 * * 1-5"),
        ("jenkins", "CRON_TZ=Asia/Tokyo\nH 9 * * *", "TZ=Asia/Tokyo\nH 9 * * *"),
        ("systemd", "*:*/15", "*:0/15"),
        ("systemd", "9-17:00", "9..17:00"),
        ("systemd", "30 2 * * *", "*-*-* 02:30:00"),
        (None, "0 24 * * *", "0 0 * * *"),
    ],
)
def test_a_plain_mistake_gets_its_fix(dialect, expression, fix):
    assert refusal(expression, dialect).fix == fix


@pytest.mark.parametrize(
    ("dialect", "expression"),
    [
        ("unix", "61 * * * *"),
        ("unix", "0 25 * * *"),
        ("unix", "60 20 * * *"),
        ("unix", "0 0 32 * *"),
        ("unix", "0 0 L * *"),
        ("quartz", "0 ? 2 * * ?"),
        ("unix", "H 9 * * *"),
        ("quartz", "0 0/70 * * * ?"),
        ("quartz", "0 0/300 * * * ?"),
        ("unix", "0 24 31 * *"),
        ("unix", "0 24 * 9 2"),
        ("unix", "0 18-24 * * 5"),
        ("unix", "0,30,60 9 * * *"),
        ("unix", "0 0 0 * 1"),
        ("unix", "0 9 * * MON/2"),
        ("unix", "0 9 1 0-5 *"),
        ("unix", "0 9 * * JUN"),
        ("unix", "@biweekly"),
        ("unix", "@weekdays"),
        ("unix", "9-17"),
        ("github", "*/30 * * * * *"),
        ("kubernetes", "@every 1M"),
        ("jenkins", "H 9 * * *\nTZ=Asia/Tokyo\nH 5 * * *"),
        ("quartz", "0 0 9 15 * MON"),
        ("kubernetes", "30 0 10 * * ?"),
    ],
)
def test_no_fix_is_guessed_where_the_meaning_is_open(dialect, expression):
    assert refusal(expression, dialect).fix is None


@pytest.mark.parametrize(
    ("dialect", "expression", "says"),
    [
        ("kubernetes", "0 30 7 * * ?", "for Quartz or Spring"),
        ("unix", "9 30 * * *", "swapped"),
        ("unix", "0 9 * * mondey", "Did you mean “mon”?"),
        ("unix", "0 9 * * MOM", "Did you mean “MON”?"),
        ("unix", "0 0 0 * *", "start with seconds"),
        ("unix", "0 0 * * 5#3", "reads it as “0 0 * * 5”: At midnight every Friday"),
    ],
)
def test_the_message_names_the_likely_cause(dialect, expression, says):
    assert says in refusal(expression, dialect).message


@pytest.mark.parametrize(
    ("dialect", "expression", "choices"),
    [
        ("eventbridge", "cron(0 9 * * 1 *)", "“cron(0 9 ? * MON *)” or “cron(0 9 ? * SUN *)”"),
        ("github", "0 9 * * * *", "“9 * * * *” or “0 9 * * *”"),
        ("kubernetes", "0 9-5 * * *", "“0 9-17 * * *” or “0 9-23,0-5 * * *”"),
        ("unix", "9 24 * * *", "“24 9 * * *” or “9 0 * * *”"),
        ("unix", "0 9 ? * 1", "“0 9 * * MON” or “0 9 * * SUN”"),
        ("unix", "0 9 * * SUT", "“SAT” or “SUN”"),
    ],
)
def test_two_likely_meanings_are_both_named_and_neither_is_the_fix(dialect, expression, choices):
    error = refusal(expression, dialect)
    assert error.message.endswith(f"Did you mean {choices}?")
    assert error.fix is None


def test_a_fix_leaves_out_the_command():
    with pytest.raises(ScheduleError) as caught:
        explain("0 24 * * * dump --password hunter2")
    assert caught.value.fix == "0 0 * * *"
    assert "hunter2" not in caught.value.message


@pytest.mark.parametrize(
    ("dialect", "text", "code", "fix"),
    [
        ("cloudflare", " 0 9 * * *", "bad-character", "0 9 * * *"),
        ("cloudflare", " 0 24 * * *", "bad-character", "0 0 * * *"),
        ("cloudflare", "61 * * * * ", "bad-character", None),
        ("unix", "0 3 ** *", "joined-fields", "0 3 * * *"),
        ("unix", "0 3 \n** *", "joined-fields", None),
    ],
)
def test_a_fix_mends_every_fault_or_there_is_none(dialect, text, code, fix):
    with pytest.raises(ScheduleError) as caught:
        explain(text, dialect)
    assert (caught.value.code, caught.value.fix) == (code, fix)


def assert_fixes_parse(text, dialect, timezone="UTC"):
    try:
        answer = explain(text, dialect, timezone, after=NEW_YEAR, count=1)
    except ScheduleError as error:
        fixes = [error.fix]
    else:
        fixes = [warning.fix for warning in answer.warnings]
        for warning in answer.warnings:
            if warning.code == "bare-l-weekday":
                before, after = parse(answer.expression, dialect), parse(warning.fix, dialect)
                assert same_wall_times(before.parsed.timing, after.parsed.timing)
    for fix in filter(None, fixes):
        assert explain(fix, dialect, count=1).dialect == dialect


@pytest.mark.parametrize("dialect", RECORDED_DIALECTS)
def test_every_fix_for_a_recorded_row_parses_in_its_dialect(dialect):
    for row in rows(dialect):
        assert_fixes_parse(row["expression"], dialect, row.get("timezone"))


TYPOS = [
    *"*?,-/#~.+ LWH0",
    "",
    "7",
    "24",
    "60",
    "99",
    "/0",
    "/90",
    "day",
    "SUN",
    "@",
    "\n",
    "cron(",
]


@settings(max_examples=300)
@given(
    dialects_and_expressions(),
    st.none() | st.sampled_from(list(DIALECTS)),
    st.lists(st.tuples(st.integers(0, 60), st.integers(0, 2), st.sampled_from(TYPOS)), max_size=2),
    st.sampled_from(["UTC", "Europe/Amsterdam", "America/Santiago"]),
)
def test_every_fix_parses_in_its_dialect(written, read_as, typos, timezone):
    dialect, text = written
    for place, length, typo in typos:
        place %= len(text) + 1
        text = text[:place] + typo + text[place + length :]
    assert_fixes_parse(text, read_as or dialect, timezone)
