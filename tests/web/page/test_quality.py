"""Accessibility, layout and weight, in a real browser."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from explainer import explain

BUSY = {"timezone": "Europe/Amsterdam", "after": "2027-03-26T12:00:00Z", "to": "kubernetes"}
ASKED = {"at": "2027-03-28 02:30", "other": "0 9 * * *", "to_timezone": "Asia/Kolkata"}
STATES = [
    {},
    {"expression": "0 30 2 ? * 1,2", "previous": 2, **BUSY, **ASKED},
    {"expression": "0 24 * * *", "timezone": "IST"},
    {"expression": "0 * * * * a\n*/45 * * * * b\n0 25 * * * c"},
]


@pytest.mark.parametrize(("scheme", "width"), [("light", 1440), ("dark", 360)])
def test_axe_finds_nothing_and_nothing_overflows(screen, scheme, width):
    user = screen(color_scheme=scheme, viewport={"width": width, "height": 800})

    def check():
        user.page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        results = Axe().run(user.page)
        assert results.violations_count == 0, results.generate_report()
        assert user.page.evaluate("document.documentElement.scrollWidth") <= width

    for state in STATES:
        user.go(**state).box.focus()
        check()
    user.page.locator("#dialect").click()
    check()
    user.page.keyboard.press("Escape")
    user.page.get_by_role("link", name="API", exact=True).click()
    expect(user.page.get_by_role("heading", name="POST /api/convert")).to_be_visible()
    check()


@pytest.mark.parametrize(("width", "height"), [(360, 640), (1440, 720)])
def test_the_sentence_is_largest_and_on_the_first_screen_with_the_first_runs(screen, width, height):
    user = screen(viewport={"width": width, "height": height}, timezone_id="Asia/Kolkata")
    user.go(expression="0 9 * * 1-5")
    expect(user.runs.nth(1)).to_be_in_viewport(ratio=1)
    largest = """all => all.reduce((a, b) =>
        parseFloat(getComputedStyle(b).fontSize) > parseFloat(getComputedStyle(a).fontSize) ? b : a
    ).id"""
    assert user.page.locator("body *").evaluate_all(largest) == "headline"
    assert user.headline.evaluate("line => line.closest('[aria-live]').ariaLive") == "polite"


def test_the_first_load_is_under_100_kb(screen):
    user = screen(timezone_id="Asia/Tokyo").go(expression="*/5 * * * *", **BUSY)
    user.page.wait_for_load_state("networkidle")  # a first visit asks again, in the browser's zone
    sizes = "performance.getEntries().map(entry => entry.transferSize ?? 0)"
    assert 20_000 < sum(user.page.evaluate(sizes)) < 100_000


def test_right_to_left_mirrors_the_page_but_not_the_expression(screen):
    user = screen(locale="ar").go(expression="0 9 * * 1-5")
    left = {name: user.page.locator(name).bounding_box()["x"] for name in ("#runs", "#builder")}
    assert left["#builder"] < left["#runs"]
    expect(user.box).to_have_css("direction", "ltr")
    fields = user.page.locator("#fields li")
    assert fields.first.bounding_box()["x"] < fields.last.bounding_box()["x"]


def test_a_partial_language_marks_its_descriptions_and_the_english_around_them(screen):
    user = screen().go(expression="0 9 * * 1-5")
    groups = user.page.locator("#locale optgroup")
    assert groups.evaluate_all("all => all.map(g => [g.label, g.children.length])") == [
        ["Fully translated", 20],
        ["Descriptions only", 26],
    ]
    user.set("locale", "fa")
    user.says(explain("0 9 * * 1-5", locale="fa").description)
    marks = "node => [node.closest('[lang]').lang, getComputedStyle(node).direction]"
    for described in ("#headline", "#fields b", "#next-runs td", "#in-sight p"):
        assert user.page.locator(described).first.evaluate(marks) == ["fa", "rtl"]
    for message in ("h1", "#runs h2", "#fields small", "#builder legend"):
        assert user.page.locator(message).first.evaluate(marks) == ["en", "ltr"]


@pytest.mark.parametrize("width", [360, 1440])
@pytest.mark.parametrize("view", ["America/Argentina/Buenos_Aires", "America/North_Dakota/Beulah"])
def test_the_times_line_up_and_long_zone_names_keep_to_their_column(screen, width, view):
    user = screen(viewport={"width": width, "height": 800})
    user.go(
        expression="0 9,11 * * *", timezone="America/Argentina/Buenos_Aires", view_timezone=view
    )
    ends = """all => all.map(node => {
        const range = document.createRange();
        range.selectNodeContents(node);
        return Math.round(range.getBoundingClientRect().right);
    })"""
    assert len(set(user.page.locator("#next-runs td:first-child b").evaluate_all(ends))) == 1
    spills = "all => all.filter(node => node.scrollWidth > node.clientWidth + 1).length"
    assert user.page.locator("#next-runs :is(th, td), #runs").evaluate_all(spills) == 0


@pytest.mark.parametrize("locale", ["ar", "kn"])
def test_the_timeline_neither_breaks_nor_cuts_a_word_on_a_phone(screen, locale):
    user = screen(viewport={"width": 360, "height": 640})
    user.go(expression="0 * * * * a\n0 2 * * * b", locale=locale)
    spills = "label => label.scrollWidth > label.clientWidth + 1 || label.offsetHeight > 24"
    labels = user.page.locator(".timeline .axis span")
    assert set(labels.evaluate_all(f"all => all.map({spills})")) == {False}
