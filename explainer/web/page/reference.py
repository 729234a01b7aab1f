"""The page's example expressions and its syntax reference for each dialect."""

from functools import lru_cache

from msgspec import Struct

from explainer.describe import Translator
from explainer.describe.sentence import describe
from explainer.dialects import detect
from explainer.errors import ScheduleError
from explainer.syntax import Dialect, parse_as
from explainer.web.page.builder.editing import edit, hourly

_EXAMPLES = (
    "*/10 * * * *",
    "30 8 * * 1-5",
    "0 3 * * 0",
    "0 6 1 * *",
    "0 0 18 L * ?",
    "cron(0 7 ? * TUE#1 *)",
)
# Each is tried in every dialect, which keeps the ones that it takes.
_SAMPLES = (
    ("hour", "*"),
    ("hour", "8,20"),
    ("hour", "8-11"),
    ("hour", "8..11"),
    ("hour", "*/6"),
    ("hour", "2/6"),
    ("hour", "8-16/4"),
    ("day-of-week", "2"),
    ("day-of-week", "SAT,SUN"),
    ("day-of-month", "L"),
    ("day-of-month", "L-2"),
    ("day-of-month", "~01"),
    ("day-of-month", "15W"),
    ("day-of-month", "LW"),
    ("day-of-week", "4L"),
    ("day-of-week", "4#2"),
    ("hour", "H"),
    ("hour", "H(0-5)"),
)
_KEYWORDS = ("@reboot", "@every 1h30m", "rate(2 hours)", "at(2030-01-31T09:00:00)")


class Sample(Struct, frozen=True):
    expression: str
    description: str
    sign: str = ""  # the part of the expression that it is about


@lru_cache(maxsize=64)
def examples(words: Translator) -> list[Sample]:
    return [Sample(text, describe(detect(text), words)) for text in _EXAMPLES]


def syntax_samples(dialect: Dialect, words: Translator) -> list[Sample]:
    noon, _ = edit(hourly(dialect), {"hour": "12"}, None)
    samples = []
    for name, text in _SAMPLES:
        parsed, refused = edit(noon, {name: text}, None)
        if not refused:
            samples.append(Sample(parsed.expression, describe(parsed, words), text))
    first_alias: dict[str, str] = {}
    for alias, line in dialect.aliases.items():
        first_alias.setdefault(line, alias)
    for text in (*first_alias.values(), *_KEYWORDS):
        try:
            samples.append(Sample(text, describe(parse_as(text, dialect), words)))
        except ScheduleError:
            continue
    return samples
