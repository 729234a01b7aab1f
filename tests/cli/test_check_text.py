"""The report on a terminal."""

import re

import click
import pytest
from wcwidth import width

from explainer import check_text
from explainer.cli.check_text import TextReport
from explainer.describe import get_translator

JOBS = {"毎晩のバックアップ": "0 3 * * *", "a" * 60: "0 9,13 1,15 1-6 *", "poll": "*/5 * * * *"}
MANIFESTS = "".join(
    f"---\nkind: CronJob\nmetadata: {{name: {name}}}\nspec: {{schedule: '{schedule}'}}\n"
    for name, schedule in JOBS.items()
)


@pytest.mark.parametrize("locale", ["en", "de", "ja"])
@pytest.mark.parametrize("columns", [80, 120])
def test_jobs_fit_the_terminal_in_columns_and_lose_no_word(columns, locale):
    findings = check_text(MANIFESTS, "jobs.yaml", locale=locale, after="2027-01-04").schedules
    text = click.unstyle(TextReport(get_translator(locale), columns).jobs(findings))
    heading, *lines = text.splitlines()
    assert heading == "jobs.yaml  (Kubernetes, UTC)"
    assert max(map(width, lines)) <= columns
    firsts = [line for line in lines if re.match(r" +\d+:  ", line)]
    starts = [
        line.index(f"  {f.description[:2]}") for line, f in zip(firsts, findings, strict=True)
    ]
    assert len({width(line[:start]) for line, start in zip(firsts, starts, strict=True)}) == 1
    assert all(text.count(c) >= f.description.count(c) for f in findings for c in f.description)


def test_a_terminal_gets_a_repeated_message_once_and_a_pipe_on_each_line():
    findings = check_text("0 99 * * * /a\n0 99 * * * /b\n", "crontab").schedules
    for columns, messages in ((200, 1), (None, 2)):
        text = click.unstyle(TextReport(get_translator(), columns).problems(findings))
        assert re.findall(r"(?m)^crontab:(\d): error", text) == ["1", "2"]
        assert text.count("out of range") == messages
