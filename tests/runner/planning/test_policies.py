from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from explainer.runner.config.definitions import AppSettings, JobDefinition, RunnerApp, resolve
from explainer.runner.planning.instants import build_timetable
from explainer.runner.planning.policies import MAX_LISTED_INSTANTS, decide_runs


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
    definition = JobDefinition(name="a", config=f"0/{step} * * * * ?", url="/")
    resolved = resolve(definition, RunnerApp("shop", AppSettings(), "secret", "UTC"))
    resolved = replace(resolved, overlap=overlap, misfire=misfire)
    first = 1_800_000_000
    due = build_timetable(resolved).due(first, first + gap, MAX_LISTED_INSTANTS)
    covered = []
    for decision in decide_runs(resolved, due, unfinished, first + gap, first + gap - uptime):
        covered += range(decision.at, (getattr(decision, "until", None) or decision.at) + 1, step)
    assert covered == list(range(first, first + gap + 1, step))
    assert due.following == covered[-1] + step
