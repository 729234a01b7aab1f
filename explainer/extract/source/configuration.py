"""Looks up the settings that code refers to by name, in Spring, .NET and Azure settings files."""

import re
from collections.abc import Iterator
from itertools import islice

from explainer.extract.assumptions import default_assumption
from explainer.extract.deployment_files import deployment_files_containing
from explainer.extract.file import File
from explainer.extract.formats import Node, documents
from explainer.extract.job import Remark
from explainer.extract.lazy_regex import lazy_regex

_PROPERTY = lazy_regex(r"(?m)^[ \t]*+([^#!\s=:][^\s=:]*+)[ \t]*+[=:][ \t]*+(.*)")
_SPRING = tuple(
    f"{folder}application{{}}.{extension}"
    for folder in ("src/main/resources/config/", "src/main/resources/", "resources/", "")
    for extension in ("properties", "yml", "yaml")
)
_PROFILE_KEYS = ("spring.config.activate.onprofile", "spring.profiles")
_IMPORTING_KEYS = ("spring.config.import", "spring.cloud.config.", "spring.profiles.include")
_MOST_SETTINGS = 20_000  # aliases can make a small file a vast tree


def setting(file: File, name: str) -> str | None:
    """Return the value of an application setting, from the settings files near a source file.

    Return None if none of them sets it.
    """
    return file.parsed(_load_settings).get(_normalize(name))


def setting_assumptions(file: File, name: str) -> list[Remark]:
    """Return a "default assumed" note if an app setting may have another value in production.

    That is so if another profile, an imported config or a deployment may set it, or if it comes
    from `local.settings.json`.
    """
    key, value = _normalize(name), setting(file, name)
    others = (each.get(key, value) for each in file.parsed(_other_profiles))
    is_local = any(f"values.{key}" in each for each in file.parsed(_other_profiles))
    is_default = value is not None and (
        is_local
        or any(other != value for other in others)
        or any(each.startswith(_IMPORTING_KEYS) for each in file.parsed(_load_settings))
        or _is_set_by_deployment(file, name)
    )
    return [default_assumption(name, value)] if is_default else []


def _is_set_by_deployment(file: File, name: str) -> bool:
    """Return True if a deployment file overrides the setting: `REPORT_CRON` for `report.cron`."""
    words = re.findall(r"[a-z0-9]+", name.lower()) or [""]
    spelling = re.compile(rf"(?im)^[^#\n]*?(?<![\w{{.])(?:-D)?{'[-_.:]{0,2}'.join(words)}\b")
    return any(
        spelling.search(each.text)
        for each in deployment_files_containing(file, words[-1])
        if not each.name.startswith("application")
    )


def _other_profiles(file: File) -> list[dict[str, str]]:
    """Load the settings of each Spring profile or .NET environment, apart from the base ones."""
    if not file.name.endswith((".java", ".kt")):
        homes = file.nearest("appsettings.*.json", "local.settings.json")
        return [document for home in homes for document in home.parsed(_documents)]
    inline = [each for each in _spring_documents(file, "") if any(k in each for k in _PROFILE_KEYS)]
    return inline + _spring_documents(file, "-*")


def _normalize(name: str) -> str:
    """Normalise a setting's name, since Spring and .NET ignore case and the choice of separator."""
    return re.sub(r"__|:", ".", name.strip().lower()).replace("-", "").replace("_", "")


def _load_settings(file: File) -> dict[str, str]:
    settings: dict[str, str] = {}
    if file.name.endswith((".java", ".kt")):
        settings = _spring_settings(file)
    elif found := next(file.nearest("appsettings.json"), None):
        settings = next(iter(found.parsed(_documents)), {})
    if local := next(file.nearest("local.settings.json"), None):
        values = next(iter(local.parsed(_documents)), {})
        settings = settings | {key.removeprefix("values."): text for key, text in values.items()}
    return settings


def _spring_settings(file: File) -> dict[str, str]:
    """Load Spring's default settings, overridden by those of the active profiles."""
    documents = _spring_documents(file, "")
    settings = _merged(
        [each for each in documents if not any(key in each for key in _PROFILE_KEYS)]
    )
    active = re.sub(r"\$\{[^:]*:|\}", "", settings.get("spring.profiles.active", ""))
    for profile in re.findall(r"[\w-]+", active)[:5]:
        inline = [each for each in documents if profile in map(each.get, _PROFILE_KEYS)]
        settings |= _merged(_spring_documents(file, f"-{profile}") + inline)
    return settings


def _spring_documents(file: File, suffix: str) -> list[dict[str, str]]:
    homes = {home.path: home for home in file.nearest(*(glob.format(suffix) for glob in _SPRING))}
    return [document for home in homes.values() for document in home.parsed(_documents)]


def _merged(documents: list[dict[str, str]]) -> dict[str, str]:
    """Merge dictionaries of settings. If several have the same key, the first wins."""
    return {key: text for document in reversed(documents) for key, text in document.items()}


def _documents(file: File) -> list[dict[str, str]]:
    if file.name.endswith(".properties"):
        parts = re.split(r"(?m)^[#!]---$", file.text.replace("\\\n", ""))
        return [
            {
                _normalize(key): text.replace("\\", "").strip()
                for key, text in _PROPERTY.findall(part)
            }
            for part in parts
        ]
    return [dict(islice(_flat(root, ""), _MOST_SETTINGS)) for root in documents(file)]


def _flat(node: Node, path: str) -> Iterator[tuple[str, str]]:
    if node.text is not None:
        yield _normalize(path), node.text
    for key, child in node.pairs():
        yield from _flat(child, f"{path}.{key}".lstrip("."))
