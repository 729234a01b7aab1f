"""Warnings for runs that a clock change (such as DST) skips, moves or repeats."""

from datetime import timedelta

from explainer.diagnose.warnings.case import CaseLine, Whole
from explainer.diagnose.warnings.entries import Advice, warning
from explainer.engine.effects import Hit
from explainer.engine.zones import changes_between

_CODES = {"skipped": "run-skipped", "moved": "run-moved", "twice": "run-twice", "once": "run-once"}
# A little over, so that the year's other change is always within reach.
_HALF_YEAR = timedelta(days=200)


@warning("whole", *_CODES.values(), for_any_scheduler=True)
def touched_runs(whole: Whole) -> list[Advice]:
    """Warn of runs that clock changes skip, move or repeat, naming the first of each kind.

    `whole` is the schedule to check. Harmless changes get no warning.
    """
    found: dict[str, Advice] = {}
    fixes: dict[int, str | None] = {}
    for hit in whole.case.hits:
        code = _CODES[hit.effect]
        if code in found or hit.is_harmless:
            continue
        line = next(line for line in whole.lines if line.calendar is hit.calendar)
        if _holds_for_any_job(line, hit):
            if line.from_end not in fixes:
                fixes[line.from_end] = _at_a_safe_hour(line, hit)
            found[code] = Advice(
                code, whole.case.hit_message(hit, whole.words), fixes[line.from_end]
            )
    return list(found.values())


def _holds_for_any_job(line: CaseLine, hit: Hit) -> bool:
    """Return whether a clock change affects the line whatever values its hashed (`H`) fields get.

    `H 2 * * *` falls in a skipped hour whatever its minute, but `H H * * *` need not.
    """
    if line.is_only_example("hour", "day-of-month", "month", "day-of-week"):
        return False
    return (
        not line.is_only_example("minute") or hit.change.start.minute == hit.change.end.minute == 0
    )


def _at_a_safe_hour(line: CaseLine, hit: Hit) -> str | None:
    """Suggest the same line at the nearest hour that no clock change affects, preferably later.

    Return None if the hour field is not a plain list, or if there is no free hour on that day.
    `hit` is the clock change that affects the line now.
    """
    field = line.fields.get("hour")
    if not field or any(term.kind != "value" for term in field.terms):
        return None
    around = changes_between(hit.zone, hit.change.at - _HALF_YEAR, hit.change.at + _HALF_YEAR)
    unsafe = {hour for change in around for hour in change.hours}
    hours = set(field.values) - unsafe
    for hour in sorted(unsafe.intersection(field.values)):
        nearest_first = (*range(hour, 24), *range(hour, -1, -1))
        safe = next((other for other in nearest_first if other not in unsafe), None)
        if safe is None or safe in hours:
            return None
        hours.add(safe)
    width = 2 if field.text[0] == "0" and field.text[1:2].isdigit() else 1
    return line.fix({"hour": ",".join(f"{hour:0{width}}" for hour in sorted(hours))})
