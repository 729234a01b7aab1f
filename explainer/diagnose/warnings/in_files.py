"""Messages of warnings about a schedule's file. The readers in `files/` detect them."""

from explainer.describe import Words
from explainer.diagnose.warnings.entries import Advice, wording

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
    "seconds-come-first": wording(
        "The first field is the second here, even when there are only five fields."
    ),
    "schedule-offset": wording(
        "Each run is later than the expression says. The offset in days is {days}."
    ),
    # Translators: {times} is the part of an English comment that states a schedule.
    "comment-disagrees": wording(
        "The comment says {times}, but that is not when this schedule runs."
    ),
}


def file_warning(code: str, words: Words, fix: str | None = None, **values: object) -> Advice:
    return Advice(code, words.say("warning", MESSAGES[code], **values), fix)
