"""Where the dialect and the zone come from, through pasting, choosing, fixing and going back."""

import re

import pytest
from playwright.sync_api import expect

PASTE, CHOSEN, ASSUMED = "from your paste", "chosen", "assumed"
CRONTAB = "0 * * * * poll -p hunter2\n0 2 * * * backup\n"


def cron_job(schedule="0 9 * * *", zone="Asia/Tokyo"):
    setting = f"  timeZone: {zone}\n" if zone else ""
    return f'apiVersion: batch/v1\nkind: CronJob\nspec:\n  schedule: "{schedule}"\n{setting}'


@pytest.mark.parametrize("scripted", [True, False])
def test_a_new_paste_wins_over_older_choices_and_a_newer_choice_over_the_paste(screen, scripted):
    user = screen(java_script_enabled=scripted).go(expression="0 0 12 ? * 2")
    user.shows("Quartz", ASSUMED, "UTC", ASSUMED)
    user.press("Read this text as Spring")
    user.set("timezone", "Europe/Berlin")
    user.shows("Spring", CHOSEN, "Europe/Berlin", CHOSEN)
    user.paste(cron_job())
    user.shows("Kubernetes", PASTE, "Asia/Tokyo", PASTE)
    user.set("timezone", "Europe/Berlin")
    user.shows("Kubernetes", PASTE, "Europe/Berlin", CHOSEN)
    expect(user.page.locator("#advice")).to_contain_text("Your paste sets the time zone Asia/Tokyo")
    user.paste(cron_job("0 10 * * *"))
    user.shows("Kubernetes", PASTE, "Asia/Tokyo", PASTE)


def test_a_choice_outlasts_typing_and_a_paste_that_names_nothing(screen):
    user = screen().go()
    user.paste(cron_job())
    user.set("timezone", "Europe/Berlin")
    user.box.evaluate(
        "box => { box.focus(); box.selectionStart = box.selectionEnd = box.value.indexOf(9) }"
    )
    user.page.keyboard.type("1")
    user.says("At 7:00 PM every day (Europe/Berlin)")
    user.shows("Kubernetes", PASTE, "Europe/Berlin", CHOSEN)
    user.paste("0 8 * * *")
    user.shows("Unix", ASSUMED, "Europe/Berlin", CHOSEN)
    user.paste("- cron: '0 9 * * *'")
    user.shows("GitHub", PASTE, "UTC", ASSUMED)


def test_a_crontab_line_keeps_a_chosen_cron_and_drops_any_other_scheduler(screen):
    user = screen().go(expression="0 9 * * *", dialect="busybox")
    user.paste("0 8 * * * /opt/job")
    user.shows("BusyBox", CHOSEN, "UTC", ASSUMED)
    user.set("dialect", "celery")
    user.paste("0 7 * * * /opt/job")
    user.shows("Unix", PASTE, "UTC", ASSUMED)


def test_a_zone_chosen_just_before_the_paste_is_older_than_it(screen):
    user = screen().go(expression="0 7 * * *")
    user.page.locator("#timezone").fill("berlin")
    user.paste(cron_job())
    user.shows("Kubernetes", PASTE, "Asia/Tokyo", PASTE)
    user.page.reload()
    user.holds(cron_job())
    user.shows("Kubernetes", PASTE, "Asia/Tokyo", PASTE)


def test_a_links_dialect_does_not_reach_a_manifests_fix(screen):
    user = screen().go(expression="0 0 12 ? * 2", dialect="quartz")
    user.paste(cron_job("0 24 * * *"))
    user.press("Use 0 0 * * *")
    user.holds(cron_job("0 0 * * *"))
    user.shows("Kubernetes", PASTE, "Asia/Tokyo", PASTE)


def test_the_fix_for_a_zone_prefix_keeps_the_zone_and_the_manifest(screen):
    user = screen().go()
    user.paste(cron_job("CRON_TZ=Asia/Tokyo 0 9 * * *", zone=None))
    user.press("Use 0 9 * * *")
    user.holds(cron_job(zone='"Asia/Tokyo"'))
    user.shows("Kubernetes", PASTE, "Asia/Tokyo", PASTE)


@pytest.mark.parametrize("scripted", [True, False])
def test_a_conversion_keeps_the_zone_and_can_be_undone(screen, scripted):
    user = screen(java_script_enabled=scripted).go()
    user.paste(cron_job())
    user.set("dialect", "quartz")
    user.press("Convert to Quartz")
    user.holds("0 0 9 * * ?")
    user.shows("Quartz", CHOSEN, "Asia/Tokyo", PASTE)
    user.press("Undo")
    user.holds(cron_job())
    user.press("Read this text as Kubernetes")
    user.shows("Kubernetes", PASTE, "Asia/Tokyo", PASTE)


def test_an_example_and_a_fix_can_be_undone(screen):
    user = screen().go()
    user.paste("* 9 * * * /opt/job")
    user.press("Use 0 9 * * *")
    user.holds("0 9 * * * /opt/job")
    user.page.keyboard.press("Control+z")
    user.holds("* 9 * * * /opt/job")
    user.page.locator("#examples summary").click()
    user.press("Every 10 minutes")
    user.holds("*/10 * * * *")
    user.press("Undo")
    user.holds("* 9 * * * /opt/job")


def test_zones_in_a_share_link_a_listing_and_a_placeholder(screen):
    user = screen().go(expression="0 9 * * *", view_timezone="Asia/Kolkata")
    user.paste(user.page.locator("#link").text_content())
    user.shows("Unix", ASSUMED, "UTC", ASSUMED)
    user.paste(
        "NAME     SCHEDULE    TIMEZONE     SUSPEND   ACTIVE   LAST SCHEDULE   AGE\n"
        "backup   0 9 * * *   Asia/Tokyo   False     0        3h              2d"
    )
    user.shows("Kubernetes", PASTE, "Asia/Tokyo", PASTE)
    user.set("timezone", "Europe/Berlin")
    user.paste(cron_job(zone="{{ .Values.zone }}"))
    user.shows("Kubernetes", PASTE, "UTC", ASSUMED)
    expect(user.page.locator("[data-code=zone-placeholder]")).to_be_visible()


