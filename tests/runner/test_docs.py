import re
from pathlib import Path

from explainer.runner.config.files import read_config
from explainer.runner.config.folders import AppFolder

DOCS = Path(__file__).parents[2] / "docs"
PAGES = "".join(page.read_text(encoding="utf-8") for page in sorted(DOCS.glob("runner*.md")))


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES, re.DOTALL)


def test_the_config_examples_are_valid(tmp_path):
    folder = AppFolder(tmp_path)
    folder.config_file("production").parent.mkdir()
    names = []
    for example in examples("json"):
        folder.config_file("production").write_text(example)
        names += (job.name for job in read_config(folder, "production", {}).jobs)
    assert names == ["backup", "nightly", "sync", "sync"]


def test_the_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in examples("python"):
        exec(example, names)
    names["cron"].close()
    assert names["run"]({"type": "customer"}) == {"got": "customer"}
