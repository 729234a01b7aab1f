import pytest
from msgspec.structs import replace

from explainer.dialects import DIALECTS
from tests.diagnose.warnings.asking import warnings


@pytest.mark.parametrize(
    ("paste", "dialect", "timezone", "says"),
    [
        ("0 9 * * *", "github", "Asia/Tokyo", "timezone: Asia/Tokyo"),
        ("0 9 * * *", "github", "Europe/London", "timezone: Europe/London"),
        ("0 9 * * *", "cloud-scheduler", "Asia/Tokyo", "timeZone: Asia/Tokyo"),
        ("cron(0 9 * * ? *)", None, "Asia/Tokyo", "rules always use UTC"),
        ("0 9 * * *", "github", "Etc/UTC", None),
        ("rate(2 hours)", None, "Asia/Tokyo", None),
        ("- cron: '0 9 * * *'\n  timezone: Asia/Tokyo", "github", None, None),
    ],
)
def test_a_zone_that_the_scheduler_must_be_told(paste, dialect, timezone, says):
    found = warnings(paste, dialect, timezone)
    assert says in found["zone-not-set"].message if says else not found


@pytest.mark.parametrize(
    ("paste", "code", "says"),
    [
        ("CRON_TZ=Asia/Tokyo 0 6 * * *", "zone-prefix", "spec.timeZone"),
        ("CRON_TZ=Asia/Tokyo\n0 6 * * * backup", "zone-variable", "Debian's cron ignores CRON_TZ"),
        ("TZ=Asia/Tokyo\n0 6 * * * backup", "zone-variable", "the commands' time zone"),
    ],
)
def test_a_zone_variable_says_which_crons_honour_it(paste, code, says):
    assert says in warnings(paste)[code].message


def test_a_zone_inside_the_expression_counts_as_set():
    DIALECTS.add(replace(DIALECTS["fugit"], name="hosted", utc_by_default=True))
    try:
        assert not warnings("0 9 * * * Asia/Tokyo", "hosted")
        assert "zone-not-set" in warnings("0 9 * * *", "hosted", "Asia/Tokyo")
    finally:
        DIALECTS.remove("hosted")
