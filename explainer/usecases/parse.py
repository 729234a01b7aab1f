"""`parse`, and the schedule that it gives."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import takewhile
from zoneinfo import ZoneInfo

from msgspec import Struct

from explainer.describe import words_for
from explainer.describe.errors import put_in_words
from explainer.describe.sentence import describe
from explainer.describe.words import message
from explainer.diagnose.repairs.refusals import explain_refusal
from explainer.dialects import detect, dialect_named
from explainer.engine.matching import fires_at, passes_of, runs_from
from explainer.engine.search import find_runs
from explainer.engine.timing import Interval
from explainer.engine.wall_times import BACKWARD, FORWARD
from explainer.errors import ScheduleError, wrong_type
from explainer.inputs import (
    Moment,
    TimeZone,
    moment_as_given,
    moment_from,
    zone_from,
    zone_of_moment,
)
from explainer.syntax import Parsed, parse_as
from explainer.usecases.arguments import as_sent, words_asked

_TEXT_OR_NONE = (str, type(None))
MESSAGES = {
    "no-fixed-times": message(
        "error", "This schedule has no fixed times: its runs depend on when it was started."
    )
}


class Schedule(Struct, frozen=True, eq=False):
    """An expression as one scheduler reads it.

    A `timezone` is the scheduler's. It defaults to the moment's own if that has a name, else to
    UTC. A moment without an offset is wall time in that zone.
    """

    parsed: Parsed
    _text: str
    _seed: str | None

    @property
    def expression(self) -> str:
        return self.parsed.expression

    @property
    def dialect(self) -> str:
        return self.parsed.dialect.name

    def next_runs(
        self, after: Moment | None = None, timezone: TimeZone | None = None, count: int = 10
    ) -> list[datetime]:
        """Up to `count` runs strictly after `after` (default: now), as datetimes in `timezone`."""
        zone, start = _placed(after, timezone, "after")
        return find_runs(self.parsed.timing, zone, start, _counted(count), FORWARD)

    def previous_runs(
        self, before: Moment | None = None, timezone: TimeZone | None = None, count: int = 10
    ) -> list[datetime]:
        """Up to `count` runs strictly before `before` (default: now), the latest first."""
        zone, start = _placed(before, timezone, "before")
        return find_runs(self.parsed.timing, zone, start, _counted(count), BACKWARD)

    def iter_runs(
        self, after: Moment | None = None, timezone: TimeZone | None = None
    ) -> Iterator[datetime]:
        """Every run strictly after `after` (default: now), found as it is asked for."""
        return runs_from(self.parsed.timing, *_placed(after, timezone, "after"))

    def runs_between(
        self, start: Moment, end: Moment, timezone: TimeZone | None = None
    ) -> Iterator[datetime]:
        """The runs from `start` up to but without `end`, found as they are asked for."""
        zone, first = _placed(_required(start, "start"), timezone, "start")
        limit = _placed(_required(end, "end"), zone, "end")[1]
        timing = self.parsed.timing
        if not isinstance(timing, Interval):  # which counts from `start`
            first -= timedelta.resolution
        return takewhile(limit.__gt__, runs_from(timing, zone, first))

    def matches(self, moment: Moment, timezone: TimeZone | None = None) -> bool:
        """Whether a run falls in this second. An interval, having no fixed times, raises."""
        timing = self.parsed.timing
        if isinstance(timing, Interval):
            raise put_in_words(ScheduleError("no-fixed-times"), words_for(), MESSAGES)
        try:
            zone = _zone(moment, timezone)
            given = moment_as_given(_required(moment, "moment"), zone, "moment")
        except ScheduleError as error:
            raise explain_refusal(error, words_for()) from None
        if given.tzinfo:
            return fires_at(timing, zone, given)
        return any(fires_at(timing, zone, instant) for instant in passes_of(given, zone))

    def describe(self, locale: str = "en", clock: str | int | None = None) -> str:
        """A sentence. `clock` forces the 12 or 24 hour clock."""
        if clock is None and isinstance(locale, str):
            return describe(self.parsed, words_asked(locale, None))
        return describe(self.parsed, words_asked(**as_sent(locale=locale, clock=clock)))

    def __eq__(self, other: object) -> bool:
        """Whether both fire alike under the same rules for clock changes, however spelled."""
        if not isinstance(other, Schedule):
            return NotImplemented
        from explainer.engine.sets.shifting import fingerprint

        return fingerprint(self.parsed.timing) == fingerprint(other.parsed.timing)

    def __hash__(self) -> int:
        from explainer.engine.sets.shifting import fingerprint

        return hash(fingerprint(self.parsed.timing))

    def __reduce__(self) -> tuple[object, ...]:
        # As text, which a later release can still read.
        return parse, (self._text, self.dialect, self._seed)

    def __repr__(self) -> str:
        return f"parse({self.expression!r}, dialect={self.dialect!r})"


def parse(expression: str, dialect: str | None = None, seed: str | None = None) -> Schedule:
    """Read a bare expression. `seed` is a Jenkins job's name. Raises ScheduleError."""
    if not (isinstance(expression, str) and isinstance(dialect, _TEXT_OR_NONE) and seed is None):
        as_sent(expression=expression, dialect=dialect, seed=seed)
    try:
        if dialect is None:
            return Schedule(detect(expression, seed), expression, seed)
        return Schedule(parse_as(expression, dialect_named(dialect), seed), expression, seed)
    except ScheduleError as error:
        raise explain_refusal(error, words_for()) from None


def _zone(moment: object, timezone: TimeZone | None) -> ZoneInfo:
    return zone_from((zone_of_moment(moment) or "UTC") if timezone is None else timezone)


def _placed(
    moment: Moment | None, timezone: TimeZone | None, field: str
) -> tuple[ZoneInfo, datetime]:
    try:
        zone = _zone(moment, timezone)
        return zone, moment_from(moment, zone, field)
    except ScheduleError as error:
        raise explain_refusal(error, words_for()) from None


def _required(moment: Moment | None, field: str) -> Moment:
    if moment is None:
        raise wrong_type(field, moment, "a datetime, a date or a str")
    return moment


def _counted(count: int) -> int:
    if type(count) is not int:
        as_sent(count=count)
    if count < 0:
        error = ScheduleError("bad-count", field="count", value=count, low=0, high="∞")
        raise explain_refusal(error, words_for())
    return count
