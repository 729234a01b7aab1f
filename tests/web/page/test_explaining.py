"""Paste a schedule into a real browser, and read what it says."""

import re

import pytest
from playwright.sync_api import expect

from explainer import explain

SPRING_FORWARD = {"timezone": "Europe/Amsterdam", "after": "2027-03-26T12:00:00Z"}
CRONTAB = "0 * * * * poll\n0 2 * * * backup\n0 25 * * * typo\n"


def listed(rows, column=1):
    return rows.locator(f"td:nth-child({column}) time").evaluate_all("t => t.map(e => e.dateTime)")


@pytest.mark.parametrize("locale", ["en", "nl", "kn"])
def test_a_paste_gives_the_sentence_the_fields_and_ten_runs_in_two_zones(screen, locale):
    user = screen(locale=locale, timezone_id="Asia/Kolkata").go(**SPRING_FORWARD)
    for text in [
        "0 9 * * 1-5",
        "0 15 10 ? * 6L",
        "cron(0 9 ? * MON-FRI *)",
        "@daily",
        "30 2 * * *",
    ]:
        told = explain(text, locale=locale, view_timezone="Asia/Kolkata", **SPRING_FORWARD)
        user.box.fill(text)
        expect(user.page).to_have_title(f"{told.expression} · Cron Explainer")
        user.says(told.description)
        expect(user.page.locator("#fields li")).to_contain_text(
            [f.description for f in told.fields]
        )
        assert listed(user.runs) == [run.local.isoformat() for run in told.runs]
        assert listed(user.runs, 2) == [run.view.isoformat() for run in told.runs]
    expect(user.runs.nth(1)).to_have_class("marked")
    expect(user.page.locator("#clock-changes")).to_contain_text(told.clock_changes[0].message)
    assert user.page.locator("html").get_attribute("lang") == locale
    assert user.complaints == []
    assert all(address.startswith(user.server) for address in user.addresses)


def test_clock_changes_show_in_the_list(screen):
    user = screen().go(expression="30 2 * * *", **SPRING_FORWARD)
    expect(user.runs.nth(1)).to_contain_text("Sun, Mar 28, 2027 3:00 AM UTC+02:00")
    expect(user.runs.nth(1)).to_contain_text("moved by a clock change")
    expect(user.page.locator("#clock-changes")).to_contain_text("October 31, 2027")

    user.box.fill("0 30 2 * * ?")
    expect(user.runs.nth(1).locator("s")).to_have_text("Sun, Mar 28, 2027 2:30 AM")
    expect(user.runs.nth(1)).to_contain_text("skipped by a clock change")
    expect(user.runs).to_have_count(11)

    user.go(
        expression="30 2 * * *",
        dialect="kubernetes",
        timezone="Europe/Amsterdam",
        after="2027-10-30T12:00:00Z",
    )
    expect(user.runs.locator("em")).to_have_text([re.compile("first"), re.compile("second")])


def test_more_and_previous_runs_from_a_chosen_moment(screen):
    user = screen().go(expression="0 9 * * *")
    user.page.get_by_label("Start from").fill("2030-01-31 06:00")
    expect(user.runs.first).to_contain_text("Thu, Jan 31, 2030 9:00 AM")
    user.press("More runs")
    expect(user.runs).to_have_count(20)
    user.press("Previous runs")
    expect(user.page.locator("#previous-runs tbody tr").last).to_contain_text("Jan 30, 2030")
    expect(user.runs).to_have_count(20)
    expect(user.page.get_by_role("button", name="Previous runs")).to_be_focused()


def test_the_field_under_the_caret_lights_up(screen):
    user = screen().go()
    user.box.fill("# 🙂\n0 9 * * 1-5 report")
    user.says("At 9:00 AM, Monday through Friday")
    user.box.evaluate("box => box.setSelectionRange(7, 7)")
    expect(user.page.locator("[aria-current]")).to_contain_text(["Hour"])
    expect(user.page.locator("[aria-current]")).to_contain_text("0–23")
    user.box.fill("0 9 ")
    expect(user.page.locator("[aria-current]")).to_contain_text("1–31")


def test_an_error_is_underlined_and_its_fix_keeps_the_rest_of_the_paste(screen):
    user = screen().go()
    user.box.fill("0 24 * * * /usr/bin/backup")
    expect(user.page.locator("mark")).to_have_text("24")
    expect(user.box).to_have_attribute("aria-invalid", "true")
    user.press("Use 0 0 * * *")
    user.holds("0 0 * * * /usr/bin/backup")
    expect(user.box).to_be_focused()
    expect(user.box).not_to_have_attribute("aria-invalid", "true")


