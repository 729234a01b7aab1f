"""Warnings for schedules with no next run: they never match, have ended or are too far ahead."""

from msgspec.structs import replace

from explainer.diagnose.warnings.case import CaseLine, Whole
from explainer.diagnose.warnings.day_fields import last_day_fix
from explainer.diagnose.warnings.entries import Advice, warning
from explainer.engine.search import find_runs
from explainer.engine.timing import SEARCH_YEARS, Calendar, Union
from explainer.engine.wall_times import BACKWARD

_EARLIEST_REAL_YEAR = 1970


@warning("whole", "never-runs", "too-far-ahead", "has-ended", for_any_scheduler=True)
def no_next_run(whole: Whole) -> list[Advice]:
    lines, case = whole.lines, whole.case
    if case.runs:
        return []
    if (end := case.job_runs.last) and find_runs(whole.parsed.timing, case.zone, case.start, 1):
        moment = whole.words.moment(end.astimezone(case.zone))
        sentence = whole.sentence("No run is left before this job ends on {moment}.", moment=moment)
        return [Advice("has-ended", sentence)]
    if not isinstance(whole.parsed.timing, Calendar | Union):
        return []
    if any(line.is_only_example("day-of-month", "month") for line in lines):
        return []
    for line in lines:
        if line.calendar.ever_runs() and (advice := _too_far(line) or _ended(line)):
            # The limit on the search differs between schedulers, so say nothing of it if this one
            # is a guess.
            return [] if case.reading.guessed and advice.code == "too-far-ahead" else [advice]
    fix = (_century_fix(lines[0]) or last_day_fix(lines[0])) if lines else None
    sentence = whole.sentence("This schedule never runs: no date and time match it.")
    return [Advice("never-runs", sentence, fix)]


def _too_far(line: CaseLine) -> Advice | None:
    if line.calendar.search_years >= SEARCH_YEARS:
        return None
    patient = replace(line.calendar, search_years=SEARCH_YEARS)
    if not (runs := find_runs(patient, line.case.zone, line.case.start, 1)):
        return None
    sentence = line.sentence(
        "The next match, on {date}, is further ahead than {dialect} searches, so it finds no run.",
        date=line.words.date(runs[0]),
    )
    return Advice("too-far-ahead", sentence)


def _ended(line: CaseLine) -> Advice | None:
    years = line.calendar.years
    if not years or years[-1] < _EARLIEST_REAL_YEAR:
        return None
    # A run at the very moment asked about is the last one too.
    just_after = line.case.start.replace(microsecond=1)
    if not (runs := find_runs(line.calendar, line.case.zone, just_after, 1, BACKWARD)):
        return None
    sentence = line.sentence(
        "This schedule has ended. Its last run was on {date}.",
        date=line.words.date(runs[0]),
    )
    return Advice("has-ended", sentence)


def _century_fix(line: CaseLine) -> str | None:
    """Suggest 2027 for the year `27`, which some schedulers take literally.

    Otherwise return None.
    """
    year = line.text("year") or ""
    is_short = len(year) == 2 and year.isdigit() and line.calendar.years == (int(year),)
    return line.fix({"year": f"20{year}"}) if is_short else None
