"""Finds the jobs of the Ruby gem whenever, such as `every :day, at: "4:20 am" do ... end`.

The tests compare the crontab lines that we work out with those that whenever 1.0.0 writes.
"""

import re
from collections.abc import Iterator
from math import ceil

from msgspec import Struct
from msgspec.structs import replace

from explainer.errors import ScheduleError
from explainer.extract.crontabs.programs import main_program_name
from explainer.extract.job import Job, Zone, mark_unsupported
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.shell import looks_like_date_test
from explainer.extract.source.jobs import code_product, job_from_code
from explainer.extract.source.languages import RUBY
from explainer.extract.source.source import Code, Source
from explainer.extract.source.values import evaluate_string, resolved
from explainer.syntax.fields import FULL_NAMES

_EVERY = lazy_regex(r"(?m)^([ \t]*+)every\b[ (]")
_BLOCK_START = lazy_regex(r"\)?\s*+(?:\bdo\b|(?<=\) )\{|(?<=\))\{)")
_AT = lazy_regex(r"(?:at:|:at\s*+=>)")
_TASK = lazy_regex(r"""\b(rake|runner|command|script|\w++)[ (]\s*+["']([^\n"']*+)""")
_MINUTES = {"minute": 1, "hour": 60, "day": 1440, "week": 10_080, "month": 43_200, "year": 525_960}
_DURATION = lazy_regex(rf"(?::|(\d{{1,6}})\.)({'|'.join(_MINUTES)})s?")
_ALIAS = lazy_regex(r":(reboot|yearly|annually|monthly|weekly|daily|midnight|hourly)")
_WEEKDAYS = {"weekday": "1-5", "weekend": "6,0"} | {
    name[:3]: str(number) for number, name in enumerate(FULL_NAMES[:7])
}
_CLOCK = lazy_regex(r"(\d\d?)(?:[:.](\d\d)(?::00)?)? ?(?:([ap])\.?m?\.?)?")
_CRON_ZONE = lazy_regex(r"""(?m)^[ \t]*+env[ (]["':]CRON_TZ["']?, *+(?:["']([\w/+-]++)["'])?""")


class _Clock(Struct, frozen=True):
    hour: int
    minute: int


def read(source: Source) -> Iterator[Job]:
    if source.file.path and not ("schedule" in source.file.path or source.has("[Ww]henever")):
        return
    zone = Zone(found[1], variable="CRON_TZ") if (found := _CRON_ZONE.search(source.text)) else None
    for every in _EVERY.finditer(source.masked):
        block = _BLOCK_START.search(source.masked, every.end(), every.end() + 1000)
        is_bare = not block and source.is_fragment  # only the first line was pasted
        arguments = source.code(every.end(), block.start() if block else len(source.text))
        if not (block or is_bare) or (is_bare and "\n" in arguments.masked):
            continue
        period, *options = arguments.split(",")
        # In a paste, "every day at 5" is English and `every 5.minutes` is Ruby.
        if source.is_fragment and not re.match(r'[:"\[]|\d++\.[a-z]', period.masked):
            continue
        body = source.text[block.end() : block.end() + 1000] if block else ""
        tasks = re.split(r"(?m)^[ \t]*+end\b", re.sub(r"(?m)^\s*+#.*", "", body))[0]
        name, is_conditional = _task_name(tasks), looks_like_date_test(tasks)
        for job in _jobs(arguments, period, options):
            yield replace(job, zone=zone, name=name, is_conditional=is_conditional)


def _task_name(body: str) -> str | None:
    """Name the first task in an `every` block, without arguments: `tidy` for `rake "tidy[x]"`."""
    if not (task := _TASK.search(body)):
        return None
    if task[1] == "command":
        return main_program_name(task[2])
    name = re.match(r"[A-Za-z][\w:./-]*+(?![=\w])", task[2])
    return name[0] if name and task[1] in ("rake", "runner", "script") else task[1]


def _jobs(arguments: Code, period: Code, options: list[Code]) -> Iterator[Job]:
    """Yield a job for each crontab line that the whenever gem writes for one `every` block.

    `arguments` is the code of all the arguments of `every`, `period` is the first, such as `1.day`,
    and `options` are the others, such as `at: "4:30 am"`.
    """
    marks = ((option, option.match(_AT)) for option in options)
    at = next((option.source.code(mark.end(), option.end) for option, mark in marks if mark), None)
    if re.match(r"[\d*@]\S*+(?: |$)", text := evaluate_string(period) or ""):
        yield job_from_code(period, text, "unix", value=resolved(period))
        return
    try:
        lines = [_crontab_line(each, time) for each in _list_items(period) for time in _times(at)]
    except ScheduleError as error:
        job = job_from_code(arguments, None, "unix")
        yield mark_unsupported(job) if error.code == "own-syntax" else job
        return
    for line in _merge_lines(lines):
        job = job_from_code(arguments, line, "unix", respell=lambda new: f'"{new}"')
        yield replace(job, joins_neighbours=not arguments.source.file.path and len(lines) > 1)


