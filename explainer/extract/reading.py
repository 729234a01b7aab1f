"""What reading a paste gives."""

from msgspec import Struct

from explainer.errors import Span
from explainer.syntax import Parsed


class Reading(Struct, frozen=True):
    parsed: Parsed
    timezone: str | None = None  # the zone that the surroundings name
    # `CRON_TZ` or `TZ`, where such a variable is set. A `TZ` line moves no job, so it leaves
    # `timezone` empty.
    zone_prefix: str | None = None
    zone_prefix_inline: bool = False  # the variable stood on the schedule's own line
    # A crontab's command. It may hold a password, so it is never logged or shown.
    command: str | None = None
    names_dialect: bool = False  # none was chosen, and the surroundings leave no doubt
    zone_is_unknown: bool = False  # the surroundings set a zone, but to a variable or placeholder
    span: Span | None = None  # where the expression stands in the text that was read
    # What the surroundings show and the fields do not: `switched-off`, `conditional-runs`,
    # `omitted-minute`, `positional-days` (day fields without their keywords), and
    # `trigger-ignores-zone` (the scheduler has a zone, which a trigger made by hand does not get).
    pitfalls: frozenset[str] = frozenset()

    def __repr__(self) -> str:
        return f"Reading({self.parsed.expression!r}, {self.parsed.dialect.name}, {self.timezone})"


class Surroundings(Struct, frozen=True):
    """What a paste says of its schedule, whether that is valid or not."""

    dialect: str | None = None  # only where the paste leaves no doubt
    timezone: str | None = None
    zone_is_unknown: bool = False
    span: Span | None = None  # None where it holds no schedule, or several
