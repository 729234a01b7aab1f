"""Finds the jobs of Go's robfig/cron, and of gocron, which uses its parser.

The import path gives the version, and the options of `cron.New` give the fields and the zone.
"""

import re
from collections.abc import Iterator
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from explainer.errors import ScheduleError
from explainer.extract.job import Job, Remark, Zone, dialect_variant, mark_unsupported
from explainer.extract.line_shapes import CRONTAB_FIELDS, ZONE_PREFIX, looks_like_schedule
from explainer.extract.source.files import is_test, open_source, read_as
from explainer.extract.source.jobs import code_product, jobs_from_expression
from explainer.extract.source.languages import GO
from explainer.extract.source.source import Call, Code, Source, once_per_source
from explainer.extract.source.values import evaluate_number, evaluate_string, is_word, resolved
from explainer.extract.source.zones import UNKNOWN_ZONE, agreed_zone, offset_zone
from explainer.syntax import Dialect

_ROBFIG = r'(?m)(?:^|import)[ \t]*+(\w++ )?"(?:github\.com|gopkg\.in)/robfig/cron(?:[/.]v(\d))?"'
_GOCRON = r'(?m)(?:^|import)[ \t]*+(\w++ )?"github\.com/go-co-op/gocron(?:/v\d)?"'
_ONLY_IN_V3 = r"cron\.(?:With[A-Z]|EntryID)|, *+\w++ :?= [\w.]++\.Add(?:Func|Job)\("
_FIVE_FIELDS = {"Minute", "Hour", "Dom", "Month", "Dow"}
_MOST_FILES = 20


class Setup(Struct, frozen=True):
    """The options that a Go scheduler was created with, which apply to all of its jobs."""

    # The field counts that it accepts: None if unknown, and () for an unsupported custom parser.
    counts: tuple[int, ...] | None = None
    zone: Zone | None = None
    takes_aliases: bool = True


def _read_robfig(source: Source) -> Iterator[Job]:
    source = read_as(source, GO)
    package, (version, is_assumed) = _package(source, _ROBFIG, "cron"), _find_version(source)
    for call in source.calls(rf"\.Add(?:Func|Job)|{package}\.Parse(?:Standard)?|\.Parse"):
        if call.name == ".Parse":
            parser = call.receiver and resolved(call.receiver).only_call()
            if not (parser and parser.name == f"{package}.NewParser"):
                continue
            setup = _parser_setup(parser)
        elif call.name.startswith(package):
            setup = Setup((5,) if call.method == "ParseStandard" else None)
        else:
            setup = _find_setup(call, _ROBFIG, "cron", "New(?:WithLocation)?")
        # Other types have an `AddJob` too, and a parser is mostly given what a user typed.
        is_sure = version and call.method == "AddFunc"
        for job in jobs_from_expression(call.argument(0), None, setup.zone, at=call.code):
            if not (is_sure or looks_like_schedule(job.text or "")):
                continue
            if version == 1 and call.method != "ParseStandard":
                yield replace(job, dialect="robfig-v1")
            elif version == 3:
                job = _with_v3_dialect(job, setup, "robfig/cron v3", "cron.WithSeconds()")
                if is_assumed and not _is_alias(job):
                    remark = Remark("library-version", {"version": "robfig/cron v3"})
                    job = replace(job, assumed=(remark, *job.assumed))
                yield job
            elif version == 1:
                title = "robfig/cron v1 (ParseStandard)"
                yield replace(job, dialect=_without_seconds(title, day_rule="any-star"))
            else:
                yield job  # v2, or another library: the scheduler is unknown


def _read_gocron(source: Source) -> Iterator[Job]:
    source = read_as(source, GO)
    is_named = source.has(r"gocron\.", "go-co-op/gocron")
    if not (is_named or source.is_fragment or "go-co-op/gocron" in _go_mod(source)):
        return
    package = _package(source, _GOCRON, "gocron")
    for call in source.calls(rf"{package}\.CronJob|\.\s*+Cron(?:WithSeconds)?"):
        counts: tuple[int, ...] = (6,) if call.method == "CronWithSeconds" else (5,)
        option = "CronWithSeconds"
        if call.method == "CronJob":  # in v2, `true` makes the seconds optional
            counts = (5,) if is_word(call.argument(1), "false") else (5, 6)
            option = "CronJob(…, true)"
        elif not is_named and not _is_followed_by_do(call):
            continue
        zone = _find_setup(call, _GOCRON, "gocron", "NewScheduler").zone
        for job in jobs_from_expression(call.argument(0), None, zone, at=call.code):
            job = _with_v3_dialect(job, Setup(counts), "gocron", option)
            yield mark_unsupported(job) if _has_limits(call) else job


