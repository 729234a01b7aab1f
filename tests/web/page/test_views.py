"""What the page's routes answer, to good input and bad."""

import re
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from icalendar import Calendar

from explainer import check_text
from explainer.diagnose.warnings.registry import CODES
from explainer.dialects import DIALECTS
from explainer.web import create_app
from explainer.web.page.state import State

MARKUP = "</textarea><script>alert(1)</script>\"'><img src=x>"
BUTTONS = ("fix", "convert", "example", "restore", "set-dialect", "set-count", "set-timezone")
HIDDEN = ("builder-dialect", "builder-line", "origin-dialect", "named-dialect", "shown-locale")
BUILDER = ("minute-was", "minute-mode", "minute-text", "minute-step", "minute")
NAMES = (*State.__struct_fields__, *BUTTONS, *HIDDEN, *BUILDER)
SCHEDULES = (
    *("30 2 * * *", "* * * * * ?", "0 0 30 2 *", "@reboot", "rate(7 days)", "@every 90s", "# a"),
    *("H H * * *", "TZ=Asia/Tokyo\n@daily\n0 1 * * *", "Mon *-*~1 0/2:00", "0 1 * * *\n0 2 * * *"),
    *("at(2030-01-31T09:00:00)", "every 90 minutes", "0 9", "0 22-2 * * *"),
)
MOMENTS = ("0001-01-01", "0003-01-01T00:00:00Z", "9997-12-31T23:59:59Z", "9999-12-31", "1911-01-01")
ZONES = ("Pacific/Apia", "Europe/Amsterdam", "Australia/Lord_Howe", "America/Los_Angeles")


def test_scripts_and_styles_come_only_from_files(client):
    response = client.get("/?expression=30+2+*+*+*&timezone=Europe/Amsterdam")
    policy = response.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    assert not re.search(r"<script(?![^>]* src=)|<style| style=| on\w+=|hx-on", response.text)


@pytest.mark.parametrize("name", NAMES)
def test_markup_stays_text(live, name):
    form = {"expression": "H 9 * * *", "builder-dialect": "jenkins", "minute-was": "text H"}
    reply = live(**form | {"minute-mode": "text", "shown-clock": "12", name: MARKUP})
    assert "<script" not in reply
    assert "<img src=x" not in reply


@settings(max_examples=250)
@given(
    st.fixed_dictionaries(
        {"expression": st.sampled_from(SCHEDULES) | st.text(max_size=30)},
        optional={
            "after": st.sampled_from(MOMENTS),
            "timezone": st.sampled_from(ZONES),
            "view_timezone": st.sampled_from(ZONES),
            "previous": st.just("3"),
            "at": st.sampled_from(MOMENTS),
            "other": st.sampled_from(SCHEDULES),
            "to_timezone": st.sampled_from(ZONES),
            "to": st.sampled_from(list(DIALECTS)),
            "builder-dialect": st.sampled_from(list(DIALECTS)),
        },
    ),
    st.dictionaries(
        st.sampled_from(NAMES),
        st.sampled_from([*DIALECTS, "text", "step", "٣", "9" * 5000]) | st.text(max_size=8),
        max_size=2,
    ),
)
def test_no_input_gives_a_server_error(client, usual, odd):
    assert client.post("/", data=usual | odd).status_code in (200, 303)
    assert client.get("/runs.ics", query_string=usual | odd).status_code in (200, 404, 422)


def test_a_live_reply_leaves_out_the_controls_that_the_browser_has(live):
    form = {"builder-dialect": "unix", "minute-was": "every *", "hour-was": "every *"}
    reply = live(expression="* 9 * * *", **form)
    assert 'name="hour-mode"' in reply
    assert 'name="minute-mode"' not in reply
    assert "<datalist" not in reply


def test_without_javascript_only_a_bare_expression_is_redirected_to_its_link(client):
    assert client.post("/", data={"expression": "0 3 * * *"}).location == "/?expression=0+3+*+*+*"
    kept = client.post("/", data={"expression": "0 3 * * * backup $(date +%F)"})
    assert "backup $(date +%F)</textarea>" in kept.text


def test_a_calendar_without_runs_still_has_a_component(client):
    calendar = Calendar.from_ical(client.get("/runs.ics?expression=0+0+30+2+*").data)
    (zone,) = calendar.subcomponents
    assert (zone.name, [part.name for part in zone.subcomponents]) == ("VTIMEZONE", ["STANDARD"])


def test_the_calendar_file_holds_the_listed_runs(client):
    query = {"expression": "30 2 * * 0,6", "timezone": "Europe/Amsterdam", "after": "2027-03-26"}
    link = re.search(r'href="(/runs.ics[^"]+)"', client.get("/", query_string=query).text)[1]
    response = client.get(link.replace("&amp;", "&"))
    assert response.mimetype == "text/calendar"
    events = Calendar.from_ical(response.data).walk("VEVENT")
    assert len({event["uid"] for event in events}) == 10
    assert events[1].decoded("dtstart") == datetime(2027, 3, 28, 1, tzinfo=UTC)
    assert events[0]["summary"] == "At 2:30 AM every Saturday and Sunday (Europe/Amsterdam)"


def test_several_lines_stay_one_value_in_the_calendar_file(client):
    query = {"expression": "0 1 * * *\n# END:VEVENT\n0 2,3 * * *", "dialect": "jenkins"}
    events = Calendar.from_ical(client.get("/runs.ics", query_string=query).data).walk("VEVENT")
    assert [event["description"] for event in events] == ["0 1 * * *\n0 2,3 * * *\nUTC"] * 10


