"""What can be wrong with a file, beyond its schedules."""

from explainer.describe.words import message

# Errors that make a schedule `unchecked`: it may be fine, but its runs cannot be worked out.
UNCHECKED = {
    "may-be-changed",
    "placeholder",
    "zone-placeholder",
    "own-syntax",
    "not-supported",
    "random-value",
}
MESSAGES = {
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
    "at-in-rule": message(
        "error", "An EventBridge rule cannot run just once. Use EventBridge Scheduler for that."
    ),
    # Translators: {example} is the setting or the kind of resource that does take a zone.
    "zone-in-rule": message(
        "error", "An EventBridge rule takes no time zone. For that, use {example}."
    ),
    "may-be-changed": message(
        "error", "A later statement may remove or change this job, so its runs are unknown."
    ),
    "no-reader": message("error", "Schedules in this kind of file are not read."),
    "unknown-revision": message("error", "Git knows no commit {value} here."),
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
}
