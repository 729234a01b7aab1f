"""Each case pauses and triggers the first job, and then changes the config."""

import pytest

from tests.runner.processes import FAR_OFF, job

URL = "http://127.0.0.1:9/"
SAME, HELD, OTHER = ("paused", 1), ("paused", 0), ("scheduled", 0)


def jobs(*written):
    """`name:path`, with `:type` for a param and a closing `@` for another schedule."""
    for text in written:
        name, path, *kind = text.rstrip("@").split(":")
        yield job(name, URL + path, "@daily" if "@" in text else FAR_OFF, params={"type": kind})


def outcome(cron):
    return {each.key: (each.state, len(cron.history(each.key))) for each in cron.schedules()}


@pytest.mark.parametrize(
    ("configs", "expected"),
    [
        ("a:x -> a:y@", {"a": SAME}),
        ("a:x -> b:x", {"b": SAME}),
        ("a:x -> b:x@", {"b": SAME}),
        ("a:x -> b:x:1", {"b": HELD}),
        ("a:x -> b:y", {"b": OTHER}),
        ("a:x b:x -> b:x c:x", {"b": OTHER, "c": SAME}),
        ("a:x b:x -> c:x d:x", {"c": HELD, "d": HELD}),
        ("a:x -> a:x b:x", {"a": SAME, "b": OTHER}),
        ("a:x b:y -> a:y b:x", {"a": OTHER, "b": SAME}),
        ("a:x -> a:y b:x", {"a": HELD, "b": SAME}),
        ("a:x a:y -> a:y a:x", {"a": SAME, "a-2": OTHER}),
        ("a:x -> a:y a:x", {"a": SAME, "a-2": OTHER}),
        ("a:x a:y -> a:y", {"a-2": OTHER}),
        ("a:x a:y -> a:y a:z", {"a-2": OTHER, "a": OTHER}),
        ("a:x a:y -> a:z a:y", {"a": HELD, "a-2": OTHER}),
        ("a:x:1 a:x:2 -> a:x:2 a:x:3", {"a-2": OTHER, "a": OTHER}),
        ("a:x:1 a:y -> a:y a:x:2", {"a": SAME, "a-2": OTHER}),
        ("a:x -> -> a:x@", {"a": SAME}),
        ("a:x -> -> a:y", {"a": OTHER}),
        ("a:x -> -> a:y -> a:x", {"a": OTHER}),
        ("a:x a:y -> a:x a:y a-2:z", {"a": SAME, "a-3": OTHER, "a-2": OTHER}),
    ],
)
def test_a_pause_and_a_history_stay_with_their_job(sqlite_bench, configs, expected):
    first, *later = (list(jobs(*config.split())) for config in configs.split("->"))
    sqlite_bench.configure(*first)
    sqlite_bench.cron.pause("a")
    sqlite_bench.cron.trigger("a")
    for config in later:
        sqlite_bench.configure(*config)
    assert outcome(sqlite_bench.cron) == expected


def test_a_namesake_keeps_its_pause_when_another_job_takes_its_key(bench):
    bench.configure(*jobs("a:x", "a:y"))
    bench.cron.pause("a-2")
    bench.cron.trigger("a-2")
    bench.configure(*jobs("a-2:z", "a:x", "a:y"))
    assert outcome(bench.cron) == {"a": OTHER, "a-2": OTHER, "a-3": SAME}


def test_a_job_made_in_code_outlives_a_config_job_of_its_name(bench, caplog):
    bench.cron.schedule("a", FAR_OFF, URL + "other")
    bench.cron.pause("a")
    bench.cron.trigger("a")
    for config in (["a:x"], ["a:y"], ["b:y"], ["a:y"]):
        bench.configure(*jobs(*config))
    assert outcome(bench.cron) == {"a": SAME, "a-2": OTHER}
    assert [each.url for each in bench.cron.schedules()] == [URL + "other", URL + "y"]
    assert "Both run" in caplog.text


@pytest.mark.parametrize("key", ["a", "a-2"])
def test_a_config_job_keeps_its_pause_when_code_redefines_or_removes_it(sqlite_bench, key):
    cron, config = sqlite_bench.cron, list(jobs("a:x", "a:y"))
    sqlite_bench.configure(*config)
    cron.pause(key)
    cron.trigger(key)
    for meddle in (lambda: cron.schedule(key, FAR_OFF, URL + "other"), lambda: cron.remove(key)):
        meddle()
        sqlite_bench.configure(*config)
        assert outcome(cron) == {"a": OTHER, "a-2": OTHER, key: SAME}


def test_a_paused_job_that_is_taken_out_and_put_back_renamed_stays_paused(bench):
    url = "http://127.0.0.1:9/hook"
    bench.configure(job("a", url, params={"n": 1}), job("b", url, params={"n": 2}))
    bench.cron.pause("a")
    bench.configure()
    bench.configure(job("c", url, params={"n": 1}), job("d", url, params={"n": 2}))
    assert [each.state for each in bench.cron.schedules()] == ["paused", "scheduled"]