def _has_limits(call: Call) -> bool:
    """Return True if a gocron job has a fixed start or end, or a limited number of runs."""
    source = call.code.source
    if call.method != "CronJob":
        return any(link.method == "LimitRunsTo" for link in call.chain())
    opening = source.opening_around(call.code.start)
    is_argument = opening >= 0 and source.masked[opening] == "("
    options = source.masked[opening : source.closing_bracket(opening)] if is_argument else ""
    return bool(re.search(r"WithLimitedRuns|WithStopDateTime|StartDateTime\(time\.Date", options))


def _is_followed_by_do(call: Call) -> bool:
    return any(link.method == "Do" for link in call.chain())


def _with_v3_dialect(job: Job, setup: Setup, title: str, seconds_option: str) -> Job:
    """Set a robfig/cron v3 job's dialect, with or without seconds as its scheduler was set up.

    If the set-up is unknown, the number of fields in the expression decides. `title` is the
    library's name in messages, and `seconds_option` is the Go code that enables seconds.
    """
    text = job.text or ""
    prefix = ZONE_PREFIX.match(text)
    count = len(text[prefix.end() if prefix else 0 :].split())
    counts = (5, 6) if setup.counts is None else setup.counts
    has_seconds = counts == (6,) or (count == 6 and 6 in counts)
    job = replace(job, dialect="robfig" if has_seconds else _without_seconds(title))
    if prefix:
        job = replace(job, zone=Zone(prefix[2], is_exact=True))
    if not counts or (_is_alias(job) and not setup.takes_aliases):
        return mark_unsupported(job)
    if count == CRONTAB_FIELDS + 1 and not has_seconds:
        error = ScheduleError("seconds-not-enabled", example=seconds_option)
        error.expression = text
        return replace(job, text=None, is_verbatim=False, error=error)
    if setup.counts is None and text and not _is_alias(job):
        code = f"cron.New({seconds_option * has_seconds})"
        return replace(job, assumed=(*job.assumed, Remark("scheduler-setup", {"code": code})))
    return job


def _is_alias(job: Job) -> bool:
    return "@" in (job.text or "")


def _without_seconds(title: str, day_rule: str = "plain-star") -> Dialect:
    return dialect_variant(
        "kubernetes",
        title,
        group="other",
        allows_repairs=True,
        day_rule=day_rule,
        shortest_interval=1,
        zone_setting="CRON_TZ=",
        takes_zone_prefix=day_rule == "plain-star",
    )


def _package(source: Source, import_pattern: str, default: str) -> str:
    """Return the name under which a Go file imports a package: its alias, or else `default`."""
    found = re.search(import_pattern, source.text)
    alias = (found[1] or "").strip() if found else ""
    return default if alias in ("", "import") else alias


def _go_mod(source: Source) -> str:
    manifest = next(source.file.nearest("go.mod"), None)
    return manifest.text if manifest else ""


def _find_version(source: Source) -> tuple[int | None, bool]:
    """Return the major version of robfig/cron that a file uses, and whether that is a guess.

    The version is None if the file uses another library.
    """
    if found := re.search(_ROBFIG, source.text):
        return int(found[2] or 1), False
    if source.has(r'"[\w.-]++/[\w./-]*cron[\w./-]*+"') and source.has(r"cron\.New"):
        return None, False
    required = re.findall(r"(?m)/robfig/cron(?:[/.]v(\d))? v\S++(?! // indirect)", _go_mod(source))
    if len(required) == 1:
        return int(required[0] or 1), False
    if not (required or source.is_fragment):
        return None, False
    if source.has(r"cron\.NewWithLocation"):
        return 1, False
    return 3, not source.has(_ONLY_IN_V3)


