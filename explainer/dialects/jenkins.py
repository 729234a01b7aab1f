"""Jenkins triggers, which can have several lines, a `TZ=` line, and `H` (a hash of the name)."""

import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from explainer.engine.timing import calendars_of, combine_calendars
from explainer.engine.zone_guesses import JAVA_ZONES
from explainer.engine.zones import exact_zone_name
from explainer.errors import ScheduleError
from explainer.syntax import fields
from explainer.syntax.dialect import Dialect, Parsed
from explainer.syntax.grammar import Syntax
from explainer.syntax.line import parse_line, whole_span
from explainer.syntax.parser import MAX_LINES
from explainer.syntax.parts import Field, Term
from explainer.syntax.terms import field_error, read_step, read_value

EXAMPLE_JOB = "example"
_WEEKDAY = fields.define(Field("day-of-week", 0, 7))
_HASH_ITEM = r"H(?:\((\d+)-(\d+)\))?(?:/(.*))?"
# H avoids the dates that some months lack, and does not count Sunday twice.
_HASH_TOPS = {"day-of-month": 28, "day-of-week": 6}


class _Hash:
    """Picks the value of each `H` as Jenkins does: by java.util.Random, seeded by job name."""

    def __init__(self, job: str, dialect: Dialect) -> None:
        self.job = job
        self.syntax = dialect.syntax
        self.state: int | None = None

    def _seed(self) -> int:
        from hashlib import md5

        digest = md5(self.job.encode(errors="replace"), usedforsecurity=False).digest()
        return int.from_bytes(digest[:8]) ^ int.from_bytes(digest[8:]) ^ 0x5DEECE66D

    def draw(self, choices: int) -> int:
        state = self._seed() if self.state is None else self.state
        self.state = (state * 0x5DEECE66D + 11) % (1 << 48)
        bits = self.state >> 17
        if choices.bit_count() == 1:
            return choices * bits >> 31
        if bits - bits % choices + choices - 1 >= 1 << 31:
            return self.draw(choices)
        return bits % choices

    def read(self, item: str, field: Field) -> tuple[Term, Iterable[int]] | None:
        if item[0] != "H" or not (found := re.fullmatch(_HASH_ITEM, item)):
            return None
        first, last = field.low, _HASH_TOPS.get(field.name, field.high)
        if found[1]:
            first, last = (read_value(found[n], found.start(n), field, self.syntax) for n in (1, 2))
        if first > last:
            raise field_error("backwards-range", field, item)
        step = 1
        if found[3] is not None:
            step = read_step(found[3], found.start(3), item, field, self.syntax)
        size = last - first + 1
        if step > size:
            raise field_error("step-too-large", field, item, cap=size)
        if step == 1:
            return Term(item, "hash", first, last), [first + self.draw(size)]
        return Term(item, "hash", first, last, step), range(first + self.draw(step), last + 1, step)


def read_trigger(text: str, dialect: Dialect, seed: str | None) -> Parsed:
    hashes = _Hash(seed or EXAMPLE_JOB, dialect)
    zone = None
    lines: list[Parsed] = []
    written = []
    at = 0
    for line in text.splitlines(keepends=True):
        content = line.strip()
        try:
            if content.startswith("TZ=") and at == 0:
                zone = exact_zone_name(JAVA_ZONES.get(content[3:], content[3:]), whole_span(line))
                written.append(content)
            elif content.startswith(("TZ=", "CRON_TZ=")):
                raise ScheduleError("misplaced-zone-line", span=whole_span(line))
            elif content and not content.startswith("#"):
                lines.append(parse_line(line, dialect, hashes.read))
                written.append(lines[-1].expression)
        except ScheduleError as error:
            raise error.shifted(at) from None
        at += len(line)
    if len(lines) > MAX_LINES:
        raise ScheduleError("too-many-lines", span=whole_span(text), limit=MAX_LINES)

    # An alias keeps the controller's zone, whatever the TZ line says.
    calendars = tuple(
        replace(calendar, zone=zone) if zone and not line.stands_for else calendar
        for line in lines
        for calendar in calendars_of(line.timing)
    )
    return Parsed(
        dialect,
        "\n".join(written),
        combine_calendars(calendars),
        tuple(field for line in lines for field in line.fields),
        lines[0].stands_for if len(lines) == 1 else None,
        is_example=not seed and hashes.state is not None,
    )


def _jenkinsfile(lines: Sequence[str], zone: str | None) -> Iterator[str]:
    text = "\n".join([f"TZ={zone}", *lines] if zone else lines)
    quote = "'''" if "\n" in text else "'"
    yield f"triggers {{\n    cron({quote}{text}{quote})\n}}"


DIALECT = Dialect(
    name="jenkins",
    title="Jenkins",
    group="ci",
    basis="measured",
    engine="Jenkins 2.579",
    fields=(*fields.BEFORE_WEEKDAY[:3], fields.MONTH_BY_NUMBER, _WEEKDAY),
    syntax=Syntax(step_from_value=False),
    aliases={
        "@hourly": "H * * * *",
        "@daily": "H H * * *",
        "@midnight": "H H(0-2) * * *",
        "@weekly": "H H * * H",
        "@monthly": "H H H * *",
        "@yearly": "H H H H *",
        "@annually": "H H H H *",
    },
    grammar=read_trigger,
    signature=r"(^|[ ,])H\b",
    zone_place="first-line",
    takes_seed=True,
    takes_lines=True,
    alias_ignores_zone=True,
    snippet=_jenkinsfile,
)
