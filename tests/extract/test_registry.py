"""A product is one module, which serves a file and a paste."""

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
def made_up_product(tmp_path, monkeypatch):
    (tmp_path / "bells.py").write_text(MADE_UP)
    monkeypatch.setattr(products, "__path__", [*products.__path__, str(tmp_path)])
    known_products.cache_clear()
    yield
    known_products.cache_clear()


def test_a_made_up_product_works_in_a_walk_in_a_paste_and_in_the_hook(made_up_product, tmp_path):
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
