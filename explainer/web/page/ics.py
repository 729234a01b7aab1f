"""The listed runs as an iCalendar file."""

from datetime import UTC, datetime, timedelta
from hashlib import sha256
from itertools import pairwise

from explainer.diagnose.warnings.job_facts import list_facts
from explainer.engine.timing import calendars_of
from explainer.usecases.explain import Answer

# Long enough for a calendar to draw. How long the job takes is not known.
_DURATION = timedelta(minutes=15)


def calendar_file(answer: Answer) -> bytes:
    from icalendar import Calendar, Event, Timezone

    explanation, facts = answer.explanation, list_facts(answer.case, answer.words).values()
    calendar = Calendar({"version": "2.0", "prodid": "-//Cron Explainer//EN"})
    identity = f"{explanation.dialect} {explanation.timezone} {explanation.expression}"
    if (parsed := answer.case.reading.parsed).untested:  # jobs may differ in their tests alone
        identity += repr(parsed.timing)
    schedule_id = sha256(identity.encode()).hexdigest()[:16]
    starts = [run.utc for run in explanation.runs]
    gaps = (later - start for start, later in pairwise(starts) if later > start)
    duration = min([_DURATION, *gaps])
    now = datetime.now(UTC)
    # A calendar shows the event in its owner's zone, so the times in the title need theirs.
    title, zone = explanation.description, explanation.timezone
    calendars = calendars_of(answer.case.reading.parsed.timing)
    if zone not in title and not all(calendar.zone for calendar in calendars):
        title = f"{title} ({answer.words.for_descriptions.literal(zone)})"
    for start in starts:
        event = Event()
        event.add("uid", f"{start:%Y%m%dT%H%M%SZ}-{schedule_id}@cron-explainer")
        event.add("dtstamp", now)
        event.add("dtstart", start)
        event.add("duration", duration)
        event.add("transp", "TRANSPARENT")  # a job's run does not make its owner busy
        event.add("summary", title)
        event.add("description", "\n".join([explanation.expression, explanation.timezone, *facts]))
        calendar.add_component(event)
    if not starts:
        # RFC 5545 wants at least one component, and a zone adds nothing to anyone's calendar.
        calendar.add_component(Timezone.from_tzid("UTC"))
    file: bytes = calendar.to_ical()
    return file
