"""The builder, in a real browser."""

import pytest
from playwright.sync_api import expect


def test_building_rewrites_only_the_touched_field(screen):
    user = screen().go()
    user.box.fill("00 9 * jan-jun mon-fri report")
    expect(user.field("Day of week").get_by_label("Through")).to_have_value("4")
    expect(user.field("Hour").get_by_role("checkbox", checked=True)).to_have_value("9")
    user.tick("Hour", "10")
    user.tick("Hour", "11")
    user.holds("00 9-11 * jan-jun mon-fri report")
    expect(user.field("Hour").get_by_role("checkbox", name="11")).to_be_focused()
    user.choose("Minute", "Every n (in steps)")
    user.field("Minute").get_by_label("Every", exact=True).fill("15")
    user.holds("*/15 9-11 * jan-jun mon-fri report")
    expect(user.headline).to_contain_text("Every 15 minutes")
    user.box.fill("0 9 * * *")
    expect(user.field("Hour").get_by_role("checkbox", checked=True)).to_have_count(1)
    assert user.complaints == []


def test_the_question_mark_is_placed_for_the_user(screen):
    user = screen().go(expression="cron(0 9 ? * MON *)")
    user.choose("Day of month", "Last day of the month")
    user.holds("cron(0 9 L * ? *)")
    expect(user.field("Day of week").locator(".mode")).to_have_value("every")
    user.choose("Day of week", "Nth or last of the month")
    user.field("Day of week").get_by_label("Nth or last").select_option(label="On the last Friday")
    user.holds("cron(0 9 ? * 6L *)")  # AWS documents no name before L
    expect(user.page.locator(".warning")).to_have_count(0)


def test_what_the_controls_cannot_show_is_text_and_cannot_break_the_expression(screen):
    user = screen().go(expression="1,*/20 9 * * *")
    text = user.field("Minute").get_by_role("textbox")
    expect(text).to_have_value("1,*/20")
    text.fill("61")
    expect(user.field("Minute")).to_contain_text("out of range")
    user.holds("1,*/20 9 * * *")
    text.fill("6")
    user.holds("6 9 * * *")
    expect(text).to_be_focused()


def test_the_keyboard_alone_pastes_and_builds(screen):
    user = screen().go()
    keyboard = user.page.keyboard
    keyboard.type("*/5 * * * *\n")
    user.says("Every 5 minutes")
    hour = user.field("Hour").locator(".mode")
    for _ in range(30):
        if hour.evaluate("select => select === document.activeElement"):
            break
        keyboard.press("Tab")
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "Tab", "ArrowRight", "Space"):
        keyboard.press(key)
    user.holds("*/5 1 * * *")


def test_the_builder_works_without_javascript(screen):
    user = screen(java_script_enabled=False).go()
    user.box.fill("0 9 * * *")
    user.press("Explain")
    user.choose("Day of week", "Chosen values")
    user.press("Apply")
    user.tick("Day of week", "Mon")
    user.tick("Day of week", "Thu")
    user.press("Apply")
    user.says("At 9:00 AM every Monday and Thursday")
    assert user.page.url.endswith("/?expression=0+9+*+*+1,4")


def test_building_on_a_refused_line_keeps_its_good_fields(screen):
    user = screen().go()
    user.box.fill("5 24 * * 1-5 /opt/job")
    expect(user.headline).to_contain_text("out of range")
    user.choose("Hour", "Chosen values")
    user.tick("Hour", "9")
    user.holds("5 9 * * 1-5 /opt/job")


def test_a_grid_is_one_stop_and_the_arrows_move_within_it(screen):
    user = screen().go(expression="30 9 * * *")
    user.field("Minute").get_by_role("combobox", name="Minute", exact=True).focus()
    for key in ("Tab", "ArrowDown", "ArrowRight", "Space"):
        user.page.keyboard.press(key)
    user.holds("30,41 9 * * *")
    user.page.keyboard.press("Tab")
    expect(user.field("Hour").get_by_role("combobox", name="Hour", exact=True)).to_be_focused()


def test_a_crontab_line_keeps_its_tabs_and_its_command(screen):
    user = screen().go()
    user.paste("5\t9  * * *\t/opt/job  --at '5 9 * * *'")
    user.tick("Hour", "10")
    user.holds("5\t9,10  * * *\t/opt/job  --at '5 9 * * *'")


def test_a_step_past_its_limit_is_refused_and_not_rounded(screen):
    user = screen().go(expression="*/15 * * * *")
    step = user.field("Minute").get_by_label("Every", exact=True)
    step.fill("90")
    expect(user.field("Minute")).to_contain_text("Use a whole number from 1 to 59.")
    expect(step).to_have_value("90")
    user.holds("*/15 * * * *")
    step.fill("10")
    user.holds("*/10 * * * *")
    step.fill("25")
    user.holds("0,25,50 * * * *")
    expect(user.field("Minute")).to_contain_text("the last gap differs")


def test_without_javascript_a_change_of_dialect_keeps_the_fields(screen):
    user = screen(java_script_enabled=False).go(expression="0 9 * * *")
    user.tick("Hour", "17")
    user.set("dialect", "quartz")
    user.press("Convert to Quartz")
    user.holds("0 0 9,17 * * ?")


