"""The names that people type for a dialect, and what naming none costs."""

import subprocess
import sys

import pytest

from explainer import ScheduleError, convert, explain, parse
from explainer.dialects import DIALECTS, GUESSABLE, NICKNAMES


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("K8s", "kubernetes"),
        ("aws", "eventbridge"),
        ("crontab", "unix"),
        ("go", "robfig"),
        ("pg_cron", "pg-cron"),
        ("GitHub Actions", "github"),
    ],
)
def test_a_nickname_works_as_the_name(typed, name):
    (line,) = convert("0 9 * * *", typed).expressions
    assert parse(line, typed).dialect == explain(line, typed).dialect == name


def test_a_nickname_is_one_dialects_and_no_dialects_name():
    nicknames = [each for some in NICKNAMES.values() for each in some]
    assert len({*nicknames, *DIALECTS}) == len(nicknames) + len(DIALECTS)
    assert set(NICKNAMES) <= set(DIALECTS)


@pytest.mark.parametrize("name", ["dagster", "quantum", "jobrunr", "salesforce"])
def test_an_unmeasured_library_borrows_no_dialect(name):
    with pytest.raises(ScheduleError, match="is unknown"):
        parse("0 9 * * *", name)


def test_a_call_imports_no_dialect_that_is_never_guessed(tmp_path):
    (tmp_path / "a.yaml").write_text('schedule: "0 24 L * *"\ncron: "0 9 * * * Asia/Seoul"')
    script = f"""
import atexit, sys, explainer
atexit.register(lambda: print(*sys.modules))
from explainer.cli import main
explainer.explain("@Scheduled(cron = '0 0 9 * * *')")
explainer.explain("0 9 * * *", "k8s")
main(["check", {str(tmp_path)!r}])
"""
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    loaded = {name.removeprefix("explainer.dialects.").replace("_", "-") for name in output.split()}
    assert "spring" in loaded
    assert loaded.isdisjoint(set(DIALECTS) - set(GUESSABLE))


def test_a_pasted_crontab_line_imports_no_parser_of_configuration_files():
    script = "import sys, explainer; explainer.explain('30 2 * * * /opt/x'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "explainer.extract.reader" in loaded
    assert not {"yaml", "tomllib"}.intersection(loaded)
