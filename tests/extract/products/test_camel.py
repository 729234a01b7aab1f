from explainer import check_text


def test_a_quartz_uri_gives_its_schedule_zone_and_name():
    text = """// from("quartz://old?cron=0+0+1+*+*+?")
from("quartz2://plots/water?cron=0+0+3+?+*+2&trigger.timeZone=Europe/Oslo");
from("quartz://poll?trigger.repeatInterval=3000");
from("quartz:weed?cron={{weed.cron}}");
from("quartz:sow?cron=0+0+" + hour + "+*+*+?");
"""
    water, weed, sow = check_text(text, "src/Routes.java").schedules
    assert (water.line, water.name, water.timezone) == (2, "water", "Europe/Oslo")
    assert water.description == "At 3:00 AM every Monday"
    assert (weed.status, sow.status) == ("unchecked", "unchecked")


def test_a_uri_in_xml_a_test_and_a_paste():
    text = '<from uri="quartz://a?cron=0+0+3+*+*+?&amp;trigger.timeZone=Asia/Seoul"/>'
    for found in (check_text(text, "routes.xml"), check_text(text)):
        assert [(each.expression, each.timezone) for each in found.schedules] == [
            ("0 0 3 * * ?", "Asia/Seoul")
        ]


def test_a_uri_in_a_test_is_left_out(listed):
    assert listed({"src/test/A.java": 'from("quartz://a?cron=0+0+3+*+*+?");'}) == []
