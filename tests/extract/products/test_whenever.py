"""`whenever.jsonl` holds the lines that whenever 1.0.0, with Chronic 0.10, wrote for each call."""

import json
from pathlib import Path

from explainer import check_text, explain


def values_of(line):
    return tuple(frozenset(field.split(",")) for field in line.split())


def test_each_call_gives_the_lines_that_the_gem_writes():
    for row in map(json.loads, Path(__file__).with_name("whenever.jsonl").read_text().splitlines()):
        found = check_text(f"{row['call']} do\n  rake 'a'\nend\n", "config/schedule.rb").schedules
        lines = {values_of(each.expression) for each in found}
        assert lines == set(map(values_of, row["lines"])), row


def test_a_schedule_file_gives_names_a_zone_and_no_guess_at_what_it_cannot_read():
    text = """env "CRON_TZ", "Asia/Seoul"
every :day, :at => "4:20 am", roles: [:app] do
  rake "plots:water[hush]"
end
every(20.minutes) { runner "Gate.poll('hush')" }
# every :hour do
every "0 1 * * 1" do
  command "cd /srv && ./sync hush"
end
every :month, at: "start of the month at 2am" do
end
every :day, at: local("2am") do
end
"""
    found = check_text(text, "config/schedule.rb").schedules
    assert [(each.line, each.expression, each.name, each.timezone) for each in found[:3]] == [
        (2, "20 4 * * *", "plots:water", "Asia/Seoul"),
        (5, "0,20,40 * * * *", "Gate.poll", "Asia/Seoul"),
        (7, "0 1 * * 1", "sync", "Asia/Seoul"),
    ]
    assert [each.status for each in found[3:]] == ["unchecked", "unchecked"]


def test_a_pasted_call():
    assert explain("every :hour, at: 35 do").expression == "35 * * * *"
    assert explain("every 1.day, at: ['4:30 am', '6 pm']").expression == "30 4 * * *\n0 18 * * *"


def test_another_librarys_every_is_not_read():
    assert check_text("every 5.minutes do\n  poll\nend\n", "lib/actor.rb").schedules == []


def test_a_24_hour_time_with_a_needless_am_or_pm():
    assert explain("every :day, at: '23:30 pm' do").expression == "30 23 * * *"
    assert explain("every :day, at: '00:01 am' do").expression == "1 0 * * *"
