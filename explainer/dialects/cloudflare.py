"""Cloudflare Workers' cron triggers, in which weekday 1 is Sunday."""

import json
from collections.abc import Iterable, Iterator, Sequence

from explainer.syntax import fields
from explainer.syntax.dialect import Dialect
from explainer.syntax.fields import DATES
from explainer.syntax.grammar import Refusal, Style, Syntax
from explainer.syntax.parts import Field, Term


def _misread(term: Term, field: Field, in_list: bool) -> Iterable[int] | None:
    """Return the values that Cloudflare really gives an item that it gets wrong, or else None.

    It gets backwards ranges wrong, and reads a `*` that is `in_list`, as in `5,*`, as the field's
    lowest value.
    """
    if term.text == "*" and in_list:
        return [field.low]
    if term.kind != "range" or term.first <= term.last:
        return None
    if (term.step or 1) == 1:
        # A backwards range starts one value early.
        return [term.first - 1, *field.through_the_wrap(term.first, term.last, 1)]
    # With a step, it loses Sunday, January or the 1st.
    numbers = field.through_the_wrap(term.first, term.last, term.step)
    return [number for number in numbers if number != field.low or not field.low]


def _wrangler_toml(lines: Sequence[str], zone: str | None) -> Iterator[str]:
    yield f"[triggers]\ncrons = {json.dumps(list(lines))}"


DIALECT = Dialect(
    name="cloudflare",
    title="Cloudflare Workers",
    group="cloud",
    basis="measured",
    engine="saffron 0.1.0",
    fields=(*fields.BEFORE_WEEKDAY, fields.WEEKDAY_1_TO_7),
    syntax=Syntax(
        refusals=(
            Refusal(r"^\*(?=,)", "form-in-list"),
            fields.DATE_FORMS_IN_CAPITALS,
            fields.WEEKDAY_L_IN_CAPITALS,
            fields.refuse_in_list(r"L[^,]*|\d+W", DATES),
        ),
        misreads=_misread,
        backwards_range="wrap",
        step_cap="width",
        caps_range_steps=True,
        forms=fields.ALL_FORMS | {"weekday-L"},
        weekday_forms_alone=True,
        days_before_last=range(1, 31),
        refused_blank=r"\A\s|\s\Z",
    ),
    day_rule="lone-star",
    zone_place="none",
    utc_by_default=True,
    style=Style(forms_listed_with="nothing"),
    snippet=_wrangler_toml,
)
