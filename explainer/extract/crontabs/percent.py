"""Applies cron's rule that a percent sign ends a command unless a backslash escapes it."""

import re


def before_percent(command: str) -> str:
    r"""Return the part of a crontab command that cron gives to the shell, still escaped.

    One backslash can escape another, so `\%` does not end the command but `\\%` does.
    """
    end = next((found for found in re.finditer(r"\\.|%", command) if found[0] == "%"), None)
    return command[: end.start()] if end else command


def unescape_percents(command: str) -> str:
    r"""Replace each `\%` in a crontab command with `%`, and keep every other backslash."""
    return re.sub(r"\\.", lambda found: "%" if found[0] == r"\%" else found[0], command)
