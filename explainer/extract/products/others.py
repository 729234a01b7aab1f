"""Calls that plainly schedule something, in libraries whose rules we have not measured."""

from collections.abc import Iterator

from msgspec.structs import replace

from explainer.extract.line_shapes import looks_like_schedule, split_line
from explainer.extract.source.job import CodeJob, Reader, jobs_from
from explainer.extract.source.languages import JAVASCRIPT, PYTHON, RUBY
from explainer.extract.source.source import Source
from explainer.extract.source.values import entries, entries_around
from explainer.extract.source.zones import zone_of

_CALLS = (
    r"scheduleJob|new Cron|@Cron|Deno\.cron|agenda\.every|onSchedule|(?:pubsub|cron)\.schedule"
    r"|aiocron\.crontab|scheduler\.cron|modal\.Cron|CronSchedule"
)
_SETTINGS = r"\bcron_schedule\s*+=|^[ \t]*+every\b"  # Dagster's, and the gem whenever's
_ZONE_KEYS = ("tz", "timezone", "timeZone", "execution_timezone")
_CRON_IN_STRING = (r" \* [\d*?A-Za-z,-]++[\"'` ]", r" \*[\"'`]", r"@[a-z]+ly\b")


def read(source: Source) -> Iterator[CodeJob]:
    if source.is_paste or not source.has(*_CRON_IN_STRING):
        return
    for call in source.calls(_CALLS):
        options = dict(call.keywords)
        options |= {link.name: link.positional[0] for link in call.chain()[1:] if link.positional}
        for argument in call.positional[:3]:
            options |= entries(argument)
        keyed = [options[key] for key in ("rule", "schedule", "cron") if key in options]
        zone = zone_of(next((options[key] for key in _ZONE_KEYS if key in options), None))
        for value in (*call.positional[:2], *keyed):
            for job in filter(_is_schedule, jobs_from(value, None, zone)):
                yield job if value.source is source else replace(job, code=call.code)
    for value in source.values_after(_SETTINGS):
        zone = zone_of(entries_around(value).get("execution_timezone"))
        yield from filter(_is_schedule, jobs_from(value.split(r"\bdo\b")[0], None, zone))


def _is_schedule(job: CodeJob) -> bool:
    text = (job.text or "").strip()
    return bool(text) and looks_like_schedule(text) and not split_line(text).rest


_WORDS = (
    *("scheduleJob(", "Cron(", "cron(", "ub.schedule(", "ron.schedule(", "agenda.every"),
    *("onSchedule(", "aiocron", "CronSchedule(", "cron_schedule", "every '", 'every "'),
)
READERS = [Reader((JAVASCRIPT, PYTHON, RUBY), _WORDS, read)]
