"""Warnings for day fields that are easy to misread, and for days that some months lack."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from explainer.describe import Translator
from explainer.describe.day_clauses import day_clause
from explainer.describe.phrases import Listed, MonthDays
from explainer.describe.sentence import describe
from explainer.diagnose.warnings.case import CaseLine
from explainer.diagnose.warnings.entries import RuleResult, warning
from explainer.engine.days import (
    ALL_DATES,
    ALL_WEEKDAYS,
    Days,
    LastDay,
    LastWeekday,
    NthWeekday,
    possible_shapes,
)
from explainer.engine.timing import Calendar, calendars_of, same_wall_times
from explainer.errors import ScheduleError
from explainer.syntax import Parsed
from explainer.syntax.fields import DAY_FIELDS
from explainer.syntax.writer import form_name, form_text, writes_form

_FEBRUARY = 2
_NTH_WEEKS = {0b1111111 << 7 * nth - 6: nth for nth in range(1, 5)}
_FROM_THE_29TH = 0b111 << 29


@warning("line", "either-day", only=lambda dialect: dialect.day_rule != "both")
def either_day(line: CaseLine) -> RuleResult:
    days = line.calendar.days
    if not (days.either and line.mixes_day_fields()):
        return None
    cause = line.sentence(
        "Both day fields are set, so {dialect} runs this on every day that matches either one."
    )
    if meant := _nth_weekday(days):
        return _offer_nth_weekday(cause, replace(line.calendar, days=meant), line)
    # A field that lists all its days was meant as a star.
    stars = {"day-of-month": "*"} if days.dates == ALL_DATES else {}
    stars |= {"day-of-week": "*"} if days.weekdays == ALL_WEEKDAYS else {}
    return _with_other_day_rule(cause, line), line.fix(stars) if stars else None


@warning("line", "both-days")
def both_days(line: CaseLine) -> RuleResult:
    if line.calendar.days.either or not line.mixes_day_fields():
        return None
    if _nth_weekday(line.calendar.days) and line.dialect.day_rule == "both":
        return None  # this is how such a scheduler says "the first Monday"
    # With fugit's `&` or Croner's `+`, the author has asked for both.
    style = line.dialect.style
    mark = (style.both_days or "").format(weekdays="")
    if style.pairs_day_fields or (mark and mark in line.parsed.expression):
        return None
    starred = [line.fields[name] for name in DAY_FIELDS if line.fields[name].text[0] == "*"]
    if starred and line.dialect.star_needs_both_days:
        cause = line.sentence(
            "{value} starts with a star, so {dialect} runs this only on days that match both day "
            "fields.",
            starred[0],
        )
    else:
        cause = line.sentence(
            "Both day fields are set, and {dialect} runs this only on days that match both."
        )
    return _with_other_day_rule(cause, line)


def _nth_weekday(days: Days) -> Days | None:
    """Return `MON#1` for the dates 1 to 7 with Monday (likewise for later weeks), or else None."""
    nth = _NTH_WEEKS.get(days.dates)
    if not nth or days.weekdays.bit_count() != 1 or days.date_forms or days.weekday_forms:
        return None
    return Days(weekdays=0, weekday_forms=(NthWeekday(days.weekdays.bit_length() - 1, nth),))


def _offer_nth_weekday(cause: str, meant: Calendar, line: CaseLine) -> RuleResult:
    """Extend the warning `cause` with a way to run on just the nth weekday, as was probably meant.

    `meant` is that schedule. Return the message and a fixed expression such as `0 9 * * 1#1`, or
    None in its place. If the dialect lacks that form and its jobs are commands, the message
    suggests a shell condition on `date`.
    """
    from explainer.conversion.workarounds import build_workaround
    from explainer.conversion.writer import write

    words, dialect, form = line.words, line.dialect, meant.days.weekday_forms[0]
    days = day_clause(MonthDays(Listed(()), (form,)), words.for_embedding)
    fix = None
    if writes_form(form_name(form), dialect):
        fix = line.fix({"day-of-month": "*", "day-of-week": form_text(form, dialect)})
    elif line.parsed.timing is line.calendar and not dialect.code_only:
        zone = line.case.zone if line.case.reading.timezone else None
        with suppress(ScheduleError):
            exact = write(meant, dialect)
            fix = exact[0] if len(exact) == 1 else None
        found = build_workaround(meant, dialect, zone, line.case.after)
        if found and not dialect.is_variant:  # a product that borrows the grammar has no shell
            is_escaped = dialect.percent_ends_command
            offer = line.sentence(
                "To run it only {days}, use {expression} and start the command with {test}.",
                days=days,
                expression=words.quoted(found.expression),
                test=words.quoted(
                    (found.test.replace("%", "\\%") if is_escaped else found.test) + " &&"
                ),
            )
            return words.joined(cause, offer), fix
    return words.joined(cause, line.sentence("It does not run only {days}.", days=days)), fix


def _with_other_day_rule(cause: str, line: CaseLine) -> str:
    either = line.calendar.days.either
    others = [
        other
        for other in line.case.other_readings
        if isinstance(other.timing, Calendar) and other.timing.days.either != either
    ]
    return line.words.joined(cause, other_reading_sentence(others, line.words))


def other_reading_sentence(readings: Sequence[Parsed], words: Translator) -> str | None:
    """Say what the same text means in other schedulers: "In Quartz, the same text means: …".

    `readings` holds the text as each of them parses it. Only schedulers whose behaviour was
    measured count, and the result is None if there are none. The sentence describes the first, and
    names all that agree with it.
    """
    # Name only schedulers whose behaviour was measured by running them.
    readings = [reading for reading in readings if reading.dialect.basis == "measured"]
    if not readings:
        return None
    alike = [each.dialect for each in readings if same_wall_times(each.timing, readings[0].timing)]
    return words.say(
        "warning",
        "In {dialects}, the same text means: {description}.",
        dialects=words.all_of([dialect.title for dialect in alike]),
        description=describe(readings[0], words.for_embedding),
    )


@warning("line", "leap-years-only", for_any_scheduler=True)
def leap_years_only(line: CaseLine) -> RuleResult:
    if not (_may_lack_days(line) and _needs_leap_day(line.calendar)):
        return None
    return line.sentence("This runs only in leap years.")


@warning("line", "skips-months", for_any_scheduler=True)
def skips_months(line: CaseLine) -> RuleResult:
    if not _may_lack_days(line) or _needs_leap_day(line.calendar):
        return None
    # On its own, a line without dates gets `never-runs`; among others it would go unnoticed.
    if line.parsed.timing is line.calendar and not line.calendar.has_dates():
        return None
    return _short_months(line) or _fifth_weekday(line)


def _may_lack_days(line: CaseLine) -> bool:
    days = line.calendar.days
    ends_late = days.dates & _FROM_THE_29TH and days.dates != ALL_DATES
    if not (ends_late or days.date_forms or days.weekday_forms):
        return False
    return "day-of-month" in line.fields and not line.is_only_example("day-of-month", "month")


def _needs_leap_day(calendar: Calendar) -> bool:
    lengths = {
        shape[1] for shape in possible_shapes(calendar.months) if calendar.days.matching(*shape)
    }
    return calendar.years is None and lengths == {29}


def _short_months(line: CaseLine) -> RuleResult:
    field = line.fields["day-of-month"]
    text, days = field.text, Days(field.mask, date_forms=field.forms)
    latest = max(field.terms, key=lambda term: term.last)
    # `15,30` loses a run in February, but `28,29,30,31` is there to catch each month's end.
    if latest.kind == "value" and not field.forms and latest.first - 1 not in field.values:
        text, days = latest.text, Days(1 << latest.first)
    lengths = {
        length for first, length in possible_shapes((1, 2, 4)) if days.matching(first, length)
    }
    if len(lengths) == 4:  # 28 to 31 days
        return None
    months = [month for month in line.calendar.months if not _is_covered(line, month)]
    lacking = [month for month in months if possible_shapes((month,))[-1][1] not in lengths]
    if lacking:
        return line.sentence(
            "{value} in the {field} field matches no day in {months}, so that run is skipped.",
            field,
            value=text,
            months=line.words.all_of([line.words.names.months["in"][month] for month in lacking]),
        ), last_day_fix(line)
    if _FEBRUARY not in months or line.calendar.years is not None:
        return None
    return line.sentence(
        "{value} in the {field} field skips February, except in leap years.",
        field,
        value=text,
    ), last_day_fix(line)


def _is_covered(line: CaseLine, month: int) -> bool:
    """Return whether another line of the schedule runs at this month's end, at the same times."""
    own = line.calendar
    # A stand-in runs on the 28th or later, but not already on the 27th.
    return any(
        each is not own
        and month in each.months
        and (each.hours, each.minutes) == (own.hours, own.minutes)
        and all(each.days.matching(*shape) >> 28 for shape in possible_shapes((month,)))
        and not each.days.dates >> 27 & 1
        for each in calendars_of(line.parsed.timing)
    )


