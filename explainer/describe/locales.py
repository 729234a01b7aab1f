"""Resolves a language tag such as `pt-BR` to a translation catalog and regional formats."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from gettext import c2py
from pathlib import Path

from babel import Locale, UnknownLocaleError, parse_locale

from explainer.describe.messages import Translations
from explainer.describe.translator import Translator
from explainer.errors import ScheduleError, unknown_name
from explainer.resources import LOCALES

SOURCE_LANGUAGE = "en"
PARTIAL_LOCALES = LOCALES / "partial"
CLOCKS = ("12", "24")
_MAX_HEADER_TAGS = 20
_MAX_TAG = 1000  # characters; the cache keeps each tag as it was sent
# Tags that browsers send for a catalog of another name.
_ALIASES = {"no": "nb", "zh": "zh_Hans", "iw": "he", "in": "id"}
# Serbian's catalog is Cyrillic, and each letter has one Latin spelling.
_CYRILLIC = "абвгдђежзијклмнопрстћуфхцчшљњџ"
_LATIN = (*"abvgdđežzijklmnoprstćufhcčš", "lj", "nj", "dž")


@cache
def catalog_paths() -> dict[str, Path]:
    paths = sorted(LOCALES.rglob("*.po"), key=lambda path: path.stem)
    return {path.stem: path for path in paths}


def available_tags() -> tuple[str, ...]:
    """Return the supported language tags: English first, then each language with a catalog."""
    return (SOURCE_LANGUAGE, *catalog_paths())


def is_full(tag: str) -> bool:
    """Return whether a language is fully translated, as opposed to only its schedule descriptions.

    `tag` must be one of `available_tags()`.
    """
    return tag == SOURCE_LANGUAGE or catalog_paths()[tag].parent != PARTIAL_LOCALES


@lru_cache(maxsize=64)
def get_translator(tag: str = SOURCE_LANGUAGE, clock: str | None = None) -> Translator:
    """Return the translator for a language tag, or raise `ScheduleError` if there is none.

    For example, `pt-BR` gives the Portuguese catalog with Brazil's date and time formats. `clock`,
    "12" or "24", overrides the region's usual clock.
    """
    if clock is not None and clock not in CLOCKS:
        raise ScheduleError("bad-clock", field="clock", value=clock)
    if len(tag) > _MAX_TAG or not (resolved := _resolve(tag)):
        raise _unknown_locale_error(tag)
    return _make_translator(*resolved, clock)


@lru_cache(maxsize=144)  # room for every language with each clock, at about 100 KB each
def _make_translator(catalog: str, locale: Locale, clock: str | None) -> Translator:
    """Build the translator for a catalog (a language's translations), a region and a clock.

    If the language is only partly translated, the result speaks English, and its `for_descriptions`
    speaks the language.
    """
    own = Translator(locale, catalog, *_load_catalog(catalog, locale.script == "Latn"), clock)
    if is_full(catalog):
        return own
    english = Translator(Locale(SOURCE_LANGUAGE), catalog, {}, int, clock)
    english.for_descriptions, english.for_embedding = own, get_translator(SOURCE_LANGUAGE, clock)
    return english


@lru_cache(maxsize=256)
def negotiate(accept_language: str | None) -> str:
    """Return the best supported language in an Accept-Language header, or else English."""
    from werkzeug.http import parse_accept_header

    wanted = parse_accept_header(accept_language)[:_MAX_HEADER_TAGS]
    return next((tag for tag, quality in wanted if quality and _resolve(tag)), SOURCE_LANGUAGE)


def _resolve(tag: str) -> tuple[str, Locale] | None:
    # Extensions such as `-u-hc-h23` name no catalog.
    identifier = re.sub(r"_[a-zA-Z]_.*", "", tag[:40].strip().replace("-", "_"))
    try:
        language, territory, script = parse_locale(identifier)[:3]
    except ValueError:
        return None
    if language == SOURCE_LANGUAGE:
        return language, _locale(language, None, territory)
    if territory and not script:
        with suppress(UnknownLocaleError):
            script = Locale.parse(f"{language}_{territory}").script
    names = f"{language}_{territory}", f"{language}_{script}", _ALIASES.get(language, language)
    if not (catalog := next((name for name in names if name in catalog_paths()), None)):
        return None
    language, own_territory, own_script = parse_locale(catalog)[:3]
    script = script if language == "sr" else own_script
    return catalog, _locale(language, script, territory or own_territory)


def _locale(language: str, script: str | None, territory: str | None) -> Locale:
    """Return the Babel locale, dropping the territory and then the script if CLDR lacks them."""
    for parts in ((territory, script), (None, script)):
        with suppress(UnknownLocaleError):
            return Locale(language, *parts)
    return Locale(language)


def _unknown_locale_error(tag: str) -> ScheduleError:
    """Build the error for an unknown language tag. For a name such as `Dutch`, it suggests `nl`."""
    names = Locale(SOURCE_LANGUAGE).languages
    tags = {known: known for known in available_tags()}
    tags |= {names.get(known, known): known for known in available_tags()}
    error = unknown_name("locale", tag, tags)
    error.values["suggestion"] = tags.get(error.values["suggestion"])
    return error


@cache
def _load_catalog(catalog: str, in_latin: bool) -> tuple[Translations, Callable[[int], int]]:
    """Load a language's `.po` file, and return its translations and its plural rule.

    With `in_latin`, Serbian's Cyrillic is transliterated to Latin letters.
    """
    if catalog == SOURCE_LANGUAGE:
        return {}, int

    text = catalog_paths()[catalog].read_text(encoding="utf-8")
    if in_latin:
        for letter, spelling in zip(_CYRILLIC, _LATIN, strict=True):
            text = text.replace(letter, spelling).replace(letter.upper(), spelling.title())
    from babel.messages.pofile import read_po

    entries = read_po(text.split("\n"))
    translations = {}
    for entry in entries:
        english, forms = entry.id, entry.string or ""
        if isinstance(forms, str):
            english, forms = [str(english)], [forms]
        if entry.context and all(forms) and not entry.fuzzy:
            translations[entry.context, english[0]] = forms
    return translations, lru_cache(128)(c2py(entries.plural_expr))
