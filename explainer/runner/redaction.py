"""Masks credentials in URLs, params, replies and log messages.

No list of names finds every credential. So for people, values are masked unless they are clearly
harmless. Programs get more: see `mask_url_credentials` and `mask_param_credentials`.
"""

import re
from base64 import b64decode, b64encode
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import Any
from urllib.parse import unquote, unquote_plus, unquote_to_bytes

from explainer.errors import Span
from explainer.runner import echoes

HIDDEN = "***"
_SECRET_NAME = re.compile(r"secret|passw|token|api[-_]?key|authorization|signature", re.IGNORECASE)
_CODE_NAME = re.compile(r"(?:\b|_)(?:key|sig|code|pin|otp|pass|pwd?|auth)\b", re.IGNORECASE)
_URL = re.compile(
    r"(?P<scheme>[^/?#]*//)?(?(scheme)(?:(?P<login>[^/?#]*)@)?(?P<host>[^/?#]*))"
    r"(?P<path>[^?#]*)(?:\?(?P<query>[^#]*))?(?:#(?P<fragment>.*))?",
    re.DOTALL,
)
_URL_IN_TEXT = re.compile(r"\b[a-zA-Z][\w+.-]{0,30}://[^\s\"'<>]+")
_LOGIN_IN_TEXT = re.compile(r"(?<=://)[^\s\"'<>@]{1,500}(?=@)")
_LABELLED = re.compile(r"\b((?:Bearer|Basic) +|\w{1,40}=)([^\s\"'&;,<>)]+)")
_LABELLED_IN_ANY_CASE = re.compile(_LABELLED.pattern, re.IGNORECASE)
_QUERY_PAIR = re.compile(r"(?<=[?&])([^=&#?]*)=([^&#]*)")
_WORD = re.compile(r"[A-ZÀ-Þ]?[^\W\dA-Z_]{1,15}\d{0,2}|[A-Z]{1,4}|\d{1,4}")
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z]{2})")
_UNPRONOUNCEABLE = re.compile("[bcdfghjklmnpqrstvwxz]{6}", re.IGNORECASE)


def is_token_like(segment: str) -> bool:
    """Return whether a word or a segment of a URL's path could be a random access token.

    Anything could, except a few ordinary words and small numbers, such as `send-report`, `v2` or
    `sync.php`.
    """
    words = [word for part in re.split(r"[-_. ]", unquote(segment)) for word in _HUMP.split(part)]
    numbered = sum(not word.isalpha() for word in words if word)
    plain = all(_WORD.fullmatch(word) for word in words if word)
    return not plain or numbered > 2 or len(words) > 6 or bool(_UNPRONOUNCEABLE.search(segment))


def _parts(url: str) -> dict[str, str]:
    match = _URL.fullmatch(url)
    return match.groupdict("") if match else {}


def mask_url(url: str, secrets: Collection[str] = (), *, keep_path: bool = False) -> str:
    """Replace a URL's login, query values, fragment and token-like path segments with `***`.

    `keep_path` leaves the token-like segments. Any of the `secrets` in the path is always masked.
    """
    parts = _parts(url)
    path = "/".join(
        HIDDEN if not keep_path and is_token_like(segment) else segment
        for segment in redact_values(parts["path"], secrets).split("/")
    )
    pairs = (pair.partition("=") for pair in parts["query"].split("&") if pair)
    # A bare token may end in base64's padding, and then looks like a name.
    query = "&".join(f"{name}={HIDDEN}" if value.strip("=") else HIDDEN for name, _, value in pairs)
    login, fragment = parts["login"] and f"{HIDDEN}@", parts["fragment"] and f"#{HIDDEN}"
    return f"{parts['scheme']}{login}{parts['host']}{path}{query and '?'}{query}{fragment}"


def mask_webhook_url(url: str) -> str:
    """Keep only the scheme and the server, since a webhook's whole path is its credential."""
    parts = _parts(url)
    return f"{parts['scheme']}{parts['host']}/{HIDDEN}"


def mask_params(value: Any, name: str = "") -> Any:
    """Return a copy of JSON data with every string replaced by `***`. Keys stay readable.

    A number is replaced too if its key suggests a credential, such as `pin`. `name` is the key
    under which `value` itself stands.
    """
    if isinstance(value, dict):
        return {key: mask_params(inner, key) for key, inner in value.items()}
    if isinstance(value, list):
        return [mask_params(inner, name) for inner in value]
    return HIDDEN if is_private(value, name) else value


def is_private(value: Any, name: str) -> bool:
    """Return whether a JSON value under the key `name` could be a credential and must be masked.

    Any string could, and so could a number under a key such as `accessKey` or `pin_2`.
    """
    if type(value) not in (int, float):
        return isinstance(value, str)
    words = re.sub(r"(?<=[a-z])(?=[A-Z\d])|_", " ", name)
    return _is_credential_name(name) or _is_credential_name(words)


def _is_credential_name(name: str) -> bool:
    return bool(_SECRET_NAME.search(name) or _CODE_NAME.search(name))


