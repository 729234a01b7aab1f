"""A lane against made-up servers, on a made-up clock in steps of a millisecond."""

import pytest

from explainer.runner.delivery.pool import MAX_WIDTH, ServerLane

NEVER = 1e9


def simulate(durations, one_at_a_time=False):
    """When the last request starts, and the most that are under way at once."""
    lane, waiting, ends, peak, now = ServerLane(0), list(enumerate(durations)), {}, 0, 0
    while waiting:
        now += 0.001
        for task in [task for task, end in ends.items() if end <= now]:
            lane.end(task, now)
            del ends[task]
        for _ in range(min(lane.room(now), len(waiting))):
            task, duration = waiting.pop(0)
            ends[task] = max([now, *ends.values()] if one_at_a_time else [now]) + duration
            lane.start(task, now)
        peak = max(peak, len(ends))
    return now, peak


@pytest.mark.parametrize(
    ("ahead", "within"),
    [([NEVER] * 40, 0.1), ([NEVER, 0.001] * 40, 0.1), ([NEVER] * 200, 0.9), ([0.1] * 100, 0.15)],
)
def test_a_quick_job_does_not_wait_for_slow_ones(ahead, within):
    assert simulate([*ahead, 0.001])[0] < within


@pytest.mark.parametrize(
    ("duration", "one_at_a_time", "most"),
    [(0.001, False, 12), (0.003, True, 12), (0.02, True, MAX_WIDTH), (0.1, False, MAX_WIDTH)],
)
def test_a_burst_does_not_flood_a_server_that_keeps_answering(duration, one_at_a_time, most):
    assert simulate([duration] * 400, one_at_a_time)[1] <= most
