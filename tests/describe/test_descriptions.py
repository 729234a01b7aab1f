import pytest

from explainer import ScheduleError, explain, parse

# The schedules that other describers get wrong or say clumsily.
TRICKY = [
    ("unix", "*/90 * * * *", "Every hour, on the hour"),
    ("unix", "*/45 * * * *", "At minutes 0 and 45 of every hour"),
    ("unix", "0 */36 * * *", "At midnight every day"),
    ("unix", "0 */5 * * *", "At midnight, 5:00 AM, 10:00 AM, 3:00 PM, and 8:00 PM every day"),
    ("unix", "0 0 */14 * *", "At midnight on the 1st, 15th, and 29th of the month"),
    ("unix", "0 0 1 */5 *", "At midnight on January 1, June 1, and November 1"),
    ("unix", "0 0 1-31 * 1", "At midnight every day"),
    (
        "unix",
        "0 0 */2 * 1",
        "At midnight on odd-numbered days of the month, but only if that day is a Monday",
    ),
    (
        "kubernetes",
        "0 0 */2 * 3",
        "At midnight on odd-numbered days of the month and also every Wednesday",
    ),
    ("quartz", "0 0 12 ? * 2-6", "At noon, Monday through Friday"),
    ("eventbridge", "15 10 ? * 6L 2027", "At 10:15 AM on the last Friday of the month, in 2027"),
    ("spring", "0 0 8 1-7 * SAT", "At 8:00 AM on the first Saturday of the month"),
    ("quartz", "0 0 9 ? * MON/2", "At 9:00 AM every Monday"),
    ("unix", "0 22-2 * * *", "Never runs: no time of day matches"),
    ("quartz", "0 0 22-2 * * ?", "At midnight, 1:00 AM, 2:00 AM, 10:00 PM, and 11:00 PM every day"),
    ("unix", "0 0 30 2 *", "Never runs: no date matches"),
    ("unix", "0 9-18/4 * * *", "At 9:00 AM, 1:00 PM, and 5:00 PM every day"),
    ("unix", "30 9-17 * * *", "Every hour from 9:30 AM to 5:30 PM"),
    ("unix", "0 0 31 * *", "At midnight on the 31st of each month that has one"),
    ("unix", "0 0 1-7 * */7", "At midnight on the first Sunday of the month"),
    ("unix", "0 0 * * */2", "At midnight every Tuesday, Thursday, Saturday, and Sunday"),
    ("spring", "0 0 0 * * */2", "At midnight every Monday, Wednesday, Friday, and Sunday"),
    ("quartz", "* 0 9 * * ?", "Every second from 9:00:00 AM to 9:00:59 AM"),
    ("unix", "0,30 8,20 * * *", "At 8:00 AM, 8:30 AM, 8:00 PM, and 8:30 PM every day"),
    ("unix", "0 */4 * * *", "Every 4 hours, starting at midnight"),
    ("unix", "0 9-17/2 * * *", "Every 2 hours from 9:00 AM to 5:00 PM"),
    ("unix", "*/30 */2 * * *", "Every 30 minutes during even-numbered hours"),
    ("unix", "0 9 31 1,2 *", "At 9:00 AM on January 31"),
    ("unix", "0 9 30 2 1", "At 9:00 AM on the 30th of February and also every Monday in February"),
    ("unix", "0 0 1 1 *", "At midnight on January 1"),
]


@pytest.mark.parametrize(("dialect", "expression", "sentence"), TRICKY)
def test_a_sentence_says_what_the_schedule_does(dialect, expression, sentence):
    assert parse(expression, dialect).describe() == sentence


def test_hour_24_is_not_described():
    with pytest.raises(ScheduleError):
        parse("0 24 * * *")


def test_each_field_has_its_own_line():
    fields = explain("0 15 10,14-16 ? JAN-MAR 6L 2030").fields
    assert [(field.name, field.text, field.description) for field in fields] == [
        ("second", "0", "At second 0"),
        ("minute", "15", "At minute 15"),
        ("hour", "10,14-16", "In the 10 AM and 2 PM through 4 PM hours"),
        ("day-of-month", "?", "No limit; the other day field decides"),
        ("month", "JAN-MAR", "From January through March"),
        ("day-of-week", "6L", "On the last Friday of the month"),
        ("year", "2030", "In 2030"),
    ]


def test_an_alias_shows_the_fields_it_stands_for():
    explanation = explain("@weekly")
    assert (explanation.expression, explanation.stands_for) == ("@weekly", "0 0 * * 0")
    assert [field.text for field in explanation.fields] == ["0", "0", "*", "*", "0"]


def test_jenkins_gives_ranges_until_the_job_is_named():
    assert "minute 0–59 and hour 0–7; for example" in parse("H H(0-7) * * *").describe()
    assert parse("H H * * *", seed="nightly-build").describe() == "At 8:16 AM every day"
