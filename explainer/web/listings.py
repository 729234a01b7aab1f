"""What the API lists about itself."""

from functools import cache
from typing import Literal

import msgspec
from babel import Locale
from msgspec import Struct

from explainer.describe import available_tags, is_full
from explainer.dialects import DIALECTS


class FieldInfo(Struct, frozen=True):
    name: str
    low: int
    high: int


class DialectInfo(Struct, frozen=True):
    name: str
    title: str
    group: str
    basis: Literal["measured", "documented", "own"]
    engine: str
    fields: list[FieldInfo]
    aliases: dict[str, str]


class LocaleInfo(Struct, frozen=True):
    tag: str
    name: str
    direction: str
    full: bool  # otherwise only what describes a schedule is translated


class Health(Struct, frozen=True):
    status: Literal["ok"]


def health() -> Health:
    return Health("ok")


def dialects() -> list[DialectInfo]:
    return msgspec.convert(list(DIALECTS.values()), list[DialectInfo], from_attributes=True)


@cache
def locales() -> list[LocaleInfo]:
    found = {tag: Locale.parse(tag) for tag in available_tags()}
    return [
        LocaleInfo(tag, locale.display_name or tag, locale.text_direction, is_full(tag))
        for tag, locale in found.items()
    ]
