"""The parts of a sentence that give the days, months and years."""

from calendar import monthrange
from collections.abc import Iterator
from datetime import date

from explainer.describe.phrases import (
    BothDays,
    Cycle,
    DayPhrase,
    EitherDay,
    Listed,
    MonthDays,
    Named,
    Numbers,
    Weekdays,
)
from explainer.describe.time_clauses import every, numbers
from explainer.describe.translator import Translator
from explainer.engine.days import LastDay, LastWeekday, NearestWeekday, NthWeekday
from explainer.engine.rhythms import WEEK, DayCycle, YearCount
from explainer.engine.spacing import stretches
from explainer.engine.timing import DAY

_MAX_WHOLE_DATES = 4
_LEAP_YEAR = 2000
_LONGEST = [0, *(monthrange(_LEAP_YEAR, month)[1] for month in range(1, 13))]


def day_clause(phrase: DayPhrase, words: Translator, months: tuple[int, ...] = ()) -> str:
    """Describe the days of a schedule, such as "on the 1st of the month" or "every Monday".

    If `months` are given, the clause names them too: "on March 1 and June 1".
    """
    if isinstance(phrase, Weekdays):
        clause = _weekdays(phrase.weekdays, words)
        if not months:
            return clause
        within = month_clause(months, words)
        return words.say("weekdays", "{weekdays} {months}", weekdays=clause, months=within)
    if isinstance(phrase, EitherDay):
        one, other = day_clause(phrase.one, words, months), day_clause(phrase.other, words, months)
        return words.say("either day", "{dates} and also {weekdays}", dates=one, weekdays=other)
    if isinstance(phrase, BothDays):
        return _only_if(day_clause(phrase.one, words, months), phrase.other, words)
    if months and (whole := _whole_dates(phrase, months, words)):
        return whole
    days = _month_days(phrase, words)
    if months:
        names = words.all_of([words.names.months["of"][month] for month in months])
        clause = words.say("days", "{days} of {months}", days=days, months=names, count=len(months))
    elif phrase.some_months_lack_it:
        clause = words.say("days", "{days} of each month that has one", days=days)
    else:
        clause = words.say("days", "{days} of the month", days=days)
    for form in phrase.forms:
        if isinstance(form, NearestWeekday) and form.drops_final_sunday:
            assert isinstance(form.day, int)
            clause = words.say(
                "days",
                "{days} (with no run for the {date} when it is a Sunday that ends the month)",
                days=clause,
                date=words.names.dates[form.day],
                day=form.day,
            )
    return clause


def _weekdays(weekdays: Named, words: Translator) -> str:
    names = words.names.weekdays
    if isinstance(weekdays, Cycle):
        first, last = names["from"][weekdays.first], names["through"][weekdays.last]
        return words.say("weekdays", "{first} through {last}", first=first, last=last)
    shown = words.all_of([names["every"][weekday] for weekday in weekdays])
    return words.say("weekdays", "every {weekdays}", weekdays=shown, count=len(weekdays))


def weekdays_of_a_rhythm(weekdays: tuple[int, ...], words: Translator) -> str:
    """Describe weekdays as "on Mondays", for use after a phrase such as "every 5 minutes"."""
    shown = words.all_of([words.names.weekdays["on"][weekday] for weekday in weekdays])
    return words.say("weekdays of a rhythm", "on {weekdays}", weekdays=shown, count=len(weekdays))


def cycle_clause(cycle: DayCycle, days: DayPhrase | None, words: Translator) -> str:
    """Describe a cycle such as "every 3 days" or "every 2 weeks on Thursdays".

    `days` is any further limit on the days, which is included in the clause.
    """
    if not cycle.weeks:
        clause = every(cycle.length * DAY, words)
        return _only_if(clause, days, words) if days else clause
    named = days.weekdays if isinstance(days, Weekdays) else tuple(range(WEEK))
    if isinstance(named, Cycle):
        named = tuple(
            (named.first + n) % WEEK for n in range((named.last - named.first) % WEEK + 1)
        )
    # The weekdays stand in the order of the cycle's own week, which need not start on Monday.
    in_order = tuple(sorted(named, key=lambda weekday: (weekday + 1 - cycle.first) % WEEK))
    # Translators: {weekdays} is a clause such as "on Thursdays".
    return words.count(
        "rhythm of weeks",
        "every {n} week {weekdays}",
        "every {n} weeks {weekdays}",
        cycle.weeks,
        weekdays=weekdays_of_a_rhythm(in_order, words),
    )


def year_count_clause(count: YearCount, words: Translator) -> str:
    """Describe a limit on the week number or day of the year: "in odd-numbered weeks (ISO)"."""
    numbering = words.literal("ISO" if count.numbering == "V" else f"%{count.numbering}")
    if count.step == 2 and count.numbering != "j":
        # Translators: {numbering} is the name of a way to number weeks, such as "ISO".
        if count.remainder:
            return words.say("weeks", "in odd-numbered weeks ({numbering})", numbering=numbering)
        return words.say("weeks", "in even-numbered weeks ({numbering})", numbering=numbering)
    first = count.remainder or count.step * (count.numbering in "Vj")
    series = words.literal(", ".join([*(str(first + n * count.step) for n in range(3)), "…"]))
    # Translators: {series} is numbers that go on, such as "1, 4, 7, …".
    if count.numbering == "j":
        return words.say("days", "on days {series} of the year", series=series)
    return words.say("weeks", "in weeks {series} ({numbering})", series=series, numbering=numbering)


