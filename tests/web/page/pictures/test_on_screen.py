"""The pictures and the calendar file, as a browser draws and saves them."""

from datetime import timedelta

from icalendar import Calendar
from playwright.sync_api import expect

# Where a shape starts, as a share of the width of its drawing.
START = """shape => {
    const [own, all] = [shape, shape.closest("svg")].map((each) => each.getBoundingClientRect());
    return (own.left - all.left) / all.width;
}"""


def test_the_timeline_starts_at_midnight_whatever_the_hour(screen):
    user = screen().go(expression="@daily", after="2027-03-26 17:20")
    user.paste("0 0 * * 6 backup\n0 18 * * * report")
    day, week = user.page.locator(".timeline").all()
    expect(day.locator(".axis span")).to_have_text(["Fri", "12:00 PM", "Sat", "12:00 PM"])
    for timeline, hours in ((day, 48), (week, 8 * 24)):
        rows = timeline.locator("svg:not(.load) path:not(.outside)").all()
        assert [round(row.evaluate(START) * hours) for row in rows] == [24, 18]


def test_the_strip_of_an_interval_has_the_listed_times_across_a_clock_change(screen):
    query = {"timezone": "Europe/Amsterdam", "after": "2027-03-26T12:00Z"}
    user = screen().go(expression="rate(12 hours)", **query)
    listed = user.runs.locator("td:first-child time").evaluate_all(
        "all => all.map(time => Number(time.dateTime.slice(11, 13)))"
    )
    drawn = [round(bar.evaluate(START) * 24) for bar in user.page.locator(".strip use").all()]
    assert set(drawn) == set(listed) == {1, 2, 13, 14}


def test_saved_events_last_a_while_and_never_overlap(screen):
    user = screen().go()
    for expression, minutes in (("0 9 * * *", 15), ("*/5 * * * *", 5)):
        user.paste(expression)
        with user.page.expect_download() as saved:
            user.page.get_by_role("link", name="Download .ics").click()
        events = Calendar.from_ical(saved.value.path().read_bytes()).walk("VEVENT")
        assert [event.end - event.start for event in events] == [timedelta(minutes=minutes)] * 10
