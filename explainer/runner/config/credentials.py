"""Reads secrets from the environment, and collects the values of a job that may be credentials."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from explainer.runner.config import messages
from explainer.runner.config.definitions import ResolvedJob, Secret, SharedSettings
from explainer.runner.errors import ConfigError
from explainer.runner.redaction import find_labelled_values, find_url_credentials, is_private
from explainer.runner.signatures import KEY_PREFIX

VARIABLE = re.compile(r"\$\{(\w+)\}")


def _variable(name: str) -> str:
    if value := os.environ.get(name):
        return value
    raise ConfigError(messages.UNSET_VARIABLE, name=name)


def secret_value(secret: Secret) -> str:
    return secret if isinstance(secret, str) else _variable(secret.env)


def expand_variables(template: str) -> str:
    """Replace each `${NAME}` with that environment variable. Raise ConfigError if one is unset."""
    # A variable that was read from a file often ends in a line break.
    return VARIABLE.sub(lambda reference: _variable(reference[1]).strip(), template)


def check_environment(options: SharedSettings, *, sends_runs: bool) -> None:
    """Raise ConfigError if a setting names an environment variable that is not set.

    Alert and ping URLs are always checked. The secret and the headers are checked only with
    `sends_runs`, which says that this process sends the jobs' requests itself.
    """
    templates = [options.alert_url or "", options.ping_url or ""]
    if sends_runs:
        templates += (options.headers or {}).values()
        secret_value(options.secret or "")
    for template in templates:
        expand_variables(template)


def secret_values(*secrets: Secret | None) -> set[str]:
    """Return the secrets' values, leaving out any whose variable is not set in this process."""
    values = set()
    for secret in filter(None, secrets):
        with suppress(ConfigError):
            values.add(secret_value(secret))
    return values


def collect_private_texts(job: ResolvedJob) -> set[str]:
    """Return the job's possible credentials, to be masked in replies and error messages.

    They come from its secret, URL, params, headers, and alert and ping URLs.
    """
    found = (
        secret_values(job.secret) | find_url_credentials(job.url) | find_private_values(job.params)
    )
    found |= {text.removeprefix(KEY_PREFIX) for text in found}
    templates = *job.headers.values(), job.alert_url, job.ping_url
    return found.union(*map(find_private_parts, templates))


def find_private_parts(template: str) -> set[str]:
    """Return the texts to keep out of logs for a header value or URL that may hold `${NAME}`.

    They are the filled-in value, each variable's value, and parts such as the token after `Bearer`.
    The set is empty if a variable is not set.
    """
    try:
        value = expand_variables(template)
    except ConfigError:
        return set()
    variables = {_variable(name).strip() for name in VARIABLE.findall(template)}
    # After a scheme such as Bearer, or in a cookie, the credential is one of the parts.
    return variables | find_private_values([value, *re.findall(r"[ =]([^ ;,]+)", value)])


def find_private_values(params: Any) -> set[str]:
    """Return the values in JSON data that could be credentials, so that logs can mask them.

    That is every string, and each number under a key such as `pin`. Credentials inside a string,
    such as a URL's password or the token after `Bearer`, are also returned on their own.
    """
    texts = set(_leaves(params))
    in_urls = (find_url_credentials(text) for text in texts if "://" in text)
    return texts.union(*in_urls, *map(find_labelled_values, texts))


def _leaves(value: Any, name: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves(inner, key)
    elif isinstance(value, list):
        for inner in value:
            yield from _leaves(inner, name)
    elif is_private(value, name):
        yield str(value)
