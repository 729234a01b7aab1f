from contextlib import nullcontext

import pytest

from explainer.runner import ConfigError, Cron
from explainer.runner.config.folders import app_folders
from explainer.runner.config.watcher import ConfigWatcher
from tests.runner.processes import EVERY_SECOND, FAR_OFF, job, write_app

URL = "http://127.0.0.1:9/hook"


def test_schedules_lists_what_was_scheduled(bench, receiver):
    bench.configure(base_url=receiver.url)
    bench.cron.schedule("refresh", "0 0/60 * * * ?", "/services/jobs/refresh", {"id": 123})
    bench.run_at(3600)
    (listed,) = bench.cron.schedules()
    assert (listed.key, listed["params"], listed.priority) == ("refresh", {"id": 123}, 5)
    assert (listed.url, listed.state) == (f"{receiver.url}/services/jobs/refresh", "scheduled")
    assert "hour" in listed.description
    assert (listed.previous_fire_time.hour, listed.next_fire_time.hour) == (13, 14)


def test_a_pause_is_one_row_and_outlasts_redefinition(bench, receiver):
    bench.cron.schedule("a", EVERY_SECOND, receiver.url)
    bench.run_at(1)
    assert bench.cron.pause("A")
    bench.cron.schedule("a", EVERY_SECOND, receiver.url, {"new": 1})
    bench.run_at(500)
    assert bench.cron.job("a").state == "paused"
    assert bench.cron.resume("a")
    bench.run_at(501)
    assert bench.rows() == [(1, "succeeded"), ((2, 500), "paused"), (501, "succeeded")]


def test_scheduling_the_same_job_again_does_not_hide_a_missed_run(bench, receiver):
    bench.cron.schedule("a", "0 * * * *", receiver.url, timezone="UTC")
    bench.time += 4000
    bench.cron.schedule("a", "0 * * * *", receiver.url, timezone="UTC")
    bench.run_at(4001, after_downtime=True)
    assert bench.rows() == [(3600, "succeeded")]


def test_a_removed_job_sends_nothing_more_and_keeps_its_history(bench, receiver):
    bench.cron.schedule("a", EVERY_SECOND, receiver.url)
    bench.plan_at(1)
    assert bench.cron.remove("a")
    bench.run_at(2)
    assert (bench.cron.schedules(), receiver.requests) == ([], [])
    assert bench.rows("a") == [(1, "removed")]
    assert not any(act("a") for act in (bench.cron.remove, bench.cron.pause, bench.cron.trigger))


def test_a_job_that_is_removed_and_added_again_starts_as_new(bench, receiver):
    url = f"{receiver.url}/?status=500"
    bench.cron.schedule("a", EVERY_SECOND, url)
    bench.run_at(1)
    assert bench.cron.job("a").health == "failing"
    bench.cron.remove("a")
    again = bench.cron.schedule("a", EVERY_SECOND, url)
    assert (again.health, again.last_failure, bench.rows("a")) == ("new", None, [(1, "HTTP 500")])


def test_a_bad_redefinition_leaves_the_old_job(bench):
    before = bench.cron.schedule("a", FAR_OFF, URL)
    with pytest.raises(ConfigError, match=r"job 'a'.*61"):
        bench.cron.schedule("a", "61 * * * *", URL)
    with pytest.raises(ConfigError, match="no option 'retry'"):
        bench.cron.schedule("a", FAR_OFF, URL, retry=1)
    assert bench.cron.schedules() == [before]


@pytest.mark.parametrize(
    ("url", "cluster", "base_url", "refusal"),
    [
        ("/services/jobs/here", False, None, None),
        ("/apps/blog/services/jobs/there", False, None, None),
        ("/services/jobs/absent", False, URL, None),
        ("/services/jobs/absent", True, URL, None),
        ("/services/jobs/there", False, None, "no `base_url` and no service .*/there.py"),
        ("shop.example/hook", False, URL, "a server or a path"),
        ("/services/jobs/here", True, None, "in a cluster, a relative URL needs"),
    ],
)
def test_a_relative_url_in_code_must_lead_somewhere(bench, url, cluster, base_url, refusal):
    shop = write_app(bench.folder, files={"server/services/jobs/here.py": ""}, base_url=base_url)
    blog = write_app(shop.with_name("blog"), files={"server/services/jobs/there.py": ""})
    ConfigWatcher(app_folders([shop, blog]), "production", cluster=cluster).start(bench.database)
    before = bench.cron.schedule("a", FAR_OFF, URL)
    with pytest.raises(ConfigError, match=f"job 'a'.*{refusal}") if refusal else nullcontext():
        bench.cron.schedule("a", FAR_OFF, url)
    assert (bench.cron.schedules() == [before]) == bool(refusal)


