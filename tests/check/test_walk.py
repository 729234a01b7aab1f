"""Which files a folder's check reads."""

import os
import subprocess

import pytest

from explainer.errors import ScheduleError
from explainer.usecases.check import Checker
from explainer.usecases.check_changes import check_at
from explainer.usecases.findings import CheckOptions

JOB = "0 3 * * * /opt/backup\n"
BEAT = "from celery.schedules import crontab\nBEAT = {'a': {'schedule': crontab(0, 6)}}\n"


def git(folder, *arguments):
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.com")
    subprocess.run(["git", *identity, "-C", folder, *arguments], check=True, capture_output=True)


def commit_all(folder):
    git(folder, "init")
    git(folder, "add", "--force", ".")
    git(folder, "commit", "-m", "Add")


def earlier_jobs(folder, revision):
    checker = Checker(CheckOptions())
    list(check_at(checker, [str(folder)], revision))
    return [each.expression for each in checker.findings]


@pytest.fixture
def files_read(checked, tmp_path):
    def read(files):
        checker = checked(files)
        assert checker.skipped == []
        return [os.path.relpath(each.file, tmp_path) for each in checker.findings]

    return read


def test_a_tracked_file_is_read_though_a_pattern_matches_it(files_read, tmp_path):
    files_read({"tracked.cron": JOB, "deleted.cron": JOB})
    commit_all(tmp_path)
    (tmp_path / "deleted.cron").unlink()
    files = {".gitignore": "*.cron\n", "ignored.cron": JOB, "né w/crontab": JOB}
    assert files_read(files) == ["tracked.cron", "né w/crontab"]


def test_submodules_and_nested_repositories_are_read(files_read, tmp_path):
    files_read({"module/crontab": JOB})
    commit_all(tmp_path / "module")
    commit_all(tmp_path)
    files_read({"nested/crontab": JOB})
    commit_all(tmp_path / "nested")
    assert files_read({}) == ["module/crontab", "nested/crontab"]


def test_outside_a_repository_ignore_files_count_if_git_is_there(files_read, monkeypatch):
    assert files_read({".gitignore": "a/\n", "a/crontab": JOB, "b/crontab": JOB}) == ["b/crontab"]
    monkeypatch.setenv("PATH", "")
    assert files_read({}) == ["a/crontab", "b/crontab"]


def test_a_linked_file_is_listed_once_under_its_own_name(files_read, tmp_path):
    for name in ("a.py", "z.py"):
        (tmp_path / name).symlink_to("src/beat.py")
    (tmp_path / "round").symlink_to(tmp_path)
    assert files_read({"src/beat.py": BEAT}) == ["src/beat.py"]


def test_a_python_test_without_an_import_of_pytest_has_no_jobs(files_read):
    test = f"{BEAT}def test_it():\n    assert BEAT['a']['schedule'] == crontab(0, 6)\n"
    assert files_read({"test_beat.py": test, "test_reports.py": BEAT}) == ["test_reports.py"]


def test_a_repositorys_config_starts_no_program(files_read, tmp_path):
    files_read({"crontab": JOB, ".gitattributes": "* filter=a=b\n"})
    commit_all(tmp_path)
    for key in ("core.fsmonitor", "filter.a=b.clean", "diff.external"):
        git(tmp_path, "config", key, f"touch {tmp_path}/ran; cat")
    git(tmp_path, "config", "filter.a=b.required", "true")
    assert files_read({"crontab": JOB.replace("3", "4")}) == ["crontab"]
    assert earlier_jobs(tmp_path, "HEAD") == ["0 3 * * *"]
    assert not (tmp_path / "ran").exists()


def test_a_partial_clone_is_not_fetched_into(files_read, tmp_path):
    for hour in "34":
        files_read({"origin/crontab": JOB.replace("3", hour)})
        commit_all(tmp_path / "origin")
    git(tmp_path / "origin", "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--filter=blob:none", (tmp_path / "origin").as_uri(), "clone")
    with pytest.raises(ScheduleError, match="partial clone"):
        earlier_jobs(tmp_path / "clone", "HEAD~")
    git(tmp_path / "clone", "diff", "HEAD~")
    assert earlier_jobs(tmp_path / "clone", "HEAD~") == ["0 3 * * *"]


def test_a_link_that_was_only_touched_is_not_new(files_read, tmp_path):
    (tmp_path / "crontab").symlink_to("jobs.txt")
    files_read({"jobs.txt": JOB})
    commit_all(tmp_path)
    os.utime(tmp_path / "crontab", (0, 0), follow_symlinks=False)
    assert earlier_jobs(tmp_path, "HEAD") == ["0 3 * * *"]
