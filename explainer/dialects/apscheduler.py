"""APScheduler 3's `CronTrigger`, in which weekday 0 is Monday."""

from collections.abc import Iterator, Sequence

from explainer.dialects.defects import START_LOSES_MOVED_RUN, AcceptedMistakes, whole_item
from explainer.engine.timing import ClockRule
from explainer.syntax import fields
from explainer.syntax.dialect import Dialect
from explainer.syntax.fields import DATES
from explainer.syntax.grammar import Refusal, Rewrite, Style, Syntax


def _add_job(lines: Sequence[str], zone: str | None) -> Iterator[str]:
    in_zone = f', timezone="{zone}"' if zone else ""
    for line in lines:
        yield f'scheduler.add_job(my_job, CronTrigger.from_crontab("{line}"{in_zone}))'


_IGNORES_TEXT_AFTER_NAME = AcceptedMistakes((whole_item(r"([a-z]{3})-\d+", r"\1"),))

DIALECT = Dialect(
    name="apscheduler",
    title="APScheduler",
    group="python",
    basis="measured",
    engine="APScheduler 3.11.4",
    fields=(*fields.BEFORE_WEEKDAY, fields.weekday_field(0, 6, sunday=6)),
    syntax=Syntax(
        refusals=(Refusal(r"(?i)(?<![^,])L(?![^,])", "unsupported-form", DATES),),
        rewrites=(Rewrite("^last$", "L", DATES),),
        step_cap="range",
        caps_range_steps=True,
        names_apart=True,
        forms=frozenset({"L"}),
    ),
    clock_rule=ClockRule("shift", "both"),
    runs_overlap=False,
    zone_setting="timezone",
    style=Style(forms={"L": "last"}, name_case=str.lower),
    defects={"APScheduler 3.11.4": (START_LOSES_MOVED_RUN, _IGNORES_TEXT_AFTER_NAME)},
    snippet=_add_job,
)
