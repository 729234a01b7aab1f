"""Values that come from the environment, and all that a job holds which may be a credential."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from explainer.runner.config import messages
from explainer.runner.config.definitions import Job, Options, Secret
from explainer.runner.errors import ConfigError
from explainer.runner.redaction import credentials_in, is_private, labelled_values
from explainer.runner.signatures import KEY_PREFIX

VARIABLE = re.compile(r"\$\{(\w+)\}")


def _variable(name: str) -> str:
    if value := os.environ.get(name):
        return value
    raise ConfigError(messages.UNSET_VARIABLE, name=name)


def secret_value(secret: Secret) -> str:
    return secret if isinstance(secret, str) else _variable(secret.env)


def filled_in(template: str) -> str:
    # A variable that was read from a file often ends in a line break.
    return VARIABLE.sub(lambda reference: _variable(reference[1]).strip(), template)


def check_environment(options: Options, *, sends_runs: bool) -> None:
    """Checks the variables of alert and ping URLs and, if `sends_runs`, secrets and headers."""
    templates = [options.alert_url or "", options.ping_url or ""]
    if sends_runs:
        templates += (options.headers or {}).values()
        secret_value(options.secret or "")
    for template in templates:
        filled_in(template)


def secret_values(*secrets: Secret | None) -> set[str]:
    """The secrets' values, without those whose variable is not set in this process."""
    values = set()
    for secret in filter(None, secrets):
        with suppress(ConfigError):
            values.add(secret_value(secret))
    return values


def private_texts(job: Job) -> set[str]:
    """What to take out of a reply or an exception before people read it."""
    found = secret_values(job.secret) | credentials_in(job.url) | texts_in(job.params)
    found |= {text.removeprefix(KEY_PREFIX) for text in found}
    templates = *job.headers.values(), job.alert_url, job.ping_url
    return found.union(*map(texts_in_template, templates))


def texts_in_template(template: str) -> set[str]:
    """Return the private texts in a header or URL that may hold `${NAME}`."""
    try:
        value = filled_in(template)
    except ConfigError:
        return set()
    variables = {_variable(name).strip() for name in VARIABLE.findall(template)}
    # After a scheme such as Bearer, or in a cookie, the credential is one of the parts.
    return variables | texts_in([value, *re.findall(r"[ =]([^ ;,]+)", value)])


def texts_in(params: Any) -> set[str]:
    """Each hidden value among JSON data, and the credentials inside those."""
    texts = set(_leaves(params))
    in_urls = (credentials_in(text) for text in texts if "://" in text)
    return texts.union(*in_urls, *map(labelled_values, texts))


def _leaves(value: Any, name: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves(inner, key)
    elif isinstance(value, list):
        for inner in value:
            yield from _leaves(inner, name)
    elif is_private(value, name):
        yield str(value)
