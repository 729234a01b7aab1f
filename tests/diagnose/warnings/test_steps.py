from datetime import timedelta
from itertools import pairwise

import pytest

from explainer import ScheduleError, explain
from explainer.dialects import DIALECTS
from explainer.syntax.writer import line_text
from tests.diagnose.warnings.asking import NEW_YEAR, warnings


@pytest.mark.parametrize("minutes", [16, 40, 45, 80, 90, 120])
@pytest.mark.parametrize("dialect", DIALECTS)
def test_the_fix_for_a_step_keeps_its_rhythm_and_pastes_back_clean(dialect, minutes):
    record = DIALECTS[dialect]
    weekday = "?" if record.syntax.question_mark == "one-day" else "*"
    text = line_text({"minute": f"*/{minutes}", "hour": "*", "day-of-week": weekday}, record)
    try:
        fix = warnings(text, dialect)["step-restarts"].fix
    except ScheduleError as error:
        fix = error.fix
    if dialect == "systemd" and minutes < 60:  # a star before its step is a fault of its own
        fix = warnings(fix, dialect)["step-restarts"].fix
    found = explain(fix, dialect, count=50, after=NEW_YEAR)
    gaps = {later.utc - earlier.utc for earlier, later in pairwise(found.runs)}
    assert gaps == {timedelta(minutes=minutes)}
    assert found.warnings == []