def _list_items(code: Code) -> list[str]:
    """Split a Ruby array or comma-separated string into items; raise ScheduleError if unknown.

    An item that is a string is returned with a leading `"`, to tell it from a symbol or a number.
    """
    code = resolved(code)
    source, masked = code.source, code.masked
    if words := re.fullmatch(r"%([wi])[\[(]([\w :]++)[\])]", masked):
        return [f":{word}" if words[1] == "i" else f'"{word}' for word in words[2].split()][:60]
    if masked.startswith("[") and source.closing_bracket(code.start) == code.end - 1:
        items = source.code(code.start + 1, code.end - 1).split(",")[:60]
        return [each for item in items if item.masked[:1] not in "[" for each in _list_items(item)]
    if code.is_string and (text := evaluate_string(code)):
        return [f'"{part.strip()}' for part in text.lower().split(",")][:60]
    if re.fullmatch(r":\w++|\d++(?:\.[a-z]++)?", masked):
        return [masked]
    raise ScheduleError("placeholder")


def _times(at: Code | None) -> list[_Clock | int]:
    if not at:
        return [0]
    return [
        int(each) if each.isdigit() else _parse_time(each, at.source) for each in _list_items(at)
    ]


def _parse_time(written: str, source: Source) -> _Clock:
    """Parse a time of day as Ruby's Chronic gem does: `4:30` is 16:30, but `04:30` is not.

    `written` starts with a `"`. `source` is checked for Chronic options. Raises ScheduleError if
    the time is not supported.
    """
    text = {"noon": "12pm", "midnight": "12am"}.get(written[1:].lower(), written[1:].lower())
    found = _CLOCK.fullmatch(text)
    if not (found and (found[2] or found[3])):
        raise ScheduleError("own-syntax")
    hour, minute = int(found[1]), int(found[2] or 0)
    # A 24-hour time may have a needless `am` or `pm`, but not one that contradicts it.
    if hour > (12 if found[3] == "a" else 23) or minute > 59 or (found[3] == "p" and not hour):
        raise ScheduleError("own-syntax")
    if found[3]:
        return _Clock(hour % 12 + 12 * (found[3] == "p"), minute)
    if text[0] == "0" or hour > 12 or source.has(r"hours24(?::| *=>) *true"):
        return _Clock(hour, minute)
    if source.has("chronic_options"):
        raise ScheduleError("own-syntax")
    return _Clock(hour + 12 * (hour < 6), minute)


def _crontab_line(period: str, at: _Clock | int) -> str:
    """Build the cron expression for a whenever period, such as `2.hours`, and one `at:` value.

    Raises ScheduleError if the combination is not supported. `at` is a time of day or a number in
    the next smaller unit, such as the minute for `1.hour`.
    """
    clock = at if isinstance(at, _Clock) else _Clock(0, 0)
    if (alias := _ALIAS.fullmatch(period)) and at == 0:
        return f"@{alias[1]}"
    duration = _DURATION.fullmatch(period)
    if not duration:
        days = next((days for name, days in _WEEKDAYS.items() if name in period.lower()), None)
        if days is None or alias:
            raise ScheduleError("own-syntax")
        return f"{clock.minute} {clock.hour} * * {days}"
    minutes = int(duration[1] or 1) * _MINUTES[duration[2]]
    # A number for `at` counts in the next smaller unit: minutes within an hour, and so on.
    number = at if isinstance(at, int) else None
    if 0 < minutes < _MINUTES["hour"] and number is not None:
        return f"{_steps(minutes, 59, number)} * * * *"
    if _MINUTES["hour"] <= minutes < _MINUTES["day"]:
        return f"{number or clock.minute} {_steps(minutes // 60, 23, 0)} * * *"
    if _MINUTES["day"] <= minutes < _MINUTES["month"]:
        return f"{clock.minute} {number or clock.hour} {_steps(minutes // 1440, 31, 1)} * *"
    if _MINUTES["month"] <= minutes < _MINUTES["year"]:
        return f"{clock.minute} {clock.hour} {number or 1} {_steps(minutes // 43_200, 12, 1)} *"
    if minutes == _MINUTES["year"]:
        return f"{clock.minute} {clock.hour} 1 {number or 1} *"
    raise ScheduleError("own-syntax")


def _steps(step: int, top: int, first: int) -> str:
    """Write a cron field for "every `step`", from `first` to `top`, as the whenever gem does.

    A large step is a single value: `every 45.minutes` becomes minute 45 of each hour.
    """
    if step == 1 or step > ceil(top / 2):
        return "*" if step == 1 else str(step)
    count = int(top / step + 0.5) + (first == 0)
    if first == 0 and (top + 1) % step:
        first = step
    return ",".join(map(str, range(first, top + 1, step)[:count]))


def _merge_lines(lines: list[str]) -> list[str]:
    """Merge cron lines that differ in only one field, as the whenever gem does."""
    rows = [line.split(" ") for line in dict.fromkeys(lines)]
    for field in range(5):
        groups: dict[tuple[str, ...], list[str]] = {}
        for row in rows:
            is_open = len(row) == 5 and row[field] != "*"
            key = (*row[:field], "", *row[field + 1 :]) if is_open else tuple(row)
            if key in groups:
                groups[key][field] += f",{row[field]}"
            else:
                groups[key] = row
        rows = list(groups.values())
    return [" ".join(row) for row in rows]


PRODUCT = code_product(read, (RUBY,), ("every ", "every("), ("every ", "every("))
