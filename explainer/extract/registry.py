"""Lists the products, and picks those that may have jobs in a file by its path and contents."""

import re
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from explainer.extract.fallback.scope import is_searched
from explainer.extract.job import Product
from explainer.extract.lazy_regex import lazy_regex

# Template suffixes, which are ignored: `crontab.j2` is read like `crontab`.
_TEMPLATES = (
    *("j2", "jinja", "jinja2", "erb", "tpl", "tmpl", "tftpl", "gotmpl", "template", "in"),
    *("example", "sample", "dist"),
)
_PROSE = r"(?:readme(?:\.txt)?|[^/]*\.(?:md|rst|adoc|html)|\.placeholder|\.gitkeep|\.gitignore)$"


class Products:
    """All known scheduling tools (`Product`s), indexed by the names of the files that they read."""

    def __init__(self, products: Iterable[Product]) -> None:
        self.all = list(products)
        self._by_extension: dict[str, list[Product]] = {}
        self._by_name: list[tuple[re.Pattern[str], Product]] = []
        for product in self.all:
            for glob in filter(_is_extension, product.paths):
                self._by_extension.setdefault(glob[2:], []).append(product)
            if names := [glob for glob in product.paths if not _is_extension(glob)]:
                self._by_name.append((lazy_regex(f"/(?:{_globs_to_regex(names)})$"), product))
        # A quick filter: most paths have no part of any product's name, and skip the patterns.
        names = [glob for product in self.all for glob in product.paths if not _is_extension(glob)]
        marks = {max(re.split(r"[*/]", glob), key=len) for glob in names}
        self._marks = lazy_regex("|".join(map(re.escape, marks)) or "(?!)")

    def matching_path(self, path: str) -> list[Product]:
        """Return the scheduling tools whose jobs may be in a file with this path."""
        path = "/".join(["", *path[-500:].lower().rsplit("/", 3)[-3:]])
        stem, _, extension = path.rpartition(".")
        products = self._by_extension.get(extension, [])
        if extension in _TEMPLATES and (products_of_stem := self.matching_path(stem)):
            return products_of_stem
        if self._marks.search(path) and not re.search(f"/{_PROSE}", path):
            named = [product for pattern, product in self._by_name if pattern.search(path)]
            return [product for product in self.all if product in named or product in products]
        return products

    def is_worth_reading(self, path: str, root: str) -> bool:
        """Return True if `check` should open this file when it walks the project at `root`."""
        return bool(self.matching_path(path)) or is_searched(path.removeprefix(root))

    def path_pattern(self) -> str:
        """Build a regex for the paths of all files that may hold a known tool's jobs.

        It is for the pre-commit hook.
        """
        globs = sorted({glob for product in self.all for glob in product.paths})
        extensions = "|".join(glob[2:] for glob in globs if _is_extension(glob))
        names = _globs_to_regex(glob for glob in globs if not _is_extension(glob))
        pattern = (
            rf"^(?!.*(?:^|/){_PROSE}).*(?:\.(?:{extensions})|(?:^|/)(?:{names}))"
            rf"(?:\.(?:{'|'.join(_TEMPLATES)}))*$"
        )
        return "\n".join(["(?xi)", *re.findall(r".{1,90}(?:\||$)", pattern)])


@cache
def known_products() -> Products:
    """Return every supported scheduling tool, such as Kubernetes or Celery, as a `Products` index.

    They are the `Product` objects in the modules of `extract.products`, and the general search for
    cron-like values.
    """
    package = import_module(f"{__package__}.products")
    names = [module.name for module in iter_modules(package.__path__, f"{package.__name__}.")]
    modules = map(import_module, [*names, f"{__package__}.fallback.values"])
    values = (value for module in modules for value in vars(module).values())
    return Products(dict.fromkeys(value for value in values if isinstance(value, Product)))


def without_template_ending(path: str) -> str:
    stem, _, extension = path.rpartition(".")
    return stem if extension.lower() in _TEMPLATES else path


def products_mentioned(content: bytes, products: list[Product]) -> list[Product]:
    """Return the scheduling tools whose keywords are in a file's bytes, or that have no keywords.

    This quick test rules out most files of a repository before they are parsed.
    """
    content = content.lower()
    if b"\0" in content[:12]:
        content = content.replace(b"\0", b"")  # so that UTF-16 is reported, not silently skipped
    if not any(word in content for word in _shortest_keywords(*products)):
        return [product for product in products if not product.words]
    present = cache(lambda word: word.encode() in content)
    return [
        product for product in products if not product.words or any(map(present, product.words))
    ]


@cache
def _shortest_keywords(*products: Product) -> list[bytes]:
    """List the tools' keywords, but none that contains another, as `crontab` does `cron`."""
    words = {word for product in products for word in product.words}
    return [word.encode() for word in words if not any(each in word for each in words - {word})]


def _is_extension(glob: str) -> bool:
    return glob.startswith("*.") and glob[2:].isalnum()


def _globs_to_regex(globs: Iterable[str]) -> str:
    return "|".join(re.escape(glob).replace(r"\*", "[^/]*") for glob in globs)
