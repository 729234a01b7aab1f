import html
import json
import unicodedata
from base64 import b64encode
from urllib.parse import quote

import pytest

from explainer.runner.config.credentials import find_private_values
from explainer.runner.redaction import mask_params, mask_url, redact_text


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("https://h/api/v2/sendDailyReport/42/sync-all.php", None),
        ("https://h/отчёты/r%C3%A9sum%C3%A9/API/synchronization", None),
        ("/services/jobs/sample.netuno", None),
        ("https://APIKEY:@h/", "https://***@h/"),
        ("https://u:p@ss@h:8443", "https://***@h:8443"),
        ("https://h/?key=a&sig=b&code=c#d", "https://h/?key=***&sig=***&code=***#***"),
        ("https://h/?abc123&dG9rZW4==", "https://h/?***&***"),
        (
            "https://h/services/T0123ABCD/B0456EFGH/xYzAbCdEfGhIjKlMnOp",
            "https://h/services/***/***/***",
        ),
        ("https://h/hooks/8wq3kz5ndjf9tr1xm4yb7hcpea", "https://h/hooks/***"),
        ("https://h/5bf66975-d4c7-4bf5-bcc8-b8d8a82ea278/fail", "https://h/***/fail"),
        ("https://h/bot123456:ABC-DEF/sendMessage", "https://h/***/sendMessage"),
        ("https://h/run;token=abc", "https://h/***"),
    ],
)
def test_a_url_shows_only_what_is_plainly_harmless(url, shown):
    assert mask_url(url) == (shown or url)


def test_params_keep_their_names_and_shape():
    params = {"a": ["text", 1, True], "pin": 1234, "auth": None, "b": {"private_key": "text"}}
    shown = {"a": ["***", 1, True], "pin": "***", "auth": None, "b": {"private_key": "***"}}
    assert mask_params(params) == shown


@pytest.mark.parametrize(
    ("text", "private", "shown"),
    [
        ("bad key: a/b c", "a/b c", "bad key: ***"),
        (r'{"got": "a\/b \u00e9"}', "a/b é", '{"got": "***"}'),
        ("got a%2Fb+c", "a/b c", "got ***"),
        ("<p>a&amp;b</p>", "a&b", "<p>***</p>"),
        ("pin of a spindle", "pin", "*** of a spindle"),
        ("İ: PIN, STRASSE", "pin", "İ: ***, STRASSE"),
        ("no MASS here", "maß", "no *** here"),
        ("error 500", "500", "error 500"),
        ("x" * 25 + " long-secret", "long-secret", "x" * 25 + " ***"),
        ("got " + "s" * 20_000, "s" * 20_000, "got ***"),
        ("at db://u:p/w@db now", "other", "at db://***@db now"),
    ],
    ids=range(11),
)
def test_text_loses_its_secrets_before_it_is_cut(text, private, shown):
    assert redact_text(text, [private], 30) == shown


ECHOES = {
    "json in json": lambda value: json.dumps(json.dumps(value)),
    "json in html": lambda value: html.escape(json.dumps(value)),
    "html twice": lambda value: html.escape(html.escape(value)),
    "numeric entities": lambda value: value.encode("ascii", "xmlcharrefreplace").decode(),
    "go": lambda value: json.dumps(value).replace("&", r"\u0026").replace("<", r"\u003c"),
    "url twice": lambda value: quote(quote(value)),
    "one line": lambda value: value.replace("\n", " "),
    "upper case": str.upper,
    "lower case": str.lower,
    "upper case in a url": lambda value: quote(value.upper()).lower(),
    "cut short": lambda value: value[:18],
}


@pytest.mark.parametrize("echo", ECHOES)
@pytest.mark.parametrize(
    "value", ["zqA1\nzqB2/zqC3+zqD4\nzqE5zqF6zq", "zq&zq<zq's\"ézq", "пароль&ключ"], ids=range(3)
)
def test_a_value_is_hidden_however_a_server_repeats_it(echo, value):
    shown = redact_text(f"got {ECHOES[echo](value)} instead", [value], 500)
    assert shown.replace("&quot;", "").replace('"', "").replace("\\", "") == "got *** instead"


@pytest.mark.parametrize(
    "params",
    [
        {"pin": 739146},
        {"accessKey": [739146]},
        {"pin_2": 739146},
        {"a": "Bearer 739146"},
        {"a": "basic bWU6NzM5MTQ2"},
        {"a": "Server=db;Password=739146;"},
    ],
)
def test_what_a_listing_hides_a_reply_hides_too(params):
    params |= {"id": 123456}
    assert "739146" not in str(mask_params(params))
    assert redact_text("123456: bad 739146", find_private_values(params), 500) == "123456: bad ***"


@pytest.mark.parametrize(
    "echo",
    [
        lambda value: repr(value.encode())[2:-1],
        lambda value: json.dumps(repr(value.encode())[2:-1])[1:-1],
        lambda value: ascii(value)[1:-1],
        lambda value: quote(value, encoding="latin-1"),
        lambda value: value.encode("latin-1").decode(errors="replace"),
        lambda value: value.encode().decode("latin-1"),
        lambda value: value.encode().decode("cp1252"),
        lambda value: unicodedata.normalize("NFD", value),
        lambda value: b64encode(value.encode()).decode().rstrip("="),
    ],
    ids=range(9),
)
def test_a_password_is_hidden_as_bytes_or_in_another_character_set(echo):
    password = "pä$s/Größe+x9"
    assert redact_text(f"got {echo(password)} instead", [password], 500) == "got *** instead"
