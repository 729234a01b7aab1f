"""The `@warning` decorator, which registers a warning rule, and the types that rules return.

A rule is one function that holds a warning's test, message and fix. The decorator gives its code,
and its scope, which is what the function is called with:

- `field`: a line, and each of its fields that is more than a star or a number;
- `line`: each line;
- `whole`: the schedule as a whole.

`only` picks the schedulers that the rule applies to. With `trait`, the job must have that trait.
`for_any_scheduler` marks a warning that is true whatever runs the job. Only those are given when
the scheduler is unknown.

Texts passed to `sentence` or `wording` are extracted for translation.
"""

from collections.abc import Callable
from typing import Literal, TypeVar

from msgspec import Struct

from explainer.extract.job import Trait
from explainer.syntax import Dialect

RuleScope = Literal["field", "line", "whole"]


class Advice(Struct, frozen=True):
    """A warning about a job: its code, its translated message and, if known, a fixed expression."""

    code: str
    message: str
    fix: str | None = None


# A rule returns a message, a message with a fix, or None. A rule with several codes returns a list
# of `Advice` instead.
RuleResult = str | tuple[str, str | None] | None
_Check = TypeVar("_Check", bound=Callable[..., RuleResult | list[Advice]])


class WarningRule(Struct, frozen=True):
    scope: RuleScope
    codes: tuple[str, ...]
    check: Callable[..., RuleResult | list[Advice]]
    only: Callable[[Dialect], object]
    trait: Trait | None
    for_any_scheduler: bool


ENTRIES: list[WarningRule] = []


def wording(text: str) -> str:
    """Mark a warning's text for translation, and return it unchanged, like gettext's `N_`."""
    return text


def warning(
    scope: RuleScope,
    *codes: str,
    only: Callable[[Dialect], object] = bool,
    trait: Trait | None = None,
    for_any_scheduler: bool = False,
) -> Callable[[_Check], _Check]:
    def enter(check: _Check) -> _Check:
        ENTRIES.append(WarningRule(scope, codes, check, only, trait, for_any_scheduler))
        return check

    return enter
