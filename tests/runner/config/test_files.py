import json
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from explainer.runner import ConfigError
from explainer.runner.config.definitions import JobDefinition
from explainer.runner.config.files import read_config
from explainer.runner.config.folders import AppFolder, app_folders
from explainer.runner.config.rollout import ConfigRollout
from tests.runner.processes import job, write_app

URL = "http://127.0.0.1:9/hook"
FUZZ = settings(
    max_examples=250,
    derandomize=True,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


def read(folder, content=None, **how):
    if content is not None:
        write_app(folder).joinpath("config/_production.json").write_bytes(content)
    return read_config(AppFolder(folder), "production", {}, **how)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"config": "0 0 25 * * ?"}, "25"),
        ({"config": None}, "`config`"),
        ({"url": "ftp://host/x"}, "http://"),
        ({"url": "http://host:port/x"}, "port"),
        ({"url": "http://host/\r\nX: y"}, "line break"),
        (
            {"url": "/services/jobs/absent"},
            "`base_url` and no service server/services/jobs/absent.py",
        ),
        ({"timezone": "Europe/Amsterdan"}, "Europe/Amsterdam"),
        ({"dialect": "quarts"}, "quartz"),
        ({"overlap": "forbid"}, "`overlap` must be allow, queue, or skip"),
        ({"retries": -1}, "`retries`"),
        ({"timeout": 0}, "`timeout`"),
        ({"params": [1]}, "`params`"),
        ({"params": {"x": float("nan")}}, "plain JSON"),
        ({"params": {"x": "\ud800"}}, "not allowed"),
        ({"enabled": "maybe"}, "`enabled` must be true or false"),
        ({"retries": 1.5}, "`retries` must be a whole number from 0 to 100"),
        ({"method": "FETCH"}, "`method` must be DELETE, GET"),
        ({"headers": ["X: y"]}, "`headers` must be an object"),
        ({"headers": {"X": "a\r\nY: b"}}, "`headers.X` holds a line break"),
        ({"headers": {"Content-Length": "0"}}, "cannot set the header Content-Length"),
        ({"headers": {"X": "Bearer ${UNSET_VARIABLE}"}}, "UNSET_VARIABLE is not set"),
        ({"alert_url": "hooks.example/x"}, "`alert_url` must start with http://"),
        ({"ping_url": {"env": "UNSET_VARIABLE"}}, "UNSET_VARIABLE is not set"),
        ({"params": {"x": json.loads("[" * 99 + "]" * 99)}}, "nested"),
        ({"params": {"secret": "${UNSET_VARIABLE}"}}, "UNSET_VARIABLE is not set"),
    ],
)
def test_an_error_names_the_file_the_job_and_the_cause(tmp_path, change, cause):
    write_app(tmp_path, [job("fine", URL), job("sync", URL) | change])
    with pytest.raises(ConfigError, match=r"_production\.json: job 2 'sync': ") as refusal:
        read(tmp_path)
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not valid JSON"),
        (b'{"cron": {\n"secret": "hush",}}', "line 2"),
        (b'{"cron": []}', "expected an object"),
        (b'{"cron": {"jobs": {}}}', "must be a list"),
        (b'{"cron": {"secret": ["hush"]}}', "`secret`"),
        (b'{"cron": {"base_url": "shop.example"}}', "`base_url`"),
        ('{"name": "café"}'.encode("cp1252"), "UTF-8"),
        pytest.param(b"[" * 100_000, "nested", id="deep"),
    ],
)
def test_a_broken_file_is_refused_without_quoting_it(tmp_path, content, cause):
    with pytest.raises(ConfigError, match=cause) as refusal:
        read(tmp_path, content)
    assert "hush" not in str(refusal.value)


