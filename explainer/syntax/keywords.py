"""Helpers for reading keyword schedules, such as `@reboot` and `at(...)`."""

from datetime import datetime

from explainer.engine.days import Days
from explainer.engine.timing import LAST_YEAR, Calendar, ClockRule, Reboot
from explainer.errors import ScheduleError
from explainer.syntax.dialect import Dialect, Parsed
from explainer.syntax.line import whole_span


def refusal(code: str, text: str) -> ScheduleError:
    return ScheduleError(code, span=whole_span(text), value=text.strip())


def read_reboot(text: str, dialect: Dialect, seed: str | None) -> Parsed:
    if text.strip() != "@reboot":
        raise refusal("unknown-alias", text)
    return Parsed(dialect, "@reboot", Reboot())


def only_at(moment: datetime, rule: ClockRule, zone: str | None = None) -> Calendar:
    """A single run is a calendar with one value in each field."""
    time = (moment.second,), (moment.minute,), (moment.hour,)
    date = Days(1 << moment.day), (moment.month,), (moment.year,)
    return Calendar(*time, *date, rule, LAST_YEAR, zone)