def _fifth_weekday(line: CaseLine) -> RuleResult:
    days = line.calendar.days
    fifths = [f for f in days.weekday_forms if isinstance(f, NthWeekday) and f.nth >= 5]
    if days.weekdays or not fifths or len(fifths) < len(days.weekday_forms):
        return None
    field = line.fields["day-of-week"]
    lasts = ",".join(form_text(LastWeekday(form.weekday), line.dialect) for form in fifths)
    return line.sentence(
        "Most months have no day that matches {value}, so they are skipped.", field
    ), line.fix({field.name: lasts})


def last_day_fix(line: CaseLine) -> str | None:
    """Suggest `L` (the last day) in place of a date such as 31, or return None if it does not fit.

    It fits if the dialect has `L`, and none of the line's months goes beyond that date.
    """
    field, last_day = line.fields.get("day-of-month"), form_text(LastDay(), line.dialect)
    if not field or field.forms or not line.calendar.months or not writes_form("L", line.dialect):
        return None
    longest = possible_shapes(line.calendar.months)[-1][1]
    # February 29 is a real date, and February 30 or 31 is the usual way to switch a job off.
    if longest == 29:
        return None
    items = [
        last_day if term.kind == "value" and term.first >= longest else term.text
        for term in field.terms
    ]
    return line.fix({field.name: ",".join(dict.fromkeys(items))}) if last_day in items else None
