"""A file gives the same answer whatever was copied along with it."""

from textwrap import indent

import pytest

from explainer import ScheduleError, compose, explain
from explainer.web import create_app


def workaround(dialect):
    with pytest.raises(ScheduleError) as refusal:
        compose("every other Thursday at 8am PST", dialect)
    return refusal.value.workaround.snippet + "\n"


WRAPPINGS = {
    "fence": lambda text: f"It fails:\n\n```yaml\n{text}```\n\nWhat's wrong?",
    "prose": lambda text: f"This is what I have:\n\n{text}\nAny ideas?",
    "prompt": lambda text: f"$ cat file\n{text}",
    "first line not indented": lambda text: indent(text, "    ").lstrip(),
    "quote": lambda text: indent(text, "> "),
    "diff": lambda text: indent(text, "+"),
}


@pytest.mark.parametrize("wrapping", WRAPPINGS)
@pytest.mark.parametrize(
    "text",
    [
        *map(workaround, ["kubernetes", "github", "systemd"]),
        "- name: a\n  cron:\n    minute: '5'\n    job: 'curl https://example.com'\n",
        "[Timer]\nOnCalendar=Mon 03:00\nRandomizedDelaySec=1h\n",
        "on:\n  push:\n  # schedule:\n  #  - cron: '0 9 * * 1'\n",
        '{\n  "crons": [{"path": "/a", "schedule": "0 5 * * *"}]\n}\n',
    ],
)
def test_what_stands_around_a_file_changes_nothing(text, wrapping):
    wrapped = WRAPPINGS[wrapping](text)
    assert explain(wrapped, after="2027-01-01") == explain(text, after="2027-01-01")


def test_an_error_is_placed_in_the_text_as_it_was_sent():
    text = "> kind: CronJob\n>     spec:\n>       schedule: 0 25 * * *\n"
    with pytest.raises(ScheduleError) as refusal:
        explain(text)
    assert text[slice(*refusal.value.span)] == "25"


def test_the_page_refuses_a_paste_that_is_nested_too_deeply():
    text = 'resource "a" "b" {\n  schedule = ' + "[" * 1200
    reply = create_app().test_client().post("/", data={"expression": text})
    assert reply.status_code == 200
    assert "nested" in reply.text
