"""robfig/cron, gocron, Oban and Rust's cron crate, in files and in pastes."""
# ruff: noqa: E501

import pytest

from explainer import ScheduleError, explain

V3 = 'package main\n\nimport (\n\t"time"\n\n\t"github.com/robfig/cron/v3"\n)\n\n'
V1 = 'package main\n\nimport "github.com/robfig/cron"\n\n'
GOCRON = 'package main\n\nimport "github.com/go-co-op/gocron/v2"\n\n'
SECONDS = "robfig/cron (WithSeconds)"
FLAGS = "cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow"


def main(*lines):
    return "func main() {\n" + "".join(f"\t{line}\n" for line in lines) + "}\n"


GO = [
    (V3 + main("c := cron.New()", 'c.AddFunc("40 17 * * *", f)'), "robfig/cron v3 | 40 17 * * *"),
    (V3 + main("c := cron.New()", 'c.AddFunc("*/20 * * * * *", f)'), "robfig/cron v3 | */20 * * * * * | seconds-not-enabled"),
    (V3 + main("c := cron.New(cron.WithSeconds())", "c.AddJob(`0 30 9 * * *`, j)"), f"{SECONDS} | 0 30 9 * * *"),
    (V3 + main("c := cron.New(cron.WithSeconds())", 'c.AddFunc("30 9 * * *", f)'), f"{SECONDS} | 30 9 * * * | field-count"),
    (V3 + main("c := cron.New()", 'c.AddFunc("@every 10s", f)'), "robfig/cron v3 | @every 10s"),
    (V3 + main("c := cron.New(cron.WithLocation(time.UTC))", 'c.AddFunc("CRON_TZ=Asia/Seoul 30 9 * * *", f)'), "robfig/cron v3 | 30 9 * * * | Asia/Seoul"),
    (V3 + main('loc, err := time.LoadLocation("Asia/Seoul")', "c := cron.New(\n\t\tcron.WithLocation(loc),\n\t\tcron.WithSeconds(),\n\t)", 'id, _ := c.AddFunc("0 0 9 * * *", f)'), f"{SECONDS} | 0 0 9 * * * | Asia/Seoul"),
    (V3 + main('c := cron.New(cron.WithLocation(time.FixedZone("", -5*3600)))', 'c.AddFunc("0 9 * * *", f)'), "robfig/cron v3 | 0 9 * * * | Etc/GMT+5"),
    (V3 + main("c := cron.New(cron.WithLocation(cfg.Zone))", 'c.AddFunc("0 9 * * *", f)'), "robfig/cron v3 | 0 9 * * * | zone-placeholder"),
    (V3 + 'const (\n\tother = "x"\n\tspec string = "0 9 * * *"\n)\n' + main("c := cron.New()", "c.AddFunc(spec, f)"), "robfig/cron v3 | 0 9 * * *"),
    (V3 + main('spec := "0 9 * * *"', "c := cron.New()", "if _, err := c.AddFunc(spec, f); err != nil {\n\t}"), "robfig/cron v3 | 0 9 * * *"),
    (V3 + 'const spec = "0 9 * * *"\nfunc add(spec string) {\n\tc := cron.New()\n\tc.AddFunc(spec, f)\n}\n', "robfig/cron v3 | placeholder"),
    (V3 + main("a := cron.New(cron.WithSeconds())", "b := cron.New()", 'a.AddFunc("1 0 9 * * *", f)'), f"{SECONDS} | 1 0 9 * * *"),
    (V3 + main(f"p := cron.NewParser(cron.SecondOptional | {FLAGS})", "c := cron.New(cron.WithParser(p))", 'c.AddFunc("0 9 * * *", f)'), "robfig/cron v3 | 0 9 * * *"),
    (V3 + main(f"c := cron.New(cron.WithParser(cron.NewParser(cron.Second | {FLAGS})))", 'c.AddFunc("1 0 9 * * *", f)'), f"{SECONDS} | 1 0 9 * * *"),
    (V3 + main("c := cron.New(cron.WithParser(cron.NewParser(cron.Hour | cron.Dom)))", 'c.AddFunc("9 1", f)'), "robfig/cron v3 | own-syntax"),
    (V3.replace('"github', 'robfig "github') + main("c := robfig.New(robfig.WithSeconds())", 'c.AddFunc("1 0 9 * * *", f)'), f"{SECONDS} | 1 0 9 * * *"),
    (V1 + main("c := cron.New()", 'c.AddFunc("*/5 * * * *", f)'), "robfig/cron v1 | */5 * * * * | seconds-come-first"),
    (V1 + main('l, _ := time.LoadLocation("Asia/Seoul")', "c := cron.NewWithLocation(l)", 'c.AddFunc("0 0 9 * * *", f)'), "robfig/cron v1 | 0 0 9 * * * | Asia/Seoul"),
    (V1 + main('s, _ := cron.ParseStandard("0 9 * * *")'), "robfig/cron v1 (ParseStandard) | 0 9 * * *"),
    ('package main\n\nimport "gopkg.in/robfig/cron.v2"\n' + main("c := cron.New()", 'c.AddFunc("0 9 * * *", f)'), "? | 0 9 * * *"),
    (GOCRON + main('l, _ := time.LoadLocation("Asia/Seoul")', "s, _ := gocron.NewScheduler(gocron.WithLocation(l))", 's.NewJob(\n\t\tgocron.CronJob("0 9 * * *", false),\n\t\tgocron.NewTask(f),\n\t)'), "gocron | 0 9 * * * | Asia/Seoul"),
    (GOCRON + main('s.NewJob(gocron.CronJob("1 0 9 * * *", true), t)'), f"{SECONDS} | 1 0 9 * * *"),
    (GOCRON + main('s.NewJob(gocron.CronJob("1 0 9 * * *", false), t)'), "gocron | 1 0 9 * * * | seconds-not-enabled"),
    (GOCRON.replace("/v2", "") + main('l, _ := time.LoadLocation("Asia/Seoul")', "s := gocron.NewScheduler(l)", 's.\n\t\tCronWithSeconds("1 0 9 * * *").Do(f)'), f"{SECONDS} | 1 0 9 * * * | Asia/Seoul"),
]  # fmt: skip
OBAN = "import Config\n\n{}config :shop, Oban,\n  repo: Shop.Repo,\n  plugins: [\n    {{Oban.Plugins.Cron,\n     {}}}\n  ]\n"
ELIXIR = [
    (OBAN.format("", 'crontab: [\n # {"0 1 * * *", Old},\n {"0 9 * * MON", Shop.Mail, args: %{kind: "a"}}\n]'), "Oban | 0 9 * * MON"),
    (OBAN.format("", 'crontab: [{"@daily", Shop.Mail}],\n timezone: "Asia/Seoul"'), "Oban | @daily | Asia/Seoul"),
    (OBAN.format("", 'timezone: "Etc/UTC", crontab: [{"0 9 * * *", Shop.Mail, timezone: "Asia/Seoul"}]'), "Oban | 0 9 * * * | Asia/Seoul"),
    (OBAN.format("", 'crontab: [{"0 9 * * mon", Shop.Mail}]'), "Oban | 0 9 * * mon | lower-case-form"),
    (OBAN.format('jobs = [\n  {"0 9 * * *", Shop.Mail}\n]\n\n', "crontab: jobs"), "Oban | 0 9 * * *"),
    (OBAN.format('jobs = [{"0 9 * * *", Shop.Mail}]\n\n', "crontab: if(on?, do: jobs ++ [], else: [])"), "Oban | 0 9 * * *"),
    (OBAN.format('@jobs [{"0 9 * * *", Shop.Mail}]\n\n', "crontab: @jobs"), "Oban | 0 9 * * *"),
    ('import Config\n\nconfig :shop, Shop.Scheduler,\n  timezone: "Asia/Seoul",\n  jobs: [\n    {"0 9 * * *", {Shop.Mail, :run, []}}\n  ]\n', "? | 0 9 * * * | Asia/Seoul"),
    ('import Config\n\nconfig :shop, Shop.Scheduler,\n  jobs: [\n    {"0 18-6/2 * * *", {Shop.Mail, :run, []}}\n  ]\n', "? | own-syntax"),
]  # fmt: skip
CRATE = "use cron::Schedule;\nuse std::str::FromStr;\n{}\nfn main<'a>() {{\n    {}\n}}\n"
RUST = [
    (CRATE.format("", 'let text = "0 0 9 * * Mon-Fri";\n    let s = Schedule::from_str(text).unwrap();\n    s.upcoming(Utc);'), "cron (Rust) | 0 0 9 * * Mon-Fri"),
    (CRATE.format('const AT: &str = r"0 0 9 * * *";', "let s = Schedule::from_str(&AT)?;\n    s.upcoming(Tz::America__PortauPrince);"), "cron (Rust) | 0 0 9 * * * | America/Port-au-Prince"),
    (CRATE.format("use chrono_tz::Asia::Seoul;", 'let s: Schedule = "0 0 9 * * *".parse()?;\n    let now = Utc::now().with_timezone(&Seoul);\n    s.after(&now);'), "cron (Rust) | 0 0 9 * * * | Asia/Seoul"),
    (CRATE.format("", 'let zone: Tz = "Asia/Seoul".parse().unwrap();\n    "0 0 9 * * *".parse::<Schedule>()?.upcoming(zone);'), "cron (Rust) | 0 0 9 * * * | Asia/Seoul"),
    (CRATE.format("", 'Schedule::from_str("*/5 * * * *");'), "cron (Rust) | */5 * * * * | field-count"),
    ('use tokio_cron_scheduler::Job;\n\nfn main() {\n    Job::new_async("0 0 9 * * *", |_, _| run());\n}\n', "? | 0 0 9 * * *"),
]  # fmt: skip
FILES = [
    *(("main.go", *row) for row in GO),
    *(("config/config.exs", *row) for row in ELIXIR),
    *(("src/main.rs", *row) for row in RUST),
]


