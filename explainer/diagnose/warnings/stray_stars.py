"""Warnings for a star left in the seconds or minutes by mistake, as in `* 9 * * *`."""

from explainer.diagnose.warnings.case import CaseLine
from explainer.diagnose.warnings.entries import RuleResult, warning
from explainer.diagnose.warnings.field_order import meanings_with_seconds_first
from explainer.engine.spacing import find_step
from explainer.engine.timing import calendars_of
from explainer.extract.job import Trait


@warning(
    "line", "every-second", only=lambda dialect: dialect.field("second"), for_any_scheduler=True
)
def every_second(line: CaseLine) -> RuleResult:
    if len(line.calendar.seconds) < 60 or line.text("second") != "*":
        return None
    if line.dialect.runs_overlap and not line.case.reading.guessed:
        cause = line.sentence(
            "A star for the seconds fires every second, so runs that take any longer can pile up."
        )
    else:
        cause = line.sentence("A star for the seconds fires every second.")
    stray = stray_stars(line)
    # A line of nothing but stars may well mean every second, so it gets no fix.
    return _with_count(
        line, cause, ("second", *stray) if stray or line.text("minute") != "*" else ()
    )


@warning("line", "stray-star", for_any_scheduler=True)
def stray_star(line: CaseLine) -> RuleResult:
    if len(line.calendar.minutes) < 60 or line.text("second") == "*" or not stray_stars(line):
        return None
    # Beside a line such as `0-30 10 * * *`, every minute is meant.
    others = (each for each in calendars_of(line.parsed.timing) if len(each.minutes) < 60)
    if any(find_step(each.minutes) == 1 for each in others):
        return None
    if Trait.OMITTED_MINUTE in line.case.reading.job.traits:
        cause = line.sentence("No minute is given, and in {dialect} that means every minute.")
    else:
        cause = line.sentence("The star in the minute field means every minute, not just once.")
    return _with_count(line, cause, stray_stars(line))


def _with_count(line: CaseLine, cause: str, stray: tuple[str, ...]) -> RuleResult:
    if not (runs := line.calendar.runs_a_day) or meanings_with_seconds_first(line):
        return None
    count = line.words.count(
        "warning", "That makes {n} run in a day.", "That makes {n} runs in a day.", runs
    )
    sentence = cause if line.is_only_example("hour") else line.words.joined(cause, count)
    return sentence, line.fix(dict.fromkeys(stray, "0")) if stray else None


def stray_stars(line: CaseLine) -> tuple[str, ...]:
    """Return the names of the fields whose star is probably a mistake.

    That is the minute in `* 9 * * *`, and the minute and hour in `* * * * MON`, which runs all day
    on few days. `*/1` counts as deliberate.
    """
    if line.text("minute") != "*":
        return ()
    if line.text("hour") != "*":
        return ("minute",)
    # Every minute of the working week is a common wish; every minute of one day is not.
    days = line.calendar.days
    picks_days = days.dates.bit_count() <= 16 or days.weekdays.bit_count() <= 1
    return ("minute", "hour") if picks_days else ()
