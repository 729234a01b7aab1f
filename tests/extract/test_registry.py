"""A product is one module, which serves a file and a paste."""

import re
import sys
from pathlib import Path

import pytest

from explainer import check_text, explain
from explainer.extract import products
from explainer.extract.registry import known_products
from explainer.usecases.check import Checker
from explainer.usecases.check_paths import check_paths
from explainer.usecases.findings import CheckOptions

MADE_UP = """
from explainer.extract.job import Job, Product, Zone

def read(file):
    zone = next((Zone(other.text.strip()) for other in file.nearest("zone.txt")), None)
    for number, line in enumerate(file.lines, 1):
        word, _, text = line.partition(" ")
        if word in ("ring", "snooze"):
            yield Job(number, text, "quartz", zone, disabled=word == "snooze")

KIND = Product(("*.bell",), ("ring", "snooze"), read)
"""


@pytest.fixture
def add_product(tmp_path_factory, monkeypatch):
    """Give a function that adds a module with this source to `extract.products` for one test."""
    folder = tmp_path_factory.mktemp("products")
    monkeypatch.setattr(products, "__path__", [*products.__path__, str(folder)])

    def add(source):
        (folder / "made_up.py").write_text(source)
        known_products.cache_clear()

    yield add
    sys.modules.pop(f"{products.__name__}.made_up", None)
    known_products.cache_clear()


def test_paths_and_words_are_in_lower_case_since_others_never_match():
    written = [text for each in known_products().all for text in (*each.paths, *each.words)]
    assert [text for text in written if text != text.lower()] == []


@pytest.mark.parametrize(
    ("heading", "filename"),
    [("A product", "bells.yaml"), ("A library that is called in code", "app.py")],
)
def test_the_manuals_products_work_in_a_file_and_in_a_paste(
    heading, filename, add_product, tmp_path
):
    manual = (Path(__file__).parents[2] / "docs/extending.md").read_text("utf-8")
    section = manual.partition(f"# {heading}\n")[2]
    text, module = re.findall(r"(?ms)^```\w+\n(.*?)^```", section)[:2]
    add_product(module)
    expected = ("quartz", "wake", "2027-01-04 09:00:00+01:00")

    (tmp_path / filename).write_text(text)
    checker = Checker(CheckOptions(after="2027-01-01T00:00:00Z"))
    list(check_paths(checker, [str(tmp_path)]))
    assert [(f.dialect, f.name, str(f.next_run)) for f in checker.findings] == [expected]

    pasted = explain(text, after="2027-01-01T00:00:00Z")
    assert (pasted.dialect, pasted.name, str(pasted.runs[0].local)) == expected
    assert not pasted.guessed


def test_a_made_up_product_works_in_a_walk_in_a_paste_and_in_the_hook(add_product, tmp_path):
    add_product(MADE_UP)
    text = "ring 0 0 9 ? * 2\nsnooze 0 0 9 ? * 3\n"
    (tmp_path / "tower").mkdir()
    (tmp_path / "tower/big.bell").write_text(text)
    (tmp_path / "zone.txt").write_text("Asia/Seoul")
    checker = Checker(CheckOptions(after="2027-01-01T00:00:00Z"))
    list(check_paths(checker, [str(tmp_path)]))
    assert [(f.dialect, f.disabled, str(f.next_run)) for f in checker.findings] == [
        ("quartz", False, "2027-01-04 09:00:00+09:00"),
        ("quartz", True, "None"),
    ]
    # A text's name opens no file.
    assert check_text(text, str(tmp_path / "tower/big.bell")).schedules[0].timezone == "UTC"
    pasted = explain("ring 0 0 9 ? * 2", after="2027-01-01T00:00:00Z")
    assert (pasted.dialect, str(pasted.runs[0].utc)) == ("quartz", "2027-01-04 09:00:00+00:00")
    assert "bell" in known_products().path_pattern()
