"""systemd's timers, and the drop-ins that add to them."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from explainer.errors import ScheduleError
from explainer.extract.file import File
from explainer.extract.job import Job, Product, Remark
from explainer.extract.placeholders import PLACEHOLDER, default_in

_LINE = re.compile(
    r"(?m)^[ \t]*+(?:\[(?P<section>[\w-]++)\]|(?P<key>(?i:OnCalendar)|On\w+Sec)"
    r"[ \t]*+(?P<equals>=?)[ \t]*+(?P<value>(?:[^\n\\]|\\(?:\n(?:[ \t]*+[#;].*+\n)*+)?)*+))"
)


def read(file: File) -> list[Job]:
    found, resets = file.parsed(_own_schedules)
    is_drop_in = file.folder.endswith(".timer.d")
    unit = file.folder.rpartition("/")[2][:-2] if is_drop_in else file.name
    later = file.beside("*.conf" if is_drop_in else f"{unit}.d/*.conf")
    if any(
        each.parsed(_own_schedules)[1] for each in later if not is_drop_in or each.name > file.name
    ):
        return [replace(each, disabled=True) for each in found]
    if is_drop_in and found and not resets:
        timer = next(file.beside(f"../{unit}"), None)
        earlier = [each for each in file.beside("*.conf") if each.name < file.name]
        parts = [each.parsed(_own_schedules) for each in (*filter(None, [timer]), *earlier)]
        # A timer that is not here is the system's, and nearly all of those have a schedule.
        has_schedule = timer is None
        for its_own, its_resets in parts:
            has_schedule = bool(its_own) or (has_schedule and not its_resets)
        if has_schedule:
            return [replace(found[0], remarks=(Remark("drop-in-adds"),)), *found[1:]]
    return found


def _own_schedules(file: File) -> tuple[list[Job], bool]:
    """The file's schedules after its last reset, and whether it resets earlier files' too."""
    standing: list[Job] = []
    cleared: list[Job] = []
    faults, resets = [], False
    for line, section, setting in _settings(file):
        value = re.sub(r"\\\n(?:\s*+[#;].*\n)*", " ", setting["value"]).strip()
        is_calendar = setting["key"].lower() == "oncalendar"
        found = Job(line, _known(value), "systemd", name=file.name)
        if is_calendar and (setting["key"] != "OnCalendar" or not setting["equals"]):
            faults.append(replace(found, text=None, error=ScheduleError("unreadable-line")))
        elif section != "Timer":
            error = ScheduleError("misplaced-setting", example="[Timer]")
            faults += [replace(found, error=error)] * bool(is_calendar and value)
        elif not value:
            # An empty value for any of a timer's settings clears them all.
            cleared, standing, resets = cleared + standing, [], True
        elif is_calendar:
            standing.append(found)
    lost = (replace(each, disabled=True, remarks=(Remark("timer-reset"),)) for each in cleared)
    return faults + (standing or list(lost)), resets


def _settings(file: File) -> Iterator[tuple[int, str | None, re.Match[str]]]:
    section = None if file.path else "Timer"  # a paste may leave out the heading
    for found in _LINE.finditer(file.text):
        section = found["section"] or section
        if found["key"]:
            yield file.line_at(found.start("key")), section, found


def _known(value: str) -> str | None:
    if "%" not in value and not PLACEHOLDER.search(value):
        return value
    return default[0] if (default := default_in(value)) else None


PRODUCT = Product(
    ("*.timer", "*.timer.d/*.conf"), ("oncalendar",), read, re.compile(r"(?m)^\[Timer\]").search
)