def test_a_missing_file_names_the_environments_that_exist(tmp_path):
    write_app(tmp_path, env="development")
    with pytest.raises(ConfigError, match=r"_development\.json with --env"):
        read(tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_the_file_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    document = {"db": {"ignored": True}, "cron": {"jobs": [job("café", URL)]}}
    text = json.dumps(document, indent="\t", ensure_ascii=False).replace("\n", newline)
    clean = read(tmp_path, json.dumps(document).encode())
    assert read(tmp_path, f"{text} {newline}".encode(encoding)) == clean


def test_a_job_inherits_from_its_app(bench):
    bench.configure(
        job("a", URL, " 0\t0/60  *\xa0* * ? "),
        job("b", URL, "@daily", retries=0, priority="7", timezone="Asia/Tokyo", enabled=False),
        retries=4,
        timezone="Europe/Lisbon",
    )
    assert [
        (each.config, each.dialect, each.timezone, each.retries, each.priority, each.state)
        for each in bench.cron.schedules()
    ] == [
        ("0 0/60 * * * ?", "runner", "Europe/Lisbon", 4, 5, "scheduled"),
        ("@daily", "unix", "Asia/Tokyo", 0, 7, "disabled"),
    ]


def test_a_misspelt_setting_is_reported(tmp_path, caplog):
    read(write_app(tmp_path, [job("a", URL, retrys=3)]))
    assert "unknown setting 'retrys'; did you mean 'retries'?" in caplog.text


def test_in_a_cluster_a_relative_url_needs_base_url(tmp_path):
    write_app(tmp_path, [job("a", "/services/jobs/a")], {"server/services/jobs/a.py": ""})
    assert len(read(tmp_path).jobs) == 1
    with pytest.raises(ConfigError, match="base_url"):
        read(tmp_path, cluster=True)


@pytest.mark.parametrize("file", ["sample.py", "sample.netuno.py"])
@pytest.mark.parametrize("url", ["/services/jobs/sample.netuno", "/services/jobs/sample"])
def test_a_service_is_found_with_or_without_netunos_suffix(tmp_path, url, file):
    write_app(tmp_path, [job("a", url)], {f"server/services/jobs/{file}": ""})
    assert read(tmp_path).jobs[0].url == url


def test_two_folders_cannot_be_the_same_app(tmp_path):
    with pytest.raises(ConfigError, match="rename one"):
        app_folders([tmp_path / "a" / "shop", tmp_path / "b" / "shop"])


TEXT = st.text(st.characters(exclude_categories=()), max_size=12) | st.sampled_from(
    ["\ud800", "\0", "٣", "1e999", "${X}", "http://[", "http://a:9" + "9" * 30, "//", "/" * 300]
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT | st.just(10**400),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=5,
)
SETTINGS = st.dictionaries(
    st.sampled_from([*JobDefinition.__struct_fields__, "base_url", "secret_env"]),
    JSON | TEXT.map("http://{}".format) | TEXT.map("/services/jobs/{}".format),
    max_size=2,
)


@FUZZ
@given(app=SETTINGS | st.just({}), changes=st.lists(SETTINGS, max_size=2))
def test_any_config_is_refused_clearly_or_can_be_stored_and_listed(sqlite_bench, app, changes):
    document = {"cron": app | {"jobs": [job("a", URL) | change for change in changes]}}
    try:
        config = read(sqlite_bench.folder, json.dumps(document).encode())
    except ConfigError:
        return
    ConfigRollout(sqlite_bench.database).offer(config)
    assert len(sqlite_bench.cron.schedules()) == len(changes)


@FUZZ
@given(st.binary(max_size=30) | JSON.map(lambda value: json.dumps({"cron": value}).encode()))
def test_any_bytes_give_a_config_or_a_clear_error(tmp_path, content):
    with suppress(ConfigError):
        assert read(tmp_path, content).jobs == []


@pytest.mark.parametrize(
    ("outer", "inner", "blamed"), [("corn", "jobs", "corn"), ("cron", "job", "job")]
)
def test_a_misspelt_key_does_not_remove_every_job(tmp_path, outer, inner, blamed):
    job = {"name": "sync", "config": "0 0 * * * ?", "url": "https://shop.example/"}
    (tmp_path / "config").mkdir()
    file = tmp_path / "config" / "_production.json"
    file.write_text(json.dumps({outer: {inner: [job]}}))
    with pytest.raises(ConfigError, match=f"the jobs under '{blamed}'"):
        read_config(AppFolder(tmp_path), "production", {})
    file.write_text(json.dumps({"cors": [{"origins": ["*"]}]}))
    assert read_config(AppFolder(tmp_path), "production", {}).jobs == []


SYNC = json.dumps(job("sync", URL))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"cron": {"retries": 1}, "jobs": [JOB]}', "the jobs under 'jobs' belong under `cron`"),
        ('{"app": {"cron": {"jobs": [JOB]}}}', "the jobs under 'app.cron'"),
        ('{"cron": {"jobs": [JOB]}, "cron": {}}', "`cron` appears twice"),
        ('{"cron": {"jobs": [JOB], "jobs": []}}', "`jobs` appears twice"),
        (f'{{"cron": {{"jobs": [{SYNC[:-1]}, {SYNC[1:]}]}}}}', "`config` appears twice"),
        ("{}", 'remove every job; if you mean that, write "jobs": []'),
        ('{"cron": {"jobs": null}}', "remove every job"),
        ('{"cron": {"enabled": true}}', "remove every job"),
    ],
)
def test_a_slip_in_the_config_removes_no_job(bench, content, cause):
    bench.configure(job("sync", URL))
    with pytest.raises(ConfigError, match=r"_production\.json") as refusal:
        bench.rollout.offer(read(bench.folder, content.replace("JOB", SYNC).encode()))
    assert cause in str(refusal.value)
    assert bench.cron.job("sync").state == "scheduled"


def test_an_app_whose_jobs_are_all_made_in_code_needs_no_list(sqlite_bench):
    sqlite_bench.configure(job("sync", URL))
    sqlite_bench.cron.schedule("coded", "@daily", URL)
    for content in (b'{"cron": {"jobs": []}}', b"{}"):
        sqlite_bench.rollout.offer(read(sqlite_bench.folder, content))
        assert [each.key for each in sqlite_bench.cron.schedules()] == ["coded"]


@pytest.mark.parametrize(
    "url",
    [
        *("127.0.0.1:9000/hook", "10.0.0.1/hook", "localhost/hook", "[::1]/hook", "api:80"),
        *("shop.example", "//shop.example/a", "http:/shop/a", "https//shop/a", "${BASE}/hook"),
        *("shop.example./hook", "магазин.рф/hook", "shop.xn--p1ai/hook"),
    ],
)
def test_a_server_without_a_scheme_is_not_taken_for_a_path(tmp_path, url):
    with pytest.raises(ConfigError, match="a server or a path"):
        read(write_app(tmp_path, [job("a", url)], base_url=URL))


@pytest.mark.parametrize("url", ["services/jobs/a", "sync.php?to=a:b", "v1.0/a", "/shop.example"])
def test_a_path_needs_no_leading_slash(tmp_path, url):
    (read_job,) = read(write_app(tmp_path, [job("a", url)], base_url=URL)).jobs
    assert read_job.url == "/" + url.lstrip("/")


def test_a_dialect_is_stored_in_one_spelling(sqlite_bench):
    sqlite_bench.configure(job("a", URL, "0 0 9 * * 1-5"), dialect=" Spring")
    sqlite_bench.cron.schedule("b", "0 0 9 * * 1-5", URL, dialect="SPRING")
    assert [each.dialect for each in sqlite_bench.cron.schedules()] == ["spring"] * 2
