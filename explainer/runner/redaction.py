"""Keeps credentials out of what people read.

No list of names finds them all, so values are hidden unless they are plainly harmless.
"""

import re
from base64 import b64decode, b64encode
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import Any
from urllib.parse import unquote, unquote_plus, unquote_to_bytes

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
    """Anything but a few words and small numbers, such as `send-report`, `v2` or `sync.php`."""
    words = [word for part in re.split(r"[-_. ]", unquote(segment)) for word in _HUMP.split(part)]
    numbered = sum(not word.isalpha() for word in words if word)
    plain = all(_WORD.fullmatch(word) for word in words if word)
    return not plain or numbered > 2 or len(words) > 6 or bool(_UNPRONOUNCEABLE.search(segment))


def _parts(url: str) -> dict[str, str]:
    match = _URL.fullmatch(url)
    return match.groupdict("") if match else {}


def concealed_url(url: str, secrets: Collection[str] = (), *, keep_path: bool = False) -> str:
    """The server, the plain segments of the path, and the names in the query."""
    parts = _parts(url)
    path = "/".join(
        HIDDEN if not keep_path and is_token_like(segment) else segment
        for segment in without_echoes(parts["path"], secrets).split("/")
    )
    pairs = (pair.partition("=") for pair in parts["query"].split("&") if pair)
    # A bare token may end in base64's padding, and then looks like a name.
    query = "&".join(f"{name}={HIDDEN}" if value.strip("=") else HIDDEN for name, _, value in pairs)
    login, fragment = parts["login"] and f"{HIDDEN}@", parts["fragment"] and f"#{HIDDEN}"
    return f"{parts['scheme']}{login}{parts['host']}{path}{query and '?'}{query}{fragment}"


def server_only(url: str) -> str:
    """For a webhook, whose whole path is its credential."""
    parts = _parts(url)
    return f"{parts['scheme']}{parts['host']}/{HIDDEN}"


def concealed_params(value: Any, name: str = "") -> Any:
    """The names and the shape, without the private values."""
    if isinstance(value, dict):
        return {key: concealed_params(inner, key) for key, inner in value.items()}
    if isinstance(value, list):
        return [concealed_params(inner, name) for inner in value]
    return HIDDEN if is_private(value, name) else value


def is_private(value: Any, name: str) -> bool:
    """True for any text, and for a number whose name suggests a code: `accessKey`, `pin_2`."""
    if type(value) not in (int, float):
        return isinstance(value, str)
    words = re.sub(r"(?<=[a-z])(?=[A-Z\d])|_", " ", name)
    return _names_a_credential(name) or _names_a_credential(words)


def _names_a_credential(name: str) -> bool:
    return bool(_SECRET_NAME.search(name) or _CODE_NAME.search(name))


def concealed_text(text: str, private: Collection[str], limit: int) -> str:
    """The start of a reply or an exception's message, without what is or may be private."""
    text = _hidden(text, [*echoes.whole(text, private), *echoes.altered(text, private)])
    text = _LOGIN_IN_TEXT.sub(HIDDEN, text)
    text = _URL_IN_TEXT.sub(lambda url: concealed_url(url[0]), text)
    return _LABELLED.sub(rf"\1{HIDDEN}", text)[:limit]


def without_tokens(text: str) -> str:
    """Also hides each long word that is not plain, as a credential of unknown origin may be."""
    return re.sub(r"[\w+-]{8,}", lambda word: HIDDEN if is_token_like(word[0]) else word[0], text)


def without_echoes(text: str, private: Collection[str]) -> str:
    return _hidden(text, echoes.whole(text, private))


def _hidden(text: str, spans: Iterable[echoes.Span]) -> str:
    kept: list[str] = []
    position = 0
    for start, end in sorted(spans):
        if start >= position:
            kept += text[position:start], HIDDEN
        position = max(position, end)
    return "".join(kept) + text[position : echoes.MAX_SEARCHED]


def labelled_values(text: str) -> set[str]:
    """Return what follows `Bearer`, `Basic` or `name=`, which a server may repeat on its own."""
    found = set()
    for label, value in _LABELLED_IN_ANY_CASE.findall(text):
        found.add(value)
        if label.strip().lower() == "basic":
            found |= _decode_basic_login(value)
    return found


def _decode_basic_login(encoded: str) -> set[str]:
    """Return the user and the password. Servers read them as UTF-8 or as Latin-1."""
    with suppress(ValueError):
        parts = b64decode(f"{encoded}==").split(b":", 1)
        return {part.decode(code, "replace") for part in parts for code in ("utf-8", "latin-1")}
    return set()


def credentials_in(url: str) -> set[str]:
    """The parts that `concealed_url` hides, as written and as decoded."""
    parts = _parts(url)
    user, _, password = parts["login"].partition(":")
    found = {user, password, *filter(is_token_like, parts["path"].split("/"))}
    found |= {pair.partition("=")[2] or pair for pair in parts["query"].split("&")}
    if parts["login"]:
        found.add(basic_credentials(user, password))
    return (found | set(map(unquote, found)) | set(map(unquote_plus, found))) - {""}


def basic_credentials(user: str, password: str) -> str:
    return b64encode(unquote_to_bytes(f"{user}:{password}")).decode()


def url_for_programs(url: str, secrets: Collection[str] = ()) -> str:
    """The URL without its password, our secrets, and the query values named like credentials."""

    def pair(match: re.Match[str]) -> str:
        return f"{match[1]}={HIDDEN}" if _names_a_credential(match[1]) else match[0]

    login = _parts(url)["login"]
    user, _, password = login.partition(":")
    url = url.replace(f"//{login}@", f"//{user}:{HIDDEN}@" if password else f"//{HIDDEN}@", 1)
    return without_echoes(_QUERY_PAIR.sub(pair, url), secrets)


def params_for_programs(value: Any, secrets: Collection[str]) -> Any:
    """The values, but for our secrets and those with names like `token`."""
    if isinstance(value, dict):
        return {
            name: HIDDEN if _SECRET_NAME.search(name) else params_for_programs(inner, secrets)
            for name, inner in value.items()
        }
    if isinstance(value, list):
        return [params_for_programs(inner, secrets) for inner in value]
    if not isinstance(value, str):
        return value
    return HIDDEN if value in secrets else scrubbed(value, [s for s in secrets if len(s) >= 8])


def passwords_in(url: str) -> set[str]:
    """Each password in a database or broker URL, as written and as decoded.

    A password with a raw `@` or `/` confuses URL parsers, which then quote its pieces as a host
    or a port; so the pieces count too.
    """
    password = url.partition("://")[2].rpartition("@")[0].partition(":")[2]
    found = {password, *re.split(r"[@/?#]", password)}
    found |= {value for name, value in _QUERY_PAIR.findall(url) if _SECRET_NAME.search(name)}
    return (found | {unquote(each) for each in found}) - {""}


def without_passwords(url: str) -> str:
    """A database's or a broker's URL, for the log."""
    return scrubbed(url_for_programs(url), passwords_in(url))


def scrubbed(text: str, secrets: Collection[str]) -> str:
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, HIDDEN)
    return text
