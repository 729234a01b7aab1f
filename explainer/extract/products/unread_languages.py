"""Languages that have no reader. A file that seems to hold a schedule is named as skipped."""

import re

from explainer.errors import ScheduleError
from explainer.extract.file import File
from explainer.extract.guessing import may_hold_cron
from explainer.extract.job import Job, Product
from explainer.extract.line_shapes import looks_like_schedule

_STRING = re.compile(r"""["'`>]([\d*@cr][^"'`<\n]{4,200}+)(?=["'`<])""")
_EXTENSIONS = "go rs ex exs erl scala clj swift dart lua pl ps1 fs vb nix bicep jsonnet cue xml sls"


def read(file: File) -> list[Job]:
    if may_hold_cron(file.text) and any(map(looks_like_schedule, _STRING.findall(file.text))):
        raise ScheduleError("no-reader")
    return []


PRODUCT = Product(tuple(f"*.{each}" for each in _EXTENSIONS.split()), ("cron", "schedul"), read)
