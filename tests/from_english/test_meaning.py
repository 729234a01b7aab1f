"""Phrases, with their lines or the words for which they are refused."""

import pytest

from explainer import ScheduleError, compose
from explainer.engine.timing import DAY, HOUR, calendars_of
from explainer.from_english.meaning import parse_phrase

FIVE_PM = 17 * HOUR


def table(text):
    return [tuple(cell.strip() for cell in row.split("|")) for row in text.strip().splitlines()]


# Several lines are joined by a plus.
UNDERSTOOD = """
Run every 5 mins.                               | */5 * * * *
ｅｖｅｒｙ ５ ｍｉｎｕｔｅｓ | */5 * * * *
every twenty seconds                            | 0/20 * * * * ?
half-hourly                                     | */30 * * * *
every other hour                                | 0 */2 * * *
every 3600 seconds                              | 0 * * * *
4 times a day                                   | 0 */6 * * *
every 1.5 hours                                 | 0 */3 * * * + 30 1-22/3 * * *
every 20 minutes starting at :10                | 10,30,50 * * * *
every 8 hours starting at 10pm                  | 0 6,14,22 * * *
every 2 hours at quarter past                   | 15 */2 * * *
10 to the hour                                  | 50 * * * *
hourly 9-5pm mon-fri                            | 0 9-17 * * MON-FRI
every hour from 10pm to 2am                     | 0 0-2,22,23 * * *
every 5 hours from 8am to 11pm                  | 0 8-23/5 * * *
every 15 minutes from 9am to 5pm                | */15 9-16 * * * + 0 17 * * *
every hour from 8am to 6pm except noon          | 0 8-11,13-18 * * *
every 15 minutes before 5pm                     | */15 0-16 * * *
every 2 hours after 9am                         | 0 9-23/2 * * *
every 1 hour 30 minutes until 4am               | 0 0,3 * * * + 30 1 * * *
every 15 minutes after 9am and before 5pm       | */15 9-16 * * *
weekdays every 15 min before 9am and after 5pm  | */15 0-8,17-23 * * MON-FRI
every hour from 9am on weekdays until 5pm       | 0 9-17 * * MON-FRI
every hour but not before 9am                   | 0 9-23 * * *
every hour no later than 5pm                    | 0 0-17 * * *
every hour from 9 to 5                          | 0 9-17 * * *
every hour during business hours                | 0 9-17 * * MON-FRI
every 30 minutes from 6pm to midnight on friday | */30 18-23 * * FRI
every 5 minutes except between 1am and 5am      | */5 0,5-23 * * *
hourly at :30 from 9am to 5pm                   | 30 9-16 * * *
every 6 hours starting at 8am                   | 0 2-20/6 * * *
every 6 hours starting at 8am on mondays        | 0 8,14,20 * * MON
every 15 minutes starting at 9am                | */15 9-23 * * *
mon-fri 9-17                                    | 0 9-17 * * MON-FRI
every weeknight at 11                           | 0 23 * * MON-FRI
every day 15 minutes before midnight            | 45 23 * * *
every 24 hours starting at 8am                  | 0 8 * * *
M-F 9a                                          | 0 9 * * MON-FRI
my script should run at 1800 hrs                | 0 18 * * *
at 12:30am                                      | 30 0 * * *
at quarter to 5pm                               | 45 16 * * *
nine thirty a.m.                                | 30 9 * * *
every evening at 7                              | 0 19 * * *
every night at 2                                | 0 2 * * *
at 2, 4 and 6pm                                 | 0 14,16,18 * * *
at 9 and 5pm                                    | 0 9,17 * * *
at 9:15am and 5:45pm                            | 15 9 * * * + 45 17 * * *
tue/thu 2pm                                     | 0 14 * * TUE,THU
every business day at 1730                      | 30 17 * * MON-FRI
sunday to thursday 7am                          | 0 7 * * SUN-THU
weekdays except friday at 9am                   | 0 9 * * MON-THU
monday at 9am and friday at 9am                 | 0 9 * * MON,FRI
monday at 9am, friday at 5pm                    | 0 9 * * MON + 0 17 * * FRI
every hour and at 9am                           | 0 * * * *
twenty-first of each month                      | 0 0 21 * *
on the 13th and on fridays                      | 0 0 13 * FRI
friday the 13th                                 | 0 0 0 13 * FRI
first and last day of the month                 | 0 0 0 1,L * ?
third to last day of the month                  | 0 0 0 L-2 * ?
every second tuesday of the month               | 0 0 0 ? * TUE#2
fourth thursday of november                     | 0 0 0 ? 11 THU#4
last working day of the quarter                 | 0 0 0 LW 3,6,9,12 ?
2nd business day of the month | 0 0 0 4 * MON + 0 0 0 2-4 * TUE + 0 0 0 2 * WED-FRI
every 3 months starting in february             | 0 0 1 2,5,8,11 *
daily from november to february                 | 0 0 * 1,2,11,12 *
every day except december 25                    | 0 0 * 1-11 * + 0 0 1-24,26-31 12 *
jan 1 and jul 1                                 | 0 0 1 1,7 *
on 2030-01-31 at 9am                            | 0 0 9 31 1 ? 2030
every 5 hours                                   | rate(5 hours)
at reboot                                       | @reboot
"""

