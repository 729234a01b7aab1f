"""What the runner raises. No message holds a secret."""

from collections.abc import Iterator
from contextlib import contextmanager

from explainer.describe import Words, words_for
from explainer.describe.words import message
from explainer.diagnose.repairs.refusals import explain_refusal
from explainer.errors import ScheduleError

Message = tuple[str, str]
_TOO_DEEP = message("config error", "nested too deeply")


class RunnerError(Exception):
    """Something that the operator can mend; the message says what."""


class ConfigError(RunnerError, ValueError):
    """A job or an app is not well defined. Nothing was changed.

    It keeps a message and its values apart, so that the dashboard can word it for each reader.
    A list among the values is a choice: "a, b or c".
    """

    def __init__(self, cause: Message | ScheduleError | str, /, **values: object) -> None:
        super().__init__(cause)
        self.cause, self.values = cause, values
        self.file: str | None = None
        self.job: str | None = None

    def __str__(self) -> str:
        return self.worded(words_for())

    def worded(self, words: Words) -> str:
        file = self.file and words.literal(self.file)
        job = self.job and words.say("config error", "job {name}", name=words.literal(self.job))
        return ": ".join(filter(None, (file, job, self._cause(words))))

    def _cause(self, words: Words) -> str:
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
    """The database cannot be used just now: it is locked, full or out of reach."""


@contextmanager
def blaming(*, file: str | None = None, job: str | None = None) -> Iterator[None]:
    """Adds the file or the job to a ConfigError."""
    try:
        try:
            yield
        except RecursionError:
            raise ConfigError(_TOO_DEEP) from None
    except ConfigError as error:
        error.file, error.job = file or error.file, job or error.job
        raise


@contextmanager
def needing_extra(what: str) -> Iterator[None]:
    try:
        yield
    except ImportError:
        advice = "pip install 'cron-explainer[cluster]'"
        raise RunnerError(f"{what} needs the cluster extra: {advice}") from None
