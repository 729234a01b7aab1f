from pathlib import Path

import pytest

from explainer.diagnose.warnings.registry import _MODULES
from tests.diagnose.warnings.asking import AMSTERDAM, warnings

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize(
    ("dialect", "expression"),
    [
        ("unix", "* * * * *"),
        ("unix", "*/15 9-17 * * mon-fri"),
        ("unix", "* * * * 1-5"),
        ("unix", "*/1 14 * * *"),
        ("unix", "5-59/10 * * * *"),
        ("unix", "0 9-18/4 * * *"),
        ("unix", "*/45 9 * * *"),
        ("unix", "0 4 28-31 * *"),
        ("unix", "0 4 28,29,30,31 * *"),
        ("unix", "0 4 31 12 *"),
        ("unix", "0 4 1 */3 *"),
        ("unix", "0 4 * * 1-5/2"),
        ("unix", "@weekly"),
        ("unix", "@reboot"),
        ("quartz", "0 0 12 1/1 * ? *"),
        ("quartz", "0 15 10 L * ?"),
        ("quartz", "0 15 10 LW * ?"),
        ("quartz", "0 0 9 ? * FRI#3"),
        ("quartz", "0 0 9 ? * 2 *"),
        ("quartz", "0 0 20-23 ? * FRI-MON"),
        ("spring", "*/10 * * * * *"),
        ("spring", "0 0 9 * * 1-5"),
        ("spring", "0 0 9 1/1 * MON"),
        ("kubernetes", "0 9 ? * 1-5"),
        ("kubernetes", "@every 90m"),
        ("jenkins", "0 9 * * 1-5"),
        ("systemd", "Mon *-*-1..7 09:00"),
        ("systemd", "*-*~1"),
        ("runner", "0 0/60 * * * ?"),
    ],
)
@pytest.mark.parametrize("timezone", ["UTC", AMSTERDAM])
def test_an_ordinary_schedule_has_no_warning(dialect, expression, timezone):
    assert warnings(expression, dialect, timezone) == {}


