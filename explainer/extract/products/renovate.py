"""Renovate. Its cron is a window in which it may act, and both day fields must match."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from explainer.dialects import DIALECTS
from explainer.errors import ScheduleError
from explainer.extract.configs import borrowed, schedule_at
from explainer.extract.file import File
from explainer.extract.formats import JSON, documents, mappings
from explainer.extract.job import Job, Product

_MARK = re.compile(
    r"""renovate(?:bot|"\s*+:\s*+\{)|["']config:(?:recommended|base|best-practices)["']"""
    r"|\b(?:packageRules|automergeSchedule|lockFileMaintenance)\b"
)


def read(file: File) -> Iterator[Job]:
    # Among pasted JSON, only Renovate's has both a list to extend and a list of schedules.
    is_own = "renovate" in file.own_path.lower() if file.path else file.has('"extends": [')
    if not (is_own or _MARK.search(file.text)):
        return
    # A `spec` is that of the CronJob that starts Renovate.
    for owner in (each for each in mappings(file) if each.key != "spec"):
        for node in (*owner["schedule"].items, *owner["automergeSchedule"].items):
            if not re.match(r"[\d*][\d*,/-]*+ +[\d*]", node.word):
                continue  # English, such as `before 5am`
            # Croner takes every form that Quartz has, with a crontab's numbers.
            syntax = replace(DIALECTS["spring"].syntax, question_mark="anywhere")
            dialect = borrowed(
                "unix", "Renovate", day_rule="both", syntax=syntax, follows_clock=None
            )
            top = documents(file)[0]
            zone = owner["timezone"] or (top["renovate"] or top)["timezone"]
            found = schedule_at(node, dialect, zone, is_window=True)
            minute, _, rest = (found.text or "*").partition(" ")
            error = None if minute == "*" else ScheduleError("window-minute", fix=f"* {rest}")
            yield replace(found, error=error)


PRODUCT = Product((*JSON, ".renovaterc"), ("schedul",), read)
