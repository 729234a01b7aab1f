"""Warnings of the defects that a scheduler's record lists. The runs shown follow the rule."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from explainer.language import Words
from explainer.language.words import message
from explainer.schedule.timing import HOUR
from explainer.schedule.zones import ClockChange
from explainer.syntax.defects import ClockDefect, Crossing, Defect, Search
from explainer.warnings.case import Case, Whole, whole_of
from explainer.warnings.change_kinds import changes_in_reach
from explainer.warnings.entries import Advice, warning

MESSAGES = {
    "defect-day-fields": message(
        "warning",
        "Versions differ: {engine} reads these day fields in another way, and can "
        "run on other days.",
    ),
    "defect-start-at-change": message(
        "warning",
        "{engine} has a defect when it starts counting during the clock change in {zone} on "
        "{date}: it can miss or repeat a run.",
    ),
    "defect-extra-run": message(
        "warning",
        "{engine} has a defect at the clock change in {zone} on {date}: it can start the job an "
        "extra time.",
    ),
    "defect-nearest-weekday": message(
        "warning",
        "{engine} has a defect in its search for the nearest weekday (W): it can miss or misplace "
        "runs of this schedule.",
    ),
    "defect-last-day-offset": message(
        "warning",
        "{engine} has a defect where L-28 or more reaches before the 1st: it can run in the wrong "
        "month, and get stuck on that date.",
    ),
    "defect-new-year": message(
        "warning",
        "{engine} has a defect where a day step overshoots December 31: it can miss the first run "
        "in January.",
    ),
    "defect-range-end": message(
        "warning",
        "Versions differ on a range that ends in 0 or SUN. In {engine} it matches nothing, but "
        "later development versions read the end as 7.",
    ),
    "defect-runs-near-change": message(
        "warning",
        "{engine} has a defect at the clock change in {zone} on {date}: it can miss or "
        "misplace the runs near it.",
    ),
    "defect-stuck-at-change": message(
        "warning",
        "{engine} has a defect at the unusual clock change in {zone} on {date}: it can get stuck "
        "there and never find the next run.",
    ),
    "defect-repeated-midnight": message(
        "warning",
        "{engine} has a defect where the hour after midnight repeats, as in {zone} on {date}: it "
        "can run only the second time round.",
    ),
    "defect-day-lost": message(
        "warning",
        "{engine} has a defect at the clock change in {zone} on {date}: it can miss all of that "
        "day's runs.",
    ),
    "defect-extra-day": message(
        "warning",
        "{engine} has a defect where midnight is skipped, as in {zone} on {date}: a job that is "
        "due the day before can run on that day too.",
    ),
    "defect-old-offset": message(
        "warning",
        "On {date}, {zone} changes its standard time. {engine} has a defect there: it keeps the "
        "old time until it is restarted.",
    ),
}


@warning("whole", *MESSAGES, only=lambda dialect: dialect.defects)
def known_defects(whole: Whole) -> list[Advice]:
    words, found = whole.words, {}
    for name, engine, change, _ in _able_to_hit(whole):
        if (code := f"defect-{name}") not in found:
            zone = words.literal(whole.case.zone.key)
            date = words.date(change.at + change.after) if change else ""
            sentence = words.say(*MESSAGES[code], engine=engine, zone=zone, date=date)
            found[code] = Advice(code, sentence)
    return list(found.values())


def doubtful_runs(case: Case, words: Words) -> list[bool]:
    """For each listed run, whether a known defect can move it, drop it or add one before it."""
    marks = [False] * len(case.runs)
    if case.reading.parsed.dialect.defects:
        for *_, doubts in _able_to_hit(whole_of(case, words)):
            marks = [one or other for one, other in zip(marks, doubts, strict=True)]
    return marks


def doubt_label(words: Words) -> str:
    return words.own.say("run label", "in doubt: a known defect")


def _able_to_hit(whole: Whole) -> Iterator[tuple[str, str, ClockChange | None, list[bool]]]:
    """Each such defect's code, engine and clock change, and whether it puts each run in doubt."""
    zone, after, runs = whole.case.zone, whole.case.after, whole.case.runs
    clock_defects = whole.dialect.defects_of(ClockDefect) if zone.key != "UTC" else []
    for line in whole.lines:
        for engine, defect in whole.dialect.defects_of(Defect):
            if defect.can_hit(Search(line.calendar, line.fields, zone, after, runs)):
                yield defect.code, engine, None, [defect.doubts(runs, n) for n in range(len(runs))]
        for kind, change in changes_in_reach(zone, after, runs) if clock_defects else ():
            for engine, each in clock_defects:
                if each.kind == kind:
                    crossing = Crossing(line.calendar, line.fields, zone, after, runs, change)
                    if each.can_hit(crossing):
                        yield each.code, engine, change, _within_reach(each, crossing)


def _within_reach(defect: ClockDefect, crossing: Crossing) -> list[bool]:
    """Marks the runs within the defect's reach, and always the first past the change's start."""
    change, runs = crossing.change, crossing.runs

    def is_near(moment: datetime) -> bool:
        return (moment - change.settled).total_seconds() < defect.reach * HOUR

    start = change.begun - timedelta(hours=defect.lead)
    reached = [run for run in runs if run >= start] if is_near(crossing.after) else []
    marks = [at == 0 or is_near(run) for at, run in enumerate(reached)]
    return [False] * (len(runs) - len(reached)) + marks