@pytest.mark.parametrize(
    ("dialect", "expression", "code", "says", "fix"),
    [
        (
            "unix",
            "*/45 * * * *",
            "step-restarts",
            "with each hour",
            "0,45 */3 * * *\n30 1-22/3 * * *\n15 2-23/3 * * *",
        ),
        (
            "unix",
            "*/90 * * * *",
            "step-restarts",
            "real gap is 1 hour",
            "0 */3 * * *\n30 1-22/3 * * *",
        ),
        (
            "unix",
            "*/90 9-17 * * *",
            "step-restarts",
            "several lines",
            "0 9,12,15 * * *\n30 10,13,16 * * *",
        ),
        ("kubernetes", "0 0 */2 * *", "step-restarts", "with each month", None),
        ("unix", "*/120 * * * *", "step-restarts", "2 hours", "0 */2 * * *"),
        ("unix", "0 */5 * * *", "step-restarts", "5 hours or 4 hours", None),
        ("unix", "0 0 */14 * *", "step-restarts", "14 days, 3 days, 2 days, or 1 day", None),
        ("unix", "0 0 1 */5 *", "step-restarts", "5 months or 2 months", None),
        ("unix", "0 0 * * */2", "step-restarts", "2 days or 1 day", None),
        (
            "systemd",
            "*:0/40",
            "step-restarts",
            "40 minutes or 20 minutes",
            "*-*-* 00/2:00,40:00\n*-*-* 01/2:20:00",
        ),
        ("unix", "0 9 * * mon-mon/2", "step-too-wide", "just “mon”", None),
        ("kubernetes", "0 */36 * * *", "step-restarts", "real gap is 1 day", "@every 36h"),
        ("eventbridge", "0/7 * * * ? *", "step-restarts", "or 4 minutes", "rate(7 minutes)"),
        ("kubernetes", "*/60 * * * *", "step-too-wide", "just “0”", "0 * * * *"),
        ("unix", f"*/{10**40 + 1} * * * *", "step-too-wide", "just “0”", "0 * * * *"),
        ("unix", "0 9-10/5,17 * * *", "step-too-wide", "just “9”", "0 9,17 * * *"),
        ("unix", "0 0 13 * 5", "either-day", "either one. In Jenkins", None),
        ("unix", "0 0 1-31 * 1", "either-day", "either one", "0 0 * * 1"),
        ("kubernetes", "0 0 */2 * 1", "either-day", "In Unix cron and Jenkins", None),
        ("unix", "0 0 */2 * 1", "both-days", "“*/2” starts with a star", None),
        ("spring", "0 0 0 13 * FRI", "both-days", "match both", None),
        ("quartz", "0 0 9 ? * L", "bare-l-weekday", "every Saturday", "0 0 9 ? * SAT"),
        ("quartz", "0 0 9 ? * 2-6", "weekday-numbers", "Tuesday through", "0 0 9 ? * MON-FRI"),
        ("quartz", "0 0 9 ? * 6L", "weekday-numbers", "last Saturday", "0 0 9 ? * FRIL"),
        ("spring", "0 0 9 ? * 1#2", "weekday-numbers", "second Sunday", "0 0 9 ? * MON#2"),
        ("unix", "* 3 * * *", "stray-star", "60 runs", "0 3 * * *"),
        ("unix", "* */6 * * *", "stray-star", "240 runs", "0 */6 * * *"),
        ("unix", "* * 1 * *", "stray-star", "1440 runs", "0 0 1 * *"),
        ("systemd", "14:*", "stray-star", "60 runs", "*-*-* 14:00:00"),
        ("spring", "* */5 * * * *", "every-second", "every second. That", "0 */5 * * * *"),
        ("node-cron", "* * * * * *", "every-second", "pile up", None),
        ("quartz", "0 0 9 ? * 1-5", "weekday-numbers", "Monday through Friday", None),
        ("eventbridge", "0 9 ? * 1-5 *", "weekday-numbers", "Sunday through Thursday", None),
        ("apscheduler", "0 9 * * 1-5", "weekday-numbers", "Tuesday through", "0 9 * * mon-fri"),
        ("apscheduler", "0 9 * * 0-4", "weekday-numbers", "Sunday through", "0 9 * * mon-fri"),
        ("apscheduler", "0 5 * * 0", "weekday-numbers", "Monday", None),
        ("cloudflare", "15 8 * * 2", "weekday-numbers", "Tuesday", None),
        ("airflow", "0 */5 * * * *", "seconds-last", "sixth field", "*/5 * * * *"),
        ("airflow", "0 0 9 * * 1-5", "seconds-last", "sixth field", "0 9 * * 1-5"),
        ("azure-functions", "0 9 * * SAT-SUN", "backwards-range", "as “*”", "0 9 * * SAT,SUN"),
        ("azure-functions", "0 0 22-2 * * *", "backwards-range", "“2-22”", "0 0 22-23,0-2 * * *"),
        ("laravel", "0 9 * * SUN-THU", "defect-misread-item", "nothing", "0 9 * * MON-THU,SUN"),
        ("laravel", "*/90 * * * *", "defect-misread-item", "as “30”", None),
        ("laravel", "0 0 1 11-2 *", "backwards-range", "matches nothing", "0 0 1 11,12,1,2 *"),
        ("cloudflare", "0 9 * * sat-sun", "defect-misread-item", "FRI", "0 9 * * sat,sun"),
        ("airflow", "0 9-9 * * *", "defect-misread-item", "as “*”", "0 9 * * *"),
        ("fugit", "0 0 31 1,2 1", "defect-misread-item", "as “1”", None),
        ("fugit", "* 9 * * * +09:00", "stray-star", "60 runs", "0 9 * * * +09:00"),
        ("busybox", "0 9 * * 7", "defect-misread-item", "as “*”", "0 9 * * 0"),
        ("busybox", "5/15 * * * *", "odd-syntax", "as “5”", "5-59/15 * * * *"),
        ("busybox", "0 0 */10 * *", "odd-syntax", "as “10,20,30”", "0 0 1-31/10 * *"),
        ("unix", "0 9-5 * * *", "backwards-range", "matches nothing", None),
        ("quartz", "0 0 0 31 2 ?", "never-runs", "never runs", None),
        ("quartz", "0 0 0 29 2 ?", "leap-years-only", "leap years", None),
        ("quartz", "0 0 9 1 JAN/3 ?", "odd-syntax", "as “JAN”", "0 0 9 1 JAN,APR,JUL,OCT ?"),
        ("quartz", "* * 3 * * ?", "every-second", "3600 runs", "0 0 3 * * ?"),
        ("unix", "0 0 30 2 *", "never-runs", "never runs", None),
        ("quartz", "0 0 0 31 4 ?", "never-runs", "never runs", "0 0 0 L 4 ?"),
        ("quartz", "0 0 0 * * ? 28", "never-runs", "never runs", "0 0 0 * * ? 2028"),
        ("quartz", "0 0 0 * * ? 2005", "has-ended", "December 31, 2005", None),
        ("eventbridge", "at(2027-01-01T00:00:00)", "has-ended", "January 1, 2027", None),
        ("quartz", "0 0 0 1 1 ? 2150", "too-far-ahead", "January 1, 2150", None),
        ("unix", "0 0 31 * *", "skips-months", "February, April, June, September, and Nov", None),
        ("unix", "0 0 15,30 * *", "skips-months", "no day in February,", None),
        ("unix", "0 0 29 * *", "skips-months", "except in leap years", None),
        ("spring", "0 0 0 15,31 * *", "skips-months", "April", "0 0 0 15,L * *"),
        ("systemd", "*-*-31", "skips-months", "April", "*-*~01 00:00:00"),
        ("quartz", "0 0 0 ? * FRI#5", "skips-months", "Most months", "0 0 0 ? * FRIL"),
        ("jenkins", "0 9 * * *\n0 9 31 4 *", "skips-months", "April", None),
        ("unix", "0 0 29 2 *", "leap-years-only", "leap years", None),
        ("unix", "0 21-3 * * *", "backwards-range", "matches nothing", "0 21-23,0-3 * * *"),
        ("unix", "0 0 * * sat-sun", "backwards-range", "matches nothing", "0 0 * * sat,sun"),
        ("unix", "0 22-4/3 * * *", "backwards-range", "matches nothing", "0 22,1,4 * * *"),
        ("quartz", "0 0 9 ? * MON/2", "odd-syntax", "as “MON”", None),
        ("quartz", "0 5/0 9 * * ?", "odd-syntax", "as “5”", "0 5 9 * * ?"),
        ("quartz", "0 0 */0 * * ?", "odd-syntax", "as “*”", None),
        ("kubernetes", "0 *-5 * * *", "odd-syntax", "as “*”", None),
        ("kubernetes", "1,,+2 * * * *", "odd-syntax", "as “1,2”", "1,2 * * * *"),
        ("kubernetes", "0 ? * * *", "odd-syntax", "as “*”", "0 * * * *"),
        ("spring", "0 0 0 1 JANFEB *", "odd-syntax", "as “12”", None),
        ("spring", "0 0 0 * * SUN-SUN", "odd-syntax", "as “*”", None),
        ("github", "*/2 * * * *", "too-frequent", "5 minutes", "*/5 * * * *"),
        ("github", "0,58 * * * *", "too-frequent", "5 minutes", None),
        ("kubernetes", "@every 10s", "too-frequent", "1 minute", "@every 1m"),
        ("eventbridge", "rate(1 hours)", "rate-unit", "singular", "rate(1 hour)"),
        ("jenkins", "TZ=UTC\n@daily", "alias-ignores-zone", "@daily", "TZ=UTC\nH H * * *"),
        ("eventbridge", "0 9 LW * ? *", "undocumented-rule", "as in Quartz", None),
        ("eventbridge", "0 9 ? * FRI-MON *", "undocumented-rule", "FRI-MON", None),
        ("github", "0 9 * * 7", "undocumented-rule", "refuse 7", "0 9 * * 0"),
        ("cloud-scheduler", "0 9 */2 * 1", "undocumented-rule", "either one", None),
    ],
)
def test_a_pitfall_is_named_with_its_fix(dialect, expression, code, says, fix):
    warning = warnings(expression, dialect)[code]
    assert says in warning.message
    assert warning.fix == fix


