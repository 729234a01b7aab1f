"""The API's endpoints and arguments. Routes, validation and the OpenAPI document come from these.

An endpoint takes those parameters of its function that `ARGUMENTS` lists.
"""

from collections.abc import Callable, Mapping
from functools import cache, cached_property
from inspect import signature
from typing import Literal

import msgspec
from babel import Locale
from msgspec import Struct
from msgspec.structs import replace

import explainer
from explainer.describe import available_tags, is_full
from explainer.dialects import DIALECTS
from explainer.usecases.explain import MAX_COUNT


class Argument(Struct, frozen=True):
    description: str  # may name the {dialects}
    example: object
    type: object = str
    limits: Mapping[str, int] = {}  # in the words of JSON Schema
    nicknames: tuple[str, ...] = ()  # likely wrong names, for which this one is suggested


ARGUMENTS = {
    "expression": Argument(
        "A schedule, or whatever was pasted around it.",
        "0 9 * * 1-5",
        nicknames=("cron", "schedule", "q"),
    ),
    "text": Argument("English words.", "every weekday at 9:30am"),
    "filename": Argument("The file's name, which tells its kind.", "crontab", nicknames=("path",)),
    "first": Argument("A schedule, or whatever was pasted around it.", "0 9 * * 1-5"),
    "second": Argument("The schedule to compare it with.", "cron(0 9 ? * 2-6 *)"),
    "dialect": Argument(
        "One of {dialects}. Default: detected.", "unix", nicknames=("scheduler", "type", "from")
    ),
    "first_dialect": Argument("The first schedule's dialect. Default: detected.", "unix"),
    "second_dialect": Argument("The second schedule's dialect. Default: detected.", "eventbridge"),
    "to": Argument("One of {dialects}.", "eventbridge", nicknames=("target",)),
    "timezone": Argument(
        "The scheduler's zone. Default: the paste's, else UTC.",
        "Europe/Amsterdam",
        nicknames=("tz", "zone"),
    ),
    "second_timezone": Argument(
        "The second scheduler's zone. Default: the paste's, else UTC for another scheduler whose "
        "default that is, else timezone.",
        "UTC",
    ),
    "to_timezone": Argument("The target's zone, to which the times are moved.", "Europe/London"),
    "view_timezone": Argument("The reader's zone. Default: the scheduler's.", "Asia/Kolkata"),
    "locale": Argument(
        "A language tag. Default: Accept-Language, else en.", "en", nicknames=("lang", "language")
    ),
    "after": Argument(
        "Runs come strictly after this moment; without an offset, it is the scheduler's wall "
        "time. Default: now.",
        "2030-01-31T09:00:00Z",
        nicknames=("start", "since", "now"),
    ),
    "at": Argument(
        "The moment in question; without an offset, it is the scheduler's wall time.",
        "2030-01-06 09:00",
        nicknames=("time", "when", "date"),
    ),
    "count": Argument(
        f"How many runs to list, from 1 to {MAX_COUNT}.",
        10,
        int,
        limits={"minimum": 1, "maximum": MAX_COUNT},
        nicknames=("n", "limit", "runs"),
    ),
    "bare": Argument("Accept only an expression, with no command or text around it.", True, bool),
    "seed": Argument("A Jenkins job's full name, which resolves H.", "nightly-build"),
    "clock": Argument("12 or 24, to force that clock. Default: the locale's.", "24", str | int),
}


class Endpoint(Struct, frozen=True, dict=True):
    path: str
    summary: str
    function: Callable[..., object]
    methods: tuple[str, ...] = ("GET",)
    own_arguments: Mapping[str, Argument] = {}  # overrides of `ARGUMENTS` for this endpoint

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @cached_property
    def arguments(self) -> dict[str, Argument]:
        known = {**ARGUMENTS, **self.own_arguments}
        return {name: known[name] for name in signature(self.function).parameters if name in known}

    @cached_property
    def required(self) -> list[str]:
        parameters = signature(self.function).parameters.values()
        return [each.name for each in parameters if each.default is each.empty]

    @property
    def example(self) -> dict[str, object]:
        return {name: self.arguments[name].example for name in self.required}


class FieldInfo(Struct, frozen=True):
    name: str
    low: int
    high: int


class DialectInfo(Struct, frozen=True):
    name: str
    title: str
    group: str
    basis: Literal["measured", "documented", "own"]
    engine: str
    fields: list[FieldInfo]
    aliases: dict[str, str]


class LocaleInfo(Struct, frozen=True):
    tag: str
    name: str
    direction: str
    full: bool  # otherwise only what describes a schedule is translated


class Health(Struct, frozen=True):
    status: Literal["ok"]


def health() -> Health:
    return Health("ok")


def dialects() -> list[DialectInfo]:
    return msgspec.convert(list(DIALECTS.values()), list[DialectInfo], from_attributes=True)


@cache
def locales() -> list[LocaleInfo]:
    found = {tag: Locale.parse(tag) for tag in available_tags()}
    return [
        LocaleInfo(tag, locale.display_name or tag, locale.text_direction, is_full(tag))
        for tag, locale in found.items()
    ]


_COUNT_FROM_0 = replace(
    ARGUMENTS["count"],
    description=f"How many runs to list, from 0 to {MAX_COUNT}.",
    limits={"minimum": 0, "maximum": MAX_COUNT},
)
_BOTH = ("GET", "POST")
ENDPOINTS = (
    Endpoint(
        "/api/explain", "Explain a schedule", explainer.explain, _BOTH, {"count": _COUNT_FROM_0}
    ),
    Endpoint("/api/why", "Say whether it runs at a moment, and why not", explainer.why, _BOTH),
    Endpoint("/api/compare", "Say whether two schedules are the same", explainer.compare, _BOTH),
    Endpoint("/api/convert", "Convert to another dialect", explainer.convert, ("POST",)),
    Endpoint("/api/compose", "Write a schedule in words", explainer.compose, ("POST",)),
    Endpoint(
        "/api/check",
        "Check every schedule in a file",
        explainer.check_text,
        ("POST",),
        {"text": Argument("The file's text.", "0 2 * * * /opt/backup\n0 25 * * * /opt/report\n")},
    ),
    Endpoint("/api/dialects", "List the dialects", dialects),
    Endpoint("/api/locales", "List the languages", locales),
    Endpoint("/healthz", "Check that the server answers", health),
)
