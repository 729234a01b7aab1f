"""Shell scripts that write a crontab or a timer, or give a command a `--schedule`."""

import re
from collections.abc import Iterator

from explainer.extract.crontabs.containers import DOCKERFILES, daemon_of
from explainer.extract.crontabs.daemons import daemon_in
from explainer.extract.crontabs.scripts import jobs_written_by
from explainer.extract.file import File
from explainer.extract.fragments import scanned
from explainer.extract.job import Job, Product

_SCHEDULE = re.compile(r"""OnCalendar=|[^#]*--schedule[\w-]*+[= ]["'](?:@|rate\(|[^"']*[*?])""")


def read(file: File) -> Iterator[Job]:
    images = (
        each.parsed(daemon_of) for each in file.nearest(*DOCKERFILES) if file.name in each.text
    )
    if "cron" in file.text:
        yield from jobs_written_by(file.text, 1, next(images, None) or daemon_in("", file.text))
    for found in scanned(file) if file.has("--schedule", "[Timer]") else ():
        if _SCHEDULE.match(file.lines[found.line - 1]):
            yield found


PRODUCT = Product(
    ("*.sh", "*.bash", "makefile"),
    ("cron", "--schedule", "oncalendar"),
    read,
    re.compile(r"#!.*sh\b").match,
)
