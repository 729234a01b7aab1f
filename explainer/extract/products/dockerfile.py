"""Finds the jobs in the crontabs that a Dockerfile writes or copies into its image."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from explainer.extract.crontabs.containers import DOCKERFILES, dockerfile_daemon, installed_crontabs
from explainer.extract.crontabs.scripts import jobs_written_by_script
from explainer.extract.file import File
from explainer.extract.job import Job, Product
from explainer.extract.products import crontab


def read(file: File) -> Iterator[Job]:
    # A here-document after a bare RUN is a script, and not text that is written somewhere.
    script = re.sub(r"(?m)^RUN <<\S++$", "", file.text)
    yield from jobs_written_by_script(script, 1, file.parsed(dockerfile_daemon))
    for source, daemon in file.parsed(installed_crontabs):
        copied = next(file.nearest(source.replace("*", "")), None)
        if copied and not crontab.is_named_as_crontab(copied):
            yield from (replace(job, file=copied) for job in crontab.read(copied, daemon))


_PATHS = tuple({glob.lower() for glob in DOCKERFILES})
PRODUCT = Product(_PATHS, ("cron",), read, re.compile(r"(?m)^FROM [a-z$-]").search)
