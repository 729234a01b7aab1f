"""What `compose` makes of a phrase in each dialect, and what it offers instead."""

import json

import pytest
from click.testing import CliRunner

from explainer import ScheduleError, compose
from explainer.cli import main
from explainer.from_english.tokens import MAX_PHRASE


@pytest.mark.parametrize(
    ("text", "dialect", "line", "zone"),
    [
        ("9am EST", "systemd", "*-*-* 09:00:00 America/New_York", "America/New_York"),
        ("9am Berlin time", "jenkins", "TZ=Europe/Berlin\n0 9 * * *", "Europe/Berlin"),
        ("mondays at 3am India time", "cloudflare", "30 21 * * SUN", "UTC"),
    ],
)
def test_a_zone_goes_into_the_line_or_moves_the_times_to_utc(text, dialect, line, zone):
    composition = compose(text, dialect)
    assert (composition.expressions, composition.timezone) == ([line], zone)


def test_a_move_to_utc_gives_a_line_for_each_season():
    composition = compose("9am Berlin time", "vercel")
    assert {line.split()[1] for line in composition.expressions} == {"7", "8"}
    assert any("moved from Europe/Berlin" in note for note in composition.notes)


@pytest.mark.parametrize(
    ("text", "dialect", "offer"),
    [
        ("every 11 minutes", "quartz", "EventBridge can do it with “rate(11 minutes)”"),
        ("every other friday at 9am", "quartz", "EventBridge can do it with “rate(14 days)”"),
        ("last day of the month", "vercel", "Quartz can do it with “0 0 0 L * ?”"),
        ("every 30 seconds", "kubernetes", "Quartz can do it with “0/30 * * * * ?”"),
    ],
)
def test_what_a_dialect_cannot_do_is_offered_in_one_that_can(text, dialect, offer):
    with pytest.raises(ScheduleError) as refusal:
        compose(text, dialect)
    assert offer in str(refusal.value)


def test_a_refusal_and_its_offer_are_joined_as_the_language_joins_sentences():
    with pytest.raises(ScheduleError) as refusal:
        compose("every 30 seconds", "kubernetes", "ja")
    assert str(refusal.value).count("。") == 2
    assert "。 " not in str(refusal.value)


def test_an_interval_is_preferred_to_several_lines_but_not_to_one():
    assert compose("every 90 minutes", "eventbridge").expressions == ["rate(90 minutes)"]
    assert compose("every 30 minutes", "eventbridge").expressions == ["cron(0/30 * * * ? *)"]


@pytest.mark.parametrize(("text", "code"), [(" ", "empty"), ("x" * (MAX_PHRASE + 1), "too-long")])
def test_nothing_and_too_much_are_refused(text, code):
    with pytest.raises(ScheduleError) as refusal:
        compose(text)
    assert refusal.value.code == code


def test_the_command_prints_the_line_and_the_sentence_to_confirm_it_by():
    result = CliRunner().invoke(main, ["compose", "every weekday", "at", "9:30am"])
    assert result.stdout == "30 9 * * MON-FRI\n"
    assert "At 9:30 AM, Monday through Friday" in result.stderr


def test_the_command_prints_a_refusal_as_json():
    result = CliRunner().invoke(main, ["compose", "every blue moon", "--json"])
    assert result.exit_code == 1
    assert json.loads(result.stdout)["span"] == [6, 10]


@pytest.mark.parametrize(
    ("phrase", "expression", "zone"),
    [
        ("run my backup every Sunday at 3am", "0 3 * * SUN", None),
        ("run the database backup script daily at 2am", "0 2 * * *", None),
        ("M/W/F at 7am", "0 7 * * MON,WED,FRI", None),
        ("T/Th at 7am", "0 7 * * TUE,THU", None),
        ("8am PST", "0 8 * * *", "America/Los_Angeles"),
    ],
)
def test_a_jobs_name_initials_and_pacific_time(phrase, expression, zone):
    found = compose(phrase)
    assert (found.expressions, found.timezone) == ([expression], zone)
