import pytest

from explainer import ScheduleError, explain


def refusal(paste, dialect=None):
    with pytest.raises(ScheduleError) as caught:
        explain(paste, dialect=dialect)
    return caught.value
