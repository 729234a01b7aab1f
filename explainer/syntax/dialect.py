"""The record that describes a scheduler, and what its parser hands back."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from explainer.engine.timing import FOLLOW_THE_CLOCK, SEARCH_YEARS, Calendar, ClockRule, Timing
from explainer.syntax.grammar import Style, Syntax
from explainer.syntax.parts import CRONTAB_ORDER, Field, FieldName, ParsedField


class EngineFlaw(Struct, frozen=True):
    """A way in which an engine breaks its own rules. `dialects/defects.py` defines the kinds."""


_Sort = TypeVar("_Sort", bound=EngineFlaw)
# Behaviour that a vendor may leave open. `diagnose/warnings/undocumented.py` detects each.
UndocumentedRule = Literal[
    # Items of a field.
    "before-last-day",
    "nearest-weekday-at-edge",
    "form-in-list",
    "wrap-outside-hours",
    "weekday-step",
    "step-after-name",
    "step-out-of-range",
    "weekday-7",
    "weekday-number",
    "starred-day",
    # Runs at a clock change.
    "skipped",
    "once",
    "twice",
    "frequent-in-overlap",
    "start-in-overlap",
    "single-run-at-change",
]


class Parsed(Struct, frozen=True):
    """An expression, read by one dialect."""

    dialect: "Dialect"
    expression: str  # single spaces, letter case kept, without `cron(...)`
    timing: Timing
    fields: tuple[ParsedField, ...] = ()  # for several lines, each line's in turn
    stands_for: str | None = None  # the fields of an alias, or of a line without its weekday
    is_example: bool = False  # the runs use a made-up job name, as none was given
    lines: tuple["Parsed", ...] = ()  # each line's own reading, from `parse_lines`
    # The reading of the fields alone, if a date test in the command has narrowed `timing`.
    untested: "Parsed | None" = None

    @property
    def as_pasted(self) -> str:
        """The expression as its scheduler takes it, which for EventBridge is in `cron(...)`."""
        if self.lines:
            return "\n".join(line.as_pasted for line in self.lines)
        return self.dialect.wrapped(self.expression) if self.fields else self.expression


# Reads text that is not a line of fields. The last argument is a Jenkins job's name.
TextParser = Callable[[str, "Dialect", str | None], Parsed]


class Dialect(Struct, frozen=True, kw_only=True, eq=False, dict=True):
    """All that is known of one scheduler."""

    name: str
    title: str
    group: Literal["system", "cloud", "ci", "java", "python", "node", "other"] = "other"
    basis: Literal["measured", "documented", "own"]
    engine: str  # what was measured or read
    is_variant: bool = False  # made by `variant`, so it differs from the scheduler called `name`

    # Its grammar.
    fields: tuple[Field, ...]
    optional: tuple[FieldName, ...] = ()  # fields that a line may omit, in order of omission
    is_cron: bool = True  # fields with spaces between them, and not a date and a time
    dash: str = "-"  # between the ends of a range
    syntax: Syntax = Syntax()
    aliases: Mapping[str, str] = {}
    aliases_any_case: bool = False
    wrapper: str | None = None  # the fields may stand in `wrapper(...)`
    keywords: Mapping[str, TextParser] = {}  # by the text that they start with
    grammar: TextParser | None = None  # takes the whole text, in place of the line parser
    takes_seed: bool = False  # the runs can depend on the job's name
    takes_lines: bool = False  # one setting holds several lines, with comments
    allows_repairs: bool = False  # a variant whose product refuses no more than its record does
    code_only: bool = False  # a variant that only program code can express; it gets no fixes

    # Its runs.
    # One matching day field is enough, unless either field starts with a star (`leading-star`),
    # lists `any-star` or one that does not step (`plain-star`), is a `lone-star`, or has
    # `all-values`. Or `both` must always match, or only `one-field` may be set.
    day_rule: Literal[
        "both", "leading-star", "any-star", "plain-star", "lone-star", "all-values", "one-field"
    ] = "both"
    # It refuses a `date` that none of the months has, or a `schedule` that has no run.
    refuses_impossible: Literal["date", "schedule"] | None = None
    # A last adjustment of a line's calendar, given the fields by name.
    amend: Callable[[Calendar, Mapping[str, ParsedField]], Calendar] | None = None
    clock_rule: ClockRule = FOLLOW_THE_CLOCK
    # Which jobs get `frequent_rule` instead: those whose minute or hour has a `leading-star`, that
    # run in `every-hour`, or with a time field that is `not-plain` numbers, has `neighbours`, or
    # is `not-single`: it has several values, a star or a step.
    follows_clock: (
        Literal["leading-star", "every-hour", "not-plain", "neighbours", "not-single"] | None
    ) = None
    frequent_rule: ClockRule = FOLLOW_THE_CLOCK
    search_years: int = SEARCH_YEARS
    shortest_interval: int = 1  # in seconds; the scheduler starts no run sooner after another
    runs_overlap: bool = True  # a run starts although the one before is still going

    # Where it takes a time zone (`none`: it always runs in UTC), and the name of that setting.
    zone_place: Literal["last-word", "first-line", "setting", "machine", "none"] = "setting"
    zone_setting: str | None = None
    zone_key: str | None = None  # the key in a file, where `zone_setting` is a command's option
    takes_zone_prefix: bool = False  # `CRON_TZ=Asia/Tokyo` before the fields overrides the setting
    utc_by_default: bool = False  # the others follow their machine
    java_zones: bool = False  # the setting also takes `GMT+8` and `JST`

    # Its surroundings.
    # A pattern that marks text as meant for this scheduler, even where it has a mistake.
    signature: str | None = None
    skip_detection_if: str | None = (
        None  # text not detected as its own, since people mean hours by it
    )
    # Where nothing names a scheduler, this one is tried first if the pattern matches the keys
    # around the value, written in lower case as `outer>key zone_key`.
    usual_keys: str | None = None
    takes_command: bool = False  # a command follows the fields, as in a crontab

    # Writing for it. A snippet gets the lines, which may be intervals, and a zone for it to set.
    # A zone whose place is the `last-word` is in the lines already.
    style: Style = Style()
    snippet: Callable[[Sequence[str], str | None], Iterable[str]] = lambda lines, zone: lines
    # The same with a shell test, for a scheduler whose jobs are shell commands.
    tested_snippet: Callable[[Sequence[str], str | None, str], Iterable[str]] | None = None

    # Its traps, which `diagnose/` reports.
    defects: Mapping[str, tuple[EngineFlaw, ...]] = {}  # by the engine, or version, that has them
    percent_ends_command: bool = False  # the rest of the command becomes its input
    has_busybox_tools: bool = False  # its commands run in BusyBox's shell, with BusyBox's `date`
    alias_ignores_zone: bool = False  # a `TZ=` line does not apply to `@daily`
    rules_are_utc: bool = False  # only the vendor's Scheduler takes a zone, and not its rules
    checks_rate_unit: bool = False  # it refuses `rate(1 days)` and `rate(2 day)`
    # The titles of schedulers that number weekdays differently, for a note on a guessed job.
    weekday_numbers_differ_in: tuple[str, ...] = ()
    # Each of these names the engine that behaves so, if there is one.
    cron_tz_honoured_by: str | None = None
    cron_tz_ignored_by: str | None = None
    zone_prefix_works_in: str | None = None  # its library, though the scheduler refuses a prefix
    short_line_padded_by: str | None = None  # it puts stars before three or four fields
    long_line_cut_by: str | None = None  # it ignores whatever follows its last field
    tilde_randomized_by: str | None = None  # `0~30` is one random value
    # What its vendor leaves open, and the scheduler whose rule is applied instead.
    undocumented: frozenset[UndocumentedRule] = frozenset()
    assumed_like: "Dialect | None" = None

    def __post_init__(self) -> None:
        required = {field.name for field in self.fields}.difference(self.optional)
        if self.fields and self.fields[-1].name == "day-of-week":
            required.add("day-of-week")  # if a line leaves it off, it is `*`
        if missing := [name for name in CRONTAB_ORDER if name not in required]:
            raise ValueError(f"{self.name} must require these fields: {', '.join(missing)}")

    def variant(self, **differences: Any) -> "Dialect":
        """Return a copy with some fields changed, for a product that borrows this grammar.

        For example, Velero is `kubernetes.variant(title="Velero", zone_setting="CRON_TZ=")`.
        The copy keeps this dialect's `name`, and is not in the registry.
        """
        return replace(self, is_variant=True, **differences)

    @property
    def is_unix_cron(self) -> bool:
        """Whether it is a system's cron daemon, with just five fields before the command."""
        return self.group == "system" and self.takes_command and len(self.fields) == 5

    @property
    def star_needs_both_days(self) -> bool:
        """Whether `*/2` in one day field means that both of them must match."""
        return self.day_rule in ("leading-star", "any-star")

    @cached_property
    def layouts(self) -> dict[int, tuple[Field, ...]]:
        """The fields of a line, for each number of fields that it may have."""
        lines = (
            tuple(field for field in self.fields if field.name not in self.optional[:left_out])
            for left_out in range(len(self.optional), -1, -1)
        )
        return {len(fields): fields for fields in lines}

    @property
    def fewest_fields(self) -> int:
        return len(self.fields) - len(self.optional)

    @cached_property
    def specs(self) -> dict[str, Field]:
        return {field.name: field for field in self.fields}

    def field(self, name: str) -> Field | None:
        return self.specs.get(name)

    def find_defects(self, sort: type[_Sort]) -> list[tuple[str, _Sort]]:
        """The defects of this type, each with the engine that has it."""
        listed = self.defects.items()
        return [(engine, one) for engine, some in listed for one in some if isinstance(one, sort)]

    def wrapped(self, line: str) -> str:
        return f"{self.wrapper}({line})" if self.wrapper else line
