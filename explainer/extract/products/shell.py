"""Finds the jobs that a shell script writes to a crontab."""

from collections.abc import Iterator

from explainer.extract.crontabs.containers import DOCKERFILES, dockerfile_daemon
from explainer.extract.crontabs.daemons import detect_daemon, guess_daemon_from_paste
from explainer.extract.crontabs.scripts import jobs_written_by_script
from explainer.extract.file import File
from explainer.extract.formats import SCRIPTS
from explainer.extract.job import Job, Product


def read(file: File) -> Iterator[Job]:
    images = (
        each.parsed(dockerfile_daemon)
        for each in file.nearest(*DOCKERFILES)
        if file.name in each.text
    )
    daemon = next(images, None) or detect_daemon("", file.text)
    is_open = daemon.is_assumed and not file.path
    yield from jobs_written_by_script(
        file.text, 1, guess_daemon_from_paste(file.text) if is_open else daemon
    )


PRODUCT = Product(SCRIPTS, ("cron",), read)
