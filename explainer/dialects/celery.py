"""Celery's `crontab`, with its fields in a crontab's order."""

from collections.abc import Iterator, Sequence

from explainer.dialects.defects import (
    START_IN_SECOND_PASS,
    START_LOSES_MOVED_RUN,
    AcceptedMistakes,
    whole_item,
)
from explainer.engine.timing import ClockRule
from explainer.syntax import fields
from explainer.syntax.dialect import Dialect
from explainer.syntax.fields import NAMED_FIELDS
from explainer.syntax.grammar import Rewrite, Style, Syntax
from explainer.syntax.writer import named_jobs

_KEYWORDS = ("minute", "hour", "day_of_month", "month_of_year", "day_of_week")


def _beat_schedule(lines: Sequence[str], zone: str | None) -> Iterator[str]:
    if zone:
        yield f'app.conf.timezone = "{zone}"'
    yield "app.conf.beat_schedule = {"
    for name, line in named_jobs(lines):
        given = zip(_KEYWORDS, line.split(), strict=True)
        arguments = [f'{key}="{text}"' for key, text in given if text != "*" or key == "minute"]
        yield f'    "{name}": {{\n        "task": "tasks.my_job",'
        yield f'        "schedule": crontab({", ".join(arguments)}),\n    }},'
    yield "}"


_IGNORES_REST = AcceptedMistakes(
    readings=(
        whole_item(r"((?:\*|\d++-\d++)/\d++|\d++-\d++(?!/))[^,\w][^,]*", r"\1"),
        whole_item(r"([a-z]{3})/\d+", r"\1", NAMED_FIELDS),
    )
)

DIALECT = Dialect(
    name="celery",
    title="Celery",
    group="python",
    basis="measured",
    engine="Celery 5.7.0",
    fields=(*fields.BEFORE_WEEKDAY, fields.WEEKDAY_0_TO_6),
    syntax=Syntax(
        rewrites=(Rewrite(r"([a-z]{3})[a-z]+", r"\1", NAMED_FIELDS),),
        backwards_range="wrap",
        step_from_value=False,
    ),
    refuses_impossible="date",
    clock_rule=ClockRule("shift", "first"),
    zone_setting="timezone",
    utc_by_default=True,
    style=Style(name_case=str.lower),
    defects={"Celery 5.7.0": (START_LOSES_MOVED_RUN, START_IN_SECOND_PASS, _IGNORES_REST)},
    snippet=_beat_schedule,
)
