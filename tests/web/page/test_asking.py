"""The choosers, the time controls and the folded questions, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from explainer.describe import get_translator
from explainer.diagnose.warnings.registry import doubt_label


def test_the_schedulers_are_grouped_and_found_by_typing(screen):
    user = screen().go(expression="15 8 * * 2")
    expect(user.page.locator("#dialect optgroup[label=Python] option")).to_have_count(4)
    user.page.locator("#dialect").click()
    user.page.keyboard.type("pyth")
    matches = user.page.get_by_role("dialog").get_by_role("button")
    expect(matches).to_have_text(["Celery", "APScheduler", "Airflow", "croniter"])
    matches.nth(1).click()
    user.says("At 8:15 AM every Wednesday")
    expect(user.page.locator("#dialect")).to_be_focused()
    user.page.keyboard.type("flare\n")
    user.says("At 8:15 AM every Monday (UTC)")
    expect(user.page.locator("#timezone")).to_be_disabled()
    expect(user.page.locator("#zone-options")).to_contain_text("runs only in UTC")
    assert user.complaints == []


def test_start_from_takes_ordinary_dates_and_explains_a_bad_one_beside_the_field(screen):
    user = screen(viewport={"width": 360, "height": 640}).go(expression="0 9 * * *")
    user.set("after", "31 Jan 2090")
    expect(user.runs.first).to_contain_text(re.compile(r"Jan 31, 2090 .*\s+in \d\d years"))
    user.set("after", "31 Smarch")
    expect(user.page.locator("#after-error")).to_be_in_viewport(ratio=1)
    expect(user.runs).to_have_count(0)
    user.says("At 9:00 AM every day")
    user.page.locator("#after + .picker").fill("2031-05-06T10:00")
    expect(user.runs.first).to_contain_text("May 7, 2031")
    expect(user.page.locator("#after")).to_have_value("2031-05-06 10:00")


def test_an_ambiguous_zone_offers_its_choices_and_lists_no_runs_meanwhile(screen):
    user = screen().go(expression="0 9 * * *")
    user.set("timezone", "IST")
    expect(user.runs).to_have_count(0)
    user.press("Use Asia/Kolkata")
    user.shows("Unix", "assumed", "Asia/Kolkata", "chosen")
    suggested = user.page.locator("#zones option").evaluate_all(
        "all => all.filter(o => /india/i.test(o.value + o.text)).map(o => o.value)"
    )
    assert suggested[0] == "Asia/Kolkata"


@pytest.mark.parametrize("scripted", [True, False])
def test_why_and_compare_stay_folded_until_wanted(screen, scripted):
    user = screen(java_script_enabled=scripted).go(expression="0 9 * * 1-5")
    expect(user.page.locator("#at")).to_be_hidden()
    user.page.locator("#why summary").click()
    user.set("at", "2027-01-03 09:00")
    expect(user.page.locator("#why-answer")).to_contain_text("No, there is no run")
    expect(user.page.locator("[data-code=day-of-week]")).to_contain_text("Sunday")
    user.page.locator("#compare summary").click()
    user.set("other", "0 9 * * MON-FRI backup -p hunter2")
    expect(user.page.locator("#comparison")).not_to_contain_text("not the same")
    user.set("other_timezone", "tokyo")
    expect(user.page.locator("#comparison")).to_contain_text("not the same")
    assert "hunter2" not in " ".join([user.page.url, *user.addresses])


def test_a_conversion_into_another_zone_keeps_the_instants(screen):
    user = screen().go(expression="0 9 * * 1-5", timezone="Asia/Kolkata", to="github")
    user.set("to_timezone", "UTC")
    expect(user.page.locator("#converted-expression")).to_contain_text("30 3 * * ")
    user.press("Put it in the box")
    user.shows("GitHub", "chosen", "UTC", "chosen")
    user.says("At 3:30 AM, Monday through Friday")
    user.press("Undo")
    user.shows("Unix", "assumed", "Asia/Kolkata", "chosen")


def test_the_zone_in_a_phrase_stays_with_its_expression(screen):
    user = screen().go()
    user.paste("every day at 9am Berlin time")
    user.shows("Unix", "assumed", "Europe/Berlin", "from your paste")
    user.press("Use 0 9 * * *")
    user.holds("0 9 * * *")
    user.shows("Unix", "assumed", "Europe/Berlin", "from your paste")


def test_refusals_suggest_the_nearest_word(screen):
    user = screen().go()
    for typed, meant in [("0 9 * * MOM", "0 9 * * MON"), ("every mondey", "every monday")]:
        user.paste(typed)
        user.press(f"Use {meant}")
        user.holds(re.compile(re.escape(meant), re.I))
        expect(user.headline).to_contain_text("Monday")
    user.paste("elke maandag om negen uur")
    expect(user.headline).to_contain_text("English")


@pytest.mark.parametrize("minutes", [45, 90])
def test_the_lines_that_keep_a_rhythm_can_be_copied_and_are_one_schedule(screen, minutes):
    user = screen(permissions=["clipboard-read", "clipboard-write"])
    user.go(expression=f"*/{minutes} * * * *", after="2030-01-01 00:00")
    user.press("Copy these lines")
    expect(user.page.locator("[data-done]")).to_have_count(1)
    lines = user.page.evaluate("navigator.clipboard.readText()")
    user.press("Use ")
    user.holds(lines)
    expect(user.headline).to_contain_text(f"Every {minutes} minutes")
    expect(user.runs.nth(1)).to_contain_text("1:30 AM" if minutes == 45 else "3:00 AM")


def test_a_report_marks_what_is_guessed_and_what_is_switched_off(screen):
    user = screen().go()
    job = "apiVersion: batch/v1\nkind: CronJob\nspec:\n  schedule: '0 {} * * *'\n  suspend: {}\n"
    user.paste(f"{job.format(1, 'true')}---\n{job.format(2, 'false')}")
    expect(user.page.locator("#check td:last-child")).to_contain_text(["switched off", "2:00 AM"])
    user.paste("backup:\n  schedule: '0 1 * * *'\nreport:\n  schedule: '0 2 * * *'\n")
    expect(user.page.locator("#check tbody tr")).to_contain_text(["scheduler unknown"] * 2)


def test_a_doubtful_run_is_marked_in_the_list(screen):
    query = {"dialect": "nestjs", "timezone": "America/New_York", "after": "2027-11-05"}
    user = screen().go(expression="0 2 * * *", **query)
    expect(user.page.locator("#next-runs .marked")).to_have_count(1)
    expect(user.runs.nth(2).locator("em")).to_have_text(doubt_label(get_translator()))


def test_compare_leaves_a_utc_scheduler_in_utc_and_takes_english(screen):
    user = screen().go(expression="0 9 * * *", timezone="America/New_York", other="0 9 * * *")
    answer = user.page.locator("#comparison b")
    for name, value, verdict in [
        ("other", "cron(0 9 * * ? *)", "They are not the same"),
        ("other", "every day at 9am", "They are the same"),
        ("other", "0 9 * * *", "They are the same"),
        ("other_dialect", "github", "They are not the same"),
        ("other_timezone", "New Yrok", None),
    ]:
        user.set(name, value)
        expect(answer).to_contain_text([verdict] if verdict else [])
    user.press("Use America/New_York")
    expect(answer).to_contain_text("They are the same")


def test_the_lines_under_a_target_zone_are_in_that_zone(screen):
    user = screen().go(expression="0 9 * * *", timezone="Europe/Berlin", to="github")
    lines = user.page.locator("#converted-expression")
    user.set("to_timezone", "UTC")
    expect(lines).to_have_text("0 7 * 4-10 *\n0 8 * 1-3,11,12 *")
    user.press("Use Europe/Berlin")
    expect(lines).to_have_text("0 9 * * *")


def test_moments_say_whose_clock_and_a_link_holds_the_date(screen):
    user = screen().go(expression="0 9 * * *", view_timezone="Asia/Tokyo", at="last Sunday 9am")
    expect(user.page.locator("#link")).to_contain_text(re.compile(r"at=\d{4}-\d\d-\d\d\+09:00$"))
    user.page.get_by_label("Start from (Asia/Tokyo)").focus()
    user.type("3/4/2090")
    user.press("Use 2090-04-03")
    expect(user.runs.first).to_contain_text("Apr 3, 2090")


def test_an_error_that_names_a_scheduler_or_a_zone_has_a_button_for_it(screen):
    user = screen().go(expression="0 0 9 ? * MON", dialect="unix")
    user.press("Read this text as Quartz")
    user.says("At 9:00 AM every Monday")
    user.paste("CRON_TZ=America/New_Yrok\n0 9 * * * job")
    user.press("Use America/New_York")
    user.holds("CRON_TZ=America/New_York\n0 9 * * * job")


def test_a_failed_request_is_announced_on_screen_and_can_be_sent_again(screen):
    user = screen(viewport={"width": 360, "height": 640}).go(expression="0 9 * * *")
    user.page.route(user.server + "/", lambda route: route.abort(), times=1)
    user.tick("Hour", "17")
    expect(user.page.locator("#failure")).to_be_in_viewport(ratio=1)
    expect(user.page.locator("#in-sight code")).to_have_css("text-decoration-line", "line-through")
    user.press("Try again")
    user.holds("0 9,17 * * *")
    expect(user.page.locator("#failure")).to_be_hidden()
