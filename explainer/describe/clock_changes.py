"""Messages that explain how a clock change (such as DST) affects a schedule's runs."""

from explainer.describe.translator import Translator, message
from explainer.engine.effects import Drift, Hit

_MARKS = {
    "moved": message("run label", "moved by a clock change"),
    "first-pass": message("run label", "repeated hour, first time"),
    "second-pass": message("run label", "repeated hour, second time"),
    "skipped": message("run label", "skipped by a clock change"),
}
_JUMP = message("clock change", "On {date}, clocks in {zone} jump from {old} to {new}.")
_GO_BACK = message("clock change", "On {date}, clocks in {zone} go back from {old} to {new}.")
_SAME_RHYTHM = message("clock change", "The time between runs stays the same.")
# Each outcome has one message for a single run and one for several runs.
_OUTCOMES = {
    "skipped": (
        message("clock change", "The {time} run is skipped."),
        message("clock change", "The runs from {time} to {last} are skipped."),
    ),
    "moved": (
        message("clock change", "The {time} run moves to {new}."),
        message("clock change", "The runs from {time} to {last} all move to {new}."),
    ),
    "twice": (
        message("clock change", "The {time} run happens twice."),
        message("clock change", "The runs from {time} to {last} happen twice."),
    ),
    "first": (
        message("clock change", "The {time} run happens once, the first time round."),
        message("clock change", "The runs from {time} to {last} happen only the first time round."),
    ),
    "second": (
        message("clock change", "The {time} run happens once, the second time round."),
        message(
            "clock change", "The runs from {time} to {last} happen only the second time round."
        ),
    ),
}
_ALL_SHIFTED = message("clock change", "The runs from {time} to {last} come {duration} later.")
_LATER = message(
    "clock change",
    "On {date}, clocks change in {zone}. From then on, runs come {duration} later in {view_zone}.",
)
_EARLIER = message(
    "clock change",
    "On {date}, clocks change in {zone}. From then on, runs come {duration} earlier in "
    "{view_zone}.",
)


def hit_message(hit: Hit, words: Translator) -> str:
    """Say when the clocks change, and what happens to the runs in the skipped or repeated time."""
    change = hit.change
    cause = words.say(
        *(_JUMP if change.is_gap else _GO_BACK),
        date=words.date(hit.first),
        zone=words.literal(hit.zone.key),
        old=words.clock_time(change.at + change.before),
        new=words.clock_time(change.at + change.after),
    )
    if hit.keeps_rhythm:
        return words.joined(cause, words.say(*_SAME_RHYTHM))
    outcome = hit.rule.overlap if hit.effect == "once" else hit.effect
    times = {"time": words.clock_time(hit.first), "last": words.clock_time(hit.last)}
    if outcome == "moved":
        times["new"] = words.clock_time(hit.moved_to)
    one, several = _OUTCOMES[outcome]
    if outcome == "moved" and hit.rule.shifts_all:
        several, times["duration"] = _ALL_SHIFTED, words.duration(change.seconds)
    return words.joined(cause, words.say(*(one if hit.first == hit.last else several), **times))


def drift_message(drift: Drift, view_zone: str, words: Translator) -> str:
    """Say how far a clock change shifts the runs, as seen from the user's own zone, `view_zone`.

    That happens when the scheduler's zone and the user's do not change their clocks together.
    """
    later_by = int(drift.later_by.total_seconds())
    return words.say(
        *(_LATER if later_by > 0 else _EARLIER),
        date=words.date(drift.change.at + drift.change.after),
        zone=words.literal(drift.zone.key),
        view_zone=words.literal(view_zone),
        duration=words.duration(abs(later_by)),
    )


def mark_label(mark: str, words: Translator) -> str:
    """Return the label for a run that a clock change affects, such as "moved by a clock change".

    `mark` is the kind of effect, as in `Run.dst`.
    """
    return words.for_descriptions.say(*_MARKS[mark])
