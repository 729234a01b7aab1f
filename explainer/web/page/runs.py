"""Builds the page's table of runs, with a row for each run that a clock change skips."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from explainer.describe import Translator
from explainer.describe.clock_changes import mark_label
from explainer.engine.effects import Hit
from explainer.engine.wall_times import BACKWARD
from explainer.usecases.explain import Answer, Run, shown_runs
from explainer.web.page.formats import distance

# Like the engine, look no further for clock changes than anyone can vouch for them.
_MAX_LOOKBACK = timedelta(days=40 * 366)
_DATE = "yMMMEd"

Cell = tuple[str, str, str, str]  # ISO form, date, time, offset


class RunRow(NamedTuple):
    at: datetime
    cells: list[Cell]  # in the scheduler's zone, then in the viewer's if that is another
    distance: str
    label: str | None = None
    is_doubtful: bool = False
    is_skipped: bool = False


def next_rows(answer: Answer, count: int) -> list[RunRow]:
    runs = answer.explanation.runs
    # A list that ends early has nothing after it, so a later skipped run still belongs in it.
    touching = [
        hit for hit in answer.case.hits if len(runs) < count or hit.change.at <= runs[-1].utc
    ]
    return _rows(runs, touching, answer)


def previous_rows(answer: Answer, count: int) -> list[RunRow]:
    """Return table rows for up to `count` past runs, oldest first."""
    case = answer.case
    earlier = case.job_runs.find(case.after, count, BACKWARD)[::-1] if count else []
    if not earlier:
        return []
    reach = min(case.after - earlier[0] + timedelta(seconds=1), _MAX_LOOKBACK)
    touching = case.job_runs.hits(case.after - reach, case.after)
    doubts = replace(case, after=case.after - reach, runs=earlier).doubtful_runs()
    return _rows(shown_runs(earlier, touching, answer.view_zone, doubts), touching, answer)


def _rows(runs: list[Run], touching: list[Hit], answer: Answer) -> list[RunRow]:
    words, now = answer.words.for_descriptions, datetime.now(UTC)
    both = answer.view_zone is not answer.case.zone
    rows = [
        RunRow(
            run.utc,
            [_cell(run.local, words), _cell(run.view, words)]
            if both
            else [_cell(run.local, words)],
            distance((run.utc - now).total_seconds(), words),
            mark_label(run.dst, words) if run.dst else None,
            run.doubtful,
        )
        for run in runs
    ]
    skipped = {
        (hit.change.at, hit.first, hit.last): _skipped_row(hit, answer.case.zone, words)
        for hit in touching
        if hit.effect == "skipped"
    }
    return sorted([*skipped.values(), *rows], key=lambda row: row.at) if skipped else rows


def _cell(moment: datetime, words: Translator) -> Cell:
    offset = words.offset_label(moment)
    return moment.isoformat(), words.date(moment, _DATE), words.clock_time(moment), offset


def _skipped_row(hit: Hit, zone: ZoneInfo, words: Translator) -> RunRow:
    time = words.clock_time(hit.first)
    if hit.last != hit.first:
        time = f"{time} – {words.clock_time(hit.last)}"
    # A line of a Jenkins trigger may keep a zone of its own.
    elsewhere = "" if hit.zone is zone else words.literal(hit.zone.key)
    cell = hit.first.isoformat(), words.date(hit.first, _DATE), time, elsewhere
    return RunRow(hit.change.at, [cell], "", mark_label("skipped", words), is_skipped=True)
