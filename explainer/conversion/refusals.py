"""Error messages for schedules that the target dialect cannot express."""

from datetime import UTC, datetime

from msgspec.structs import replace

from explainer.describe import Translator
from explainer.describe.day_clauses import cycle_clause, day_clause, year_count_clause
from explainer.describe.errors import translate_error
from explainer.describe.phrasing import day_phrase
from explainer.describe.sentence import describe_timing
from explainer.describe.translator import message
from explainer.engine.rhythms import DayCycle
from explainer.engine.search import find_runs
from explainer.engine.timing import Calendar
from explainer.engine.zones import zone_named
from explainer.errors import ScheduleError

MESSAGES = {
    "cannot-say-seconds": message(
        "conversion", "{dialect} has no seconds field, so it can only run on a whole minute."
    ),
    "cannot-say-years": message("conversion", "{dialect} cannot limit a schedule to these years."),
    "cannot-say-days": message("conversion", "{dialect} has no way to say these days: {days}."),
    "cannot-say-interval": message(
        "conversion",
        "{dialect} runs at set clock times, so it cannot count an interval of {duration} from "
        "the schedule's start.",
    ),
    "cannot-say-reboot": message("conversion", "{dialect} has no schedule for system start."),
    "cannot-mix-zones": message("conversion", "These lines run in different time zones."),
    "would-fire-twice": message(
        "conversion",
        "{dialect} needs separate lines for these dates and these weekdays, and a day that is "
        "among both would run twice.",
    ),
    "cannot-shift": message(
        "conversion", "{dialect} has no lines for exactly these runs in the time zone {zone}."
    ),
    "only-utc": message("conversion", "{dialect} always runs in UTC."),
    "needs-too-many-lines": message(
        "conversion", "{dialect} would need too many lines for this. The limit is {limit}."
    ),
    "never-runs": message("warning", "This schedule never runs: no date and time match it."),
}


def translate_refusal(error: ScheduleError, words: Translator) -> ScheduleError:
    if calendar := error.values.get("calendar"):
        phrase = day_phrase(calendar.days, calendar.months)
        if isinstance(calendar.rhythm, DayCycle):
            error.values["days"] = cycle_clause(calendar.rhythm, phrase, words)
        elif calendar.rhythm:
            error.values["days"] = year_count_clause(calendar.rhythm, words)
        else:
            error.values["days"] = day_clause(phrase, words) if phrase else ""
    if seconds := error.values.get("seconds"):
        error.values["duration"] = words.duration(seconds)
    if zone := error.values.get("zone"):
        error.values["zone"] = words.literal(zone)
    translate_error(error, words, MESSAGES)
    if error.fix and len(calendars := error.values.get("calendars", ())) == 1:
        error.message = words.joined(error.message, _double_runs(calendars[0], words))
    return error


def _double_runs(calendar: Calendar, words: Translator) -> str | None:
    both = replace(calendar, days=replace(calendar.days, either=False))
    once_a_day = replace(both, seconds=(0,), minutes=(0,), hours=(12,), zone=None)
    days = find_runs(once_a_day, zone_named("UTC"), datetime.now(UTC), 3)
    if not days:
        return None
    return words.say(
        "conversion",
        "If that does no harm, use these plain lines. The double runs: {description}. The next "
        "are on {dates}.",
        description=describe_timing(both, words.for_embedding),
        dates=words.all_of([words.date(day) for day in days]),
    )
