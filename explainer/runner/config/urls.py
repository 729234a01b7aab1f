"""Validates a job's URL, and finds the server or service that it points to."""

import posixpath
import re
from urllib.parse import unquote, urlsplit

from explainer.runner.config import messages
from explainer.runner.errors import ConfigError

SERVICES = "/services/jobs/"
NETUNO_SUFFIX = ".netuno"
MAX_URL = 8000
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*://")
_SERVER = re.compile(r"[^/]*//(?:[^/?#]*@)?([^/?#]*)")
_HOST = re.compile(
    r"""[^:@]*[:@].*  # a port, a login, an IPv6 address, or a mistyped `http:/`
    | localhost | https? | \$\{.* | \d+(\.\d+){3}
    | [\w.-]+\.(?!(netuno|php|aspx?|ashx|jsp|html?|cgi|py|js|json|xml|do)$)
      ([^\W\d_]{2,} | xn--[\w-]+)\.?""",
    re.VERBOSE | re.IGNORECASE,
)
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_SERVICE = re.compile(r"(?:/apps/([^/]+))?/services/jobs/(.+)")


def is_relative(url: str) -> bool:
    return url.startswith("/")


def lacks_prefix(url: str) -> bool:
    """True for a URL that starts with neither a scheme nor a slash."""
    return bool(url) and not (is_relative(url) or _SCHEME.match(url))


def extract_server(url: str) -> str:
    """Return the URL's host and port, or empty text for a relative URL."""
    match = _SERVER.match(url)
    return match[1] if match else ""


def validate_url(written: str, setting: str = "url") -> str:
    """Return a valid HTTP URL, or a relative URL with a leading slash added if it had none.

    Otherwise raises a ConfigError that names `setting`.
    """
    url = written.strip()
    if not url:
        raise ConfigError(messages.MISSING, setting=setting)
    if len(url) > MAX_URL:
        raise ConfigError(messages.TOO_LONG, setting=setting, limit=f"{MAX_URL:,}")
    if _CONTROL.search(url):
        raise ConfigError(messages.BAD_CHARACTER, setting=setting)
    if not _SCHEME.match(url):
        if setting == "url" and _starts_with_host(url):
            raise ConfigError(messages.HOST_OR_PATH)
        return "/" + url.lstrip("/")
    try:
        parts = urlsplit(url)
        host, _ = (parts.hostname or "").encode("idna"), parts.port
    except ValueError:
        raise ConfigError(messages.BAD_URL, setting=setting) from None
    if parts.scheme not in ("http", "https") or not host or b" " in host:
        raise ConfigError(messages.BAD_URL, setting=setting)
    return url


def _starts_with_host(url: str) -> bool:
    """Return whether a URL without a scheme seems to start with a host name and not a path.

    It is true for `127.0.0.1:9000/hook` or `//shop.example`, and false for `/a.b` or `sync.php`.
    """
    if url.startswith("/") and not url.startswith("//"):
        return False
    return bool(_HOST.fullmatch(re.split("[/?#]", url.lstrip("/"))[0]))


def validate_absolute_url(written: str, setting: str) -> str:
    if is_relative(url := validate_url(written, setting)):
        raise ConfigError(messages.BAD_URL, setting=setting)
    return url


def _normalize_path(url: str) -> str:
    """Return the URL's path as a server reads it: `/services/jobs/../a` is `/services/a`."""
    path = unquote(urlsplit(url).path).replace("\\", "/")
    return posixpath.normpath(re.sub(";[^/]*", "", path))


def gets_shared_secret(url: str) -> bool:
    """True if the app's secret may be sent to this URL: it is relative or in `/services/jobs/`."""
    return is_relative(url) or _normalize_path(url).startswith(SERVICES)


def parse_service_path(url: str) -> tuple[str | None, str] | None:
    """Return the app and service that the URL names, or None if it is not a service's URL.

    `/apps/shop/services/jobs/sync` gives ("shop", "sync"). Without `/apps/shop`, the app is None.
    """
    match = _SERVICE.fullmatch(_normalize_path(url))
    return (match[1], match[2].removesuffix(NETUNO_SUFFIX)) if match else None
