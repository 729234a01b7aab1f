"""Draws the hours around a clock change: the skipped or repeated one, and the runs near it."""

from datetime import timedelta

from msgspec import Struct

from explainer.describe import Translator
from explainer.engine.effects import Hit
from explainer.engine.sets.times import matching_minutes
from explainer.usecases.explain import Answer
from explainer.web.page.pictures.day import bars

_DRAWN = 2  # the clock changes of one year
_MINUTE = timedelta(minutes=1)


class ClockPass(Struct, frozen=True):
    """One lane in the drawing of a clock change. A repeated hour has two, one for each pass.

    The drawing has three equal parts: before, during and after the changed time.
    """

    start: int
    end: int
    runs: str  # a path
    lost: str  # a path, of the times that match but do not run


class Night(Struct, frozen=True):
    """The drawing of the hours around one clock change, in units of minutes of local time."""

    part: int
    is_gap: bool
    lanes: list[ClockPass]
    moved_from: int | None
    labels: list[str]  # at the start of each part


def announcements(answer: Answer) -> list[tuple[str, Night | None]]:
    """Return the message for each clock change that affects runs, with its drawing or None.

    Only the first few changes are drawn.
    """
    hits = {hit.change.at: hit for hit in reversed(answer.case.notable_hits[:_DRAWN])}
    return [
        (note.message, _night(hits.pop(note.utc), answer.words) if note.utc in hits else None)
        for note in answer.explanation.clock_changes
    ]


def _night(hit: Hit, words: Translator) -> Night | None:
    part = hit.change.seconds // 60
    if not part:  # some historical changes were under a minute
        return None
    start = hit.change.at + min(hit.change.before, hit.change.after)
    edges = [start.replace(second=0, tzinfo=None) + n * part * _MINUTE for n in (-1, 0, 1)]
    minutes = matching_minutes(hit.calendar, edges[0], 3 * part)
    before, during, after = (minutes & ((1 << part) - 1 << n * part) for n in range(3))

    def lane(start: int, end: int, runs: int, lost: int) -> ClockPass:
        return ClockPass(start * part, end * part, bars(runs), bars(lost))

    moved_from = None
    if hit.change.is_gap:
        if hit.effect == "moved":
            after |= 1 << 2 * part
            moved_from = (hit.first - edges[0]) // _MINUTE
        lanes = [lane(0, 3, before | after, during)]
    else:
        first = during if hit.rule.overlap != "second" else 0
        second = during if hit.rule.overlap != "first" else 0
        lanes = [
            lane(0, 2, before | first, during ^ first),
            lane(1, 3, second | after, during ^ second),
        ]
    return Night(part, hit.change.is_gap, lanes, moved_from, [words.clock_time(e) for e in edges])