@pytest.mark.parametrize(
    ("dialect", "lines", "fixes"),
    [
        ("unix", "*/45 * * * *\n15,30 * * * *", {}),
        ("unix", "* 9 * * *\n0-30 10 * * *", {}),
        ("unix", "0 0 31 * *\n0 0 30 4,6,9,11 *\n0 0 28 2 *", {}),
        ("unix", "0 9 * * *\n* 14 * * *", {"stray-star": "0 9 * * *\n0 14 * * *"}),
        ("systemd", "Mon\n14:*", {"stray-star": "Mon\n*-*-* 14:00:00"}),
        ("nestjs", "* 9 * * *\n5 0 14 * * *", {"stray-star": "0 9 * * *\n5 0 14 * * *"}),
    ],
)
def test_several_lines_are_judged_together(dialect, lines, fixes):
    assert {code: each.fix for code, each in warnings(lines, dialect).items()} == fixes


@pytest.mark.parametrize(
    ("paste", "timezone", "code", "says"),
    [
        ("crontab(hour=9)", None, "stray-star", "No minute is given"),
        (
            "kind: CronJob\nspec:\n  schedule: 0 9 * * *\n  suspend: true",
            None,
            "switched-off",
            "off",
        ),
        ("crontab(0, 9, 1)", None, "argument-order", "day of week, day of month"),
        ("crontab(minute=0, hour=9)", "Asia/Tokyo", "zone-not-set", "give that zone in “timezone”"),
        ('[triggers]\ncrons = ["0 9 * * *"]', "Asia/Tokyo", "always-utc", "Asia/Tokyo"),
        (
            "kind: CronJob\nspec:\n  schedule: 0 9 * * *\n  timeZone: {{ .Values.tz }}",
            None,
            "zone-placeholder",
            "assume UTC",
        ),
    ],
)
def test_a_trap_in_what_stands_around_the_schedule(paste, timezone, code, says):
    found = warnings(paste, None, timezone)
    assert set(found) == {code}
    assert says in found[code].message


def test_each_module_with_a_warning_is_listed():
    files = (ROOT / "explainer/diagnose/warnings").glob("*.py")
    with_warnings = {file.stem for file in files if "\n@warning(" in file.read_text()}
    assert with_warnings == {module.__name__.rpartition(".")[2] for module in _MODULES}
