import pytest

from tests.diagnose.warnings.asking import NEW_YORK, warnings


@pytest.mark.parametrize(
    ("dialect", "expression", "after", "is_assumed"),
    [
        ("github", "30 2 * 1-6 *", "2027-03-13T00:00:00Z", False),
        ("github", "30 1 * * *", "2027-11-06T00:00:00Z", True),
        ("github", "30 * * * *", "2027-03-14T04:00:00Z", True),
        ("github", "30 * * * *", "2027-06-01T00:00:00Z", False),
        ("eventbridge", "30 1 * * ? *", "2027-11-06T00:00:00Z", False),
        ("eventbridge", "30 * * * ? *", "2027-11-07T02:00:00Z", True),
        ("eventbridge", "30 1 * * ? *", "2027-11-07T05:10:00Z", True),
        ("eventbridge", "at(2027-11-07T01:30:00)", "2027-11-06T00:00:00Z", True),
        ("cloud-scheduler", "30 2 * * *", "2027-03-13T00:00:00Z", True),
        ("cloud-scheduler", "0 9 * * *", "2027-03-13T00:00:00Z", False),
    ],
)
def test_a_clock_rule_that_the_vendor_leaves_open(dialect, expression, after, is_assumed):
    assert ("undocumented-rule" in warnings(expression, dialect, NEW_YORK, after)) == is_assumed
