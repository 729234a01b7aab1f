"""`convert --file`: a whole crontab, commands included. No API endpoint may call this."""

import re
from collections.abc import Iterator

from msgspec import Struct

from explainer.conversion.crontabs.jobs import CrontabJob, has_user_column, parse_crontab_jobs
from explainer.conversion.crontabs.targets import TARGETS
from explainer.conversion.crontabs.targets.target import MoveTarget, TimedJob
from explainer.conversion.notes import notes_on_zone
from explainer.describe import Translator
from explainer.describe.errors import shown, translate_error
from explainer.describe.translator import message
from explainer.diagnose.repairs.refusals import explain_refusal
from explainer.diagnose.warnings.registry import Advice
from explainer.dialects import dialect_named
from explainer.engine.timing import Reboot
from explainer.engine.zones import iana_name
from explainer.errors import ScheduleError
from explainer.extract import Reading
from explainer.extract.line_shapes import CRONTAB, looks_like_schedule
from explainer.inputs import zone_from
from explainer.syntax import Dialect, parse_as
from explainer.usecases.arguments import requested_translator
from explainer.usecases.check import Checker
from explainer.usecases.convert import convert_reading
from explainer.usecases.findings import CheckOptions

_TWO_BACKSLASHES = message(
    "conversion",
    "Debian's cron reads two backslashes in a command as one. They are kept as two, as in cronie.",
)
_NEEDS_ZONE_DATA = message(
    "conversion", "The image needs the package tzdata, or else the command gets the date in UTC."
)


class MoveRemark(Struct, frozen=True):
    lines: list[int]  # none, for the whole file
    message: str
    code: str | None = None  # the warning's code, as `check` reports it
    fix: str | None = None


class Move(Struct, frozen=True):
    files: dict[str, str]  # texts by name
    left_behind: list[MoveRemark]  # jobs that are in no file
    notes: list[MoveRemark]
    warnings: list[MoveRemark]  # problems in the original lines, which the new files inherit


def move_crontab(
    text: str,
    path: str,
    to: str,
    dialect: str | None = None,
    timezone: str | None = None,
    to_timezone: str | None = None,
    locale: str | None = None,
    user: str | None = None,
    system: bool = False,
) -> Move:
    """Convert a whole crontab, with its commands, into files for the scheduler `to`.

    `to` is a key of `TARGETS`. A bad argument raises a translated `ScheduleError`, but a job that
    cannot be converted is only listed in the result's `left_behind`. `path` is the crontab's,
    `system` says that its lines have a user column, and `user` is its owner if they have none.
    """
    words = requested_translator(locale, None)
    try:
        source = dialect_named(dialect) if dialect else CRONTAB
        for name in filter(None, (timezone, to_timezone)):
            zone_from(name)
    except ScheduleError as error:
        raise translate_error(error, words) from None
    scheduler = dialect_named(to)
    target = TARGETS[scheduler.name]
    has_users = system or has_user_column(path, text)
    timed = []
    left: dict[str, list[int]] = {}
    notes: dict[str, list[int]] = {}
    has_escapes = source.percent_ends_command
    for job in parse_crontab_jobs(text, has_users, user, has_escapes):
        zone = job.variables.get("CRON_TZ") or timezone
        try:
            reading = _parse_schedule(job, source, words)
            # On its own machine a command keeps the machine's zone, as it does under CRON_TZ.
            command_zone = _as_tz_variable(zone if target.is_elsewhere else timezone)
            if isinstance(reading.parsed.timing, Reboot) and target.runs_at_boot:
                timed.append(TimedJob(job, [], None, command_zone))
                said = []
            else:
                conversion = convert_reading(reading, scheduler, zone, to_timezone, words)
                timed.append(
                    TimedJob(job, conversion.expressions, conversion.timezone, command_zone)
                )
                # The files set the zone themselves, so drop the note that asks the user to.
                zone = conversion.timezone
                handled = list(notes_on_zone(scheduler, scheduler, zone, words)) if zone else []
                said = [note for note in conversion.notes if note not in handled]
        except ScheduleError as error:
            left.setdefault(str(error), []).append(job.line)
            continue
        if has_escapes and "\\\\" in job.command:
            said.append(words.say(*_TWO_BACKSLASHES))
        is_zoned = timed[-1].environment.get("TZ", "UTC") != "UTC"
        if is_zoned and not target.has_zone_data and re.search(r"\bdate\b", job.command):
            said.append(words.say(*_NEEDS_ZONE_DATA))
        for note in (*said, *_not_carried(job, scheduler, target, words)):
            notes.setdefault(note, []).append(job.line)
    if timed and target.is_elsewhere:
        note = words.say(
            "conversion",
            "The commands will not have this machine's programs and files. Give each job an "
            "image or steps that provide them.",
        )
        notes[note] = []
    left_behind, remarks = (
        [MoveRemark(lines, note) for note, lines in each.items()] for each in (left, notes)
    )
    options = CheckOptions(dialect=dialect, timezone=timezone, locale=locale)
    warnings = _warnings(text, has_users, {each.job.line for each in timed}, options)
    return Move(dict(target.write(timed)), left_behind, remarks, warnings)


