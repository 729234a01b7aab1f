from explainer.diagnose.warnings.registry import weekday_aside
from explainer.dialects import DETECTED, DIALECTS
from explainer.usecases.explain import Question, answer
from tests.diagnose.warnings.asking import warnings


def test_the_quiet_line_names_the_schedulers_whose_numbers_are_other_days():
    def aside(text):
        asked = answer(Question(text))
        return weekday_aside(asked.case, asked.words)

    others = [
        dialect.title
        for name, dialect in DIALECTS.items()
        if name not in DETECTED and dialect.field("day-of-week").weekday(1) != 0
    ]
    assert (
        aside("0 9 * * 1-5")
        == f"In {' and '.join(sorted(others))}, these weekday numbers are other days."
    )
    assert [aside(text) for text in ("0 9 * * mon", "@weekly", "0 9 * * 1 backup")] == [None] * 3
    assert warnings("0 9 * * 1-5") == {}
