"""Why an attempt failed. The ledger stores a code and a value, which are translated on display."""

from msgspec import Struct

from explainer.describe import Translator
from explainer.describe.translator import message

# For each code: the short English `reason` of the log and the API, and the dashboard's sentence.
_MESSAGES = {
    "status": ("HTTP {value}", message("why a run failed", "The server answered HTTP {value}.")),
    "redirect": (
        "HTTP {value}; redirects are not followed",
        message(
            "why a run failed", "The server answered HTTP {value}. Redirects are not followed."
        ),
    ),
    "no-service": (
        "HTTP 404; the app has no such service, and no `base_url`",
        message("why a run failed", "The app has no such service."),
    ),
    "timeout": (
        "timeout: no complete answer in {value} s",
        message("why a run failed", "No complete answer came within {value} s."),
    ),
    "refused": (
        "connection failed: Connection refused",
        message("why a run failed", "The server refused the connection."),
    ),
    "unknown-host": (
        "connection failed: the host's name was not found",
        message("why a run failed", "The server's name was not found."),
    ),
    "certificate": (
        "connection failed: certificate verify failed: {value}",
        message("why a run failed", "The server's certificate is not trusted."),
    ),
    "connection": (
        "connection failed: {value}",
        message("why a run failed", "The connection failed."),
    ),
    "bad-reply": (
        "the exchange is not valid HTTP ({value})",
        message("why a run failed", "The answer is not valid HTTP."),
    ),
    "unset-variable": (
        "the environment variable {value} is not set",
        message("why a run failed", "The environment variable {value} is not set."),
    ),
    "bad-setting": (
        "the value of `{value}` cannot be used",
        message("why a run failed", "The value of {value} cannot be used."),
    ),
    "needs-base-url": (
        "in a cluster, a relative URL needs the app's `base_url`",
        message("why a run failed", "In a cluster, a relative URL needs the app's base_url."),
    ),
    "internal": (
        "internal error ({value})",
        message("why a run failed", "The request could not be made. The runner's log says why."),
    ),
}


class AttemptFailure(Struct, frozen=True):
    code: str
    value: str = ""

    @classmethod
    def for_status(cls, status: int) -> "AttemptFailure":
        return cls("redirect" if 300 <= status < 400 else "status", str(status))

    @property
    def reason(self) -> str:
        return _MESSAGES[self.code][0].format(value=self.value)

    def translate(self, words: Translator) -> str:
        return words.say(*_MESSAGES[self.code][1], value=words.literal(self.value))


class AttemptError(Exception):
    """A request could not be made, or got no answer."""

    def __init__(self, code: str, value: str = "") -> None:
        super().__init__(code)
        self.failure = AttemptFailure(code, value)