def _as_tz_variable(name: str | None) -> str | None:
    """Write a zone for `TZ`, where an offset has POSIX's sign: UTC+05:30 is `<+0530>-05:30`."""
    if not name:
        return None
    zone = zone_from(name)
    offset = zone.key.removeprefix("UTC")
    posix_sign = "-" if offset.startswith("+") else "+"
    return iana_name(zone) or f"<{offset.replace(':', '')}>{posix_sign}{offset[1:]}"


def _warnings(
    text: str, has_users: bool, moved: set[int], options: CheckOptions
) -> list[MoveRemark]:
    """Return `check`'s warnings for the crontab lines whose numbers are in `moved`.

    Problems of the file itself, such as Windows line ends, do not carry over and are left out.
    `has_users` says that the lines have a user column, as in `/etc/crontab`.
    """
    checker = Checker(options)
    tidy = re.sub(r"\r\n?", "\n", text) + "\n"
    path = "/etc/crontab" if has_users else "crontab"
    list(checker.check_content(tidy.encode(errors="replace"), path, None))
    lines: dict[Advice, list[int]] = {}
    for finding in checker.findings:
        for warning in finding.concerns if finding.line in moved else ():
            lines.setdefault(warning, []).append(finding.line)
    return [MoveRemark(at, each.message, each.code, each.fix) for each, at in lines.items()]


def _parse_schedule(job: CrontabJob, source: Dialect, words: Translator) -> Reading:
    # A line that is no job may be the second half of a command, so none of it is shown.
    if not job.command.strip() or not looks_like_schedule(job.schedule):
        error = ScheduleError("unreadable-line")
        error.message = words.say("conversion", "This is not a schedule followed by a command.")
        raise error
    try:
        return Reading(parse_as(job.schedule, source))
    except ScheduleError as error:
        raise explain_refusal(error, words) from None


def _not_carried(
    job: CrontabJob, to: Dialect, target: MoveTarget, words: Translator
) -> Iterator[str]:
    lost = [words.literal(name) for name in ("MAILTO", "RANDOM_DELAY") if job.variables.get(name)]
    lost += [shown(name, words) for name in job.environment if not target.takes_variable(name)]
    for name in lost:
        yield words.say("conversion", "{setting} is not carried over.", setting=name)
    if job.user and not target.takes_user(job.user):
        yield words.say(
            "conversion",
            "{dialect} cannot run this as the user {value}.",
            dialect=to.title,
            value=shown(job.user, words),
        )
    elif not job.user and not target.is_elsewhere:
        yield words.say(
            "conversion",
            "No user is named, so as system units these would run as root. Install them as user "
            "units, or name the user with {option}.",
            option=words.literal("--user"),
        )
