"""The schedules of one file: by the kinds that its name calls for, or else by its content."""

from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from explainer.errors import ScheduleError
from explainer.extract import MAX_PASTE
from explainer.extract.file import MAX_FILE, File, Project
from explainer.extract.fragments import as_found
from explainer.extract.job import Job, Product
from explainer.extract.locating import find_candidates
from explainer.extract.registry import known_kinds, mentioned_in


def read_file(content: bytes, path: str, project: Project | None) -> tuple[File | None, list[Job]]:
    """No path stands for a paste or standard input. Raises ScheduleError if it cannot be read."""
    if len(content) > MAX_FILE:
        raise ScheduleError("file-too-large", limit=MAX_FILE)
    kinds = known_kinds().of_path(path)
    if kinds and not (kinds := mentioned_in(content, kinds)):
        return None, []
    file = File(path, content.decode(errors="replace"), project)
    if "\0" in file.text[:8000]:  # as git tells a binary file
        raise ScheduleError("not-text")
    try:
        found = _read_as(file, kinds) if kinds else _schedules_in_unnamed(file)
    finally:
        file.forget()
    if path and not kinds and not found:
        raise ScheduleError("no-reader")
    return file, found


def schedules_in(file: File, path: str, is_wanted: Callable[[Product], bool] = bool) -> list[Job]:
    """The file's schedules, read as if it had this path. Raises ScheduleError if unreadable."""
    kinds = list(filter(is_wanted, known_kinds().of_path(path)))
    return _read_as(file, mentioned_in(file.text.encode(), kinds))


def _read_as(file: File, kinds: list[Product]) -> list[Job]:
    """The schedules that these kinds find in the file, in line order."""
    try:
        found = [each for kind in kinds if not kind.is_fallback for each in kind.read(file)]
        file.taken = {each.line for each in found if not _place(file, each)[0]}
        # All of a JSON file may be on one line, and there only the text tells values apart.
        if is_one_line := file.text.startswith(("{", "[")) and "\n" not in file.text.rstrip():
            file.taken = set()
        last = [each for kind in kinds if kind.is_fallback for each in kind.read(file)]
    except RecursionError:
        raise ScheduleError("too-deep") from None
    texts = {bare(each.text) for each in found} if last else ()
    if last and is_one_line:
        texts = {part for text in texts for part in (text, text.rpartition(" ")[0])}  # less a zone
    places = (_place(file, each) for each in found if not is_one_line or each.error)
    lines = set(places) if last else ()
    found += [
        replace(each, is_spare=True)
        for each in last
        if _place(file, each) not in lines and bare(each.text or "?") not in texts
    ]
    return sorted(found, key=lambda each: _place(file, each))


def bare(text: str | None) -> str:
    """The text without `cron(...)` or extra spaces, for matching a value to its schedule."""
    return " ".join((text or "").removeprefix("cron(").removesuffix(")").split())


def _place(file: File, found: Job) -> tuple[str, int]:
    return "" if not found.file or found.file.path == file.path else found.file.path, found.line


def _schedules_in_unnamed(file: File) -> list[Job]:
    """A paste, standard input, or a file whose name says nothing."""
    found = None
    for kind in known_kinds().all:
        if not found and kind.looks_like and kind.looks_like(file.text):
            with suppress(ScheduleError):
                found = schedules_in(file, kind.paths[0].replace("*", "unnamed"))
    if found is not None and len(file.text) > MAX_PASTE:
        return found
    # A fragment may have lost the lines that tell its kind.
    pieces = as_found(file, find_candidates(file.text, None))
    return found if found and _worth(found) >= _worth(pieces) else pieces


def _worth(found: list[Job]) -> tuple[bool, int]:
    return any(each.dialect for each in found), len(found)