def _find_setup(call: Call, import_pattern: str, package: str, constructor: str) -> Setup:
    """Read the options of the Go scheduler that `call` adds a job to, from its constructor.

    The constructor is matched by variable name, in this file or else in the rest of the project.
    `import_pattern` is a regex for the library's import, `package` is its usual name, and
    `constructor` is the function that creates a scheduler.
    """
    source = call.code.source
    name = call.receiver.masked.rpartition(".")[2] if call.receiver else None
    made = _constructors(source, import_pattern, package, constructor)
    if not made:
        made = _constructors_elsewhere(source, import_pattern, package, constructor)
    named = [each for each in made if _assigned_name(each.code) == name]
    function = source.masked.rfind("\nfunc ", 0, call.code.start)
    local = [
        each
        for each in named
        if each.code.source is source and function < each.code.start < call.code.start
    ]
    setups = [_constructor_setup(each) for each in local[-1:] or named or made]
    counts, names = (
        {each.counts for each in setups},
        {each.zone and each.zone.name for each in setups},
    )
    return Setup(
        counts.pop() if len(counts) == 1 else None,
        UNKNOWN_ZONE if len(names) > 1 else agreed_zone(each.zone for each in setups),
        all(each.takes_aliases for each in setups),
    )


@once_per_source
def _constructors(source: Source, import_pattern: str, package: str, name: str) -> list[Call]:
    return [*source.calls(rf"{_package(source, import_pattern, package)}\.{name}")][:50]


@once_per_source
def _constructors_elsewhere(
    source: Source, import_pattern: str, package: str, name: str
) -> list[Call]:
    users = (
        open_source(file)
        for file in source.file.anywhere((".go",), "cron")
        if re.search(import_pattern, file.text) and "/vendor/" not in file.own_path
        if not is_test(file)
    )
    others = islice(users, _MOST_FILES)
    made = [call for each in others for call in _constructors(each, import_pattern, package, name)]
    return [call for call in made if call.code.source.file.folder == source.file.folder] or made


def _assigned_name(value: Code) -> str:
    found = re.search(r"(\w++)\s*+(?::?=|:)\s*+\Z", value.before(80))
    return found[1] if found else ""


def _constructor_setup(constructor: Call) -> Setup:
    if constructor.method == "NewWithLocation":
        return Setup(zone=_location(constructor.argument(0)))
    setup = Setup((5,))
    for argument in constructor.positional:
        option = resolved(argument).only_call()
        if not (option and option.method.startswith("With")):
            # gocron v1 takes the zone itself. Anything else, such as `options...`, may set all.
            is_zone = constructor.method == "NewScheduler"
            return Setup(zone=_location(argument) if is_zone else _hidden_zone(argument.source))
        if option.method == "WithSeconds":
            setup = replace(setup, counts=(6,))
        elif option.method == "WithLocation":
            setup = replace(setup, zone=_location(option.argument(0)))
        elif option.method == "WithParser":
            parser = resolved(option.argument(0)).only_call()
            setup = replace(_parser_setup(parser) if parser else Setup(), zone=setup.zone)
    return setup


def _hidden_zone(source: Source) -> Zone | None:
    return UNKNOWN_ZONE if source.has(r"WithLocation\(", r"cron\.Option\)") else None


def _parser_setup(parser: Call) -> Setup:
    """Read which fields are enabled in `cron.NewParser(cron.Second | cron.Minute | ...)`."""
    flags = set(re.findall(r"\.(\w++)", resolved(parser.argument(0)).masked))
    if parser.method != "NewParser" or not flags & _FIVE_FIELDS:
        return Setup()
    counts = (5, 6) if "SecondOptional" in flags else (6,) if "Second" in flags else (5,)
    return Setup(counts if flags >= _FIVE_FIELDS else (), takes_aliases="Descriptor" in flags)


def _location(code: Code | None) -> Zone | None:
    """Evaluate a Go `*time.Location` expression to a zone, or None for the local zone.

    If the zone cannot be worked out, the result's `name` is None.
    """
    value = resolved(code)
    if value.masked in ("time.Local", "time.UTC"):
        return Zone("UTC") if value.masked == "time.UTC" else None
    call = value.only_call()
    if call and call.method == "FixedZone":
        seconds = resolved(call.argument(1))
        sign = "-" if seconds.masked.startswith("-") else ""
        size = evaluate_number(seconds.source.code(seconds.start + len(sign), seconds.end))
        return UNKNOWN_ZONE if size is None or size % 60 else offset_zone(f"{sign}{size // 60}", 60)
    name = (
        evaluate_string(call.argument(0)) if call and call.method.endswith("LoadLocation") else None
    )
    return None if name == "Local" else Zone(name, is_exact=True)


ROBFIG = code_product(
    _read_robfig, (GO,), ("cron", "addfunc"), (".AddFunc(", ".AddJob(", "cron.Parse", "NewParser(")
)
GOCRON = code_product(_read_gocron, (GO,), ("cron",), (".CronJob(", "Cron(", "CronWithSeconds("))