@pytest.mark.parametrize("text", ["* 14 * * *", "* 14 * * * /opt/a\n0 25 * * * /opt/b\n"])
def test_a_warning_links_to_its_section_of_the_manual(text):
    client = create_app(prefix="/cron").test_client()
    page = client.post("/cron/", data={"expression": text}, headers={"HX-Request": "true"}).text
    assert re.findall(r'href="([^"]*/warnings[^"]*)"', page) == ["/cron/warnings#stray-star"]
    manual = client.get("/cron/warnings").text
    anchors = set(re.findall(r'id="([^"]+)"', manual))
    assert anchors >= {*CODES, *re.findall(r'href="#([^"]+)"', manual)}
    assert '.md"' not in manual


def test_every_address_keeps_the_path_prefix():
    client = create_app(prefix="/tools/cron").test_client()
    for path in ("/?expression=@daily", "/docs", "/missing"):
        page = client.get(f"/tools/cron{path}").text
        addresses = re.findall(r'(?:href|src|action|hx-post|data-url)="(?!#)([^"]*)', page)
        assert all(address.startswith("/tools/cron/") for address in addresses)
        assert all(where == "/tools/cron" for where in re.findall(r"localhost(.{11})", page))
    moved = client.post("/tools/cron/", data={"expression": "@daily"})
    assert moved.location == "/tools/cron/?expression=@daily"


def test_an_error_page_names_the_cause(client):
    assert "There is nothing at this address." in client.get("/missing").text
    too_large = client.post("/", data={"expression": "x" * 2_000_000})
    assert (too_large.status_code, too_large.mimetype) == (413, "text/html")
    assert "too large" in too_large.text


def test_a_fix_that_was_drawn_for_other_text_is_not_applied(live):
    reply = live(expression="0 7 * * * job", fix="unix 0 9 * * *", **{"shown-text": "1"})
    assert "data-expression" not in reply
    assert "At 7:00 AM every day" in reply


@pytest.mark.parametrize("name", DIALECTS)
def test_every_scheduler_can_be_built_and_has_a_syntax_reference(live, name):
    form = {"builder-dialect": name, "hour-was": "every *", "hour-mode": "values", "hour": "9"}
    reply = live(dialect=name, **form)
    assert re.search('id="headline"[^>]*>At 9:00 AM every day', reply)
    assert len(re.findall(r"<dt>\s*<code>", live(dialect=name))) >= 6


@pytest.mark.parametrize("job", ["0 3 * * * backup", "0 25 * * * backup", "@daily backup"])
@pytest.mark.parametrize("beside", ["daily /opt/x", "@dialy b", "  --flag", "MAILTO", "$WHEN b"])
def test_a_line_beside_one_job_is_judged_as_in_a_file(live, job, beside):
    for text in (f"{job}\n{beside}\n", f"{beside}\n{job}\n"):
        in_file = [finding.status for finding in check_text(text, "crontab").schedules]
        assert len(in_file) == 2
        assert re.findall(r'<tr class="(\w+)">', live(expression=text)) == in_file


@pytest.mark.parametrize("beside", ["$ crontab -l", "MAILTO=ops", "# nightly", "```", ""])
def test_what_a_crontab_allows_beside_one_job_leaves_it_one_schedule(live, beside):
    assert 'id="next-runs"' in live(expression=f"{beside}\n0 3 * * * backup")


@pytest.mark.parametrize(
    ("other", "zone", "is_in_doubt"),
    [
        ("0 9 * * *", "Asia/Tokyo", False),
        ("on:\n  schedule:\n    - cron: '0 9 * * *'", "UTC", False),
        ("kind: CronJob\nspec:\n  schedule: 0 9 * * *\n  timeZone: {{ .zone }}", "UTC", True),
    ],
)
def test_the_compared_text_gets_its_zone_by_the_same_rule(live, other, zone, is_in_doubt):
    reply = live(expression="0 9 * * *", timezone="Asia/Tokyo", other=other)
    assert re.findall(r"· <bdi>(.*?)</bdi>\s*</small>", reply) == ["Asia/Tokyo", zone]
    assert ("They are the same" in reply) == (zone == "Asia/Tokyo")
    assert ("template placeholder" in reply) == is_in_doubt


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ('RecurringJob.AddOrUpdate("a", () => A(), "0 5 * * *", TimeZoneInfo.Local);', "hangfire"),
        ("CronTrigger(hour=5, minute=0, jitter=30)", "apscheduler"),
        ("$schedule->command('a')->dailyAt('5:00')->weekdays();", "laravel"),
    ],
)
def test_the_builder_changes_a_schedule_that_was_pasted_as_code(live, code, name):
    form = {"builder-dialect": name, "hour-was": "values 5", "hour-mode": "values", "hour": "9"}
    assert re.search('id="headline"[^>]*>At 9:00 AM', live(expression=code, **form))


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("CronTrigger(hour=5, minute=0, year=2031)", "apscheduler"),
        ("crontab(hour=5, minute=0, nowfun=berlin_now)", "celery"),
        ("CronTrigger(hour=5, week=2)", "apscheduler"),
    ],
)
def test_the_builder_never_drops_what_only_the_code_can_say(live, code, name):
    form = {"builder-dialect": name, "hour-was": "every *", "hour-mode": "values"}
    reply = live(expression=code, hour="9", **form)
    assert "data-expression" not in reply
    assert "cannot edit this paste" in reply


def test_lines_that_share_a_date_test_are_one_answer(client):
    command = r"[ $(date +\%u) = 1 ] && job"
    text = f"15 9 1-7 * * {command}\n45 17 1-7 * * {command}"
    page = client.post("/", data={"expression": text}).text
    assert "runs.ics" in page
    assert "jobs.csv" not in page
