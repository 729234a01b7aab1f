"""The library's `parse` and `is_valid`, and the `Schedule` that `parse` returns."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import takewhile
from zoneinfo import ZoneInfo

from msgspec import Struct
from msgspec.structs import replace

from explainer.describe import get_translator
from explainer.describe.errors import translate_error
from explainer.describe.sentence import describe
from explainer.describe.translator import message
from explainer.diagnose.repairs.refusals import explain_refusal
from explainer.dialects import DialectName, detect, dialect_named
from explainer.engine.matching import fires_at, possible_instants, runs_from
from explainer.engine.search import find_runs
from explainer.engine.timing import Calendar, Interval
from explainer.engine.wall_times import BACKWARD, FORWARD
from explainer.errors import ScheduleError, wrong_type
from explainer.inputs import Moment, TimeZone, moment_as_given, moment_from, zone_from
from explainer.syntax import Parsed, parse_as
from explainer.usecases.arguments import normalize_arguments, requested_translator

_TEXT_OR_NONE = (str, type(None))
MESSAGES = {
    "no-fixed-times": message(
        "error", "This schedule has no fixed times: its runs depend on when it was started."
    )
}


class Schedule(Struct, frozen=True, eq=False):
    """A parsed expression, which can list its runs and describe itself.

    In each method, `timezone` is the zone that the scheduler runs in. It defaults to the zone of
    the aware datetime that is passed, and otherwise to UTC. A naive datetime is local time there.
    """

    parsed: Parsed
    _text: str
    _seed: str | None
    _day_or: bool

    @property
    def expression(self) -> str:
        return self.parsed.expression

    @property
    def dialect(self) -> str:
        return self.parsed.dialect.name

    def next_run(
        self, after: Moment | None = None, timezone: TimeZone | None = None
    ) -> datetime | None:
        """Return the first run strictly after `after` (default: now), or None if there is none."""
        return next(iter(self.next_runs(after, timezone, 1)), None)

    def previous_run(
        self, before: Moment | None = None, timezone: TimeZone | None = None
    ) -> datetime | None:
        """Return the last run strictly before `before` (default: now), or None if there is none."""
        return next(iter(self.previous_runs(before, timezone, 1)), None)

    def next_runs(
        self, after: Moment | None = None, timezone: TimeZone | None = None, count: int = 10
    ) -> list[datetime]:
        """Return up to `count` runs strictly after `after` (default: now), in `timezone`."""
        zone, start = _resolve_moment(after, timezone, "after")
        return find_runs(self.parsed.timing, zone, start, _check_count(count), FORWARD)

    def previous_runs(
        self, before: Moment | None = None, timezone: TimeZone | None = None, count: int = 10
    ) -> list[datetime]:
        """Return up to `count` runs strictly before `before` (default: now), the latest first."""
        zone, start = _resolve_moment(before, timezone, "before")
        return find_runs(self.parsed.timing, zone, start, _check_count(count), BACKWARD)

    def iter_runs(
        self, after: Moment | None = None, timezone: TimeZone | None = None
    ) -> Iterator[datetime]:
        """Iterate lazily over every run strictly after `after` (default: now)."""
        return runs_from(self.parsed.timing, *_resolve_moment(after, timezone, "after"))

    def runs_between(
        self, start: Moment, end: Moment, timezone: TimeZone | None = None
    ) -> Iterator[datetime]:
        """Iterate lazily over the runs from `start` up to, but not including, `end`."""
        zone, first = _resolve_moment(_require_moment(start, "start"), timezone, "start")
        limit = _resolve_moment(_require_moment(end, "end"), zone, "end")[1]
        timing = self.parsed.timing
        if not isinstance(timing, Interval):  # an interval is counted from `start` itself
            first -= timedelta.resolution
        return takewhile(limit.__gt__, runs_from(timing, zone, first))

    def matches(self, moment: Moment, timezone: TimeZone | None = None) -> bool:
        """Return whether a run falls in the same second as `moment`.

        Raises ScheduleError for an interval such as `rate(5 minutes)`, which has no fixed times.
        """
        timing = self.parsed.timing
        if isinstance(timing, Interval):
            raise translate_error(ScheduleError("no-fixed-times"), get_translator(), MESSAGES)
        try:
            zone = _choose_zone(moment, timezone)
            given = moment_as_given(_require_moment(moment, "moment"), zone, "moment")
        except ScheduleError as error:
            raise explain_refusal(error, get_translator()) from None
        if given.tzinfo:
            return fires_at(timing, zone, given)
        return any(fires_at(timing, zone, instant) for instant in possible_instants(given, zone))

    def describe(self, locale: str = "en", clock: str | int | None = None) -> str:
        """Describe the schedule in a sentence. `clock` forces the 12 or 24 hour clock."""
        if clock is None and isinstance(locale, str):
            return describe(self.parsed, requested_translator(locale, None))
        return describe(
            self.parsed, requested_translator(**normalize_arguments(locale=locale, clock=clock))
        )

    def __eq__(self, other: object) -> bool:
        """Return whether both have the same times and DST rules, however they are written."""
        if not isinstance(other, Schedule):
            return NotImplemented
        from explainer.engine.sets.shifting import fingerprint

        return fingerprint(self.parsed.timing) == fingerprint(other.parsed.timing)

    def __hash__(self) -> int:
        from explainer.engine.sets.shifting import fingerprint

        return hash(fingerprint(self.parsed.timing))

    def __reduce__(self) -> tuple[object, ...]:
        # Pickle the text and not the parsed values, so that a later release can still load it.
        return parse, (self._text, self.dialect, self._seed, self._day_or)

    def __str__(self) -> str:
        return self.expression

    def __repr__(self) -> str:
        day_or = "" if self._day_or else ", day_or=False"
        return f"parse({self.expression!r}, dialect={self.dialect!r}{day_or})"


def parse(
    expression: str,
    dialect: DialectName | str | None = None,
    seed: str | None = None,
    day_or: bool = True,
) -> Schedule:
    """Parse a bare expression as the scheduler `dialect` does, or else as the first that takes it.

    `seed` is a Jenkins job's name. With `day_or=False`, a day must match both the day of month and
    the day of week, as with croniter's option of that name. Raises ScheduleError.
    """
    try:
        parsed = _parse_bare(expression, dialect, seed)
    except ScheduleError as error:
        raise _with_typo_hint(explain_refusal(error, get_translator()), dialect, seed) from None
    if not day_or and isinstance(calendar := parsed.timing, Calendar):
        both_fields = replace(calendar.days, either=False)
        parsed = replace(parsed, timing=replace(calendar, days=both_fields))
    return Schedule(parsed, expression, seed, day_or)


def is_valid(text: str, dialect: DialectName | str | None = None) -> bool:
    """Return whether `parse` accepts the text. An unknown `dialect` raises ScheduleError."""
    try:
        _parse_bare(text, dialect, None, "text")
    except ScheduleError as error:
        if error.code == "unknown-dialect":
            raise explain_refusal(error, get_translator()) from None
        return False
    return True


def _parse_bare(
    text: str, dialect: str | None, seed: str | None, argument: str = "expression"
) -> Parsed:
    if not (isinstance(text, str) and isinstance(dialect, _TEXT_OR_NONE) and seed is None):
        normalize_arguments(**{argument: text}, dialect=dialect, seed=seed)
    return detect(text, seed) if dialect is None else parse_as(text, dialect_named(dialect), seed)


def _with_typo_hint(error: ScheduleError, dialect: str | None, seed: str | None) -> ScheduleError:
    """Reword a parse error to name a likely typo such as `0,9,*,*,*`, and to give its fix.

    The same error is returned, and keeps its code. A fix must parse with `dialect` and `seed`.
    """
    if error.expression and not error.fix:
        from explainer.extract.line_shapes import Line
        from explainer.extract.typos import explain_typo

        line = Line(error.expression, 0, "")
        typo = explain_typo(error, line, None, lambda fix: _parse_bare(fix, dialect, seed))
        if typo is not error:
            explain_refusal(typo, get_translator())
            error.message, error.fix, error.dialect = typo.message, typo.fix, typo.dialect
    return error


def _choose_zone(moment: object, timezone: TimeZone | None) -> ZoneInfo:
    """Return `timezone` if it is given, else the zone of an aware datetime, else UTC."""
    return zone_from((getattr(moment, "tzinfo", None) or "UTC") if timezone is None else timezone)


def _resolve_moment(
    moment: Moment | None, timezone: TimeZone | None, field: str
) -> tuple[ZoneInfo, datetime]:
    """Return the scheduler's zone and the moment in UTC. `field` names the argument in errors."""
    try:
        zone = _choose_zone(moment, timezone)
        return zone, moment_from(moment, zone, field)
    except ScheduleError as error:
        raise explain_refusal(error, get_translator()) from None


def _require_moment(moment: Moment | None, field: str) -> Moment:
    if moment is None:
        raise wrong_type(field, moment, "a datetime, a date or a str")
    return moment


def _check_count(count: int) -> int:
    if type(count) is not int:
        normalize_arguments(count=count)
    if count < 0:
        error = ScheduleError("bad-count", field="count", value=count, low=0, high="∞")
        raise explain_refusal(error, get_translator())
    return count
