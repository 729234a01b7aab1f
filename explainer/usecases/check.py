"""The `check` use case: finds and checks every schedule in a text or in any number of files."""

import os
import re
from codecs import BOM_BE, BOM_LE
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import cache

from msgspec import Struct

from explainer.check.report import Fault, Finding, Report, Skipped
from explainer.check.timeline import TimelineJob, build_timeline
from explainer.diagnose.job_runs import JobRuns
from explainer.diagnose.warnings.job_facts import list_facts
from explainer.dialects import DialectName
from explainer.errors import ScheduleError
from explainer.extract.characters import clean
from explainer.extract.file import File, Project
from explainer.extract.job import Job
from explainer.extract.reader import normalize_schedule, read_file
from explainer.extract.registry import known_products
from explainer.usecases.arguments import normalize_arguments
from explainer.usecases.findings import CheckOptions, Examiner

MAX_TEXT = 1_000_000
MAX_SCHEDULES = 2_000
_PLAIN_JOB = r"(?m)^(?:[\d*][\d*,/-]{0,50}+[ \t]{1,9}+){2}\*"


def check_text(
    text: str,
    filename: str | None = None,
    dialect: DialectName | str | None = None,
    timezone: str | None = None,
    view_timezone: str | None = None,
    locale: str | None = None,
    after: datetime | str | None = None,
    clock: str | None = None,
) -> Report:
    """Find and check every schedule in a file's text or, without a `filename`, in pasted text.

    A bad schedule is reported as a finding. `ScheduleError` is raised only for a bad argument, or
    for text that is over a limit.
    """
    options = normalize_arguments(
        dialect=dialect,
        timezone=timezone,
        view_timezone=view_timezone,
        locale=locale,
        after=after,
        clock=clock,
    )
    checker = Checker(CheckOptions(**options))
    checker.check_text(**normalize_arguments(text=text, filename=filename))
    return checker.report()


_Value = tuple[str, str | None]  # a path, and the text of a value in that file


class CheckedJob(Struct, frozen=True, gc=False):
    finding: Finding
    job: str | None = None  # identifies the job: its command, or else its name
    runs: JobRuns | None = None  # None if they are not known
    is_plain: bool = False  # its expression, dialect and zone say all about it
    # For a value that looks like a schedule but has no known user, its path and text. It is dropped
    # from the report if another file's job turns out to use it.
    spare: _Value | None = None
    is_guess: bool = False  # no product was seen to use the value
    # The paths of the files whose `spare` value this job may use, and that value's text.
    uses: tuple[tuple[str, ...], str | None] = ((), None)
    # Identifies the job's source, so that it is reported once when two files lead to it, as a
    # template and its values do, or a symbolic link.
    place: tuple[object, ...] = ()


