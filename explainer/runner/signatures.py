"""Signs requests, both for Standard Webhooks receivers and for the apps' own services."""

import base64
import binascii
import hmac
from urllib.parse import parse_qsl, unquote, urlencode

from explainer.runner.config.urls import NETUNO_SUFFIX, SERVICES
from explainer.runner.failures import AttemptError

KEY_PREFIX = "whsec_"
MAX_SIGNATURE_AGE = 300


def is_signing_key(secret: str) -> bool:
    return secret.lstrip().startswith(KEY_PREFIX)


def sign(secret: str, run_id: str, timestamp: str, content: bytes) -> str:
    """Return the Standard Webhooks signature (HMAC-SHA256) of a request's id, time and content.

    A `whsec_` secret holds its key in base64. For any other secret, the key is its UTF-8 bytes.
    """
    key = secret.encode(errors="surrogateescape")
    if is_signing_key(secret):
        try:
            key = base64.b64decode(key.strip()[len(KEY_PREFIX) :] + b"==")
        except binascii.Error:
            raise AttemptError("bad-setting", "secret") from None
    digest = hmac.new(key, f"{run_id}.{timestamp}.".encode() + content, "sha256").digest()
    return "v1," + base64.b64encode(digest).decode()


def service_call_content(method: str, path: str, query: str, body: bytes) -> bytes:
    """Return what the `Cron-Signature` header signs. `path` and `query` are percent-encoded.

    `webhook-signature` covers only the body, so it would let anyone who saw one request call
    another service, or change the query. The start of the path is left out, as a proxy may
    change it.
    """
    service = unquote(path).partition(SERVICES)[2].removesuffix(NETUNO_SUFFIX)
    fields = [("method", method), ("service", service), *parse_qsl(query, keep_blank_values=True)]
    return f"{urlencode(fields)}\n".encode() + body