def test_a_warning_is_fixed_in_one_click(screen):
    user = screen().go(expression="* 14 * * *")
    user.press("Use 0 14 * * *")
    user.says("At 2:00 PM every day")
    expect(user.page.locator(".warning")).to_have_count(0)


def test_readings_are_one_click_apart(screen):
    user = screen().go(expression="0 0 12 ? * 2")
    user.says("At noon every Monday")
    user.press("Read this text as Spring")
    user.says("At noon every Tuesday")
    expect(user.page.get_by_label("Dialect")).to_have_value("spring")
    user.press("Read this text as Quartz")
    user.says("At noon every Monday")


@pytest.mark.parametrize("scripted", [True, False])
def test_changing_the_dialect_offers_to_read_or_to_convert(screen, scripted):
    user = screen(java_script_enabled=scripted).go(expression="0 9 * * 1-5")
    user.page.get_by_label("Dialect").select_option("eventbridge")
    if not scripted:
        user.press("Explain")
    expect(user.page.get_by_role("button", name="Read this text as EventBridge")).to_be_visible()
    user.press("Convert to EventBridge")
    user.holds("cron(0 9 ? * MON-FRI *)")
    user.says("At 9:00 AM, Monday through Friday")


def test_words_become_an_expression(screen):
    user = screen().go()
    user.box.fill("every weekday at 9:30am")
    user.says("At 9:30 AM, Monday through Friday")
    user.press("Use 30 9 * *")
    user.holds(re.compile(r"30 9 \* \* (1-5|MON-FRI)"))
    user.box.fill("every weekday at teatime")
    expect(user.headline).to_contain_text("teatime")


def test_several_schedules_give_the_table_and_the_timeline(screen):
    user = screen().go()
    user.box.fill(CRONTAB)
    user.says("3 schedules")
    rows = user.page.locator("#check tbody tr")
    expect(rows).to_contain_text(["Every hour", "At 2:00 AM every day", "out of range"])
    expect(user.page.get_by_role("img", name="Timeline")).to_have_count(2)
    expect(user.page.locator(".lines bdi")).to_have_text(["poll", "backup"])
    expect(user.page.locator(".timeline").last.locator("bdi")).to_have_text(["poll", "backup"])


def test_a_crontabs_jobs_download_as_documents_and_reach_no_url(screen):
    user = screen().go()
    urls = []
    user.page.on("request", lambda request: urls.append(request.url))
    for count in (14, 15):  # the page stays live after a download
        user.box.fill("".join(f"0 0 * * * /opt/job{n} hush\n" for n in range(count)))
        user.says(f"{count} schedules")
        expect(user.page.locator("#busiest")).to_contain_text(f"{count} jobs (every day)")
        expect(user.page.locator(".lines li")).to_have_count(count)
        for label, name in (("Markdown", "jobs.md"), ("CSV", "jobs.csv")):
            with user.page.expect_download() as download:
                user.page.get_by_role("button", name=f"Download {label}").click()
            text = download.value.path().read_text()
            assert download.value.suggested_filename == name
            assert text.count("At midnight every day") == count
            assert f"job{count - 1}" in text
            assert "hush" not in text
    assert not any("hush" in url or "job1" in url for url in urls)


def test_jenkins_runs_are_an_example_until_the_job_is_named(screen):
    user = screen().go(expression="H H * * *")
    expect(user.page.get_by_role("heading", name="Next runs example")).to_be_visible()
    user.page.get_by_label("Job name").fill("nightly")
    user.says(explain("H H * * *", seed="nightly").description)
    expect(user.page.get_by_role("heading", name="Next runs example")).to_have_count(0)


def test_an_example_starts_things_off_and_an_alias_shows_its_fields(screen):
    user = screen().go()
    user.press("Every 10 minutes")
    user.holds("*/10 * * * *")
    user.page.get_by_text("Syntax reference").click()
    user.box.fill("@weekly")
    expect(user.page.locator("#advice")).to_contain_text("@weekly stands for 0 0 * * 0")
    user.box.fill("0 0 12 L * ?")
    expect(user.page.locator("#syntax").get_by_text("15W")).to_be_visible()
