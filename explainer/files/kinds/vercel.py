"""Vercel's cron jobs."""

from collections.abc import Iterator

from explainer.files.configs import schedule_at
from explainer.files.kind import Found, Kind
from explainer.files.project import File
from explainer.files.trees import JSON, documents


def read(file: File) -> Iterator[Found]:
    for config in documents(file, '"crons"'):
        for job in config["crons"].items:
            if job["schedule"] and job["path"]:
                name = (job["path"].text or "").partition("?")[0]
                yield schedule_at(job["schedule"], "vercel", name=name)


KIND = Kind(JSON, ("crons",), read)