@pytest.mark.parametrize(("name", "text", "wanted"), FILES, ids=range(len(FILES)))
def test_a_file_and_its_paste(listed, checked, name, text, wanted):
    assert listed({name: text}) == [wanted]
    (found,) = checked({}).findings
    if found.status == "ok" or found.warnings:
        pasted = explain(text)
        assert (pasted.dialect, pasted.timezone) == (found.dialect, found.timezone)
        assert (pasted.guessed, pasted.assumed) == (found.guessed, [])
    elif found.error.code != "zone-placeholder":
        with pytest.raises(ScheduleError) as refusal:
            explain(text)
        assert refusal.value.code == found.error.code


@pytest.mark.parametrize(
    ("required", "made", "wanted"),
    [
        ("github.com/robfig/cron v1.2.0", V1 + main("s.cron = cron.New()"), "robfig/cron v1 | 1 0 9 * * *"),
        ("github.com/robfig/cron/v3 v3.0.1", V3 + main("s.cron = cron.New(cron.WithSeconds())"), f"{SECONDS} | 1 0 9 * * *"),
        ("github.com/robfig/cron/v3 v3.0.1", V3 + main("s.cron = cron.New()"), "robfig/cron v3 | 1 0 9 * * * | seconds-not-enabled"),
    ],
)  # fmt: skip
def test_the_version_and_the_setup_may_be_in_other_files(listed, required, made, wanted):
    jobs = "package main\n\n" + main('s.cron.AddFunc("1 0 9 * * *", f)')
    files = {".git/HEAD": "", "go.mod": f"require {required}\n", "new.go": made, "jobs.go": jobs}
    assert listed(files) == [wanted]


