"""The jobs as Markdown and as CSV."""

import csv
import io
import json

import pytest

from explainer import check_text
from explainer.check.documents import write_csv, write_markdown
from explainer.describe import get_translator

AFTER = "2027-01-04T00:00:00Z"


def named(name):
    job = {"kind": "CronJob", "metadata": {"name": name}, "spec": {"schedule": "@daily"}}
    return check_text(json.dumps(job), "job.json", after=AFTER).schedules


def rows_of(findings):
    return list(csv.DictReader(io.StringIO(write_csv(findings, get_translator()))))


def test_each_job_has_its_name_place_sentence_zone_and_next_run_but_no_argument():
    text = "CRON_TZ=Asia/Seoul\n0 3 * * * /opt/send_mail --key hush\n0 99 * * * /opt/b hush\n"
    findings = check_text(text, "crontab", after=AFTER).schedules
    good, bad = rows_of(findings)
    assert list(good.values())[:5] == [
        *("send_mail", "crontab:2", "At 3:00 AM every day"),
        *("Asia/Seoul", "2027-01-05T03:00:00+09:00"),
    ]
    assert (bad["status"], bad["next_run"]) == ("error", "")
    assert "out of range" in bad["notes"]
    markdown = write_markdown(findings, get_translator())
    assert "| `send_mail` | `crontab:2` | `0 3 * * *` " in markdown
    assert "| At 3:00 AM every day | Asia/Seoul | Tue, Jan 5, 2027, 3:00 AM |" in markdown
    assert "hush" not in markdown + str([good, bad])


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("+A1", "'+A1"),
        ("-A1", "'-A1"),
        ("a;=A1", "a;'=A1"),
        ("007", "'007"),
        ('a, "b"', 'a, "b"'),
    ],
)
def test_a_spreadsheet_computes_no_cell(name, cell):
    (row,) = rows_of(named(name))
    assert (row["name"], row["expression"]) == (cell, "'@daily")


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("*a* @b", "`*a* @b`"),
        ("a|b", r"a\|b"),
        ("a\\|`b`", r"a\\\|\`b\`"),
        ("<b>_a_b_</b>", r"&lt;b&gt;\_a_b\_&lt;/b&gt;"),
        ("![a](http://www.b)", r"!\[a\](http\://www\.b)"),
    ],
)
def test_a_name_is_never_markup(name, cell):
    assert write_markdown(named(name), get_translator()).splitlines()[2].startswith(f"| {cell} | ")