REFUSED = """
run my backup tomorrow at 3am                   | unknown-word    | tomorrow
at 9am Mars time                                | unknown-word    | Mars
easter sunday at 9am                            | unknown-word    | easter
9am UTC and 5pm JST                             | does-not-fit    | JST
9am IST                                         | unknown-timezone | IST
every 5 minutes until 2030                      | does-not-fit    | until 2030
every hour until 15 march                       | does-not-fit    | until 15 march
every hour until 5                              | ambiguous-words | until 5
every hour after 15                             | ambiguous-words | after 15
every day until 5pm                             | ambiguous-words | until 5pm
every quarter to 5pm                            | ambiguous-words | every quarter to
every 15 minutes past the hour | ambiguous-words | every 15 minutes past the hour
every 10 minutes starting at 5 | ambiguous-words | every 10 minutes starting at 5
hourly after 10pm until 2am on fridays          | ambiguous-words | after 10pm until 2am
daily between 2am and 4am                       | ambiguous-words | between 2am and 4am
weeknights at 2am                               | ambiguous-words | weeknights at 2am
hourly except after 5pm on friday               | ambiguous-words | after 5pm on friday
every minute from 0 to 15                       | ambiguous-words | from 0 to 15
mon 8-14                                        | ambiguous-words | 8-14
every 8 hours from 10pm on fridays              | ambiguous-words | every 8 hours from 10pm
monday at 24:00                                 | ambiguous-words | at 24:00
every -5 minutes                                | unknown-word    | -
every 5 minutes for 2 hours                     | does-not-fit    | for 2 hours
every 5 minutes every 10 minutes                | does-not-fit    | every 10 minutes
twice a day at 9am                              | does-not-fit    | twice a day
every morning at 7pm                            | does-not-fit    | at 7pm
at 9:60                                         | does-not-fit    | at 9:60
weekly on the 1st                               | does-not-fit    | on the 1st
this monday                                     | does-not-fit    | this monday
daily from monday                               | does-not-fit    | from monday
until june every day                            | does-not-fit    | until june every
monthly starting in march                       | does-not-fit    | starting in march
hourly, every 10 minutes                        | does-not-fit    | every 10 minutes
twice an hour at night                          | ambiguous-words | at night
biweekly                                        | ambiguous-words | biweekly
every morning                                   | ambiguous-words | every morning
every second tuesday                            | ambiguous-words | every second tuesday
monthly on monday                               | ambiguous-words | monthly on monday
every hour from 10 to 6                         | ambiguous-words | from 10 to 6
hourly from 10pm to 2am on fridays              | ambiguous-words | from 10pm to 2am
every 15 minutes except 3am                     | ambiguous-words | 3am
hourly except sunday from 2am to 4am            | ambiguous-words | sunday from 2am to 4am
hourly on 30                                    | ambiguous-words | on 30
weekdays, mon-thu                               | ambiguous-words | weekdays, mon-thu
mon 8am and sat 10am in june                    | ambiguous-words | mon 8am and sat 10am in june
april 31                                        | never-runs      | april 31
every 7 minutes on monday                       | uneven-rhythm   | every 7 minutes
every 2 years                                   | uneven-rhythm   | every 2 years
"""


@pytest.mark.parametrize(("text", "lines"), table(UNDERSTOOD))
def test_a_phrase_gives_its_lines_in_the_first_dialect_that_can(text, lines):
    assert " + ".join(compose(text).expressions) == lines


@pytest.mark.parametrize(("text", "code", "words"), table(REFUSED))
def test_a_refusal_points_at_the_words(text, code, words):
    with pytest.raises(ScheduleError) as refusal:
        compose(text)
    assert (refusal.value.code, text[slice(*refusal.value.span)]) == (code, words)
    assert words in str(refusal.value) or code == "never-runs"


@pytest.mark.parametrize(
    ("rhythm", "step"),
    [("15 minutes", 900), ("ten mins", 600), ("half hour", 1800), ("hour", 3600), ("30s", 30)],
)
@pytest.mark.parametrize(
    ("words", "first", "last"),
    [
        *((word, 0, FIVE_PM) for word in ("until", "till", "through", "to", "up to", "ending at")),
        *((word, FIVE_PM, DAY - 1) for word in ("after", "past", "not before")),
        ("before", 0, FIVE_PM - 1),
    ],
)
def test_after_a_rhythm_these_words_open_or_close_a_window(rhythm, step, words, first, last):
    calendars = calendars_of(parse_phrase(f"every {rhythm} {words} 5pm").timing)
    times = sorted(time for calendar in calendars for time in calendar.times_of_day())
    assert times == list(range(first, last + 1, step))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("every 90 minutes", "use all of these lines"),
        ("every 90 minutes", "rate(90 minutes)"),
        ("every 3 days", "from the schedule's start"),
        ("daily at 5", "24-hour clock"),
        ("every 8 months", "counted from January 1970"),
        ("every hour until 5pm", "first run was taken to be at 12:00 AM, and its last at 5:00 PM"),
        ("every hour from 9 to 5", "at 9:00 AM, and its last at 5:00 PM"),
        ("every 6 hours starting at 8am", "through the night, so the day's first run is at 2:00"),
        ("every weeknight at 11", "Monday to Friday"),
        ("mon-fri 9-17", "every hour"),
    ],
)
def test_what_was_assumed_is_a_note(text, said):
    assert any(said in note for note in compose(text).notes)
