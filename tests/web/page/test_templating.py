"""The page escapes in `finalize`, so it is held to Jinja's own autoescape and includes."""

from functools import cache

from jinja2 import Environment, FileSystemLoader, nodes

from explainer.resources import TEMPLATES
from explainer.web.page import rendering

MARKUP = "<b a='1' c=\"2\">&"
QUERIES = [
    {"expression": "30 2 * * 0", "timezone": "Europe/Berlin", "to": "quartz", "at": "2090-01-01"},
    {"expression": "H 9 * * *", "seed": MARKUP, "other": "0 9 * * *", "locale": "fa"},
    {"expression": f"0 1 * * * a\n# {MARKUP}\n0 1 * * * b\n0 25 * * * c"},
    {"expression": MARKUP, "timezone": MARKUP},
    *({"expression": "H 9 * * *", "seed": character} for character in "<>&'\""),
]


def plain_jinja(folder):
    loader = FileSystemLoader(folder)
    return Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)


def test_plain_jinja_draws_the_same_pages(client, monkeypatch):
    def pages():
        rendering._fixed_part.cache_clear()
        replies = [client.get("/", query_string=q | {"after": "2090-03-01"}) for q in QUERIES]
        return [reply.text.replace("\n", "") for reply in [*replies, client.get("/docs")]]

    quick = pages()
    monkeypatch.setattr(rendering, "environment_for", plain_jinja)
    monkeypatch.setattr(rendering, "_environment", cache(rendering._environment.__wrapped__))
    assert pages() == quick


def test_safe_follows_every_call_of_a_macro_and_nothing_else():
    trees = [Environment().parse(p.read_text("utf-8")) for p in (TEMPLATES / "page").iterdir()]

    def every(kind):
        return [node for tree in trees for node in tree.find_all(kind)]

    macros = {macro.name for macro in every(nodes.Macro)}

    def name_called(call):
        if isinstance(call.node, nodes.Getattr) and call.node.node == nodes.Name("parts", "load"):
            return call.node.attr
        return getattr(call.node, "name", None)

    calls = [call for call in every(nodes.Call) if name_called(call) in macros]
    marked = [each.node for each in every(nodes.Filter) if each.name == "safe"]
    assert calls
    assert [node for node in marked if not isinstance(node, nodes.Const)] == calls
    # What these give is written without passing through `finalize`.
    assert not every((nodes.FilterBlock, nodes.CallBlock, nodes.EvalContextModifier))
