"""Opens a file as program source, and finds the other source files of its project."""

import re
from collections.abc import Iterator
from itertools import groupby
from posixpath import commonpath, normpath

from explainer.extract.deployment_files import program_folder
from explainer.extract.file import File
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.source.languages import ANY, BY_EXTENSION, FILE_HEADERS, PYTHON, Language
from explainer.extract.source.source import IMPORTS_END, Source, once_per_source

_TEST = lazy_regex(
    r"(?m)^(?:(?:import|from) (?:pytest|unittest)\b|(?:RSpec\.)?(?:describe|test|it)[( ][\"'`A-Z]"
    r"|[ \t]*+(?:@Test|\[(?:Fact|Theory|Test|TestMethod)\b)|class \w++ extends \w*TestCase"
    r"|class \w++\([\w.]*TestCase\):|func Test\w*+\(\w++ \*testing\.|  use [\w.]++(?<=Case)\b)"
)
_PYTEST_NAME = lazy_regex(r"(?:tests?|test_.*|.*_tests?)\.py")
_PYTEST_CASE = lazy_regex(r"(?m)^[ \t]*+(?:assert |self\.assert[A-Z_])")
_PYTHON_FUNCTION = lazy_regex(r"(?m)^[ \t]*+(?:async )?def \w++\(.*:$")
_INSTALLED = lazy_regex(r"/(?:site-packages|node_modules|vendor)/")
_PROGRAM_ROOT = ("manage.py", "pyproject.toml", "setup.py", "requirements.txt", "Pipfile")


def open_source(file: File) -> Source:
    """Return the file as a `Source` in its programming language, cached on the file."""
    return file.parsed(_open)


def _open(file: File) -> Source:
    """Create a file's `Source`, detecting the language from its extension or else its imports."""
    for extension in reversed(file.name.lower().split(".")[1:]):
        if extension in BY_EXTENSION:
            return Source(file, BY_EXTENSION[extension])
    if "```" in file.text:  # Markdown: there is prose around the code
        return Source(file, ANY, is_fragment=True)
    for language, header in FILE_HEADERS.items():
        if re.search(header, file.text[:IMPORTS_END], re.M):
            return Source(file, language, is_fragment=file.is_fragment)
    return Source(file, PYTHON if _PYTHON_FUNCTION.search(file.text) else ANY, is_fragment=True)


def read_as(source: Source, language: Language) -> Source:
    """Return the source reinterpreted as `language` if its own language is unknown."""
    return Source(source.file, language, is_fragment=True) if source.language is ANY else source


def is_test(file: File) -> bool:
    """Return True if the file is test code, judging by its imports, its content and its name."""
    is_pytest = _PYTEST_NAME.fullmatch(file.name) and _PYTEST_CASE.search(file.text)
    return bool(is_pytest or _TEST.search(file.text))


def is_compiled(file: File) -> bool:
    """Return True if a JavaScript file was compiled from TypeScript that is in the project."""
    if not file.name.endswith(".js"):
        return False
    for config in file.nearest("tsconfig.json"):
        found = re.search(r'"outDir"\s*+:\s*+"([^"]++)"', config.text)
        if found and file.path.startswith(output := normpath(f"{config.folder}/{found[1]}") + "/"):
            path = f"{file.path[len(output) : -3]}.ts"
            return any(config.beside(path, f"*/{path}"))
    return any(file.beside(f"{file.name[:-3]}.ts"))


def sources_using(home: Source, word: str) -> Iterator[Source]:
    """Yield the other files of `home`'s program and language that contain `word`, in any case."""
    if project := home.file.project:
        endings = tuple(f".{end}" for end, each in BY_EXTENSION.items() if each is home.language)
        for path in project.files_containing(
            endings, (word.lower(),), program_folder(home.file) or "/"
        ):
            is_wanted = path != home.file.path and not _INSTALLED.search(path)
            if is_wanted and (file := project.file(path)):
                yield open_source(file)


@once_per_source
def sources_extending(source: Source) -> list[Source]:
    """List the Django settings files that extend this one with `from .base import *`."""
    if source.language is not PYTHON or "settings" not in source.file.own_path:
        return []
    module = module_name(source)
    star = rf"from [\w.]*\b{re.escape(module)} import \*"
    return [
        each
        for each in sources_using(source, f"{module} import *")
        if each.has(star) and not re.match("test|ci\\b", each.file.name)
    ]


def module_name(source: Source) -> str:
    stem = source.file.name.partition(".")[0]
    return source.file.folder.rpartition("/")[2] if stem in ("__init__", "index") else stem


def sources_near(source: Source, *globs: str) -> Iterator[Source]:
    """Yield the source files that match the globs in this file's folder, then in each parent."""
    return map(open_source, source.file.nearest(*globs))


def sources_mentioning(source: Source, word: str, pattern: str) -> Iterator[list[Source]]:
    """Yield the Python files that contain `word` (in lower case) and match `pattern`.

    They come in groups, nearest directory first. A repository may hold several programs, each
    with its own settings, so only the source's own program is searched.
    """
    file = source.file
    root = next(file.nearest(*_PROGRAM_ROOT), None)
    others = (
        other
        for other in file.anywhere((".py",), word, root.folder if root else None)
        if "/site-packages/" not in other.path
        and re.search(pattern, other.text)
        and not is_test(other)
    )
    for _, group in groupby(others, lambda other: commonpath([other.path, file.path])):
        yield [open_source(other) for other in group]
