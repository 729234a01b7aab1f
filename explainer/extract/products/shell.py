"""Finds the jobs that a shell script writes to a crontab."""

from collections.abc import Iterator

from explainer.extract.crontabs.containers import DOCKERFILES, daemon_of
from explainer.extract.crontabs.daemons import daemon_in, daemon_of_paste
from explainer.extract.crontabs.scripts import jobs_written_by
from explainer.extract.file import File
from explainer.extract.formats import SCRIPTS
from explainer.extract.job import Job, Product


def read(file: File) -> Iterator[Job]:
    images = (
        each.parsed(daemon_of) for each in file.nearest(*DOCKERFILES) if file.name in each.text
    )
    daemon = next(images, None) or daemon_in("", file.text)
    is_open = daemon.is_assumed and not file.path
    yield from jobs_written_by(file.text, 1, daemon_of_paste(file.text) if is_open else daemon)


PRODUCT = Product(SCRIPTS, ("cron",), read)
