"""Defines `Dialect`, which describes a scheduler, and `Parsed`, the result of parsing."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from explainer.engine.timing import FOLLOW_THE_CLOCK, SEARCH_YEARS, Calendar, ClockRule, Timing
from explainer.syntax.grammar import Style, Syntax
from explainer.syntax.parts import CRONTAB_ORDER, Field, FieldName, ParsedField


class EngineFlaw(Struct, frozen=True):
    """Base class for the known bugs of real schedulers; see `dialects/defects.py`."""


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
    """A parsed expression: its scheduler, when it runs, and how it was written."""

    dialect: "Dialect"
    expression: str  # single spaces, letter case kept, without `cron(...)`
    timing: Timing
    fields: tuple[ParsedField, ...] = ()  # for several lines, each line's in turn
    stands_for: str | None = None  # the fields of an alias, or of a line without its weekday
    is_example: bool = False  # the runs use a made-up job name, as none was given
    lines: tuple["Parsed", ...] = ()  # each line parsed on its own, from `parse_lines`
    # If a shell test on `date` in the command has narrowed `timing`: the result without that test.
    untested: "Parsed | None" = None

    @property
    def as_pasted(self) -> str:
        """The expression as a user must enter it, which for EventBridge is inside `cron(...)`."""
        if self.lines:
            return "\n".join(line.as_pasted for line in self.lines)
        return self.dialect.wrapped(self.expression) if self.fields else self.expression


# Reads text that is not a line of fields. The last argument is a Jenkins job's name.
TextParser = Callable[[str, "Dialect", str | None], Parsed]


class Dialect(Struct, frozen=True, kw_only=True, eq=False, dict=True):
    """Describes one scheduler as data: its grammar, its day and DST rules, and its known bugs."""

    name: str
    title: str
    group: Literal["system", "cloud", "ci", "java", "python", "node", "other"] = "other"
    basis: Literal["measured", "documented", "own"]
    engine: str  # the version that we ran, or the documentation that we read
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
    keywords: Mapping[str, TextParser] = {}  # parsers for `@every` and the like, by prefix
    grammar: TextParser | None = None  # parses the whole text, in place of `parse_line`
    takes_seed: bool = False  # the runs can depend on the job's name
    takes_lines: bool = False  # one setting holds several lines, with comments
    allows_repairs: bool = False  # for a variant: it has no hidden rules, so we can suggest fixes
    code_only: bool = False  # a variant that only program code can express; it gets no fixes

    # Its runs.
    # How the day of month and the day of week combine. With `both`, both must always match, and
    # with `one-field` it is an error to set both. With the others one match is enough, unless one
    # of the two fields:
    #   leading-star  starts with `*`, as `*/2` does
    #   any-star      has an item with a star
    #   plain-star    has an item `*`, `?` or `*/1`
    #   lone-star     is exactly `*` or `?`
    #   all-values    covers every value, as `1-31` does
    day_rule: Literal[
        "both", "leading-star", "any-star", "plain-star", "lone-star", "all-values", "one-field"
    ] = "both"
    # Whether it refuses a `date` such as 30 February, or any `schedule` that would never run.
    refuses_impossible: Literal["date", "schedule"] | None = None
    # A last adjustment of a line's calendar, given the fields by name.
    amend: Callable[[Calendar, Mapping[str, ParsedField]], Calendar] | None = None
    clock_rule: ClockRule = FOLLOW_THE_CLOCK
    # Many schedulers have another DST rule, `frequent_rule`, for jobs that run often. They are:
    #   leading-star  jobs whose minute or hour starts with `*`
    #   every-hour    jobs that run in all 24 hours
    #   not-plain     jobs with anything but plain numbers in a time field
    #   neighbours    jobs with two consecutive values in a time field
    #   not-single    jobs with several values, a star or a step in a time field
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

    # How to recognise it.
    # A pattern that marks text as meant for this scheduler, even where it has a mistake.
    signature: str | None = None
    # Never auto-detect this dialect for matching text. `mon-fri 9-17` is a valid systemd date, but
    # users mean 9:00 to 17:00.
    skip_detection_if: str | None = None
    # Where nothing names a scheduler, this one is tried first if the pattern matches the keys
    # around the value, written in lower case as `outer>key zone_key`.
    usual_keys: str | None = None
    takes_command: bool = False  # a command follows the fields, as in a crontab

    # How to write for it. `snippet` makes example configuration from expressions and a time zone.
    # If `zone_place` is `last-word`, the zone is in the expressions already.
    style: Style = Style()
    snippet: Callable[[Sequence[str], str | None], Iterable[str]] = lambda lines, zone: lines
    # Like `snippet`, but with a shell test on the date in front of the command.
    tested_snippet: Callable[[Sequence[str], str | None, str], Iterable[str]] | None = None

    # Its bugs and pitfalls, which `diagnose/` warns about.
    defects: Mapping[str, tuple[EngineFlaw, ...]] = {}  # by the engine, or version, that has them
    percent_ends_command: bool = False  # what follows a `%` becomes the command's standard input
    has_busybox_tools: bool = False  # its commands run in BusyBox's shell, with BusyBox's `date`
    alias_ignores_zone: bool = False  # a `TZ=` line does not apply to `@daily`
    rules_are_utc: bool = False  # only the vendor's Scheduler takes a zone, and not its rules
    checks_rate_unit: bool = False  # it refuses `rate(1 days)` and `rate(2 day)`
    # The titles of schedulers that number weekdays differently, for a note on a guessed job.
    weekday_numbers_differ_in: tuple[str, ...] = ()
    # Each of these is the name of the implementation that behaves in this way, if one does.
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
        """True for a system's cron daemon, whose lines have five fields and then a command."""
        return self.group == "system" and self.takes_command and len(self.fields) == 5

    @property
    def star_needs_both_days(self) -> bool:
        """True if `*/2` in the day of month or of week means that both of those fields must match.

        So `0 0 */2 * MON` runs on Mondays with an odd date, and not on all odd dates and Mondays.
        """
        return self.day_rule in ("leading-star", "any-star")

    @cached_property
    def layouts(self) -> dict[int, tuple[Field, ...]]:
        """Maps each number of fields that a line may have to what those fields are, in order."""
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
        """List the scheduler's known bugs of the class `sort`, each with the affected version."""
        listed = self.defects.items()
        return [(engine, one) for engine, some in listed for one in some if isinstance(one, sort)]

    def wrapped(self, line: str) -> str:
        return f"{self.wrapper}({line})" if self.wrapper else line
