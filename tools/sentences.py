"""Write the named languages' tables of sentences, or all, for the English table's schedules."""

import sys
from pathlib import Path

from explainer import explain, parse
from explainer.describe import available_tags

FOLDER = Path(__file__).resolve().parent.parent / "tests" / "describe" / "sentences"


def read_table(tag: str) -> list[list[str]]:
    """Rows of dialect, expression and sentence."""
    lines = (FOLDER / f"{tag}.tsv").read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines]


def _sentence(expression: str, dialect: str, tag: str) -> str:
    if "date +" in expression:  # a date test is part of a command, which `parse` does not take
        return explain(expression, dialect, locale=tag).description
    return parse(expression.replace(r"\n", "\n"), dialect).describe(tag)


def described(tag: str) -> list[list[str]]:
    return [
        [dialect, expression, _sentence(expression, dialect, tag)]
        for dialect, expression, *_ in read_table("en")
    ]


if __name__ == "__main__":
    for language in sys.argv[1:] or available_tags():
        table = "".join("\t".join(row) + "\n" for row in described(language))
        (FOLDER / f"{language}.tsv").write_text(table, encoding="utf-8")
