"""What the user types stays text on the page."""

import pytest

from explainer.resources import TEMPLATES

MARKUP = "<u a='1' c=\"2\">&"
ESCAPED = "&lt;u a=&#39;1&#39; c=&#34;2&#34;&gt;&amp;"


@pytest.mark.parametrize(
    "form",
    [
        {"expression": "H 9 * * *", "seed": MARKUP, "other": MARKUP, "at": MARKUP, "locale": "fa"},
        {"expression": f"0 1 * * * a\n# {MARKUP}\n0 1 * * * b\n0 25 * * * c"},
        {"expression": MARKUP, "timezone": MARKUP, "after": MARKUP},
    ],
)
def test_markup_in_a_field_is_escaped(client, form):
    page = client.get("/", query_string=form).text
    assert ESCAPED in page
    assert "<u " not in page


def test_no_template_switches_escaping_off():
    for path in (TEMPLATES / "page").iterdir():
        source = path.read_text("utf-8")
        assert "| safe" not in source
        assert "autoescape" not in source
