"""The errors that only the surroundings of an expression can cause."""

from explainer.describe.words import message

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
    "backslash-step": message("error", "A step takes a forward slash (/), not a backslash."),
    "clock-time": message(
        "error", "A clock time such as {value} is not a field. Write the minute, then the hour."
    ),
}
