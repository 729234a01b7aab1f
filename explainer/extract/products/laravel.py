"""Finds Laravel's scheduled tasks, such as `Schedule::command('x')->daily()`, and their zone."""

import re
from collections.abc import Iterator

from explainer.dialects import DIALECTS
from explainer.extract.crontabs.programs import main_program_name
from explainer.extract.job import Job, Zone
from explainer.extract.products.laravel_methods import METHODS, Event
from explainer.extract.source.files import sources_near
from explainer.extract.source.jobs import code_product, job_from_code, with_seconds
from explainer.extract.source.languages import PHP
from explainer.extract.source.source import Call, Code, Source, once_per_source
from explainer.extract.source.values import config_value, evaluate_string, resolved
from explainer.extract.source.zones import evaluate_zone, zone_matching
from explainer.syntax import Dialect, parse_lines

_TASKS = ("command", "job", "call", "exec")
_OWNERS = (
    r"Schedule\s*+::|Artisan::(?=command)|"
    r"(?:(?:\$|->)(?i:scheduler?{})|Schedule::class\))\s*+->"
)
_SIGNS = ("Schedule::", "Schedule as ", "Artisan::", r"->(?:command|job|call|exec)\b")
_EXAMPLE_ZONE = r"""(?m)^APP_TIMEZONE=["']?([\w/+-]++)"""
_TIMING = "|".join([*METHODS, "cron"])
_MOVING = f"{_TIMING}|timezone|between|unlessBetween"


def read(source: Source) -> Iterator[Job]:
    return _jobs(source, _chain_heads(source))


def _read_bare_chain(source: Source) -> Iterator[Job]:
    """Find the job in a pasted Laravel snippet that has no task: `->weekdays()->at('5:00')`."""
    if source.is_fragment and not _chain_heads(source):
        yield from _jobs(source, list(source.calls(rf"->(?:{_TIMING}|timezone)"))[:1])


@once_per_source
def _chain_heads(source: Source) -> list[Call]:
    """List the first call of each method chain on Laravel's scheduler, like `Schedule::job()`."""
    if not source.may_use(*_SIGNS):
        return []
    typed = re.findall(r"\bSchedule \$(\w+)", source.masked)[:5]
    owners = _OWNERS.format("".join(f"|{name}" for name in typed))
    return list(source.calls(rf"(?:{owners})\s*+\w++"))


def _jobs(source: Source, heads: list[Call]) -> Iterator[Job]:
    groups: list[tuple[Code, list[Call]]] = []
    for head in heads:
        chain = head.chain()
        while groups and groups[-1][0].end <= head.code.start:
            groups.pop()
        inherited = groups[-1][1] if groups else []
        names = [call.method for call in chain]
        is_timed = any(re.fullmatch(_TIMING, name) for name in names)
        if names[-1] == "group":
            groups.append((chain[-1].code, (inherited + chain)[-50:]))
        elif head.name.startswith("Artisan") and not is_timed:
            continue
        elif set(names) & set(_TASKS) or (source.is_fragment and is_timed):
            yield _job(chain, inherited)


def _name(chain: list[Call]) -> str | None:
    """Name a Laravel task by its `->name()`, its Artisan command, its class or its program."""
    given = {call.method: call.argument(0) for call in chain}
    task = given.get("command") or given.get("job") or given.get("call")
    if (
        name := evaluate_string(given.get("name"))
        or (evaluate_string(task) or "").partition(" ")[0]
    ):
        return name
    if made := task and re.match(r"\[?(?:new\s++)?(?:\w*+\\)*+([A-Z]\w++)", task.masked):
        return made[1]
    return main_program_name(evaluate_string(given.get("exec")) or "")


