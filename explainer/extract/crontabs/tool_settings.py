"""Builds a cron expression from the `minute`, `hour`... settings of Ansible, Chef and Puppet."""

from collections.abc import Mapping

from explainer.extract.lazy_regex import lazy_regex

_FULL_NAME = lazy_regex(r"(?i)\b([a-z]{3})[a-z]++")


def crontab_schedule(
    given: Mapping[str, str | None], keys: str, defaults: str = "*****"
) -> str | None:
    """Join the settings of a tool that writes crontabs (`minute`, `hour`...) into an expression.

    `keys` lists six setting names, with `|` between synonyms: the one for an alias such as
    `@daily`, then those for the five fields. `defaults` has a character for each field that is not
    in `given`. Return None if a needed value in `given` is None, meaning unknown.
    """
    alias, *fields = (
        next((given[key] for key in synonyms.split("|") if key in given), default)
        for synonyms, default in zip(keys.split(), ("", *defaults), strict=True)
    )
    if alias != "":
        return alias and f"@{alias}"
    known = [field.replace(", ", ",") for field in fields if field is not None]
    return " ".join(known) if len(known) == len(fields) else None


def short_names(text: str | None) -> str | None:
    """Shorten day and month names, `Monday` to `Mon`, since Puppet and Chef accept full names."""
    return text if not text or text[0] == "@" else _FULL_NAME.sub(r"\1", text)
