"""The expressions behind NestJS's `CronExpression` constants, as of @nestjs/schedule 12."""

import re

_SINGLE = {
    "EVERY_SECOND": "* * * * * *",
    "EVERY_MINUTE": "*/1 * * * *",
    "EVERY_HOUR": "0 0-23/1 * * *",
    "EVERY_DAY_AT_NOON": "0 12 * * *",
    "EVERY_DAY_AT_MIDNIGHT": "0 0 * * *",
    "EVERY_WEEK": "0 0 * * 0",
    "EVERY_WEEKDAY": "0 0 * * 1-5",
    "EVERY_WEEKEND": "0 0 * * 6,0",
    "EVERY_1ST_DAY_OF_MONTH_AT_MIDNIGHT": "0 0 1 * *",
    "EVERY_1ST_DAY_OF_MONTH_AT_NOON": "0 12 1 * *",
    "EVERY_2ND_HOUR": "0 */2 * * *",
    "EVERY_2ND_HOUR_FROM_1AM_THROUGH_11PM": "0 1-23/2 * * *",
    "EVERY_2ND_MONTH": "0 0 1 */2 *",
    "EVERY_QUARTER": "0 0 1 */3 *",
    "EVERY_6_MONTHS": "0 0 1 */6 *",
    "EVERY_YEAR": "0 0 1 1 *",
    "EVERY_30_MINUTES_BETWEEN_9AM_AND_5PM": "0 */30 9-17 * * *",
    "EVERY_30_MINUTES_BETWEEN_9AM_AND_6PM": "0 */30 9-18 * * *",
    "EVERY_30_MINUTES_BETWEEN_10AM_AND_7PM": "0 */30 10-19 * * *",
    "MONDAY_TO_FRIDAY_AT_09_30AM": "0 30 09 * * 1-5",
    "MONDAY_TO_FRIDAY_AT_11_30AM": "0 30 11 * * 1-5",
    "MONDAY_TO_FRIDAY_AT_12PM": "0 0 12 * * 1-5",
}
_NUMBERED = {
    r"EVERY_(5|10|30)_SECONDS": "*/{} * * * * *",
    r"EVERY_(5|10|30)_MINUTES": "0 */{} * * * *",
    r"EVERY_([2-9]|1[012])_HOURS": "0 0-23/{} * * *",
    r"EVERY_DAY_AT_([1-9]|1[01])[AP]M": "0 {:02} * * *",
    r"MONDAY_TO_FRIDAY_AT_([1-9]|1[01])[AP]M": "0 0 {:02} * * 1-5",
}


def preset(member: str) -> str | None:
    """Return the expression for a `CronExpression` member, such as `EVERY_HOUR`, or None."""
    for pattern, line in _NUMBERED.items():
        if found := re.fullmatch(pattern, member):
            return line.format(int(found[1]) + 12 * member.endswith("PM"))
    return _SINGLE.get(member)
