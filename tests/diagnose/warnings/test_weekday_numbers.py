from explainer import explain
from explainer.dialects import DETECTED, DIALECTS


def test_only_an_unknown_scheduler_gets_the_note_on_weekday_numbers():
    others = [
        dialect.title
        for name, dialect in DIALECTS.items()
        if name not in DETECTED
        and 5 in dialect.layouts
        and dialect.field("day-of-week").weekday(1) != 0
    ]
    guessed = 'backup:\n  schedule: "0 9 * * {}"'
    assert (
        explain(guessed.format("1-5")).aside
        == f"In {' and '.join(sorted(others))}, these weekday numbers are other days."
    )
    for text in (guessed.format("mon"), "0 9 * * 1-5", "0 9 * * 1 backup"):
        assert explain(text).aside is None
    assert explain(guessed.format("1-5"), "unix").aside is None
