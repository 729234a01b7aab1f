"""Every kind of file, and which of them a path and its bytes call for."""

import re
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from explainer.extract.job import Product

_PACKAGES = ("explainer.extract.products",)
# A template of a kind of file is read as that kind.
_TEMPLATES = (
    *("j2", "jinja", "jinja2", "erb", "tpl", "tmpl", "tftpl", "gotmpl", "template", "in"),
    *("example", "sample", "dist"),
)
_PROSE = r"(?:readme(?:\.txt)?|[^/]*\.(?:md|rst|adoc|html)|\.placeholder|\.gitkeep|\.gitignore)$"


class Kinds:
    def __init__(self, kinds: Iterable[Product]) -> None:
        self.all = sorted(kinds, key=lambda kind: kind.is_fallback)
        self._by_extension: dict[str, list[Product]] = {}
        self._by_name: list[tuple[re.Pattern[str], Product]] = []
        for kind in self.all:
            for glob in filter(_is_extension, kind.paths):
                self._by_extension.setdefault(glob[2:], []).append(kind)
            if names := [glob for glob in kind.paths if not _is_extension(glob)]:
                self._by_name.append((re.compile(f"/(?:{_any_of(names)})$"), kind))
        # A quick filter: most paths have no part of any kind's name, and skip the patterns.
        names = [glob for kind in self.all for glob in kind.paths if not _is_extension(glob)]
        marks = {max(re.split(r"[*/]", glob), key=len) for glob in names}
        self._marks = re.compile("|".join(map(re.escape, marks)) or "(?!)")

    def of_path(self, path: str) -> list[Product]:
        path = "/".join(["", *path[-500:].lower().rsplit("/", 3)[-3:]])
        stem, _, extension = path.rpartition(".")
        if extension in _TEMPLATES and (kinds := self.of_path(stem)):
            return kinds
        kinds = self._by_extension.get(extension, [])
        if self._marks.search(path) and not re.search(f"/{_PROSE}", path):
            named = [kind for pattern, kind in self._by_name if pattern.search(path)]
            return [kind for kind in self.all if kind in named or kind in kinds]
        return kinds

    def path_pattern(self) -> str:
        """One regex for all the paths that some kind reads, for the pre-commit hook."""
        globs = sorted({glob for kind in self.all for glob in kind.paths})
        extensions = "|".join(glob[2:] for glob in globs if _is_extension(glob))
        names = _any_of(glob for glob in globs if not _is_extension(glob))
        pattern = (
            rf"^(?!.*(?:^|/){_PROSE}).*(?:\.(?:{extensions})|(?:^|/)(?:{names}))"
            rf"(?:\.(?:{'|'.join(_TEMPLATES)}))*$"
        )
        return "\n".join(["(?xi)", *re.findall(r".{1,90}(?:\||$)", pattern)])


@cache
def known_kinds() -> Kinds:
    modules = (
        import_module(module.name)
        for package in _PACKAGES
        for module in iter_modules(import_module(package).__path__, f"{package}.")
    )
    values = (value for module in modules for value in vars(module).values())
    return Kinds(dict.fromkeys(value for value in values if isinstance(value, Product)))


def without_template_ending(path: str) -> str:
    stem, _, extension = path.rpartition(".")
    return stem if extension.lower() in _TEMPLATES else path


def mentioned_in(content: bytes, kinds: list[Product]) -> list[Product]:
    """The cheap test: most files of a repository have none of their kinds' words."""
    content = content.lower()
    if b"\0" in content[:12]:
        content = content.replace(b"\0", b"")  # UTF-16 is refused, but not passed over
    if not any(word in content for word in _stems(*kinds)):
        return [kind for kind in kinds if not kind.words]
    present = cache(lambda word: word.encode() in content)
    return [kind for kind in kinds if not kind.words or any(map(present, kind.words))]


@cache
def _stems(*kinds: Product) -> list[bytes]:
    """The kinds' words, less those that hold another of them."""
    words = {word for kind in kinds for word in kind.words}
    return [word.encode() for word in words if not any(each in word for each in words - {word})]


def _is_extension(glob: str) -> bool:
    return glob.startswith("*.") and glob[2:].isalnum()


def _any_of(globs: Iterable[str]) -> str:
    return "|".join(re.escape(glob).replace(r"\*", "[^/]*") for glob in globs)
