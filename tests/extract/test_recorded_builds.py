"""What we evaluate of Helm, Kustomize, Terraform and Ansible is held to the real tools' output."""

import json
from pathlib import Path

import pytest

ROWS = [
    pytest.param(row, id=f"{path.stem}: {row['case']}")
    for path in sorted((Path(__file__).parent / "recorded").glob("*.jsonl"))
    for row in map(json.loads, path.read_text().splitlines())
]


@pytest.mark.parametrize("row", ROWS)
def test_a_job_is_as_the_tool_builds_it_or_unchecked(checked, row):
    checker = checked(row["files"])
    assert not checker.skipped
    live = [each for each in checker.findings if not each.disabled]
    # A base is a build of its own. It stands for the overlay only if that leaves it alone.
    in_base = [each for each in live if Path(each.file).parent.name == "base"]
    if any(each.assumed for each in in_base):
        live = [each for each in live if each not in in_base]
    assert not any(each.guessed for each in live)
    if not row["supported"]:
        assert [each.status for each in live] == ["unchecked"]
    elif any("%!" in schedule for schedule, _ in row["jobs"]):  # Go's text for a wrong type
        assert [each.status for each in live] == ["error"]
    else:
        assert sorted([each.expression, each.timezone] for each in live) == sorted(row["jobs"])
