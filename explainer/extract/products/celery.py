"""Finds Celery's `crontab(...)` schedules, and the application's time zone that they use."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice

from msgspec.structs import replace

from explainer.extract.assumptions import default_assumption
from explainer.extract.conditions import is_code_conditional
from explainer.extract.job import Job, Remark, Trait, Zone, dialect_variant
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.source.bindings import last_wildcard
from explainer.extract.source.files import sources_extending, sources_mentioning, sources_near
from explainer.extract.source.jobs import (
    code_product,
    format_keywords,
    job_from_code,
    jobs_from_expression,
)
from explainer.extract.source.languages import PYTHON
from explainer.extract.source.source import Call, Code, Source, once_per_source
from explainer.extract.source.values import (
    entries,
    entries_around,
    evaluate_field,
    evaluate_string,
    is_word,
    with_spread,
)
from explainer.extract.source.zones import UNKNOWN_ZONE, agreed_zone, evaluate_zone, nearest_zone
from explainer.syntax import Dialect

_BY_POSITION = ("minute", "hour", "day_of_week", "day_of_month", "month_of_year")
_AS_IN_CRON = ("minute", "hour", "day_of_month", "month_of_year", "day_of_week")
_OWN_ZONE = (
    r'(?:conf\.timezone|conf\["timezone"\]|(?i:celery_timezone)(?:"\]?|: \w++)?)\s*+[=:](?!=)'
)
_ANY_ZONE = r'^[ \t]*+timezone(?:: str)?\s*+=|"timezone"\s*+:|, ?timezone='
_ENABLE_UTC = r"""(?:\benable_utc|\bCELERY_ENABLE_UTC)(?:["']\]?|: bool)?\s*+[=:](?!=)"""
_NEIGHBOURS = r"beat_schedule|broker|enable_utc|result_backend|task_serializer"
_BEAT_SCHEDULE = lazy_regex(
    r"(?i)\b(?:celery_?)?beat_schedule\b(\s*+=(?![=\s]*+\{\s*+\*\*)|\.clear)?"
)
_APP = r"\bCelery\("
_SETTINGS = ("settings.py", "*/settings.py", "settings/*.py", "*/settings/*.py")


def read(source: Source) -> Iterator[Job]:
    is_named = source.has("celery", "Celery", "CELERY", "beat_schedule")
    is_another = source.has("huey", "db_periodic_task", "aiocron", r"def crontab\(")
    is_imported = source.has(r"celery\.schedules import .*crontab")
    if (is_another and not is_imported) or not (is_named or source.is_fragment):
        return
    names = r"(?<![.\w])(?:(?:\w++\.)?schedules\.)?crontab"
    for call in source.calls(rf"{names}|CrontabSchedule(?:\.objects\.(?:get_or_)?create)?"):
        # In prose, `crontab(5)` is a man page.
        if is_named or not re.fullmatch(r"crontab ?\([158]\)|crontab .*", call.code.masked):
            yield _job(call)
    for call in source.calls(r"crontab\.from_string"):
        yield from jobs_from_expression(call.argument(0), _dialect(source), _app_zone(source))


def _job(call: Call) -> Job:
    keywords, by_position = with_spread(call.keywords), _positional_fields(call)
    fields = dict(zip(_BY_POSITION, by_position, strict=False))
    fields |= {name: evaluate_field(keywords[name]) for name in _BY_POSITION if name in keywords}
    texts = [fields.get(name, "*") for name in _AS_IN_CRON]
    is_known = all(texts) and set(keywords) <= {*_BY_POSITION, "timezone", "nowfun", "app"}
    traits = {
        Trait.OMITTED_MINUTE: bool(fields) and "minute" not in fields,
        Trait.POSITIONAL_DAYS: any(text != "*" for text in by_position[2:]),
    }
    zone = UNKNOWN_ZONE if "nowfun" in keywords else evaluate_zone(keywords.get("timezone"))
    beside = entries_around(call.code)
    has_only_fields = set(keywords) <= set(_BY_POSITION)
    written_name = call.code.masked.partition("(")[0]
    return job_from_code(
        call.code,
        " ".join(filter(None, texts)) if is_known else None,
        _dialect(call.code.source),
        zone or _app_zone(call.code.source),
        name=evaluate_string(beside.get("task") or beside.get("name")),
        assumed=_override_assumptions(call.code),
        respell=(lambda line: _as_call(written_name, line)) if has_only_fields else None,
        traits=frozenset(name for name, holds in traits.items() if holds),
    )


def _override_assumptions(code: Code) -> tuple[Remark, ...]:
    """Return a note if later code or other settings may replace this `beat_schedule` entry."""
    source = code.source
    mentions = _mentions_of_schedule(source)
    entry = source.opening_around(code.start)
    index = bisect_right(mentions, code.start, key=re.Match.start)
    if not index or entry < 0:
        return ()
    key = re.search(
        r"""["']([^"'\n]++)["']\]?\s*+[:=]\s*+\Z""", source.text[max(entry - 200, 0) : entry]
    )
    later = [(source, each) for each in mentions[index : index + 20]]
    later += [
        (other, each)
        for other in sources_extending(source)
        for each in _mentions_of_schedule(other)
    ]
    # Of two entries with the same key, a dictionary keeps the last.
    table = source.opening_around(entry)
    kept = source.items(table)[1].get(key[1]) if key and table >= 0 else None
    is_shadowed = last_wildcard(source) > code.start or bool(kept and kept.start > code.start)
    is_replaced = is_shadowed or any(
        (mention[1] and not (home is source and is_code_conditional(source, code.start)))
        or (key and re.search(f"[\"']{re.escape(key[1])}[\"']", _statement_at(home, mention)))
        for home, mention in later
    )
    name = mentions[index - 1][0].rstrip("= \n")
    return (default_assumption(name),) if is_replaced else ()


@once_per_source
def _mentions_of_schedule(source: Source) -> list[re.Match[str]]:
    return list(_BEAT_SCHEDULE.finditer(source.masked))


def _statement_at(source: Source, mention: re.Match[str]) -> str:
    return source.text[mention.start() : source.value_at(mention.start()).end][:5000]


def _positional_fields(call: Call) -> list[str | None]:
    first = call.argument(0)
    if first and (split := re.fullmatch(r"\*(.+)\.split\([^()]*\)", first.masked)):
        line = evaluate_string(Code(first.source, first.start + 1, first.start + split.end(1)))
        return [*line.split()] if line else [None]
    return [evaluate_field(each) for each in call.positional]


def _as_call(name: str, line: str) -> str:
    keywords = format_keywords(
        line, _AS_IN_CRON, lambda t: str(int(t)) if t.isdigit() else f'"{t}"'
    )
    return f"{name}({keywords})"


@once_per_source
def _app_zone(source: Source) -> Zone | None:
    """Return Celery's `timezone` from this file or its project, or else Django's `TIME_ZONE`.

    Return None if neither is set, and `UNKNOWN_ZONE` if files disagree.
    """
    settings = list(sources_near(source, *_SETTINGS))
    others = sources_mentioning(source, "celery", r"timezone|TIMEZONE")
    own = [source, *sources_extending(source)]
    configured = nearest_zone(chain([own, settings], others), _configured_zones)
    if configured and not source.has(_APP):
        # The module that creates the app may set a zone after it has loaded the settings.
        apps = sources_mentioning(source, "config_from_object", _APP)
        configured = agreed_zone([configured, nearest_zone(apps, _configured_zones)])
    return (
        configured
        or nearest_zone(
            [list(sources_near(source, "celery*config.py"))], partial(_assigned, "timezone")
        )
        or nearest_zone([own, settings], partial(_assigned, "TIME_ZONE"))
    )


@once_per_source
def _dialect(source: Source) -> str | Dialect:
    """Return Celery's dialect, defaulting to local time if the app has `enable_utc = False`."""
    others = sources_mentioning(source, "enable_utc", r"enable_utc|ENABLE_UTC")
    for group in chain([[source]], others):
        if values := [value for each in group for value in each.values_after(_ENABLE_UTC)]:
            is_local = all(is_word(value, "false", "False", "0") for value in values)
            return (
                dialect_variant("celery", "Celery", utc_by_default=False) if is_local else "celery"
            )
    return "celery"


def _assigned(name: str, source: Source) -> Iterator[Zone | None]:
    for value in source.values_after(rf"^[ \t]*+{name}\s*+=(?!=)"):
        if source.opening_around(value.start) < 0:
            yield _zone_of_setting(name, value)


def _zone_of_setting(name: str, value: Code) -> Zone | None:
    """Evaluate a Django time zone setting such as `TIME_ZONE`, allowing for overrides.

    If it is inside an `if` or followed by an import, the zone is marked as assumed. If a file
    imported later sets it too, return `UNKNOWN_ZONE`. None means that it sets no zone.
    """
    source, zone = value.source, evaluate_zone(value)
    if not (zone and zone.name):
        return zone
    imports = re.compile(rf"from \.*+([\w.]++) import (?:\*|.*\b{name}\b)")
    paths = [each.replace(".", "/") for each in imports.findall(source.masked, value.end)]
    imported = sources_near(source, *(f"{path}.py" for path in paths[:20]))
    if any(each.has(rf"(?m)^[ \t]*+{name}\b") for each in imported):
        return UNKNOWN_ZONE
    if paths or last_wildcard(source) > value.start or is_code_conditional(source, value.start):
        return replace(zone, assumed=(*zone.assumed, default_assumption(name, zone.name)))
    return zone


def _configured_zones(source: Source) -> Iterator[Zone | None]:
    for value in source.values_after(_OWN_ZONE):
        is_setting = "CELERY_TIMEZONE" in value.before(30)
        yield _zone_of_setting("CELERY_TIMEZONE", value) if is_setting else evaluate_zone(value)
    for call in source.calls(r"conf\.update|Celery"):
        yield evaluate_zone((entries(call.argument(0)) | call.keywords).get("timezone"))
    yield from map(evaluate_zone, filter(_is_celery_setting, source.values_after(_ANY_ZONE)))


def _is_celery_setting(zone: Code) -> bool:
    """Return True if a setting named `timezone` is among other Celery settings, like `broker`."""
    if zone.source.opening_around(zone.start) < 0:
        return zone.source.may_use(rf"(?m)^[ \t]{{0,4}}(?:{_NEIGHBOURS})\w* ?[=:]")
    return any(re.match(_NEIGHBOURS, key) for key in islice(entries_around(zone), 50))


PRODUCT = code_product(read, (PYTHON,), ("cron",), ("rontab",))
