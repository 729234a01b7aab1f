from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from explainer.runner.config.definitions import App, AppSettings, Definition, resolve
from explainer.runner.planning.instants import timetable_of
from explainer.runner.planning.policies import LISTED, decide


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    step=st.sampled_from([1, 5, 30]),
    gap=st.integers(0, 4000),
    unfinished=st.sampled_from([0, 1, 2, 99, 150]),
    uptime=st.integers(0, 100),
    overlap=st.sampled_from(["skip", "allow", "queue"]),
    misfire=st.sampled_from(["once", "skip", "all"]),
)
def test_each_instant_is_decided_exactly_once(step, gap, unfinished, uptime, overlap, misfire):
    definition = Definition(name="a", config=f"0/{step} * * * * ?", url="/")
    resolved = resolve(definition, App("shop", AppSettings(), "secret", "UTC"))
    resolved = replace(resolved, overlap=overlap, misfire=misfire)
    first = 1_800_000_000
    due = timetable_of(resolved).due(first, first + gap, LISTED)
    covered = []
    for decision in decide(resolved, due, unfinished, first + gap, first + gap - uptime):
        covered += range(decision.at, (getattr(decision, "until", None) or decision.at) + 1, step)
    assert covered == list(range(first, first + gap + 1, step))
    assert due.following == covered[-1] + step