def _job(chain: list[Call], inherited: list[Call]) -> Job:
    source, calls = chain[0].code.source, inherited + chain
    event = Event()
    for call in calls:
        event.apply(call)
    timed = [call for call in chain if call.method in (*METHODS, "cron")]
    zones = [
        evaluate_zone(call.argument(0, "timezone")) for call in calls if call.method == "timezone"
    ]
    code = Code(source, (timed or chain)[0].code.start, (timed or chain)[-1].code.end)
    text = event.text if _sets_all_times(chain, event.is_timed) else None
    line = timed[0].argument(0) if [call.method for call in timed] == ["cron"] else None
    is_together = timed and len(timed) == chain.index(timed[-1]) - chain.index(timed[0]) + 1
    arrow = "->" * code.masked.startswith("->")
    can_respell = is_together and not (inherited or event.seconds or event.windows)
    return job_from_code(
        code,
        text,
        _dialect(event, text),
        zones[-1] if zones else _app_zone(source),
        name=_name(chain),
        value=resolved(line) if evaluate_string(line) == text else None,
        respell=(lambda line: f"{arrow}cron('{line}')") if can_respell else None,
        is_conditional=_is_conditional(calls, chain),
    )


def _dialect(event: Event, text: str | None) -> Dialect:
    dialect = with_seconds("laravel") if event.seconds else DIALECTS["laravel"]
    if not text or "\n" not in text:
        return dialect
    return dialect.variant(takes_lines=True, grammar=lambda lines, *_: parse_lines(lines, dialect))


def _is_conditional(calls: list[Call], chain: list[Call]) -> bool:
    """Return True if a Laravel task has `->when()` or `->skip()`, or does not run in production.

    `calls` are the method calls that apply to the task. If its own method chain, `chain`, is
    assigned to a variable, later calls on that variable count too.
    """
    calls = calls + _later_calls(chain)
    places = [call.code.masked for call in calls if call.method == "environments"]
    is_elsewhere = bool(places) and '"production"' not in places[-1]
    return is_elsewhere or any(call.method in ("when", "skip") for call in calls)


def _sets_all_times(chain: list[Call], is_timed: bool) -> bool:
    """Return True if this Laravel method chain alone decides when its task runs.

    It does not if a later statement, a macro or other code could still change the schedule.
    `is_timed` says that the chain has a method such as `->daily()`.
    """
    source = chain[0].code.source
    before = chain[0].code.before(200).rstrip()
    after = source.masked[chain[-1].code.end : chain[-1].code.end + 200].lstrip()
    later = (call.method for call in _later_calls(chain))
    if after.startswith("->") or any(re.fullmatch(_MOVING, method) for method in later):
        return False
    is_alone = before[-1:] in ("", ";", "{", "}") or before.endswith("<?php")
    usual = r"command|job|call|exec|name|description|withoutOverlapping|on[A-Z]\w+|runIn\w+|\w+To"
    return is_timed or (is_alone and all(re.fullmatch(usual, call.method) for call in chain))


def _later_calls(chain: list[Call]) -> list[Call]:
    """List the calls made on the variable that a Laravel method chain is assigned to."""
    kept = re.search(r"(\$\w++) ?=\s*+\Z", chain[0].code.before(200))
    return _calls_by_variable(chain[0].code.source).get(kept[1], []) if kept else []


@once_per_source
def _calls_by_variable(source: Source) -> dict[str, list[Call]]:
    """Map each PHP variable to the method calls made on it, keeping each method's last call."""
    found: dict[str, dict[str, Call]] = {}
    for head in source.calls(r"\$\w++\s*+->\s*+\w++"):
        variable = head.name.partition("->")[0].strip()
        found.setdefault(variable, {}).update({call.method: call for call in head.chain()})
    return {variable: list(calls.values())[:100] for variable, calls in found.items()}


@once_per_source
def _app_zone(source: Source) -> Zone | None:
    method = r"function scheduleTimezone\(\)[^{]{0,80}+\{\s*+return\b"
    value = (
        next(source.values_after(method), None)
        or config_value(source, "app.schedule_timezone")
        or config_value(source, "app.timezone")
    )
    if value and value.masked.startswith('env("APP_TIMEZONE"'):
        return zone_matching(_EXAMPLE_ZONE, sources_near(source, ".env.example")) or evaluate_zone(
            value
        )
    return evaluate_zone(value)


PRODUCT = code_product(read, (PHP,), ("schedule", "artisan::"), ("->", "Schedule::"))
BARE_CHAIN = code_product(_read_bare_chain, (), ("->",), ("->",))
