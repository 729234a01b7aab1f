"""The results of reading a job or a paste: `Reading` and `Surroundings`."""

from msgspec import Struct

from explainer.errors import Span
from explainer.extract.job import Job
from explainer.syntax import Parsed


class Reading(Struct, frozen=True):
    """A job together with its parsed schedule and time zone, as read from a paste or a file."""

    parsed: Parsed
    timezone: str | None = None  # the IANA name of the zone that the text sets
    # `CRON_TZ` or `TZ`, where such a variable is set. A `TZ` line does not affect when jobs
    # run, so it leaves `timezone` empty.
    zone_prefix: str | None = None
    zone_prefix_inline: bool = False  # the variable stood on the schedule's own line
    # A crontab's command. It may hold a password, so it is never logged or shown.
    command: str | None = None
    names_dialect: bool = False  # the user chose no dialect, but the text identifies one
    guessed: bool = False  # neither the user nor the text identifies the dialect
    span: Span | None = None  # where the expression stands in the text that was read
    job: Job = Job(is_bare=True)
    is_tested: bool = False  # the command's date test has been applied to `parsed` and `job`

    @property
    def zone_is_unknown(self) -> bool:
        return not self.timezone and self.job.zone_is_unknown

    def __repr__(self) -> str:
        return f"Reading({self.parsed.expression!r}, {self.parsed.dialect.name}, {self.timezone})"


class Surroundings(Struct, frozen=True):
    """The dialect, time zone and position of a paste's schedule, known even if it is invalid."""

    dialect: str | None = None  # only where the paste leaves no doubt
    timezone: str | None = None
    zone_is_unknown: bool = False
    span: Span | None = None  # None where it holds no schedule, or several
