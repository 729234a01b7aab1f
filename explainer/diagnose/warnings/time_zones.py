"""Warnings for a time zone that the scheduler has not been given, or that it ignores."""

from collections.abc import Iterator
from zoneinfo import ZoneInfo

from explainer.describe.errors import shown
from explainer.diagnose.warnings.case import Case, Whole
from explainer.diagnose.warnings.entries import RuleResult, warning, wording
from explainer.dialects import DETECTED
from explainer.engine.zones import offsets_in_year, zone_named
from explainer.extract.job import Trait

_GIVE_THE_ZONE = wording(
    "{dialect} uses UTC unless told otherwise. To run in {zone}, give that zone in {setting}."
)
_SET_THE_KEY = wording("{dialect} uses UTC unless told otherwise. To run in {zone}, set {setting}.")
_RULES_ARE_UTC = wording(
    "{dialect} rules always use UTC. Only {dialect} Scheduler can run in {zone}, with {setting}."
)


@warning("whole", "zone-not-set", only=lambda dialect: dialect.utc_by_default)
def zone_not_set(whole: Whole) -> RuleResult:
    zone, reading, dialect = whole.case.zone, whole.case.reading, whole.dialect
    if zone.key == "UTC" or all(line.calendar.zone for line in whole.lines):
        return None
    is_told = (reading.timezone or "").lower() == zone.key.lower() and not reading.zone_prefix
    if is_told or _is_like_utc(zone, whole.case):
        return None
    setting, advice = dialect.zone_key or dialect.zone_setting or "", _GIVE_THE_ZONE
    # A hosted service takes a key and a value; a library takes the zone in its own language.
    if dialect.group in ("cloud", "ci"):
        setting = f"{setting}: {zone.key}"
        advice = _RULES_ARE_UTC if dialect.rules_are_utc else _SET_THE_KEY
    words = whole.words
    return whole.sentence(advice, zone=words.literal(zone.key), setting=shown(setting, words))


@warning("whole", "always-utc", only=lambda dialect: dialect.zone_place == "none")
def always_utc(whole: Whole) -> RuleResult:
    named = whole.case.reading.timezone
    zone = whole.case.asked_zone or (zone_named(named) if named else None)
    if not whole.lines or not zone or _is_like_utc(zone, whole.case):
        return None
    return whole.sentence(
        "{dialect} always runs in UTC, so the times are not those of {zone}.",
        zone=whole.words.literal(zone.key),
    )


def _is_like_utc(zone: ZoneInfo, case: Case) -> bool:
    return not any(offsets_in_year(zone, case.after))


@warning("whole", "trigger-ignores-zone", trait=Trait.TRIGGER_IGNORES_ZONE)
def trigger_ignores_zone(whole: Whole) -> RuleResult:
    return whole.sentence(
        "A trigger object does not get its scheduler's time zone, and runs in the machine's. Give "
        "the trigger the time zone too."
    )


@warning("whole", "alias-ignores-zone", only=lambda dialect: dialect.alias_ignores_zone)
def alias_ignores_zone(whole: Whole) -> RuleResult:
    expression = whole.parsed.expression
    alias = next((line for line in whole.lines if not line.calendar.zone), None)
    if not alias or not expression.startswith("TZ="):
        return None
    return alias.sentence(
        "{dialect} ignores the TZ line for an alias such as {value}, which runs in the server's "
        "own time zone.",
        value=shown(expression.split("\n")[alias.from_end], whole.words),
    ), alias.fix({})


@warning("whole", "zone-prefix")
def zone_prefix(whole: Whole) -> RuleResult:
    if not whole.case.reading.zone_prefix_inline:
        return None
    refusing = next(each for each in DETECTED.values() if each.zone_prefix_works_in)
    cause = whole.words.say(
        "warning",
        "A time zone in front of the schedule works in the library {engine}. In a crontab such a "
        "line never runs, and {dialect} refuses it: use {setting} there.",
        engine=refusing.zone_prefix_works_in,
        dialect=refusing.title,
        setting=refusing.zone_setting,
    )
    return whole.words.joined(cause, *_who_honours_cron_tz(whole))


@warning("whole", "zone-variable")
def zone_variable(whole: Whole) -> RuleResult:
    reading = whole.case.reading
    if not reading.zone_prefix or reading.zone_prefix_inline or whole.dialect.takes_lines:
        return None
    cause = whole.sentence(
        "A TZ line in a crontab sets the commands' time zone, not the schedules'."
    )
    sentences = [cause] * (reading.zone_prefix == "TZ") + [*_who_honours_cron_tz(whole)]
    return whole.words.joined(*sentences) if sentences else None


def _who_honours_cron_tz(whole: Whole) -> Iterator[str]:
    """Yield sentences on which cron daemons honour `CRON_TZ` and which ignore it.

    For a scheduler that does not read crontabs, they are about Unix cron.
    """
    cron = whole.dialect
    if not cron.takes_command:
        cron = next(each for each in DETECTED.values() if each.cron_tz_ignored_by)
    if engine := cron.cron_tz_honoured_by:
        yield whole.sentence(
            "{engine} honours CRON_TZ on a line of its own, but then skips or repeats runs at that "
            "zone's clock changes.",
            engine=engine,
        )
    if engine := cron.cron_tz_ignored_by:
        yield whole.sentence(
            "{engine} ignores CRON_TZ and uses the system's time zone.", engine=engine
        )
