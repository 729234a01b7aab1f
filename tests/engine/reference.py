"""A slow, plain model of the schedulers: it walks the clock and tests each minute."""

from calendar import monthrange
from datetime import date, timedelta

from explainer.engine.days import LastDay, LastWeekday, NthWeekday

MINUTE = timedelta(minutes=1)


def is_form(form, day):
    length = monthrange(day.year, day.month)[1]
    if isinstance(form, LastDay):
        return day.day == length - form.before
    if isinstance(form, NthWeekday):
        return day.weekday() == form.weekday and (day.day + 6) // 7 == form.nth
    if isinstance(form, LastWeekday):
        return day.weekday() == form.weekday and day.day + 7 > length
    target = form.day if isinstance(form.day, int) else length - form.day.before
    if not 1 <= target <= length:
        return False
    if form.drops_final_sunday and target == length and day.replace(day=target).weekday() == 6:
        return False
    working = [n for n in range(1, length + 1) if date(day.year, day.month, n).weekday() < 5]
    return day.day == min(working, key=lambda n: abs(n - target))


def runs_on(calendar, day):
    days = calendar.days
    by_date = days.dates >> day.day & 1 or any(is_form(form, day) for form in days.date_forms)
    by_weekday = days.weekdays >> day.weekday() & 1 or any(
        is_form(form, day) for form in days.weekday_forms
    )
    return bool(
        day.month in calendar.months
        and (calendar.years is None or day.year in calendar.years)
        and (by_date or by_weekday if days.either else by_date and by_weekday)
    )


def matches(calendar, wall):
    return (
        wall.minute in calendar.minutes
        and wall.hour in calendar.hours
        and runs_on(calendar, wall.date())
    )


def walk(calendar, zone, start, end):
    """The runs from `start` up to `end`, both whole minutes in UTC, of a scheduler left running."""
    runs = set()
    previous = (start - MINUTE).astimezone(zone).replace(tzinfo=None)
    for step in range((end - start) // MINUTE):
        now = start + step * MINUTE
        local = now.astimezone(zone)
        wall = local.replace(tzinfo=None)
        if matches(calendar, wall) and runs_in_this_pass(calendar, local):
            runs.update(now + timedelta(seconds=second) for second in calendar.seconds)
        gap = wall - previous - MINUTE
        rule = calendar.clock_rule
        skipped = (previous + n * MINUTE for n in range(1, gap // MINUTE + 1))
        missed = [minute for minute in skipped if matches(calendar, minute)]
        if missed and rule.gap == "move" and not is_correction(rule, gap):
            runs.add(now)
        if missed and rule.gap == "shift":
            runs.add(now + (missed[0] - previous - MINUTE) + timedelta(0, calendar.seconds[0]))
        previous = wall
    return sorted(run for run in runs if run < end)


def is_correction(rule, jump):
    return rule.correction is not None and jump.total_seconds() >= rule.correction


def runs_in_this_pass(calendar, local):
    rule = calendar.clock_rule
    repeated = local.replace(fold=0).utcoffset() - local.replace(fold=1).utcoffset()
    if not repeated or rule.overlap == "both" or is_correction(rule, repeated):
        return True
    if not local.fold or rule.overlap in ("first", "second"):
        return local.fold == (rule.overlap == "second")
    nearby = (local + n * MINUTE for n in range(-repeated // MINUTE, repeated // MINUTE))
    twice = [
        wall
        for wall in nearby
        if wall.replace(fold=0).utcoffset() != wall.replace(fold=1).utcoffset()
        and matches(calendar, wall)
    ]
    if rule.overlap == "unless-lone":
        return len(twice) * len(calendar.seconds) > 1
    return matches(calendar, twice[0] + repeated)
