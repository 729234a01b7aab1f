from datetime import UTC, datetime, timedelta

import pytest
import pytz

from explainer.engine.zones import changes_between, offset_at, zone_named


@pytest.mark.parametrize("year", [2037, 2038, 2100])
def test_the_changes_of_every_zone_account_for_its_offsets_past_its_files_list(year):
    start = datetime(year, 1, 1, tzinfo=UTC)
    for zone in map(zone_named, pytz.common_timezones):
        changes = list(changes_between(zone, start, start + timedelta(400)))
        for day in (start + timedelta(days) for days in range(0, 400, 20)):
            passed = [change.after for change in changes if change.at <= day]
            assert offset_at(zone, day) == [offset_at(zone, start), *passed][-1], (zone, day)
