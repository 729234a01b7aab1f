"""The messages in the source, and what makes a translation of one sound."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from gettext import c2py
from pathlib import Path
from string import Formatter

from babel.messages import Catalog, Message
from babel.messages.extract import extract_from_file
from jinja2 import Environment, nodes

from explainer.describe.names import LISTS
from explainer.resources import TEMPLATES

PACKAGE = Path(__file__).resolve().parent.parent / "explainer"
KEYWORDS = {"say": ((1, "c"), 2), "message": ((1, "c"), 2), "count": ((1, "c"), 2, 3)}
# In explainer/diagnose/warnings these take just a text, whose context is "warning".
_WARNINGS = {"sentence": (1,), "wording": (1,)}
_NOTE = "Translators:"
# All the other messages of explainer/describe describe a schedule.
_NOT_DESCRIBING = {"error", "clock change", "quoted text", "two sentences", "a moment"}
# Values that a translation may use though English does not, and what they can stand in for.
_STAND_INS = {"low": "first", "high": "last", "day": "date", "at": "time", "number": "time"}
_CHOICE = re.compile(r"(?:\d+(?:,\d+)*=[^/=]*/)+[^/=]*")

Found = tuple[str, str | tuple[str, ...], list[str]]  # context, text, notes for translators


@cache
def source_messages(describing_only: bool = False) -> Catalog:
    """The describing messages come first. A partial catalog holds only those."""
    found: list[Found] = [(context, text, []) for context, text in LISTS.items()]
    found += [item for item in _in_python(PACKAGE / "describe") if item[0] not in _NOT_DESCRIBING]
    if not describing_only:
        found += [*_in_python(PACKAGE), *_in_templates()]
    catalog = Catalog(header_comment="", fuzzy=False)
    for context, text, notes in found:
        catalog.add(text, context=context, auto_comments=notes)
    return catalog


def _in_python(folder: Path) -> Iterator[Found]:
    for path in sorted(folder.rglob("*.py")):
        if re.search(rf"\b({'|'.join(KEYWORDS)})\(", path.read_text("utf-8")):
            found = extract_from_file("python", path, KEYWORDS, [_NOTE], strip_comment_tags=True)
            yield from ((context, text, notes) for _, text, notes, context in found if context)
        if path.parent == PACKAGE / "diagnose" / "warnings":
            found = extract_from_file("python", path, _WARNINGS, [_NOTE], strip_comment_tags=True)
            yield from (("warning", text, notes) for _, text, notes, _ in found)


def _in_templates() -> Iterator[Found]:
    """Jinja's own extractor finds only bare functions, and ours are methods and filters."""
    for path in sorted(TEMPLATES.rglob("*.html")):
        source = path.read_text(encoding="utf-8")
        lines = ["", "", *source.splitlines()]
        for call in Environment().parse(source).find_all((nodes.Call, nodes.Filter)):
            name = call.name if isinstance(call, nodes.Filter) else getattr(call.node, "attr", None)
            if name in ("say", "count") and len(call.args) > 1:
                context, *text = (part.as_const() for part in call.args[: len(KEYWORDS[name])])
                notes = re.findall(rf"{_NOTE} (.*?) -?#}}", lines[call.lineno])
                yield context, tuple(text) if text[1:] else text[0], notes


def forms(text: str | Sequence[str] | None) -> list[str]:
    return [text or ""] if text is None or isinstance(text, str) else list(text)


def faults(entry: Message, texts: Sequence[str], catalog: Catalog) -> list[str]:
    """What is wrong with these texts as the entry's translation, one for each plural form."""
    wanted_forms = catalog.num_plurals if entry.pluralizable else 1
    if len(texts) != wanted_forms or not all(texts):
        return [f"needs {wanted_forms} form(s)"]
    english = forms(entry.id)[-1]
    if entry.context in LISTS and len(set(texts[0].split("|"))) != english.count("|") + 1:
        return ["a name is missing or stands twice"]
    # The tables of sentences try every describing message, and so any value beyond English's.
    is_describing = source_messages(True).get(entry.id, entry.context)
    wanted, found = _placeholders(english), []
    for index, text in enumerate(texts):
        try:
            used = _placeholders(text)
        except ValueError as error:
            return [str(error)]
        if is_describing:
            used |= {"n"} if "{n:" in text else set()
            used |= {_STAND_INS[name] for name in used & _STAND_INS.keys()}
        else:
            found += [f"{{{name}}} is unknown" for name in used - wanted]
        if entry.pluralizable and _forms_of_numbers(catalog.plural_expr).count(index) == 1:
            used.add("n")  # a form for one number alone, such as a dual, can spell it out
        found += [f"{{{name}}} is lost" for name in wanted - used]
    return found


def _placeholders(text: str) -> set[str]:
    fields = [(name, spec) for _, name, spec, _ in Formatter().parse(text) if name is not None]
    if not all(_CHOICE.fullmatch(spec) for _, spec in fields if spec):
        raise ValueError("a choice is written like {count:1,21=one/2=two/others}")
    return {name for name, spec in fields if not spec}


@cache
def _forms_of_numbers(plural_expression: str) -> list[int]:
    return list(map(c2py(plural_expression), range(200)))
