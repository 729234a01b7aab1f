"""Each row of the table in docs/library.md is evaluated, and must give what croniter gives."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta, timezone
from itertools import islice, product
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
import pytz
from croniter import CroniterBadDateError, croniter, croniter_range

from explainer import is_valid, parse

MANUAL = (Path(__file__).parents[2] / "docs/library.md").read_text("utf-8")
ROWS = re.findall(r"(?m)^\| `(croniter.*?)`(?:, (.*))? \| `(.*)` \|$", MANUAL)
FIVE_FIELDS = [
    *("0 9 * * *", "30 2 * * *", "*/30 * * * *", "0 22-2 * * *", "0 9 * * sat-sun", "@daily"),
    *("0 9 13 * fri", "0 9 1-7 * 1", "0 9 */2 * 1", "0 9 L * *", "0 9 * * 5#2", "0 9 * * L5"),
    *("5/20 9 * * 7", "0 0 1 nov-feb *", "0 9 15W * *", "0 9 ? * mon"),
]
WITH_SECONDS = ["0 9 * * * 15", "*/30 9 * * * */20", "0 9 1 * * 0 2026-2030"]
BERLIN = ZoneInfo("Europe/Berlin")
STARTS = [
    datetime(2027, 1, 2, 9, tzinfo=UTC),
    datetime(2027, 1, 2, 9, 0, 15, tzinfo=timezone(timedelta(hours=9))),
    datetime(2027, 6, 30, 22, 0, 40, 5, tzinfo=timezone(-timedelta(hours=3, minutes=30))),
    datetime(2027, 3, 27, 9, tzinfo=BERLIN),  # the day before the clocks go forward
    datetime(2027, 3, 28, 9, tzinfo=BERLIN),
    datetime(2027, 10, 30, 9, tzinfo=BERLIN),  # and before they go back
    datetime(2027, 10, 31, 2, 30, tzinfo=BERLIN, fold=1),
    pytz.timezone("America/New_York").localize(datetime(2027, 3, 13, 9)),
]


def evaluate(code, text, start):
    """Evaluate a cell. Datetimes become text, so that their offsets are compared too."""
    names = {"text": text, "start": start, "moment": start, "naive": start.replace(tzinfo=None)}
    names |= {"end": start + timedelta(days=2), "schedule": parse(text, "croniter")}
    names |= {tool.__name__: tool for tool in (croniter, croniter_range, is_valid, parse)}
    result = eval(code, names | {"datetime": datetime, "timedelta": timedelta})
    return list(map(str, islice(result, 120))) if isinstance(result, Iterator) else str(result)


def test_every_row_of_the_table_is_tested():
    table = MANUAL.partition("| croniter | Here |\n")[2].partition("\n\n")[0]
    assert len(ROWS) == table.count("\n") > 0


@pytest.mark.parametrize(("theirs", "condition", "ours"), ROWS)
def test_a_row_gives_what_croniter_gives(theirs, condition, ours):
    only = {"with five fields": FIVE_FIELDS, "with seconds": WITH_SECONDS}
    texts = only[condition] if condition else FIVE_FIELDS + WITH_SECONDS
    if "all_next" in theirs:
        theirs, ours = (f"(run for _, run in zip(range(5), {code}))" for code in (theirs, ours))
    for text, start in product(texts, STARTS):
        assert evaluate(ours, text, start) == evaluate(theirs, text, start), (text, start)


@pytest.mark.parametrize(
    "text", ["", "0 9 * *", "60 9 * * *", "0 9 * * 8", "0 9 * * mon foo", "@reboot", "*/0 * * * *"]
)
def test_both_refuse_the_same_mistakes(text):
    assert not croniter.is_valid(text)
    assert not is_valid(text, "croniter")


def test_none_stands_for_croniters_error():
    with pytest.raises(CroniterBadDateError):
        croniter("0 0 30 2 *", STARTS[0]).get_next()
    never = parse("0 0 30 2 *", "croniter")
    assert (never.next_run(STARTS[0]), never.previous_run(STARTS[0])) == (None, None)
