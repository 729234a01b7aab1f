"""The runner's exceptions. Their messages never contain a secret."""

from collections.abc import Iterator
from contextlib import contextmanager

from explainer.describe import Translator, get_translator
from explainer.describe.translator import message
from explainer.diagnose.repairs.refusals import explain_refusal
from explainer.errors import ScheduleError

Message = tuple[str, str]
_TOO_DEEP = message("config error", "nested too deeply")


class RunnerError(Exception):
    """An error that the operator can fix. The message says how."""


class ConfigError(RunnerError, ValueError):
    """A job's or an app's settings are invalid. Nothing was changed.

    The message and its values are kept apart, so that the dashboard can translate it. A value that
    is a list is shown as "a, b or c".
    """

    def __init__(self, cause: Message | ScheduleError | str, /, **values: object) -> None:
        super().__init__(cause)
        self.cause, self.values = cause, values
        self.file: str | None = None
        self.job: str | None = None

    def __str__(self) -> str:
        return self.translate(get_translator())

    def translate(self, words: Translator) -> str:
        file = self.file and words.literal(self.file)
        job = self.job and words.say("config error", "job {name}", name=words.literal(self.job))
        return ": ".join(filter(None, (file, job, self._cause(words))))

    def _cause(self, words: Translator) -> str:
        if isinstance(self.cause, str):
            return self.cause
        if isinstance(self.cause, ScheduleError):
            return f"`{self.values['setting']}`: {explain_refusal(self.cause, words)}"
        values = {
            name: words.one_of(value) if isinstance(value, list) else words.literal(str(value))
            for name, value in self.values.items()
        }
        return words.say(*self.cause, **values)


class DisabledJobError(ConfigError):
    """A disabled job was asked to run."""


class LedgerError(RunnerError):
    """The database cannot be used just now: it is locked, full or unreachable."""


@contextmanager
def error_context(*, file: str | None = None, job: str | None = None) -> Iterator[None]:
    """Add the file or the job's name to a ConfigError that is raised in this block."""
    try:
        try:
            yield
        except RecursionError:
            raise ConfigError(_TOO_DEEP) from None
    except ConfigError as error:
        error.file, error.job = file or error.file, job or error.job
        raise


@contextmanager
def require_cluster_extra(what: str) -> Iterator[None]:
    """Turn an ImportError in this block into advice to install the `cluster` extra.

    `what` names the feature that needs it, such as "A broker".
    """
    try:
        yield
    except ImportError:
        advice = "pip install 'cron-explainer[cluster]'"
        raise RunnerError(f"{what} needs the cluster extra: {advice}") from None
