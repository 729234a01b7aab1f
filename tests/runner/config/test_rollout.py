import pytest

from explainer.runner import Cron
from explainer.runner.config.rollout import ConfigRollout, suspend_absent_apps
from tests.runner.processes import FAR_OFF, job

URL = "http://127.0.0.1:9"
OLD = job("kept", f"{URL}/old"), job("dropped", f"{URL}/gone")
NEW = job("kept", f"{URL}/new"), job("added", URL)
IN_OLD = {"kept": "/old", "dropped": "/gone"}
IN_NEW = {"kept": "/new", "added": ""}


def stored(bench):
    return {each.key: each.url.removeprefix(URL) for each in bench.cron.schedules()}


def wait(bench, seconds, *running):
    for _ in range(seconds):
        bench.time += 1
        for node in running:
            node.renew()


def test_an_edit_keeps_pauses_and_jobs_made_in_code(bench):
    bench.configure(*OLD)
    bench.cron.schedule("coded", FAR_OFF, URL)
    bench.cron.pause("kept")
    bench.configure(*NEW, retries=3)
    wait(bench, 8, bench.rollout)
    assert stored(bench) == IN_NEW | {"coded": ""}
    assert (bench.cron.job("kept").state, bench.cron.job("coded").retries) == ("paused", 3)


def test_an_app_whose_folder_is_not_given_is_disabled_not_deleted(sqlite_bench):
    sqlite_bench.configure(*OLD)
    Cron(sqlite_bench.database, "no-folder").schedule("coded", FAR_OFF, URL)
    suspend_absent_apps(sqlite_bench.database, present=["blog"])
    states = [each.state for each in Cron(sqlite_bench.database).schedules()]
    assert states == ["scheduled", "disabled", "disabled"]
    assert sqlite_bench.cron.job("kept").disabled_by == "folder"
    sqlite_bench.configure(*OLD)
    assert {each.state for each in sqlite_bench.cron.schedules()} == {"scheduled"}


@pytest.fixture
def cluster(bench_at, postgres):
    return bench_at(postgres.new_database())


def node(cluster, config):
    rollout = ConfigRollout(cluster.database)
    cluster.time += 1
    cluster.configure(*config, node=rollout)
    return rollout


def test_a_job_goes_only_when_no_planner_holds_it(cluster):
    old, new = node(cluster, OLD), node(cluster, NEW)
    wait(cluster, 60, old, new)
    assert stored(cluster) == IN_OLD | IN_NEW
    wait(cluster, 7, new)
    assert stored(cluster) == IN_NEW


def test_a_renamed_job_never_runs_under_both_names(cluster):
    old = node(cluster, [job("before", URL)])
    cluster.cron.pause("before")
    wait(cluster, 8, old, node(cluster, [job("after", URL)]))
    assert [(each.key, each.state) for each in cluster.cron.schedules()] == [("after", "paused")]


def test_an_old_node_that_restarts_changes_nothing(cluster):
    node(cluster, OLD)
    new = node(cluster, NEW)
    wait(cluster, 8, new)
    restarted = node(cluster, OLD)
    for _ in range(40):
        assert stored(cluster) == IN_NEW
        wait(cluster, 1, restarted, new)


def test_the_death_of_the_new_node_is_no_rollback(cluster):
    old, _ = node(cluster, OLD), node(cluster, NEW)
    wait(cluster, 60, old)
    assert stored(cluster) == IN_OLD | IN_NEW


def test_an_outage_removes_nothing(cluster):
    old, new = node(cluster, OLD), node(cluster, NEW)
    wait(cluster, 8, old, new)
    wait(cluster, 100)
    wait(cluster, 3, new)
    wait(cluster, 10, old, new)
    assert "dropped" in stored(cluster)


def test_deploying_the_old_config_everywhere_rolls_back(cluster):
    node(cluster, OLD)
    wait(cluster, 8, node(cluster, NEW))
    wait(cluster, 35, node(cluster, OLD))
    assert stored(cluster) == IN_OLD


def test_a_lower_revision_never_takes_over(cluster):
    cluster.configure(*NEW, revision=2)
    wait(cluster, 40, node(cluster, OLD))
    assert stored(cluster) == IN_NEW


def test_a_node_that_lags_two_edits_behind_does_not_undo_the_newest(cluster):
    ahead, behind = node(cluster, OLD), node(cluster, OLD)
    cluster.configure(*NEW, node=ahead)
    cluster.configure(job("kept", f"{URL}/newest"), node=ahead)
    cluster.configure(*NEW, node=behind)
    assert stored(cluster)["kept"] == "/newest"
    cluster.configure(*OLD, node=ahead)
    assert stored(cluster)["kept"] == "/old"