def test_a_constant_may_be_in_another_file_of_the_package(listed):
    files = {
        "specs.go": 'package main\n\nconst (\n\tnightly = "0 3 * * *"\n)\n',
        "other.go": "package main\n\n" + main('weekly := "x"'),
        "main.go": V3 + main("c := cron.New()", "c.AddFunc(nightly, f)", "c.AddFunc(weekly, f)"),
    }
    assert listed(files) == ["robfig/cron v3 | 0 3 * * *", "robfig/cron v3 | placeholder"]


def test_a_fragment_says_what_it_assumes():
    found = explain('c := cron.New()\nc.AddFunc("*/5 * * * *", f)')
    assert found.description == "Every 5 minutes"
    assert ["robfig/cron v3" in each for each in found.assumed] == [True]
    assert "WithSeconds" in explain('c.AddFunc("0 */5 * * * *", f)').assumed[-1]
    assert explain('c := cron.New(cron.WithSeconds())\nc.AddFunc("0 0 9 * * *", f)').assumed == []
    with pytest.raises(ScheduleError, match=r"WithSeconds.*assumes .robfig/cron v3"):
        explain('c := cron.New()\nc.AddFunc("0 */5 * * * *", f)')


def test_a_refused_schedule_gets_a_fix():
    with pytest.raises(ScheduleError) as refusal:
        explain(V3 + main("c := cron.New()", 'c.AddFunc("0 9 * * 7", f)'))
    assert refusal.value.fix == "0 9 * * 0"


def test_tests_and_comments_hold_no_jobs(listed):
    files = {
        "a_test.go": V3 + 'func TestAdd(t *testing.T) {\n\tc.AddFunc("0 99 * * *", f)\n}\n',
        "b.go": V3 + main('// c.AddFunc("0 9 * * *", f)', "queue.AddJob(job)"),
        "c.rs": 'use cron::Schedule;\n#[cfg(test)]\nmod tests {\n    fn a() { Schedule::from_str("0 9 * * *"); }\n}\n',
    }
    assert listed(files) == []


def test_a_gocron_job_with_limits_lists_no_runs():
    job = 's.NewJob(gocron.CronJob("0 9 * * *", false), gocron.NewTask(f){})'
    assert explain(job.format("")).runs
    with pytest.raises(ScheduleError) as refusal:
        explain(job.format(", gocron.WithLimitedRuns(2)"))
    assert refusal.value.code == "own-syntax"
