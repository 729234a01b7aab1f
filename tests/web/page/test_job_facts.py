"""The page shows what a paste says about its job, and what a link or a file leaves out."""

import html
import re

import pytest
from icalendar import Calendar

from explainer import explain
from explainer.usecases.explain import Question, answer
from explainer.web.page.pictures.year import run_days
from tests.usecases.test_job_facts import DELAYED, GO, NOW, OFFSET, SUSPENDED, scheduled


def text_of(page, element):
    return html.unescape(re.search(f'id="{element}"[^>]*>([^<]*)', page)[1])


def test_a_suspended_job_has_no_runs_and_its_link_says_what_it_lacks(live):
    page = live(expression=SUSPENDED, previous="5")
    assert 'data-code="switched-off"' in page
    assert "<time " not in page
    assert "runs.ics" not in page
    assert text_of(page, "link-lacks").endswith("switched off. It has “suspend: true”.")


def test_a_guessed_scheduler_is_not_shown_as_known(live):
    page = live(expression=GO.format("0 30 * * * *"))
    assert '<option value="">Scheduler unknown</option>' in page
    assert "Spring" not in text_of(page, "link-lacks")
    assert 'id="dialect-source"' not in page


def test_the_calendar_link_says_what_it_lacks(live):
    assert "up to 30 minutes" in text_of(live(expression=DELAYED), "calendar-lacks")
    assert "runs.ics" not in live(expression=OFFSET)


@pytest.mark.parametrize("expression", ["cron(0 9 * * ? *)", "rate(17 hours)"])
def test_the_calendar_file_keeps_to_the_start_and_the_end(live, client, expression):
    text = scheduled(expression, Start="2027-03-01", End="2027-03-04")
    link = re.search(r'href="(/runs.ics[^"]+)"', live(expression=text, after=NOW))[1]
    events = Calendar.from_ical(client.get(html.unescape(link)).data).walk("VEVENT")
    runs = [run.utc for run in explain(text, after=NOW).runs]
    assert [event.decoded("dtstart") for event in events] == runs != []


def test_the_year_marks_only_the_days_with_a_real_run():
    def days(text):
        masks = run_days(answer(Question(text, after=NOW)).case, [(2027, 1), (2027, 2)])
        return [[day for day in range(32) if masks[2027, month] >> day & 1] for month in (1, 2)]

    assert days(scheduled(Start="2027-01-30", End="2027-02-03")) == [[30, 31], [1, 2]]
    assert days(OFFSET) == [[5, 12, 19, 26], [2, 9, 16, 23]]
