"""Every catalog is complete, current and sound."""

import re
from functools import cache
from gettext import c2py

import pytest
from babel.messages.pofile import read_po

from explainer.describe import is_full
from explainer.describe.locales import catalog_paths
from tools import catalogs
from tools.messages import faults, forms, source_messages

each_catalog = pytest.mark.parametrize("tag", catalog_paths())


@cache
def read(path):
    with path.open("rb") as file:
        return read_po(file, abort_invalid=True)


def translated(tag):
    return [entry for entry in read(catalog_paths()[tag]) if entry.id and all(forms(entry.string))]


def keys(entries):
    return {(entry.context, entry.id) for entry in entries if entry.id and not entry.fuzzy}


def test_the_template_is_current():
    assert keys(read(catalogs.TEMPLATE)) == keys(source_messages())


@each_catalog
def test_no_message_is_missing_stale_or_fuzzy(tag):
    assert keys(translated(tag)) ^ keys(source_messages(not is_full(tag))) == set()


@each_catalog
def test_the_plural_forms_are_those_of_cldr(tag):
    catalog = read(catalog_paths()[tag])
    form_of, by_cldr = c2py(catalog.plural_expr), catalog.locale.plural_form
    pairs = {(form_of(n), by_cldr(n)) for n in range(1, 250)}
    assert len(pairs) == len(dict(pairs)) == len({category for _, category in pairs})


@each_catalog
def test_no_placeholder_form_or_name_is_lost(tag):
    catalog = read(catalog_paths()[tag])
    found = {entry.id: faults(entry, forms(entry.string), catalog) for entry in translated(tag)}
    assert {text: wrong for text, wrong in found.items() if wrong} == {}


@each_catalog
def test_no_sentence_is_left_in_english(tag):
    def is_sentence(text):
        return len(re.findall(r"\b[a-z]{2,}\b", re.sub(r"{\w+}", "", text))) > 2

    left = [t for entry in translated(tag) for t in forms(entry.string) if t in forms(entry.id)]
    assert [*filter(is_sentence, left)] == []


def test_a_new_language_is_filled_from_rows(tmp_path):
    path = tmp_path / "lt.po"
    catalog = catalogs.updated(path)
    ids = {row.split("\t")[-1]: row[:6] for row in catalogs.missing_rows(catalog)}
    minutes, hours, daily = (
        ids["every {n} minutes"],
        ids["every {n} hours"],
        ids["{time} every day"],
    )
    rows = [
        f"{minutes}\tkas {{n}} minutę\tkas {{n}} minutes\tkas {{n}} minučių",
        f"{hours}\tkas {{n}} valandą",
        f"{daily}\tkasdien",
        "abcdef\tniekas",
    ]
    before = len(catalogs.missing(catalog))
    assert list(catalogs.fill(catalog, "\n".join(rows))) == [
        f"{hours}: needs 3 form(s)",
        f"{daily}: {{time}} is lost",
        "abcdef: no such message",
    ]
    catalogs.write(catalog, path)
    assert len(catalogs.missing(catalogs.updated(path))) == before - 1


def test_each_message_has_a_row_id_of_its_own():
    entries = [entry for entry in source_messages() if entry.id]
    assert len(set(map(catalogs.row_id, entries))) == len(entries)