def redact_text(text: str, private: Collection[str], limit: int) -> str:
    """Mask the credentials in a text with `***`, and return its first `limit` characters.

    It masks the known ones in `private`, and likely ones: in URLs, and after `Bearer`, `Basic` or
    `name=`.
    """
    text = _mask_spans(
        text, [*echoes.find_exact(text, private), *echoes.find_altered(text, private)]
    )
    text = _LOGIN_IN_TEXT.sub(HIDDEN, text)
    text = _URL_IN_TEXT.sub(lambda url: mask_url(url[0]), text)
    return _LABELLED.sub(rf"\1{HIDDEN}", text)[:limit]


def redact_tokens(text: str) -> str:
    """Mask each long word that looks like a token, for credentials that the runner cannot know."""
    return re.sub(r"[\w+-]{8,}", lambda word: HIDDEN if is_token_like(word[0]) else word[0], text)


def redact_values(text: str, private: Collection[str]) -> str:
    """Replace with `***` each whole copy of a `private` string, in any case, plain or escaped."""
    return _mask_spans(text, echoes.find_exact(text, private))


def _mask_spans(text: str, spans: Iterable[Span]) -> str:
    kept: list[str] = []
    position = 0
    for start, end in sorted(spans):
        if start >= position:
            kept += text[position:start], HIDDEN
        position = max(position, end)
    return "".join(kept) + text[position : echoes.MAX_SEARCHED]


def find_labelled_values(text: str) -> set[str]:
    """Return what follows `Bearer`, `Basic` or `name=`, which a server may repeat on its own."""
    found = set()
    for label, value in _LABELLED_IN_ANY_CASE.findall(text):
        found.add(value)
        if label.strip().lower() == "basic":
            found |= _decode_basic_login(value)
    return found


def _decode_basic_login(encoded: str) -> set[str]:
    """Return the user and password in HTTP Basic's base64 text, or nothing if it is invalid.

    Each is decoded both as UTF-8 and as Latin-1, since servers differ.
    """
    with suppress(ValueError):
        parts = b64decode(f"{encoded}==").split(b":", 1)
        return {part.decode(code, "replace") for part in parts for code in ("utf-8", "latin-1")}
    return set()


def find_url_credentials(url: str) -> set[str]:
    """Return a URL's possible credentials: its login, query values and token-like path segments.

    Each is given as written and percent-decoded, and the login also as HTTP Basic encodes it.
    """
    parts = _parts(url)
    user, _, password = parts["login"].partition(":")
    found = {user, password, *filter(is_token_like, parts["path"].split("/"))}
    found |= {pair.partition("=")[2] or pair for pair in parts["query"].split("&")}
    if parts["login"]:
        found.add(basic_credentials(user, password))
    return (found | set(map(unquote, found)) | set(map(unquote_plus, found))) - {""}


def basic_credentials(user: str, password: str) -> str:
    return b64encode(unquote_to_bytes(f"{user}:{password}")).decode()


def mask_url_credentials(url: str, secrets: Collection[str] = ()) -> str:
    """Replace a URL's evident credentials with `***`, and leave the rest readable.

    Those are the password (or the user name, if there is no password), the values of query
    parameters with names like `token` or `key`, and any of the strings in `secrets`.
    """

    def pair(match: re.Match[str]) -> str:
        return f"{match[1]}={HIDDEN}" if _is_credential_name(match[1]) else match[0]

    login = _parts(url)["login"]
    user, _, password = login.partition(":")
    url = url.replace(f"//{login}@", f"//{user}:{HIDDEN}@" if password else f"//{HIDDEN}@", 1)
    return redact_values(_QUERY_PAIR.sub(pair, url), secrets)


def mask_param_credentials(value: Any, secrets: Collection[str]) -> Any:
    """Return a copy of JSON data with its evident credentials replaced by `***`.

    Those are the values under keys like `token` or `password`, and the strings in `secrets`. A
    secret of eight or more characters is also masked inside a longer string.
    """
    if isinstance(value, dict):
        return {
            name: HIDDEN if _SECRET_NAME.search(name) else mask_param_credentials(inner, secrets)
            for name, inner in value.items()
        }
    if isinstance(value, list):
        return [mask_param_credentials(inner, secrets) for inner in value]
    if not isinstance(value, str):
        return value
    return (
        HIDDEN if value in secrets else replace_secrets(value, [s for s in secrets if len(s) >= 8])
    )


def find_url_passwords(url: str) -> set[str]:
    """Return each password in a database or broker URL, both as written and decoded.

    A password with a raw `@` or `/` confuses URL parsers, whose errors then quote its pieces as a
    host or a port. So those pieces are returned too.
    """
    password = url.partition("://")[2].rpartition("@")[0].partition(":")[2]
    found = {password, *re.split(r"[@/?#]", password)}
    found |= {value for name, value in _QUERY_PAIR.findall(url) if _SECRET_NAME.search(name)}
    return (found | {unquote(each) for each in found}) - {""}


def mask_passwords(url: str) -> str:
    """Mask the passwords in a database or broker URL, so that it can be logged."""
    return replace_secrets(mask_url_credentials(url), find_url_passwords(url))


def replace_secrets(text: str, secrets: Collection[str]) -> str:
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, HIDDEN)
    return text
