"""Take a valid schedule, make a typical mistake, and compare the fix's runs with the original's."""

import re
from random import Random

import pytest

from explainer import ScheduleError, convert, explain
from explainer.dialects import DIALECTS
from explainer.syntax.parts import CRONTAB_ORDER
from tests.diagnose.warnings.asking import NEW_YEAR

NAMES = ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"]
CRON = [name for name, dialect in DIALECTS.items() if dialect.is_cron]
# These take a crontab's five fields, with its weekday numbers.
LIKE_CRONTAB = [
    name
    for name in CRON
    if tuple(field.name for field in DIALECTS[name].layouts.get(5, ())) == CRONTAB_ORDER
    and DIALECTS[name].field("day-of-week").weekday(1) == 0
]


def everyday(random):
    """A crontab's five fields."""
    pick, number = random.choice, random.randint
    minute = pick(["0", "0", "30", "15", "*/15", "5,35", str(number(1, 59))])
    hour = pick([str(number(1, 23))] * 4 + ["9-17", "*/6", "6,18"])
    weekday = pick(["1-5", "1-5", "0,6", "1,3,5", "2-6", str(number(0, 6)), str(number(0, 6))])
    dates = [str(number(1, 28)), "*", "*"], ["1,15", "*", "*"], ["1", "*/3", "*"]
    return [minute, hour, *pick([["*", "*", "*"], *[["*", "*", weekday]] * 4, *dates])]


def pasted_as_it_is(fields, random):
    return fields, random.choice([name for name in DIALECTS if name not in LIKE_CRONTAB]), fields


def star_too_many(fields, random):
    return fields, random.choice([*LIKE_CRONTAB, "eventbridge", "cloudflare"]), [*fields, "*"]


def seconds_in_front(fields, random):
    return fields, random.choice([*LIKE_CRONTAB, "cloudflare", "apscheduler"]), ["0", *fields]


def star_for_question_mark(fields, random):
    dialect = random.choice(["quartz", "eventbridge"])
    return fields, dialect, ["0", *fields] if dialect == "quartz" else [*fields, "*"]


def another_schedulers_line(fields, random):
    (line,) = convert(" ".join(fields), random.choice(["quartz", "eventbridge"])).expressions
    return fields, random.choice(CRON), [line.removeprefix("cron(").removesuffix(")")]


def midnight_as_24(fields, random):
    day = random.randrange(7)
    meant, written = random.choice(
        [("* * *", "* * *"), (f"* * {(day + 1) % 7}", f"* * {day}"), ("16 * *", "15 * *")]
    )
    return [fields[0], "0", meant], random.choice(LIKE_CRONTAB), [fields[0], "24", written]


def hour_before_minute(fields, random):
    hour, minute = str(random.randint(1, 23)), str(random.randint(24, 59))
    return [minute, hour, *fields[2:]], random.choice(LIKE_CRONTAB), [hour, minute, *fields[2:]]


def names_in_full(fields, random):
    weekdays = random.choice(["1-5", "6-7", "1,3,5", "1-7", "0-4", "2"])
    written = re.sub(r"\d", lambda digit: NAMES[int(digit[0]) % 7], weekdays)
    times = [*fields[:2], "*", "*"]
    return [*times, weekdays], random.choice([*LIKE_CRONTAB, "apscheduler"]), [*times, written]


def misspelt_name(fields, random):
    day, at = random.randrange(7), random.randint(1, 2)
    name = NAMES[day][: random.choice([3, 9])]
    written = name[:at] + random.choice("kmxz") + name[at + 1 :]
    times = [*fields[:2], "*", "*"]
    return [*times, str(day)], random.choice(LIKE_CRONTAB), [*times, written]


def sunday_as_7(fields, random):
    fields = [*fields[:2], "*", "*", random.choice(["7", "6,7", "5-7", "1-7", "0,7"])]
    return fields, random.choice([*LIKE_CRONTAB, "apscheduler"]), fields


def range_round_the_end(fields, random):
    first, last = random.randint(13, 23), random.randint(1, 8)
    meant = [fields[0], f"0-{last},{first}-23", "*", "*", "0,1,5,6"]
    written = [fields[0], f"{first}-{last}", "*", "*", "0,1,5,6"]
    if random.random() < 0.5:
        written[1], written[4] = meant[1], "FRI-MON"
    return meant, random.choice(LIKE_CRONTAB), written


def step_from_a_value(fields, random):
    first, step = random.randrange(5), random.choice([5, 10, 20])
    meant = [f"{first}-59/{step}", *fields[1:]]
    return meant, random.choice(LIKE_CRONTAB), [f"{first}/{step}", *fields[1:]]


def hours_as_minutes(fields, random):
    hours = random.choice([1, 2, 3, 4, 6])
    written = [f"*/{hours * 60}", "*", *fields[2:]]
    return ["0", f"*/{hours}", *fields[2:]], random.choice(LIKE_CRONTAB), written


def star_for_minute_0(fields, random):
    return ["0", *fields[1:]], random.choice(LIKE_CRONTAB), ["*", *fields[1:]]


def stray_space(fields, random):
    written = " ".join(fields).replace(",", ", ").replace("/", " /")
    return fields, random.choice(LIKE_CRONTAB), [written]


def runs(text, dialect):
    return [run.utc for run in explain(text, dialect, after=NEW_YEAR, count=40).runs]


@pytest.mark.parametrize(
    ("mistake", "floor"),
    [
        (pasted_as_it_is, 0.7),
        (star_too_many, 0.45),
        (seconds_in_front, 0.7),
        (star_for_question_mark, 0.6),
        (another_schedulers_line, 0.8),
        (midnight_as_24, 0.7),
        (hour_before_minute, 0.9),
        (names_in_full, 0.9),
        (misspelt_name, 0.7),
        (sunday_as_7, 0.9),
        (range_round_the_end, 0.9),
        (step_from_a_value, 0.9),
        (hours_as_minutes, 0.9),
        (star_for_minute_0, 0.9),
        (stray_space, 0.9),
    ],
)
def test_a_fix_gives_what_was_meant_and_most_mistakes_get_one(mistake, floor):
    random, noticed, fixed = Random(mistake.__name__), 0, 0
    for _ in range(150):
        meant, dialect, written = mistake(everyday(random), random)
        text, original = " ".join(written), runs(" ".join(meant), "unix")
        try:
            fixes = [warning.fix for warning in explain(text, dialect, after=NEW_YEAR).warnings]
        except ScheduleError as error:
            fixes = [error.fix]
        else:
            # Some slips give another sound schedule, which nobody could tell from a meant one.
            if not fixes or runs(text, dialect) == original:
                continue
            # A fix that only respells a valid line, such as `?` as `*`, claims no meaning.
            fixes = [fix for fix in fixes if not fix or runs(fix, dialect) != runs(text, dialect)]
        noticed += 1
        fixed += any(fixes)
        for fix in filter(None, fixes):
            assert runs(fix, dialect) == original, (dialect, text, fix)
    assert noticed >= 15
    assert fixed >= floor * noticed
