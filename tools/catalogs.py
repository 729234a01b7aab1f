"""Keep the catalogs in line with the messages in the source.

python -m tools.catalogs [TAG...]        update the template and every catalog, or just these
python -m tools.catalogs --partial TAG   start a language that has only the descriptions
python -m tools.catalogs --missing TAG   list what is left to translate, as rows for --fill
python -m tools.catalogs --fill FILE TAG take rows of ID and translation, split by tabs
"""

import re
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

from babel.messages import Catalog, Message
from babel.messages.pofile import read_po, write_po

from explainer.describe.locales import PARTIAL_LOCALES, catalog_paths
from explainer.resources import LOCALES
from tools.messages import faults, forms, source_messages

TEMPLATE = LOCALES / "messages.pot"
_HEADER = "# Model-written. docs/translating.md tells how to correct it."
_KEPT_HEADERS = "Plural-Forms|Content-Type"


def updated(path: Path) -> Catalog:
    """The catalog at this path, with the source's messages in the source's order."""
    old = read_po(path.read_text("utf-8").split("\n")) if path.exists() else Catalog(path.stem)
    new = Catalog(path.stem, header_comment=_HEADER, fuzzy=False)
    new.mime_headers = [header for header in old.mime_headers if header[0] == "Plural-Forms"]
    for entry in source_messages(describing_only=path.parent == PARTIAL_LOCALES):
        if entry.id:
            known = old.get(entry.id, entry.context)
            is_usable = known and known.pluralizable == entry.pluralizable and not known.fuzzy
            blank = ("",) * new.num_plurals if entry.pluralizable else ""
            new.add(entry.id, known.string if known and is_usable else blank, context=entry.context)
    return new


def write(catalog: Catalog, path: Path) -> None:
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as file:
        write_po(file, catalog, width=0, omit_header=path == TEMPLATE)
    # Babel writes dates and names into the header, which only make noise in a diff.
    noise = rf'(?m)^"(?!{_KEPT_HEADERS})(?:[A-Z]\w+-)+\w+: .*\\n"\n'
    path.write_text(re.sub(noise, "", path.read_text("utf-8")), "utf-8")


def row_id(entry: Message) -> str:
    """Short, and the same in every language for as long as the message stays."""
    return f"{crc32(f'{entry.context}|{forms(entry.id)[0]}'.encode()) % 16**6:06x}"


def missing(catalog: Catalog) -> list[Message]:
    return [entry for entry in catalog if entry.id and not all(forms(entry.string))]


def missing_rows(catalog: Catalog) -> Iterator[str]:
    yield f"# {catalog.num_plurals} plural forms, chosen by {catalog.plural_expr}"
    for entry in missing(catalog):
        source = source_messages().get(entry.id, entry.context)
        notes = " ".join(source.auto_comments if source else ())
        about = f"[{entry.context}{notes and ': '}{notes}]"
        yield "\t".join([row_id(entry), about, *forms(entry.id)])


def fill(catalog: Catalog, rows: str) -> Iterator[str]:
    """Takes the rows that are sound, and yields what is wrong with the others."""
    entries = {row_id(entry): entry for entry in catalog if entry.id}
    for row in rows.split("\n"):
        key, *texts = row.split("\t")
        if not key.strip() or key.startswith("#"):
            continue
        if not (entry := entries.get(key)):
            yield f"{key}: no such message"
        elif wrong := faults(entry, texts, catalog):
            yield f"{key}: {'; '.join(wrong)}"
        else:
            entry.string = tuple(texts) if entry.pluralizable else texts[0]


def main() -> None:
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("tags", nargs="*", metavar="TAG")
    parser.add_argument("--partial", action="store_true")
    parser.add_argument("--missing", action="store_true")
    parser.add_argument("--fill", type=Path, metavar="FILE")
    asked = parser.parse_args()
    if asked.fill and len(asked.tags) != 1:
        parser.error("--fill takes the translations of one language")
    if not asked.tags and not asked.missing:
        write(source_messages(), TEMPLATE)
    refused: list[str] = []
    for tag in asked.tags or catalog_paths():
        folder = PARTIAL_LOCALES if asked.partial else LOCALES
        path = catalog_paths().get(tag, folder / f"{tag}.po")
        catalog = updated(path)
        if asked.missing:
            print(*missing_rows(catalog), sep="\n")
            continue
        if asked.fill:
            refused = list(fill(catalog, asked.fill.read_text("utf-8-sig")))
        write(catalog, path)
        print(f"{path.name}: {len(missing(catalog))} to translate")
    if refused:
        sys.exit("\n".join(refused))


if __name__ == "__main__":
    main()
