"""Narrows a job's schedule to the days on which the date test in its command succeeds.

A date test is shell code such as `[ "$(date +%u)" = 1 ] && backup`. The command may hold secrets,
so this module returns only calendars and fixed remarks, never the command's text.
"""

import re
from datetime import UTC, date, datetime
from itertools import product
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from explainer.engine.rhythms import WEEK, YearCount
from explainer.engine.sets.fitting import days_to_try, fit_calendars
from explainer.engine.timing import DAY, HOUR, MINUTE, Calendar, calendars_of, combine_calendars
from explainer.engine.zones import offset_at
from explainer.extract import Reading
from explainer.extract.crontabs.percent import unescape_percents
from explainer.extract.job import Remark
from explainer.extract.shell import looks_like_date_test
from explainer.extract.shell.date_program import DateProgram
from explainer.extract.shell.expansion import Expander
from explainer.extract.shell.interpreter import Interpreter
from explainer.extract.shell.syntax import NotUnderstoodError, Script, parse_script

_LONGEST_COMMAND = 4000
_MOST_LINES = 6
# A line pasted from /etc/crontab names its user before the command.
_USER = re.compile(
    r"(?!(?:if|case|test|expr|echo|cd|export|env)\b)[a-z_][\w.-]*+[ \t]++"
    r"(?=[\[({!]|\w++=|(?:/[\w/]*/)?(?:if|case|test|\[|expr|cd|export|command|sleep|\.)\s)"
)
_ENGLISH = re.compile(r"(?:C|POSIX|en)(?:[._].*)?")
# Sample days (month, day): winter, summer, and the weeks when only America has DST.
_SEASONS = ((1, 15), (7, 15), (3, 20), (10, 31))


def narrow_to_test(reading: Reading, command: str, zone: ZoneInfo, after: datetime) -> Reading:
    """Narrow a job's schedule to the days on which the date test in `command` succeeds.

    A date test is a shell condition such as `[ $(date +%u) = 1 ] && backup`. If there seems to be
    one that cannot be interpreted, the schedule is kept and the job is marked as conditional.
    """
    parsed, job = reading.parsed, reading.job
    if reading.command:
        command = command[user.end() :] if (user := _USER.match(command)) else command
        if parsed.dialect.percent_ends_command:  # one that is not escaped has its own warning
            command = unescape_percents(command)
    evaluator, lines = _DateTestEvaluator(reading, zone, after), calendars_of(parsed.timing)
    try:
        if len(command) > _LONGEST_COMMAND or not 0 < len(lines) <= _MOST_LINES:
            raise NotUnderstoodError
        script = parse_script(command)
        narrowed = tuple(each for line in lines for each in evaluator.narrow(line, script))
    except NotUnderstoodError:
        if not (evaluator.has_date_test or looks_like_date_test(command)):
            return reading
        job = replace(job, is_conditional=True)
    else:
        if narrowed != lines:
            parsed = replace(parsed, timing=combine_calendars(narrowed), untested=parsed)
    remarks = (
        (*job.remarks, *evaluator.remarks.values()) if evaluator.has_date_test else job.remarks
    )
    return replace(reading, parsed=parsed, job=replace(job, remarks=remarks))


class _DateTestEvaluator:
    """Finds the days on which a shell command's condition on `date` lets its job run.

    It also collects remarks on pitfalls of that condition.
    """

    def __init__(self, reading: Reading, zone: ZoneInfo, after: datetime) -> None:
        self.dialect, self.zone, self.after = reading.parsed.dialect, zone, after
        self.environment = dict(reading.job.environment)
        self.has_date_test = False
        self.remarks: dict[str, Remark] = {}

    def narrow(self, line: Calendar, script: Script) -> list[Calendar]:
        days = days_to_try(line, self.after.date())
        if len(days) < 2 or not line.runs_a_day or line.years:
            raise NotUnderstoodError
        year, times = date.fromordinal(days[0]).year, line.times_of_day()
        seasons = [datetime(year, *day, tzinfo=UTC) for day in _SEASONS]
        chosen, expander = self._evaluate(script, days, times[0], seasons[0])
        if expander.tests_files:
            without_files, _ = self._evaluate(script, days, times[0], seasons[0], files_exist=False)
            if without_files not in ([], chosen):
                raise NotUnderstoodError
        # A test that counts seconds, or reads another zone's clock, must choose the same days at
        # every time of day and in every season. A job may start late within its minute.
        if zones := expander.date.other_zones:
            distinct = {tuple(offset_at(z, at) for z in (self.zone, *zones)): at for at in seasons}
            latest = times[-1] - times[-1] % MINUTE + MINUTE - 1
            for time, season in product({*times[:2], latest}, distinct.values()):
                if self._evaluate(script, days, time, season)[0] != chosen:
                    raise NotUnderstoodError
        # A name that never matches is in another language, and may match on the job's machine.
        if "date-test-locale" in self.remarks and len(chosen) in (0, len(days)):
            is_one_weekday = len({day % WEEK for day in days}) == 1
            if not (chosen and is_one_weekday):
                raise NotUnderstoodError
        if not (found := fit_calendars(line, days, chosen, expander.date.numberings)):
            raise NotUnderstoodError
        for time in {times[0], times[-1]} if expander.date.may_slip else ():
            if not HOUR <= time < DAY - HOUR:
                slipped, _ = self._evaluate(script, days, time, seasons[0], slips=True)
                if wrong := set(slipped) ^ set(chosen):
                    self._note("date-test-clock-change", day=str(date.fromordinal(min(wrong))))
        if isinstance(rhythm := found[0].rhythm, YearCount):
            self._note_uneven_year(rhythm, chosen)
        return found

    def _evaluate(
        self,
        script: Script,
        days: list[int],
        time: int,
        season: datetime,
        files_exist: bool = True,
        slips: bool = False,
    ) -> tuple[list[int], Expander]:
        program = DateProgram(days, self.zone, time, season, slips)
        expander = Expander(program, self.environment, files_exist)
        shell = self.environment.get("SHELL") or ("ash" if self.dialect.has_busybox_tools else "sh")
        interpreter = Interpreter(expander, days, shell.rpartition("/")[2])
        try:
            chosen = interpreter.job_days(script)
        finally:
            self.has_date_test |= interpreter.has_date_test
            if interpreter.bashisms:
                self._note("date-test-needs-bash", syntax=interpreter.bashisms[0])
            if expander.reads_octal:
                self._note("date-test-octal")
            if not all(map(_ENGLISH.fullmatch, program.locales)):
                self._note("date-test-locale")
            if program.needs_gnu and self.dialect.has_busybox_tools:
                self._note("date-test-needs-gnu")
        is_foreign = not all(map(_ENGLISH.fullmatch, program.locales - {""}))
        if is_foreign or not interpreter.has_date_test:
            raise NotUnderstoodError
        return chosen, expander

    def _note(self, code: str, **values: str) -> None:
        self.remarks[code] = Remark(code, values)

    def _note_uneven_year(self, rhythm: YearCount, chosen: list[int]) -> None:
        """Add a remark if a test such as "every other week" loses its even spacing at a New Year.

        For example, odd week 53 is followed by odd week 1. `rhythm` is the test of week or day
        numbers, and `chosen` holds the days that pass it, as `date` ordinals.
        """
        period = rhythm.step * (1 if rhythm.numbering == "j" else WEEK)
        if day := next((day for day in chosen if not rhythm.includes(day + period)), None):
            self._note("date-test-new-year", year=str(date.fromordinal(day + 183).year))
