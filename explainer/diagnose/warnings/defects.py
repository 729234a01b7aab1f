"""Warnings for known bugs in a scheduler. The runs shown follow its intended behaviour."""

from datetime import datetime
from zoneinfo import ZoneInfo

from explainer.describe import Translator
from explainer.diagnose.warnings.case import Whole, build_case, build_whole
from explainer.diagnose.warnings.defect_risks import find_risks
from explainer.diagnose.warnings.entries import Advice, warning, wording
from explainer.dialects.defects import Search
from explainer.extract import Reading
from explainer.syntax import Parsed

MESSAGES = {
    "defect-day-fields": wording(
        "Versions differ: {engine} reads these day fields in another way, and can "
        "run on other days."
    ),
    "defect-day-match": wording(
        "{engine} has a defect in how it combines these two day fields: it can run on other days."
    ),
    "defect-start-at-change": wording(
        "{engine} has a defect when it starts counting during the clock change in {zone} on "
        "{date}: it can miss or repeat a run."
    ),
    "defect-extra-run": wording(
        "{engine} has a defect at the clock change in {zone} on {date}: it can start the job an "
        "extra time."
    ),
    "defect-nearest-weekday": wording(
        "{engine} has a defect in its search for the nearest weekday (W): it can miss or misplace "
        "runs of this schedule."
    ),
    "defect-last-day-offset": wording(
        "{engine} has a defect where L-28 or more reaches before the 1st: it can run in the wrong "
        "month, and get stuck on that date."
    ),
    "defect-new-year": wording(
        "{engine} has a defect where a day step overshoots December 31: it can miss the first run "
        "in January."
    ),
    "defect-range-end": wording(
        "Versions differ on a range that ends in 0 or SUN. In {engine} it matches nothing, but "
        "later development versions read the end as 7."
    ),
    "defect-backwards-range": wording(
        "Versions differ on a range from high to low. The runs shown are those of {engine}; in "
        "earlier versions it matches nothing."
    ),
    "defect-dead-alias": wording(
        "{engine} has a defect: it accepts this alias, but never runs it. Write out the fields."
    ),
    "defect-runs-near-change": wording(
        "{engine} has a defect at the clock change in {zone} on {date}: it can miss or "
        "misplace the runs near it."
    ),
    "defect-stuck-at-change": wording(
        "{engine} has a defect at the unusual clock change in {zone} on {date}: it can get stuck "
        "there and never find the next run."
    ),
    "defect-repeated-midnight": wording(
        "{engine} has a defect where the hour after midnight repeats, as in {zone} on {date}: it "
        "can run only the second time round."
    ),
    "defect-day-lost": wording(
        "{engine} has a defect at the clock change in {zone} on {date}: it can miss all of that "
        "day's runs."
    ),
    "defect-extra-day": wording(
        "{engine} has a defect where midnight is skipped, as in {zone} on {date}: a job that is "
        "due the day before can run on that day too."
    ),
    "defect-old-offset": wording(
        "On {date}, {zone} changes its standard time. {engine} has a defect there: it keeps the "
        "old time until it is restarted."
    ),
}


@warning("whole", *MESSAGES, only=lambda dialect: dialect.defects)
def known_defects(whole: Whole) -> list[Advice]:
    """Warn of each known scheduler bug that can affect the schedule, at most once for each code."""
    case, words, found = whole.case, whole.words, {}
    for line in whole.lines:
        search = Search(line.calendar, line.fields, case.zone, case.start, case.runs)
        for risk in find_risks(whole.dialect, search):
            if (code := f"defect-{risk.code}") not in found:
                date = words.date(risk.change.at + risk.change.after) if risk.change else ""
                zone = words.literal(case.zone.key)
                text = whole.sentence(MESSAGES[code], engine=risk.engine, zone=zone, date=date)
                fix = whole.parsed.stands_for if risk.code == "dead-alias" else None
                found[code] = Advice(code, text, fix)
    return list(found.values())


def defect_warnings(
    parsed: Parsed, zone: ZoneInfo, after: datetime, words: Translator
) -> list[Advice]:
    """Return the warnings about known scheduler bugs that can affect the runs after `after`."""
    return known_defects(build_whole(build_case(Reading(parsed), zone, after), words))


def doubt_label(words: Translator) -> str:
    return words.for_descriptions.say("run label", "in doubt: a known defect")
