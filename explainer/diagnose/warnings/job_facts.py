"""Notes and warnings about a job's settings, such as being paused or having an end date."""

from datetime import datetime

from explainer.describe import Translator
from explainer.describe.errors import shown
from explainer.describe.sentence import describe
from explainer.diagnose.warnings.case import Case
from explainer.diagnose.warnings.entries import Advice, wording
from explainer.engine.timing import Interval
from explainer.extract import Reading
from explainer.extract.job import Job, Remark
from explainer.syntax import Dialect

SWITCHED_OFF = "switched-off"
DATE_TEST = "date-test"  # also the prefix of the codes for a date test's pitfalls
# The keys of `list_facts` that are also warnings.
FACT_WARNINGS = (SWITCHED_OFF, "conditional-runs", "random-delay", "zone-placeholder")
_LONGEST_NAME = 253  # a Kubernetes name's limit
# By the code of a remark in `Job.assumed`.
_ASSUMED = {
    # Translators: {version} is a library and its version, such as `Croner 11`.
    "library-version": wording(
        "This assumes {version}. Other versions read this schedule differently."
    ),
    # Translators: {code} is program code, such as `cron.New()`.
    "scheduler-setup": wording("This assumes that the scheduler is made with {code}."),
    "default-value": wording(
        "This assumes the default of {name}, which is {value}. A deployment can override it."
    ),
    "default": wording("This assumes the default of {name}. A deployment can override it."),
    "some-default": wording("This assumes a default value. A deployment can override it."),
    "condition": wording("This schedule applies only under a condition, which is assumed to hold."),
    "overlay": wording("This assumes that the base is deployed as it is. An overlay changes it."),
}
# By the code of `Job.off_reason`. Each follows "This job is switched off."
_OFF_REASONS = {
    # Translators: {setting} is a setting that switches a job off, such as `suspend: true`.
    "setting": wording("It has {setting}."),
    "commented-out": wording("It is commented out."),
    "chart-values": wording("The chart's values leave it out."),
    "never-started": wording("Nothing starts it."),
    "drop-in": wording("A drop-in replaces this schedule."),
    "later-statement": wording("A later statement removes, replaces or pauses it."),
}
# By the code of a remark in `Job.remarks`.
MESSAGES = {
    "windows-line-ends": wording(
        "This crontab has Windows line ends. Cron takes the carriage return as part of each "
        "command, so jobs can fail. Save the file with Unix line ends (LF)."
    ),
    "no-final-newline": wording(
        "This crontab does not end with a line break, so Debian's cron ignores the whole file. "
        "Add one."
    ),
    "dot-in-name": wording(
        "Debian's cron ignores a file in cron.d whose name has a dot. Rename it."
    ),
    # Translators: {key} and {setting} are names of settings, such as `timeZone`.
    "zone-not-read": wording(
        "{key} does not set the schedule's time zone here. Use {setting} instead."
    ),
    "timer-reset": wording(
        "A later empty value clears this timer's schedules, so this one never runs."
    ),
    "drop-in-adds": wording(
        "A drop-in adds to the timer's schedules. To replace them, put an empty OnCalendar= first."
    ),
    "schedule-offset": wording(
        "Each run is later than the expression says. The offset in days is {days}."
    ),
    # Translators: {syntax} is a piece of shell syntax, such as `[[`.
    "date-test-needs-bash": wording(
        "The date test uses {syntax}, which fails where /bin/sh is dash, as on Debian and Ubuntu. "
        "Run it with bash, or use POSIX syntax."
    ),
    "date-test-octal": wording(
        "Shell arithmetic reads a number with a leading zero as octal, so the date test fails on "
        "08 and 09. Put a dash after the percent sign of the format, which drops the zero."
    ),
    "date-test-locale": wording(
        "The date test compares the name of a weekday or month, which depends on the machine's "
        "language. Compare its number, or put LC_ALL=C before date."
    ),
    "date-test-needs-gnu": wording(
        "BusyBox's date does not understand relative dates such as tomorrow, so the date test "
        "fails unless GNU coreutils is installed."
    ),
    # Translators: {day} is a date such as 2027-10-31. Keep "tomorrow 12:00" in English.
    "date-test-clock-change": wording(
        "To GNU date, a relative day is 24 hours, so near midnight the date test goes wrong when "
        "the clocks change, next on {day}. Name a time too, as in tomorrow 12:00."
    ),
    "date-test-new-year": wording(
        "The date test counts weeks or days within the year, so its rhythm is uneven at some New "
        "Years, as after a year of 53 weeks. That next happens at the start of {year}."
    ),
    # Translators: {times} is the part of an English comment that states a schedule.
    "comment-disagrees": wording(
        "The comment says {times}, but that is not when this schedule runs."
    ),
}


def describe_job(reading: Reading, words: Translator) -> str:
    """Describe a job's schedule, saying so if it is only a window in which the job may run."""
    sentence = describe(reading.parsed, words)
    if reading.job.is_window:
        return words.say("check", "May run in this window: {times}", times=sentence)
    return sentence


