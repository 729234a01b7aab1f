"""Combines the days and months named in a clause.

"Mondays and the 1st" adds days, "Friday the 13th" narrows them, and in "March 1 and June 15" each
date has its own month.
"""

from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from explainer.engine.days import ALL_DATES, Days, union
from explainer.from_english.facts import Clause, Fact, ambiguous, misfit


class Group(Struct):
    """Days that a phrase names together with the same months, as in "the 1st and 15th of March"."""

    fact: Fact
    parts: list[Days]
    months: frozenset[int] | None = None
    is_closed: bool = False  # a month or "of the month" has ended the list, so no more days join it


def is_by_weekday(days: Days) -> bool:
    return days.dates == ALL_DATES


def is_weekly(days: Days) -> bool:
    return is_by_weekday(days) and not days.weekday_forms


def group_days(clause: Clause) -> tuple[list[Group], Fact | None]:
    """Group a clause's days by their months, and return the groups and any months common to all."""
    groups: list[Group] = []
    months, is_narrowed = None, False
    facts = [fact for fact in clause.facts if fact.kind not in ("needs", "assumed")]
    for before, fact in pairwise(facts[:1] + facts):
        is_attached = before.kind == "days" and groups and not (fact.link or groups[-1].is_closed)
        if fact.kind == "days":
            if is_narrowed:
                raise ambiguous(before, fact)
            is_narrowed = _add_days(groups, before, fact)
        elif fact.kind == "months" and is_attached and not is_narrowed:
            if len(set(map(is_weekly, groups[-1].parts))) > 1:
                raise ambiguous(groups[-1].fact, fact)
            groups[-1].months, groups[-1].is_closed = fact.value, True
        elif fact.kind == "months":
            if months:
                raise misfit(fact)
            months = fact
        elif fact.kind == "scope":
            if not groups:
                raise misfit(fact)
            groups[-1].is_closed = True
    if any(group.months for group in groups) and not all(group.is_closed for group in groups):
        raise ambiguous(*(group.fact for group in groups))
    return groups, months


def _add_days(groups: list[Group], before: Fact, fact: Fact) -> bool:
    """Add a fact's days to `groups`, and return True if they narrow the earlier days.

    Usually days add up ("Mondays and the 1st"), but in "Friday the 13th" both must match. `before`
    is the part of the phrase that precedes `fact`.
    """
    parts, months = list(fact.value.parts), fact.value.months
    new = Group(fact, parts, months, is_closed=bool(months))
    if not groups:
        groups.append(new)
        return False
    last = groups[-1]
    is_adjacent = before.kind == "days" or (before.kind in ("scope", "months") and last.is_closed)
    was_weekly, now_weekly = all(map(is_weekly, last.parts)), all(map(is_weekly, parts))
    if fact.link == "only" or (before.kind == "days" and not fact.link and was_weekly):
        # "Mondays, 1st and 3rd" may count the Mondays.
        may_count = not fact.link and union(days.dates for days in parts) < 1 << 6
        if groups[1:] or (months and last.months) or may_count:
            raise ambiguous(groups[0].fact, fact)
        last.parts = [_both(one, other, fact) for one in last.parts for other in parts]
        last.months = last.months or months
        last.is_closed = bool(last.months)
        return True
    if not is_adjacent or not fact.link or (fact.link == "," and (was_weekly or now_weekly)):
        raise ambiguous(last.fact, fact)
    if months or last.is_closed:
        groups.append(new)
    else:
        last.parts += parts
    return False


def _both(one: Days, other: Days, fact: Fact) -> Days:
    by_date, by_weekday = sorted((one, other), key=is_by_weekday)
    if by_date.sets_both_fields or is_by_weekday(by_date) or not is_by_weekday(by_weekday):
        raise ambiguous(fact)
    return replace(by_date, weekdays=by_weekday.weekdays, weekday_forms=by_weekday.weekday_forms)
