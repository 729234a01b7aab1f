"""What a reader of program source is, and what it finds."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from explainer.dialects import DIALECTS
from explainer.errors import ScheduleError
from explainer.extract.job import Trait, Zone
from explainer.extract.source.languages import JAVASCRIPT, Language
from explainer.extract.source.source import SPREAD, Code, Source
from explainer.extract.source.values import branches, entries, is_null, resolved, string_of
from explainer.inputs import zone_from
from explainer.syntax import Dialect
from explainer.syntax.fields import SECOND

_LONG_AGO = datetime(1970, 1, 1, tzinfo=UTC)
_DATE_PARTS = ("year", "month", "day", "hour", "minute")


class CodeJob(Struct, frozen=True):
    code: Code  # the schedule, where it is used
    text: str | None  # as cron text; None where the value is not known
    dialect: str | Dialect | None  # None where the code does not tell
    zone: Zone | None = None  # None leaves it to the scheduler
    is_disabled: bool = False
    name: str | None = None
    value: Code | None = None  # what `code` comes to, in which `text` may stand as it is
    # Where it does not, this gives the code that says another expression in the place of `code`.
    respell: Callable[[str], str] | None = None
    traits: frozenset[Trait] = frozenset()
    is_conditional: bool = False
    unread_zone: dict[str, str] = {}  # a zone's `key` that is ignored, and the right `setting`
    is_supported: bool = True  # false for a form that its scheduler takes and we cannot read
    may_be_changed: bool = False  # by a later statement, which does not say what job it means
    starts: datetime | None = None
    ends: datetime | None = None

    @property
    def scheduler(self) -> Dialect | None:
        return DIALECTS[self.dialect] if isinstance(self.dialect, str) else self.dialect

    @property
    def refusal(self) -> str | None:
        """The code of the error that says why its runs cannot be told."""
        if not self.is_supported:
            return "own-syntax"
        return "may-be-changed" if self.may_be_changed else None


class Reader(Struct, frozen=True):
    languages: tuple[Language, ...]
    words: tuple[str, ...]  # a text with none of them is not worth reading
    read: Callable[[Source], Iterator[CodeJob]]

    def jobs_in(self, source: Source) -> Iterable[CodeJob]:
        return self.read(source) if any(word in source.text for word in self.words) else ()


def jobs_from(
    code: Code | None,
    dialect: str | None,
    zone: Zone | None = None,
    is_disabled: bool = False,
    name: str | None = None,
) -> Iterator[CodeJob]:
    """A job whose schedule is a string: one for each branch, where a condition chooses."""
    if code:
        for value in map(resolved, branches(resolved(code))):
            if not is_null(value):
                yield CodeJob(code, string_of(value), dialect, zone, is_disabled, name, value)


def dated(job: CodeJob, start: Code | None, end: Code | None) -> CodeJob:
    """A computed start counts as past. With a computed end, the runs are not known."""
    ends = _moment(end, job.zone)
    is_supported = job.is_supported and bool(ends or is_null(end))
    return replace(job, starts=_moment(start, job.zone), ends=ends, is_supported=is_supported)


def _moment(code: Code | None, zone: Zone | None) -> datetime | None:
    if not code or len((final := resolved(code)).split(r"\s[-+]\s")) > 1:
        return None
    call = next(iter(final.calls()), None)
    with suppress(ValueError, OverflowError, ScheduleError):
        if call and call.method == "datetime":
            given = filter(None, (call.argument(n, name) for n, name in enumerate(_DATE_PARTS)))
            numbers = [int(string_of(each) or "") for each in given]
            year, month, day, hour, minute = (*numbers, 0, 0)[:5]
            moment = datetime(year, month, day, hour, minute)
        else:
            moment = datetime.fromisoformat(string_of(call.argument(0) if call else final) or "")
        # JavaScript's dates do not follow the job's zone.
        own = zone.name if zone and final.source.language is not JAVASCRIPT else None
        moment = moment.replace(tzinfo=moment.tzinfo or zone_from(own or "UTC"))
        return max(moment, _LONG_AGO).astimezone(UTC)
    return None


def options_in(code: Code | None) -> dict[str, Code]:
    """An object of options. One that cannot be seen may hold anything."""
    if not code or is_null(code):
        return {}
    return entries(code) or ({} if resolved(code).masked == "{}" else {SPREAD: code})


@cache  # tables elsewhere are kept for each record, so there must be only one
def with_seconds(name: str) -> Dialect:
    """A scheduler whose calls can name seconds, though its cron text cannot."""
    return DIALECTS[name].variant(fields=(SECOND, *DIALECTS[name].fields), code_only=True)


def keywords_for(line: str, keys: tuple[str, ...], spell: Callable[[str], str]) -> str:
    """A cron line as a call's keywords. The minute is always given, lest it look forgotten."""
    fields = zip(keys, line.split(), strict=False)
    return ", ".join(
        f"{key}={spell(text)}" for key, text in fields if text != "*" or key == "minute"
    )