def test_apps_keep_their_keys_apart(bench):
    for app in ("shop", "blog"):
        Cron(bench.database, app).schedule("100%_a", FAR_OFF, URL)
    everything = Cron(bench.database)
    with pytest.raises(ConfigError, match="blog/100%_a, shop/100%_a"):
        everything.pause("100%_a")
    assert everything.pause("blog/100%_a")
    assert [each.state for each in everything.schedules()] == ["paused", "scheduled"]
    assert [everything.count(text) for text in ("SHOP/", "%_", "1_a", "\0")] == [1, 2, 0, 0]


def test_no_secret_is_listed(bench):
    url = "https://me:hush-1@shop.example/hush-app?token=hush-2&k=hush-own&page=2"
    params = {"secret": "hush-own", "db": [{"password": "hush-3"}], "copy": "a hush-app", "n": 1}
    bench.configure(job("a", url, params=params), secret="hush-app")
    (listed,) = bench.cron.schedules()
    assert listed.url == "https://me:***@shop.example/***?token=***&k=***&page=2"
    assert listed.params == {"db": [{"password": "***"}], "copy": "a ***", "n": 1}
    (listed,) = Cron(bench.database, show="names").schedules()
    assert listed.url == "https://***@shop.example/***?token=***&k=***&page=***"
    assert listed.params == {"db": [{"password": "***"}], "copy": "***", "n": 1}
    assert Cron(bench.database, show="all").job("a").url == url


def test_remove_never_goes_by_another_letter_case(bench):
    for key in ("Sync", "sync"):
        bench.cron.schedule(key, FAR_OFF, URL)
    assert [bench.cron.remove(key) for key in ("SYNC", "sync", "sync")] == [False, True, False]
    assert not bench.cron.pause("sync")
    assert [(each.key, each.state) for each in bench.cron.schedules()] == [("Sync", "scheduled")]


def test_pause_takes_another_letter_case_with_the_app_too(bench):
    bench.cron.schedule("Sync", FAR_OFF, URL)
    assert not Cron(bench.database).remove("shop/SYNC")
    assert Cron(bench.database).pause("shop/SYNC")
    assert bench.cron.job("Sync").state == "paused"


def test_search_folds_case_in_any_script(bench):
    bench.configure(*(job(name, URL) for name in ("Überweisung", "ОТЧЁТ", "Straße", "İşlem")))
    assert [bench.cron.count(text) for text in ("üBER", "отчёт", "STRASSE", "işlem")] == [1] * 4


def test_search_ignores_accents_and_punctuation(bench):
    bench.configure(*(job(name, URL) for name in ("résumé-sync", "Łódź_2", "किताब", "plain")))
    found = {
        "resume sync": "résumé-sync",
        "shop resume.sy": "résumé-sync",
        "lodz2": "Łódź_2",
        "pláin!": "plain",
        "किता": "किताब",
    }
    for text, key in found.items():
        assert [each.key for each in bench.cron.schedules(search=text)] == [key]
    assert [bench.cron.count(text) for text in ("कुता", "pre", "!")] == [0, 0, 0]


def test_a_late_or_retrying_job_gives_its_cause(bench, receiver):
    bench.configure(job("a", f"{receiver.url}/?status=503", "0 * * * *", retries=1))
    bench.time += 3700
    assert bench.cron.job("a").late_cause == "not-sent"
    bench.run_at(3700)
    assert bench.cron.job("a").retry_failure.reason == "HTTP 503"


def test_a_disabled_job_says_why_and_cannot_be_triggered(bench):
    bench.configure(job("a", URL, enabled=False), job("b", URL), enabled=False)
    assert [each.disabled_by for each in bench.cron.schedules()] == ["job", "app"]
    with pytest.raises(ConfigError, match="disabled"):
        bench.cron.trigger("a")
    assert bench.cron.history() == []


def test_a_mistyped_app_stops_counting_once_its_jobs_are_gone(tmp_path):
    with Cron(tmp_path, "shop") as shop, Cron(tmp_path, "shpo") as typo, Cron(tmp_path) as cron:
        for each in (shop, typo):
            each.schedule("first", "0 0 * * * ?", "https://shop.example/")
        typo.remove("first")
        assert cron.schedule("second", "0 0 * * * ?", "https://shop.example/").app == "shop"
