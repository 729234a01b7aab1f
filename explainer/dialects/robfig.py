"""Go's robfig/cron v3 with `WithSeconds()`. Without that option it has Kubernetes' five fields."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from explainer.dialects import kubernetes
from explainer.syntax import fields
from explainer.syntax.dialect import Dialect
from explainer.syntax.grammar import BLANK_AROUND_ALIAS


def _add_func(lines: Sequence[str], zone: str | None) -> Iterator[str]:
    prefix = f"CRON_TZ={zone} " if zone else ""
    yield 'import "github.com/robfig/cron/v3"\n\nc := cron.New(cron.WithSeconds())'
    for line in lines:
        yield f'c.AddFunc("{prefix}{line}", myJob)'


DIALECT = Dialect(
    name="robfig",
    title="robfig/cron (WithSeconds)",
    basis="measured",
    engine="robfig/cron 3.0.1",
    fields=(fields.SECOND, *kubernetes.DIALECT.fields),
    syntax=replace(kubernetes.DIALECT.syntax, refused_blank=BLANK_AROUND_ALIAS),
    aliases=fields.with_second_zero(fields.USUAL_ALIASES),
    keywords=kubernetes.DIALECT.keywords,
    day_rule="plain-star",
    search_years=5,
    zone_setting="CRON_TZ=",
    takes_zone_prefix=True,
    style=kubernetes.DIALECT.style,
    defects={"robfig/cron 3.0.1": (*kubernetes.ODD_CHANGE_DEFECTS, *kubernetes.MIDNIGHT_DEFECTS)},
    snippet=_add_func,
)
