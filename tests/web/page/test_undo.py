"""The one undo history, in a real browser."""

from playwright.sync_api import expect

UNDO, REDO = "Control+z", "Control+Shift+z"


def walk(user, key, *texts):
    for text in texts:
        user.page.keyboard.press(key)
        user.holds(text)
    user.settle()


def test_typing_a_fix_and_the_builder_share_one_history(screen):
    user = screen().go(expression="* 9 * * *")
    expect(user.page.locator("#undo")).to_be_hidden()
    user.press("Use 0 9 * * *")
    user.holds("0 9 * * *")
    user.box.press("End")
    user.type(" job")
    user.tick("Hour", "17")
    user.holds("0 9,17 * * * job")
    user.set("count", "3")
    user.box.focus()
    walk(user, UNDO, "0 9 * * * job", "0 9 * * *", "* 9 * * *", "* 9 * * *")
    walk(user, REDO, "0 9 * * *", "0 9 * * * job", "0 9,17 * * * job")
    user.says("At 9:00 AM and 5:00 PM every day")
    user.press("Undo")
    user.says("At 9:00 AM every day")
    expect(user.field("Hour").get_by_role("checkbox", checked=True)).to_have_count(1)
    expect(user.runs).to_have_count(3)
    assert user.complaints == []


def test_a_change_of_dialect_is_a_step_and_leaves_the_text(screen):
    user = screen().go()
    user.paste("0 0 12 ? * 2")
    user.press("Read this text as Spring")
    user.says("At noon every Tuesday")
    walk(user, UNDO, "0 0 12 ? * 2")
    user.says("At noon every Monday")
    user.shows("Quartz", "assumed", "UTC", "assumed")
    walk(user, REDO, "0 0 12 ? * 2")
    user.says("At noon every Tuesday")


def test_undo_takes_back_a_click_that_has_no_answer_yet(screen):
    user = screen().go(expression="0 8 * * *")
    user.paste("0 9 * * *")
    user.page.route(user.server + "/", lambda route: None, times=1)
    user.tick("Hour", "17")
    walk(user, UNDO, "0 9 * * *")
    expect(user.field("Hour").get_by_role("checkbox", checked=True)).to_have_count(1)
    walk(user, UNDO, "0 8 * * *")


def test_going_back_can_be_undone(screen):
    user = screen().go(expression="0 8 * * *")
    user.paste("0 9 * * * job")
    user.page.go_back()
    user.says("At 8:00 AM every day")
    walk(user, UNDO, "0 9 * * * job")


def test_a_paste_of_several_lines_is_one_step_with_the_choice_that_it_drops(screen):
    user = screen().go(expression="0 8 * * *", timezone="Asia/Kolkata")
    user.paste("CRON_TZ=Asia/Tokyo\n0 9 * * * job\n")
    walk(user, UNDO, "0 8 * * *")
    user.shows("Unix", "assumed", "Asia/Kolkata", "chosen")


def test_a_fix_that_the_paste_cannot_hold_is_only_offered_to_copy(screen):
    user = screen().go()
    buttons = user.page.locator("#advice [name=fix]")
    for code in ('cron.schedule("*/45 * * * *", f)', 's.add_job(f, "cron", minute="*/90")'):
        user.paste(code)
        expect(user.page.locator("#advice .copyable")).to_contain_text("30 1-22/3 * * *")
        expect(user.page.get_by_role("button", name="Copy these lines")).to_be_visible()
        expect(buttons).to_have_count(0)
    user.paste('"*/90 * * * *"')
    buttons.click()
    user.holds("0 */3 * * *\n30 1-22/3 * * *")
