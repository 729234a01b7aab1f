"""Records what was assumed to work out a job's runs: a variable's default, or a condition."""

from collections.abc import Iterable

from explainer.extract.job import Remark
from explainer.extract.lazy_regex import lazy_regex

CONDITION = Remark("condition")
_TIME_WORD = (
    r"cron|rate|at|every|(?:minute|hour|day)s?|(?:hour|dai|week|month|year|annual)ly|midnight"
    r"|mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|[lwhms]"
)
_TIME = lazy_regex(rf"(?i)(?:[ *?,/#:@()-]|[0-9]{{1,4}}+(?![0-9])|(?:{_TIME_WORD})(?![a-z]))++")
_ZONE_OR_SWITCH = lazy_regex(
    r"(?:A[a-z]++|Europe|Indian|Pacific|Etc|US)/[\w/+-]++|UTC|(?i:true|false|disabled)"
)
_NAME = lazy_regex(r"[$@.]?[A-Za-z_][\w.:-]{0,80}")


def is_time_value(text: str | None) -> bool:
    """Return True if the text looks like a schedule or part of one, a zone or an on/off value.

    Such text is taken not to be a secret, so it may be shown in a message.
    """
    return bool(text and (_TIME.fullmatch(text[:200]) or _ZONE_OR_SWITCH.fullmatch(text)))


def safe_name(name: str | None) -> str | None:
    """Return the text if it is just a variable's name.

    Anything else gives None, since code may hold a secret and must not be shown.
    """
    return name if name and _NAME.fullmatch(name) else None


def default_assumption(name: str | None, value: str | None = None) -> Remark:
    """Build the note that says a variable was assumed to have its default value.

    The value itself is left out if it could be a secret.
    """
    if not (name := safe_name(name)):
        return Remark("some-default")
    if value and is_time_value(value):
        return Remark("default-value", {"name": name, "value": value})
    return Remark("default", {"name": name})


def unique_assumptions(remarks: Iterable[Remark]) -> tuple[Remark, ...]:
    """Drop repeated notes about the same variable, preferring a note that gives its value."""
    found: dict[str, Remark] = {}
    for remark in remarks:
        key = remark.values.get("name", remark.code)
        if key not in found or "value" in remark.values:
            found[key] = remark
    return tuple(found.values())
