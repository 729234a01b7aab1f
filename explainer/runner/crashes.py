"""Reports an exception in an app's own code without giving away its credentials."""

import sys
import traceback
from pathlib import Path
from typing import Any

from explainer.runner.config.credentials import private_texts, secret_values, texts_in
from explainer.runner.ledger import Reader, jobs
from explainer.runner.redaction import concealed_text, without_tokens

MAX_MESSAGE = 1000


def crash_report(ledger: Reader, app: str, params: Any = None, *, reveal: bool) -> str:
    """The exception being handled, and where it came from. Lines of source are left out."""
    _, error, trace = sys.exc_info()
    text = str(error)
    if not reveal:
        private = secret_values(*(each.secret for each in jobs.read_apps(ledger).values()))
        private = private.union(
            texts_in(params), *(private_texts(stored.job) for stored in jobs.of_app(ledger, app))
        )
        text = without_tokens(concealed_text(text, private, MAX_MESSAGE))
    places = " < ".join(
        f"{Path(frame.filename).name}:{frame.lineno}"
        for frame in reversed(traceback.extract_tb(trace)[1:])
    )
    return f"{type(error).__name__}: {text} (at {places})"
