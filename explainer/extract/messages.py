"""Error messages about the file or text around an expression, rather than the expression."""

from explainer.describe.translator import message

MESSAGES = {
    "no-schedule": message(
        "error", "No schedule was found in this text. Paste the line that holds it."
    ),
    "several-schedules": message(
        "error", "This text holds several schedules. Explain one at a time, or check them together."
    ),
    "placeholder": message(
        "error", "This is a variable or a template placeholder. Its value is needed."
    ),
    "own-syntax": message("error", "This service has a syntax of its own, which is not checked."),
    "hours-or-date": message(
        "error",
        "This could be a range of hours, or systemd's month and day. Write the hours as cron "
        "fields or in words, or choose systemd.",
    ),
    "missing-fields": message(
        "error",
        "Too few time fields come before the command: found {found}, but a crontab line needs 5.",
    ),
    "extra-field": message(
        "error",
        "Unix cron has five fields, and none for seconds or years. It would take the sixth field, "
        "{value}, as the start of the command.",
    ),
    "trailing-text": message(
        "error", "{dialect} takes the schedule alone, with no command or comment after it."
    ),
    # Translators: {value} is `TZ=` or `CRON_TZ=`.
    "zone-prefix": message(
        "error",
        "{dialect} does not take {value} in front of a schedule. Set the time zone elsewhere.",
    ),
    "zone-prefix-setting": message(
        "error", "{dialect} does not take {value} in front of a schedule. Use {setting} instead."
    ),
    # Translators: {wrapper} is `cron(…)`.
    "wrapper-needed": message("error", "{dialect} needs the fields inside {wrapper}."),
    "joined-fields": message("error", "The fields need spaces between them."),
    # Translators: {value} is a comma, a slash or a dash.
    "space-in-field": message(
        "error", "A space beside {value} splits one field into two. Remove the space."
    ),
    "commas-between-fields": message("error", "The fields need spaces between them, not commas."),
    # Translators: {value} is a few numbers with spaces between them.
    "spaces-in-list": message(
        "error", "A space starts a new field. To list {value} in one field, use commas."
    ),
    "backslash-step": message("error", "A step takes a forward slash (/), not a backslash."),
    "clock-time": message(
        "error", "A clock time such as {value} is not a field. Write the minute, then the hour."
    ),
    "unreadable-line": message("error", "This line should be a job, but it cannot be read as one."),
    "missing-command": message("error", "This crontab line has no command."),
    "missing-user": message(
        "error", "A system crontab needs a user name between the schedule and the command."
    ),
    # Translators: {format} is a language, such as YAML or Python.
    "bad-syntax": message("error", "This file is not valid {format} at or before this line."),
    "star-in-yaml": message("error", "In YAML, a value that starts with a star needs quotes."),
    "misplaced-schedule": message(
        "error", "The scheduler does not look for a schedule here. Write a list item: {example}"
    ),
    "misplaced-setting": message(
        "error", "The scheduler does not look for a schedule here. It belongs in {example}."
    ),
    # Translators: {value} is * or @, {template} a file and line, and {example} is `| quote`.
    "unquoted-in-template": message(
        "error",
        "The template {template} writes this value without quotes, and YAML cannot start a value "
        "with {value}. Add {example} there.",
    ),
    "random-value": message(
        "error", "cronie picks a random value for a tilde (~), and Debian's cron does not."
    ),
    "window-minute": message("error", "{dialect} takes only a star as the minute."),
    "more-than-daily": message("error", "{dialect} needs at least 24 hours between runs."),
    "at-in-rule": message(
        "error", "An EventBridge rule cannot run just once. Use EventBridge Scheduler for that."
    ),
    # Translators: {example} is the setting or the kind of resource that does take a zone.
    "zone-in-rule": message(
        "error", "An EventBridge rule takes no time zone. For that, use {example}."
    ),
    # Translators: {example} is an option in Go code, such as `cron.WithSeconds()`.
    "seconds-not-enabled": message(
        "error",
        "{dialect} takes five fields here and refuses six, so this job never runs. For seconds, "
        "use {example}.",
    ),
    "zone-needed": message(
        "error", "{dialect} needs a time zone after the fields, such as {example}."
    ),
    "may-be-changed": message(
        "error", "A later statement may remove or change this job, so its runs are unknown."
    ),
    "unknown-revision": message("error", "Git knows no commit {value} here."),
    "not-fetched": message(
        "error", "This partial clone lacks files of {value}. Fetch them, or use a full clone."
    ),
    "unknown-code": message("error", "There is no warning with the code {value}."),
    "too-deep": message("error", "This file is nested too deeply to be read."),
    "unknown-syntax": message("error", "No known scheduler accepts this expression."),
    "not-text": message("error", "This file is not UTF-8 text. Save it as UTF-8."),
    "unreadable-file": message("error", "This file or folder cannot be opened: {reason}"),
    "file-too-large": message("error", "This file is too large. The limit in bytes is {limit}."),
    "too-many-schedules": message("error", "There are too many schedules. The limit is {limit}."),
    "zone-placeholder": message(
        "error", "The time zone is a variable or may be set elsewhere, so the runs are unknown."
    ),
    # Translators: {times} is a list of the phrases in `TIMER_TRIGGERS`.
    "relative-timer": message("error", "This timer has no times on the clock. It runs {times}."),
}
# Translators: each completes "It runs", and {duration} is, for example, "15 minutes".
TIMER_TRIGGERS = {
    "OnActiveSec": message("timer", "{duration} after the timer is started"),
    "OnBootSec": message("timer", "{duration} after boot"),
    "OnStartupSec": message("timer", "{duration} after the service manager starts"),
    "OnUnitActiveSec": message("timer", "{duration} after its service last started"),
    "OnUnitInactiveSec": message("timer", "{duration} after its service last finished"),
}