def test_a_change_of_mode_carries_the_values_over_and_brings_them_back(screen):
    user = screen().go(expression="0 9,12,17 * * *")
    for mode, hours in [("A range", "9-17"), ("Every hour", "*"), ("Chosen values", "9,12,17")]:
        user.choose("Hour", mode)
        user.holds(f"0 {hours} * * *")
    user.tick("Hour", "20")
    user.holds("0 9,12,17,20 * * *")
    user.choose("Hour", "A range")
    user.holds("0 9-20 * * *")


def test_on_a_phone_the_sentence_stays_in_sight_and_the_grid_stays_put(screen):
    user = screen(viewport={"width": 360, "height": 640}).go(expression="0 0 1 * *")
    day = user.field("Day of month").get_by_role("checkbox", name="31", exact=True)
    day.scroll_into_view_if_needed()
    # Firefox and Chromium would do part of this themselves; Safari does not.
    user.page.evaluate("document.documentElement.style.overflowAnchor = 'none'")
    before = day.bounding_box()["y"]
    day.check()
    user.field("Day of month").get_by_role("checkbox", name="1", exact=True).dispatch_event("click")
    expect(user.page.locator("#advice .warning")).to_have_count(1)
    assert abs(day.bounding_box()["y"] - before) < 1
    in_sight = user.page.locator("#in-sight p")
    expect(in_sight).to_have_text(user.headline.text_content())
    expect(in_sight).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("locale", ["ar", "kn", "ta"])
def test_no_name_on_a_grid_breaks_or_spills_on_a_phone(screen, locale):
    user = screen(locale=locale, viewport={"width": 360, "height": 640})
    user.go(expression="0 9 * 1,6 1,3")
    spills = "cell => cell.scrollWidth > cell.clientWidth || cell.offsetHeight > 34"
    cells = user.page.locator(":is(#month-row, #day-of-week-row) .grid label")
    assert cells.evaluate_all(f"cells => cells.map({spills})") == [False] * 19


def test_lines_that_the_builder_replaces_can_be_brought_back(screen):
    user = screen().go(expression="0 9 * * *\n30 17 * * *")
    user.tick("Minute", "15")
    user.holds("0,15 * * * *")
    user.press("Undo")
    user.holds("0 9 * * *\n30 17 * * *")


def test_a_call_is_edited_in_place_and_a_task_is_left_alone(screen):
    user = screen().go()
    job = '@sched.scheduled_job("cron", hour={}, id="report")\ndef report():\n    pass\n'
    user.paste(job.format(9))
    user.tick("Hour", "17")
    user.holds(job.format('"9,17"'))
    user.press("Undo")
    user.holds(job.format(9))
    user.paste('scheduler.add_job(report, "cron", day="last fri")')
    expect(user.page.locator("#builder")).to_contain_text("cannot edit this paste")
    expect(user.page.locator("#builder :is(fieldset, button)")).to_have_count(0)
    user.paste('- ansible.builtin.cron:\n    name: a\n    minute: "5"\n    hour: "2"\n    job: a\n')
    expect(user.page.locator("#builder fieldset")).to_have_count(0)
    user.press("Use 5 2 * * *")
    user.tick("Hour", "3")
    user.holds("5 2,3 * * *")


def test_no_date_test_is_offered_where_it_would_replace_the_users_command(screen):
    user = screen().go(expression="0 9 * * *")
    expect(user.page.locator("[name=tested-days]")).to_have_count(1)
    user.paste("0 9 * * * /opt/job")
    expect(user.page.locator("[name=tested-days]")).to_have_count(0)


def test_a_refused_number_leaves_no_trace_of_its_first_digit(screen):
    user = screen().go(expression="0 9-17 * * *")
    last = user.field("Hour").get_by_label("Through")
    for typed, hours in [("24", "9-17"), ("20", "9-20"), ("31", "9-20")]:
        last.select_text()
        user.type(typed)
        user.holds(f"0 {hours} * * *")
    expect(user.field("Hour")).to_contain_text("from 0 to 23")
    user.page.keyboard.press("Tab")
    expect(last).to_have_value("20")
    user.choose("Hour", "Chosen values")
    expect(user.field("Hour").get_by_role("checkbox", checked=True)).to_have_count(12)


@pytest.mark.parametrize("scripted", [True, False])
def test_the_schedule_is_carried_over_to_another_dialect(screen, scripted):
    user = screen(java_script_enabled=scripted).go()
    user.paste("15 10 * * 5")
    user.set("dialect", "quartz")
    expect(user.page.locator("#in-sight code")).to_have_text("0 15 10 ? * FRI")
    user.tick("Day of week", "Mon")
    user.settle()
    user.says("At 10:15 AM every Monday and Friday")


def test_a_step_of_days_keeps_to_the_weekday(screen):
    user = screen().go(expression="0 9 */2 * 1")
    for step in ("3", "12"):
        user.field("Day of month").get_by_label("Every", exact=True).select_text()
        user.type(step)
        user.holds(f"0 9 */{step} * 1")
    user.field("Day of month").get_by_label("From").select_text()
    user.type("2")
    expect(user.field("Day of month")).to_contain_text("when either day field matches")
    user.holds("0 9 */12 * 1")


def test_on_a_phone_the_builder_comes_early_and_leaves_no_blank_space(screen):
    user = screen(viewport={"width": 360, "height": 640}).go()
    user.choose("Hour", "Chosen values")
    user.tick("Hour", "9")
    user.holds("0 9 * * *")
    top = "node => node.getBoundingClientRect().top + scrollY"
    assert user.page.locator("#runs").evaluate(top) < 400
    assert user.page.locator("#builder").evaluate(top) < 1200
