"""The search of robfig/cron 3.0.1, defects included, to hold the warnings about it against."""

from datetime import UTC, datetime, timedelta


class Robfig:
    def __init__(self, calendar, zone):
        self.calendar, self.zone = calendar, zone

    def runs(self, after, count):
        self.now = int(after.timestamp())
        return [self._next() for _ in range(count)]

    @property
    def wall(self):
        return datetime.fromtimestamp(self.now, self.zone).replace(tzinfo=None)

    def _set(self, wall):
        def offset(instant):
            return int(datetime.fromtimestamp(instant, self.zone).utcoffset().total_seconds())

        as_utc = int(wall.replace(tzinfo=UTC).timestamp())
        self.now = as_utc - offset(as_utc - offset(as_utc))

    def _round_down_once(self, **parts):
        if not self.has_moved:
            self._set(self.wall.replace(second=0, **parts))
        self.has_moved = True

    def _next(self):
        self.now += 1
        self.has_moved = False
        while not (self._month() and self._day() and self._hour() and self._minute()):
            pass
        return datetime.fromtimestamp(self.now, UTC)

    # Each stage gives False where it rolls over, which starts the search again from the month.

    def _month(self):
        while self.wall.month not in self.calendar.months:
            self._round_down_once(day=1, hour=0, minute=0)
            wall = self.wall
            first = wall.replace(wall.year + wall.month // 12, wall.month % 12 + 1, 1)
            self._set(first + timedelta(wall.day - 1))
            if self.wall.month == 1:
                return False
        return True

    def _day(self):
        while self.wall.day not in self.calendar.days.in_month(self.wall.year, self.wall.month):
            self._round_down_once(hour=0, minute=0)
            self._set(self.wall + timedelta(1))
            hour = self.wall.hour
            self.now += 3600 * (24 - hour if hour > 12 else -hour)
            if self.wall.day == 1:
                return False
        return True

    def _hour(self):
        while self.wall.hour not in self.calendar.hours:
            self._round_down_once(minute=0)
            self.now += 3600
            if self.wall.hour == 0:
                return False
        return True

    def _minute(self):
        while self.wall.minute not in self.calendar.minutes:
            self.has_moved = True
            self.now += 60 - self.now % 60
            if self.wall.minute == 0:
                return False
        if self.now % 60:
            self.has_moved = True
            self.now += 60 - self.now % 60
            return False
        return True
