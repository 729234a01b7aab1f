"""Which scheduler a value is meant for, by the keys, blocks and calls around it."""

import re
from collections.abc import Callable

from msgspec.structs import asdict

from explainer.dialects import DETECTED, DIALECTS
from explainer.syntax import Dialect, dialect

# The end of a key whose value is a schedule, whatever it looks like.
SCHEDULE_KEY = re.compile(
    r"(?:cron(?:tab|job|time|spec|string|expr)?|schedule|(?:cron|schedule)expression|recurrence"
    r"|oncalendar|pollscm|^spec|^rate|^config|^calendar)\(?$"
)
# Anywhere in a trail, this is reason enough to check a value that looks like a schedule.
SCHEDULE_TOPIC = re.compile(r"cron|schedul|recurrence|trigger")
# The scheduler of a line with a command, unless a clue names another.
CRONTAB = next(each for each in DETECTED.values() if each.takes_command)
# The scheduler of `cron(...)` and `rate(...)`.
WRAPPING = next(each for each in DETECTED.values() if each.wrapper)


class Clue(dialect.Clue, frozen=True, kw_only=True):
    """One of a scheduler's clues that has matched."""

    dialect: Dialect


def naming(scheduler: Dialect) -> Clue:
    """A certain clue for this scheduler, for surroundings that name it outright."""
    return Clue("", dialect=scheduler)


def clue_in(trail: str, value: str, text_has: Callable[[str], object]) -> Clue | None:
    clues = ((each, clue) for each in DIALECTS.values() for clue in each.clues)
    for scheduler, clue in sorted(clues, key=lambda pair: pair[1].is_weak):
        if (
            re.search(f"(?:{clue.trail})$", trail)
            and re.match(clue.value, value)
            and text_has(clue.context)
        ):
            return Clue(**asdict(clue), dialect=scheduler)
    return None
