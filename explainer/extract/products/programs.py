"""A file of program source, read by the same readers as a paste, with its project around it."""

import re
from collections.abc import Iterator
from itertools import groupby
from posixpath import basename, commonpath, dirname, splitext

from explainer.errors import ScheduleError
from explainer.extract.deployments import deployed_zone
from explainer.extract.file import File
from explainer.extract.job import Job, Product, Remark
from explainer.extract.source import languages
from explainer.extract.source.configuration import setting
from explainer.extract.source.readers import jobs_in_file
from explainer.extract.source.source import Project, Source

_LANGUAGES = {
    "py": languages.PYTHON,
    **dict.fromkeys(("js", "mjs", "cjs", "jsx", "ts", "tsx", "mts", "cts"), languages.JAVASCRIPT),
    "php": languages.PHP,
    **dict.fromkeys(("rb", "rake"), languages.RUBY),
    **dict.fromkeys(("cs", "csx"), languages.CSHARP),
    "java": languages.JAVA,
    **dict.fromkeys(("kt", "kts"), languages.KOTLIN),
    "sql": languages.SQL,
}
# A test's schedules never run, and some are wrong on purpose.
_TEST = re.compile(
    r"(?m)^(?:(?:import|from) (?:pytest|unittest)\b|(?:RSpec\.)?(?:describe|test|it)[( ][\"'`A-Z]"
    r"|[ \t]*+(?:@Test|\[(?:Fact|Theory|Test|TestMethod)\b)|class \w++ extends \w*TestCase)"
)
_LONGEST_LINES = 500  # a file whose average line is longer is minified
_MOST_MIGRATIONS = 50
_MANIFESTS = ("manage.py", "pyproject.toml", "setup.py", "requirements.txt", "Pipfile")


class _Around(Project):
    def __init__(self, file: File) -> None:
        self.file = file

    def near(self, *globs: str) -> Iterator[Source]:
        return map(source_of, self.file.nearest(*globs))

    def mentioning(self, word: str, pattern: str) -> Iterator[list[Source]]:
        # A repository may hold several programs, each with its own settings.
        manifest, path = next(self.file.nearest(*_MANIFESTS), None), self.file.path
        suffix = "." + path.rpartition(".")[2]
        others = (
            other
            for other in self.file.anywhere((suffix,), word, manifest.folder if manifest else None)
            if "/site-packages/" not in other.path
            and re.search(pattern, other.text)
            and not _TEST.search(other.text)
        )
        for _, circle in groupby(others, lambda other: commonpath([other.path, path])):
            yield [source_of(other) for other in circle]

    def later(self, word: str) -> list[Source]:
        file, own = self.file, _version(self.file.name)
        if not (own and file.project):
            return []
        paths = file.project.holding((splitext(file.name)[1],), (word,), file.folder)
        names = [basename(path) for path in paths if dirname(path) == file.folder]
        last = [name for name in sorted(names, key=_version) if _version(name) > own]
        return [source_of(each) for each in file.beside(*last[-_MOST_MIGRATIONS:])]

    def deployed_zone(self) -> str | None:
        return deployed_zone(self.file)

    def setting(self, name: str) -> str | None:
        return setting(self.file, name)


def _version(name: str) -> list[int]:
    """A migration's version, for sorting. Empty for a rollback."""
    found = re.match(r"V?(\d[\d._-]{0,30})(?!.*(?i:down|rollback|revert|undo)\.)", name)
    return [int(number) for number in re.findall(r"\d+", found[1])] if found else []


def source_of(file: File) -> Source:
    return file.parsed(_source)


def _source(file: File) -> Source:
    suffixes = reversed(file.name.lower().split("."))
    language = next((_LANGUAGES[each] for each in suffixes if each in _LANGUAGES), languages.ANY)
    return Source(file.text, language, _Around(file))


def schedules_in_program(file: File) -> list[Job]:
    if file.name.endswith("js") and len(file.text) > _LONGEST_LINES * (file.text.count("\n") + 20):
        return []  # a minified bundle: its sources are elsewhere
    jobs = jobs_in_file(source_of(file))
    if jobs and _TEST.search(file.text):
        return []
    return [
        Job(
            file.line_at(job.code.start),
            job.text if job.is_supported else None,
            job.dialect,
            job.zone,
            disabled=job.is_disabled,
            name=job.name,
            error=ScheduleError(job.refusal) if job.refusal else None,
            remarks=(Remark("zone-not-read", job.unread_zone),) if job.unread_zone else (),
            traits=job.traits,
            is_conditional=job.is_conditional,
            starts=job.starts,
            ends=job.ends,
        )
        for job in jobs
    ]


def _kind(extensions: str, *words: str) -> Product:
    return Product(tuple(f"*.{each}" for each in extensions.split()), words, schedules_in_program)


CSHARP = _kind("cs csx", "cron", "timertrigger", "recurringjob", "schedule")
JAVASCRIPT = _kind("js mjs cjs jsx ts tsx mts cts", "cron", "schedul", "repeat:")
JVM = _kind("java kt kts", "cron", "schedul")
PHP = _kind("php", "schedule", "artisan::")
PYTHON = _kind("py", "cron", "schedul")
RUBY = _kind("rb rake", "cron", "every ")
SQL = _kind("sql", "cron")