def _only_if(dates: str, condition: DayPhrase, words: Translator) -> str:
    if not isinstance(condition, Weekdays):
        days = day_clause(condition, words)
        return words.say("both days", "{dates}, but only {weekdays}", dates=dates, weekdays=days)
    names, weekdays = words.names.weekdays, condition.weekdays
    if isinstance(weekdays, Cycle):
        return words.say(
            "both days",
            "{dates}, but only if that day falls on {first} through {last}",
            dates=dates,
            first=names["from"][weekdays.first],
            last=names["through"][weekdays.last],
        )
    shown = words.one_of([names["is a"][weekday] for weekday in weekdays])
    return words.say(
        "both days", "{dates}, but only if that day is a {weekdays}", dates=dates, weekdays=shown
    )


def only_date(phrase: MonthDays) -> int | None:
    """Return the day of the month if the phrase names exactly one, or else None."""
    if phrase.forms or not isinstance(phrase.dates, Listed):
        return None
    first, last = phrase.dates.stretches[0][0], phrase.dates.stretches[-1][1]
    return first if first == last else None


def _whole_dates(phrase: MonthDays, months: tuple[int, ...], words: Translator) -> str | None:
    """Describe one day of a few months as full dates, such as "on March 1 and June 1".

    Return None if the phrase has several days, there are too many months, or none has that day.
    """
    if len(months) > _MAX_WHOLE_DATES or not (day := only_date(phrase)):
        return None
    names = words.names
    dates = [
        # Translators: {date} is CLDR's. You may use your own {day} and {month}, as after "of".
        words.say(
            "a date in a list",
            "{date}",
            date=words.date(date(_LEAP_YEAR, month, day), "MMMMd"),
            day=names.dates[day],
            month=names.months["of"][month],
        )
        for month in months
        if day <= _LONGEST[month]
    ]
    if not dates:
        return None
    shown = words.all_of(dates)
    return words.say("dates of every year", "on {dates}", dates=shown, count=len(dates))


def date_clause(day: date, words: Translator) -> str:
    # Translators: {date} is CLDR's. You may use {year}, and your own {day} and {month}.
    return words.say(
        "date with its year",
        "on {date}",
        date=words.date(day),
        day=words.names.dates[day.day],
        month=words.names.months["of"][day.month],
        year=day.year,
    )


def _month_days(phrase: MonthDays, words: Translator) -> str:
    if isinstance(phrase.dates, str):
        if phrase.dates == "odd":
            return words.say("days", "on odd-numbered days")
        return words.say("days", "on even-numbered days")
    ordinals, singles, parts = words.names.dates, [], []
    for low, high in phrase.dates.stretches:
        if low == high:
            singles.append(ordinals[low])
        else:
            ends = {"first": ordinals[low], "last": ordinals[high], "low": low, "high": high}
            # Translators: {low} and {high} are the bare numbers.
            parts.append(words.say("days", "from the {first} through the {last}", **ends))
    if singles:
        dates = words.all_of(singles)
        parts.append(words.say("days", "on the {dates}", dates=dates, count=len(singles)))
    if phrase.forms:
        parts += [
            _special_day_clause(form, words)
            for form in phrase.forms
            if not isinstance(form, LastDay)
        ]
        parts += _last_days([f.before for f in phrase.forms if isinstance(f, LastDay)], words)
    return words.all_of(parts)


def _last_days(before_the_last: list[int], words: Translator) -> Iterator[str]:
    for low, high in reversed(stretches(sorted(before_the_last)) if before_the_last else ()):
        if not high:
            yield words.say("days", "on the last day")
        elif not low:
            yield words.count("days", "on the last {n} day", "on the last {n} days", high + 1)
        elif low == high:
            yield words.count(
                "days",
                "on the date {n} day before the last day",
                "on the date {n} days before the last day",
                low,
            )
        else:
            yield words.count(
                "days",
                "on each date {low} to {n} day before the last day",
                "on each date {low} to {n} days before the last day",
                high,
                low=low,
            )


def _special_day_clause(form: NthWeekday | LastWeekday | NearestWeekday, words: Translator) -> str:
    match form:
        case NthWeekday():
            return words.names.nth_weekdays[form.nth - 1][form.weekday]
        case LastWeekday():
            return words.names.nth_weekdays[-1][form.weekday]
    if isinstance(form.day, int):
        nearest = {"date": words.names.dates[form.day], "day": form.day}
        # Translators: {day} is the bare number.
        return words.say("working days", "on the weekday nearest the {date}", **nearest)
    if not form.day.before:
        return words.say("working days", "on the last weekday")
    return words.count(
        "working days",
        "on the weekday nearest to {n} day before the last day",
        "on the weekday nearest to {n} days before the last day",
        form.day.before,
    )


def month_clause(months: Named, words: Translator) -> str:
    names = words.names.months
    if isinstance(months, Cycle):
        first, last = names["from"][months.first], names["through"][months.last]
        return words.say("months", "from {first} through {last}", first=first, last=last)
    shown = words.all_of([names["in"][month] for month in months])
    return words.say("months", "in {months}", months=shown, count=len(months))


def year_clause(years: Numbers, words: Translator) -> str:
    if isinstance(years, Listed):
        shown, count = numbers(
            years, lambda year: words.say("a year in a list", "{number}", number=year), words
        )
        return words.say("years", "in {years}", years=shown, count=count)
    ends = {"first": years.first, "last": years.last}
    if years.step == 1:
        return words.say("years", "from {first} through {last}", **ends)
    return words.count(
        "years",
        "every {n} year from {first} through {last}",
        "every {n} years from {first} through {last}",
        years.step,
        **ends,
    )