class Checker:
    """Collects the findings of any number of files. A bad option raises ScheduleError."""

    def __init__(self, options: CheckOptions, wants_links: bool = False) -> None:
        self._wants_links = wants_links
        self._examiner = Examiner(options)
        self.words, self.explain_error = self._examiner.words, self._examiner.explain_error
        self._entries: list[CheckedJob] = []
        self._used_from: defaultdict[str | None, set[str]] = defaultdict(set)  # paths, by value
        self.skipped: list[Skipped] = []
        self.files_seen = 0
        self._reported: set[object] = set()

    def __len__(self) -> int:
        return len(self._entries)

    @property
    def findings(self) -> list[Finding]:
        return [entry.finding for entry in self.entries]

    @property
    def entries(self) -> list[CheckedJob]:
        return [each for each in self._entries if not (each.spare and self._is_used(*each.spare))]

    def _is_used(self, path: str, value: str | None) -> bool:
        return path in self._used_from.get(value, ())

    def report(self) -> Report:
        examiner = self._examiner
        jobs = [
            TimelineJob(index, entry.runs, entry.finding.is_example)
            for index, entry in enumerate(self.entries)
            if entry.runs and not (entry.finding.disabled or entry.runs.is_window)
        ]
        timeline = build_timeline(jobs, examiner.after, examiner.view or examiner.zone)
        return Report(self.findings, timeline, self.skipped)

    def check_text(self, text: str, filename: str | None = None) -> None:
        if len(text) > MAX_TEXT:
            raise self.explain_error(ScheduleError("too-long", limit=MAX_TEXT))
        # Finding schedules takes time, so do not start on text that plainly has too many.
        if len(re.findall(_PLAIN_JOB, text)) > MAX_SCHEDULES:
            raise self.explain_error(ScheduleError("too-many-schedules", limit=MAX_SCHEDULES))
        if not filename:
            # A scheduler would get a file's typographic characters too; only a paste loses them.
            text = clean(text.replace("\r\n", "\n")).text
        path = (filename or "").replace("\\", "/")
        content = text.encode(errors="replace")
        for _ in self.check_content(content, path, filename or None, most=MAX_SCHEDULES):
            pass

    def check_content(
        self,
        content: bytes,
        path: str,
        name: str | None,
        project: Project | None = None,
        was_named: bool = True,
        most: int | None = None,
    ) -> Iterator[None]:
        """Check a file's content and record its findings, yielding after each to allow progress.

        `path` decides the kind of file, and `name` is what the report shows. `project` gives access
        to the files around it. `was_named` is False for a file that was only found in a folder.
        More than `most` jobs raise `ScheduleError`.
        """
        return self.add(self.examine(content, path, name, project, was_named, most))

    def add(self, results: Iterable[CheckedJob | Skipped]) -> Iterator[None]:
        """Record one file's results, skipping jobs that were already found through another file.

        This is a generator that yields after each result, so that the caller can show progress.
        """
        places = []
        for result in results:
            if isinstance(result, Skipped):
                self.skipped.append(result)
            elif not self._is_reported(result):
                self._entries.append(result)
                paths, value = result.uses
                self._used_from[value].update(paths)
                self._used_from[None].update(paths)
                places.append((result.place, result.is_guess))
            yield
        self._reported.update(places)

    def _is_reported(self, job: CheckedJob) -> bool:
        """Return whether a job at the same place in the same file was recorded already.

        A job that is certain is not hidden by an earlier one that was only a guess.
        """
        keys = {(job.place, False), (job.place, job.is_guess)}
        return bool(job.place and keys & self._reported)

    def examine(
        self,
        content: bytes,
        path: str,
        name: str | None,
        project: Project | None,
        was_named: bool,
        most: int | None = None,
    ) -> Iterator[CheckedJob | Skipped]:
        """Yield a result for each job in a file, or the reason why the file was not read.

        `path` decides the kind of file, and `name` is what the report shows. `was_named` is False
        for a file that was only found in a folder. More than `most` jobs raise `ScheduleError`.
        This changes nothing in the checker, so it can run in a worker process.
        """
        try:
            file, jobs = read_file(content, path, project, was_named)
        except ScheduleError as error:
            is_meant = was_named or any(
                not kind.words for kind in known_products().matching_path(path)
            )
            is_binary = error.code == "not-text" and content[:2] not in (BOM_LE, BOM_BE)
            if is_meant or not is_binary:
                is_error = is_meant and error.code in ("not-text", "file-too-large")
                yield from self.report_unread(error, name, is_error)
            return
        if most and len(jobs) > most:
            raise self.explain_error(ScheduleError("too-many-schedules", limit=most))
        if file and jobs:
            real_path = cache(os.path.realpath) if project else str
            for job in jobs:
                yield self._examine_job(job, file, name, real_path((job.file or file).path))

    def report_unread(
        self, error: ScheduleError, name: str | None, is_error: bool
    ) -> Iterator[CheckedJob | Skipped]:
        """Yield a `Skipped` record for the file `name`, which `error` kept from being read.

        With `is_error`, also yield a finding that fails the check.
        """
        name, reason = name and _encodable(name), self.explain_error(error).message
        yield Skipped(name, error.values.get("line", 1), error.code, reason)
        if is_error:
            yield CheckedJob(Finding(name, 1, "error", error=Fault(error.code, reason)))

    def _examine_job(self, job: Job, file: File, name: str | None, real_path: str) -> CheckedJob:
        home = job.file or file
        if name and home.path != file.path:
            way = os.path.relpath(home.path, file.folder)
            name = os.path.normpath(os.path.join(os.path.dirname(name), way))
        finding, case = self._examiner.examine(job, home, name and _encodable(name))
        zone = job.zone and job.zone.name
        value = (
            None if job.is_input else normalize_schedule(job.text)
        )  # None stands for any value of a file
        used = () if job.drop_if_used_elsewhere else file.looked_up
        return CheckedJob(
            finding,
            job=job.command or job.name,
            runs=case.job_runs if case else None,
            is_plain=bool(self._wants_links and case and not list_facts(case, self.words)),
            spare=(file.path, value) if job.drop_if_used_elsewhere else None,
            is_guess=job.guessed or job.is_input,
            uses=(tuple(used), value),
            place=(real_path, job.line, job.name, job.text, zone, job.zone_is_unknown),
        )


def _encodable(text: str) -> str:
    """Replace lone surrogates, which JSON and odd file names can hold but UTF-8 cannot encode."""
    return text.encode(errors="replace").decode()