def test_a_zone_in_the_expression_locks_the_field(screen):
    user = screen().go(expression="Mon 09:00 Asia/Tokyo")
    user.shows("systemd", ASSUMED, "Asia/Tokyo", PASTE)
    expect(user.page.get_by_label("Scheduler's time zone")).to_be_disabled()
    user.paste("Mon 09:00")
    user.set("timezone", "india")
    expect(user.page.locator("#next-runs th").first).to_have_text("Asia/Kolkata")


def test_back_and_forward_bring_back_a_crontab_that_no_address_held(screen):
    user = screen().go()
    user.paste(CRONTAB)
    user.paste("0 9 * * *")
    user.page.go_back()
    user.says("2 schedules")
    user.holds(CRONTAB)
    user.page.get_by_role("link", name="API", exact=True).click()
    user.page.go_back()
    user.says("2 schedules")
    user.page.get_by_role("link", name="Cron Explainer").click()
    user.page.wait_for_load_state("networkidle")  # the old text must not come back a moment later
    expect(user.headline).to_contain_text("Paste a schedule")
    assert "hunter2" not in " ".join(user.addresses)
    assert user.complaints == []


def test_back_undoes_the_viewers_zone_and_the_clock(screen):
    user = screen().go(expression="0 13 * * *")
    user.set("view_timezone", "Asia/Tokyo")
    user.set("clock", "24")
    user.page.go_back()
    user.says("At 1:00 PM every day (UTC)")
    user.page.go_back()
    expect(user.page.locator("#next-runs th")).to_have_text(["UTC"])
    expect(user.page.locator("#view_timezone")).to_have_value("UTC")
    user.go(expression="0 14 * * *").says("At 2:00 PM every day")
    expect(user.page.locator("#view_timezone")).to_have_value("UTC")


def test_emptying_the_box_empties_the_url(screen):
    user = screen().go(expression="0 9 * * *")
    user.paste("")
    expect(user.page).to_have_url(re.compile("/$"))


def test_a_double_click_switches_the_dialect_once(screen):
    user = screen().go(expression="0 0 12 ? * 2")
    user.page.get_by_role("button", name="Read this text as Spring").hover()
    for click_count in (1, 2):
        user.page.mouse.down(click_count=click_count)
        user.page.mouse.up(click_count=click_count)
        user.settle()
    user.says("At noon every Tuesday")


def test_copy_waits_for_the_answer_to_what_was_just_typed(screen):
    user = screen(permissions=["clipboard-read", "clipboard-write"]).go(expression="0 1 * * *")
    held = []
    user.page.route(user.server + "/", lambda route: held.append(route), times=1)
    with user.page.expect_request(user.server + "/"):
        user.box.fill("0 2 * * *")
    user.press("Copy the expression")
    held[0].continue_()
    expect(user.page.locator("[data-done]")).to_have_count(1)
    assert user.page.evaluate("navigator.clipboard.readText()") == "0 2 * * *"


def test_a_locked_zone_field_shows_the_zone_in_use_even_while_it_has_the_focus(screen):
    user = screen().go(expression="0 3 * * 2")
    user.set("timezone", "Asia/Kolkata")
    user.set("dialect", "cloudflare")
    expect(user.page.locator("#timezone")).to_have_value("UTC")


def test_code_that_says_more_than_an_expression_has_answers_and_no_false_link(screen):
    user = screen().go(expression="0 1 * * *", at="2031-01-01 05:00:30")
    user.paste("CronTrigger(hour=5, minute=0, second=30)")
    expect(user.page.locator("#why-answer")).to_contain_text("Yes")
    expect(user.page.locator("#link, a[download]")).to_have_count(0)
    expect(user.page).to_have_url(re.compile("/$"))
    expect(user.page.locator("#builder")).to_contain_text("cannot edit this paste")
    expect(user.page.locator("#builder fieldset, #in-sight")).to_have_count(0)


@pytest.mark.parametrize("scripted", [True, False])
def test_what_a_fix_carries_over_ends_with_its_text(screen, scripted):
    user = screen(java_script_enabled=scripted).go()
    user.paste("every 45 minutes Tokyo time")
    user.press("Use ")
    user.holds("0,45 */3 * * *\n30 1-22/3 * * *\n15 2-23/3 * * *")
    user.shows("Unix", ASSUMED, "Asia/Tokyo", PASTE)
    user.paste("0 0 12 ? * MON")
    user.shows("Quartz", ASSUMED, "UTC", ASSUMED)


@pytest.mark.parametrize("scripted", [True, False])
def test_a_converted_line_that_is_pasted_back_is_read_in_its_own_zone(screen, scripted):
    query = {"timezone": "Asia/Kolkata", "to": "github", "to_timezone": "UTC"}
    user = screen(java_script_enabled=scripted).go(expression="0 9 * * 1-5", **query)
    line = user.page.locator("#converted-expression").text_content()
    user.paste("")
    user.paste(line)
    user.says("At 3:30 AM, Monday through Friday")
    user.shows("GitHub", PASTE, "UTC", PASTE)


def test_a_reload_keeps_the_comparison_open(screen):
    user = screen().go(expression="0 9 * * *")
    user.page.locator("#compare summary").click()
    user.set("other", "0 10 * * *")
    user.page.reload()
    expect(user.page.locator("#comparison b")).to_be_visible()