def job_name(job: Job) -> str | None:
    """Return the job's name for display, shortened and without control characters, or else None."""
    name = (job.name or "")[:_LONGEST_NAME]
    return (name if name.isprintable() else "".join(filter(str.isprintable, name))) or None


def list_assumed(job: Job, words: Translator) -> list[str]:
    return [_translate_remark(remark, _ASSUMED, words) for remark in job.assumed]


def list_facts(case: Case, words: Translator) -> dict[str, str]:
    """Return a sentence for each fact about a job that its expression does not show, by code.

    Examples are that it is paused, has an end date or starts after a random delay.
    """
    reading, job, runs, facts = case.reading, case.reading.job, case.job_runs, {}

    def moment(instant: datetime) -> str:
        return words.moment(instant.astimezone(case.zone))

    if runs.is_off:
        facts[SWITCHED_OFF] = switched_off(job, words).message
    elif runs.last and case.disabled:
        facts[SWITCHED_OFF] = _ended(runs.last.astimezone(case.zone), words)
    elif runs.last:
        facts["ends"] = words.say(
            "warning", "This job has no runs after {moment}.", moment=moment(runs.last)
        )
    if runs.first and isinstance(runs.timing, Interval):
        facts["starts"] = words.say(
            "warning",
            "The interval counts from a first run on {moment}.",
            moment=moment(runs.first),
        )
    elif runs.first and runs.first > case.after:
        facts["starts"] = words.say(
            "warning", "This job has no runs before {moment}.", moment=moment(runs.first)
        )
    if job.days_later:
        offset = Remark("schedule-offset", {"days": str(job.days_later)})
        facts[offset.code] = _translate_remark(offset, MESSAGES, words)
    if job.is_window:
        facts["window"] = words.say(
            "warning", "These times are a window in which the job may run, not a list of runs."
        )
    if reading.parsed.untested:
        facts[DATE_TEST] = words.say(
            "warning",
            "The scheduler starts this job on more days, and its date test stops the other runs.",
        )
    if job.is_conditional:
        facts["conditional-runs"] = words.say(
            "warning", "A condition in the code decides whether each of these runs happens."
        )
    if job.random_delay:
        facts["random-delay"] = words.say(
            "warning",
            "Each run starts at a random time, up to {duration} after its scheduled time.",
            duration=words.duration(job.random_delay),
        )
    if reading.zone_is_unknown and not case.asked_zone and case.zone.key == "UTC":
        facts["zone-placeholder"] = words.say(
            "warning",
            "The time zone here is a variable or a template placeholder. The runs shown assume "
            "UTC.",
        )
    if job.assumed:
        facts["assumed"] = words.joined(*list_assumed(job, words))
    if reading.guessed:
        facts["guessed"] = words.say(
            "warning", "Scheduler unknown: nothing here names one, so this reading is a guess."
        )
    return facts


def switched_off(job: Job, words: Translator) -> Advice:
    """Build the warning that a job is switched off or has ended, with the reason if it is known."""
    if job.ends and not job.disabled:
        return Advice(SWITCHED_OFF, _ended(job.ends, words))
    reason = _translate_remark(job.off_reason, _OFF_REASONS, words) if job.off_reason else None
    return Advice(
        SWITCHED_OFF, words.joined(words.say("check", "This job is switched off."), reason)
    )


def _ended(end: datetime, words: Translator) -> str:
    return words.say("warning", "This job ended on {moment}.", moment=words.moment(end))


def remark_warnings(job: Job, dialect: Dialect | None, words: Translator) -> list[Advice]:
    """Turn the remarks that were made while reading a job's file into translated warnings.

    `dialect` is the one that the job was parsed in. If it is not the scheduler that the file
    implies, remarks about a particular cron daemon are dropped.
    """
    return [
        Advice(remark.code, _translate_remark(remark, MESSAGES, words), remark.fix)
        for remark in job.remarks
        if not remark.is_daemon_specific or dialect is job.scheduler
    ]


def comment_warnings(case: Case, words: Translator) -> list[Advice]:
    job = case.reading.job
    if not job.comment or job.days_later or job.is_conditional:
        return []
    from explainer.diagnose.warnings.contradictions import find_contradiction

    if not (said := find_contradiction(job.comment, case)):
        return []
    remark = Remark("comment-disagrees", {"times": said})
    return [Advice(remark.code, _translate_remark(remark, MESSAGES, words))]


def drop_silenced(warnings: list[Advice], job: Job) -> list[Advice]:
    """Drop the warnings whose codes are in `job.silenced`, such as by an ignore comment.

    The warning that a job is switched off is always kept.
    """
    if not job.silenced:
        return warnings
    return [
        each
        for each in warnings
        if each.code == SWITCHED_OFF or not (each.code in job.silenced or "*" in job.silenced)
    ]


def _translate_remark(remark: Remark, messages: dict[str, str], words: Translator) -> str:
    values = {key: shown(value, words) for key, value in remark.values.items()}
    return words.say("warning", messages[remark.code], **values)
