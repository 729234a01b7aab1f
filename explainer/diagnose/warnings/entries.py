"""How a check enters the registry.

A check is one function with a warning's test, message and fix. Its decorator gives the code, and
what the function is called with:

- `field`: a line, and each of its fields that is more than a star or a number;
- `line`: each line;
- `whole`: the schedule as a whole.

`only` picks the schedulers that it concerns. With `trait`, the job must have that trait.
`for_any_scheduler` marks a warning that holds whatever runs the job. Only those are given where
the scheduler is unknown.
Texts given to `sentence` or `wording` are extracted for translation.
"""

from collections.abc import Callable
from typing import Literal, TypeVar

from msgspec import Struct

from explainer.extract.job import Trait
from explainer.syntax import Dialect

RuleScope = Literal["field", "line", "whole"]


class Advice(Struct, frozen=True):
    code: str
    message: str
    fix: str | None = None


# A check gives a message, or one with a fix. For a table of codes, it gives a list of `Advice`.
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
    """Marks a warning's sentence in a table, so that it is extracted for translation."""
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
