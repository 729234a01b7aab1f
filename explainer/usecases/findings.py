"""Turns each job that `check` finds into a finding for the report."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from msgspec import Struct
from msgspec.structs import replace

from explainer.check.report import UNCHECKED, Fault, Finding
from explainer.describe import get_translator
from explainer.diagnose.job_runs import with_date_test
from explainer.diagnose.repairs.refusals import explain_refusal
from explainer.diagnose.warnings import job_facts
from explainer.diagnose.warnings.case import Case, build_case
from explainer.diagnose.warnings.registry import CODES, collect_warnings
from explainer.dialects import dialect_named
from explainer.errors import ScheduleError, unknown_name
from explainer.extract import Reading
from explainer.extract.comments import silencers
from explainer.extract.file import File
from explainer.extract.interpret import read_job
from explainer.extract.job import Job
from explainer.inputs import moment_from, zone_from
from explainer.syntax import Dialect
from explainer.usecases.arguments import schedulers_zone


class CheckOptions(Struct, frozen=True):
    """The options of a check.

    `dialect` and `timezone` apply only where a file does not set them.
    """

    dialect: str | None = None
    timezone: str | None = None
    view_timezone: str | None = None
    locale: str | None = None
    after: datetime | str | None = None
    ignore: tuple[str, ...] = ()  # warning codes
    clock: str | None = None


class Examiner:
    """Turns each `Job` into a `Finding`. A bad option raises ScheduleError."""

    def __init__(self, options: CheckOptions) -> None:
        self.words = get_translator()
        try:
            self.words = get_translator(options.locale or "en", options.clock or None)
            self._dialect = dialect_named(options.dialect) if options.dialect else None
            self.zone = zone_from(options.timezone or "UTC")
            view = options.view_timezone
            self.view = zone_from(view, "view_timezone") if view else None
            self.after = moment_from(options.after, self.zone)
            if unknown := [code for code in options.ignore if code not in CODES]:
                raise unknown_name("code", unknown[0], CODES)
        except ScheduleError as error:
            raise self.explain_error(error) from None
        # No file can name its Jenkins job, so that is `Finding.is_example` and no warning.
        self._ignored = (*options.ignore, "example-runs")

    def explain_error(self, error: ScheduleError) -> ScheduleError:
        return explain_refusal(error, self.words)

    def examine(self, found: Job, file: File, name: str | None) -> tuple[Finding, Case | None]:
        """Check one job in `file`, and return its result for the report and its `Case`.

        The `Case` holds the job's zone and runs, and is None if those are unknown. `name` is the
        file's name in the report.
        """
        chosen = self._dialect if not found.dialect or found.is_line or found.command else None
        words, reading, case, error = self.words, None, None, None
        try:
            if found.text is not None or not found.disabled:
                reading = read_job(found, chosen)
                if found.error or found.zone_is_unknown:
                    raise found.error or found.unknown_value()
                case = build_case(reading, self._choose_zone(reading), self.after)
                reading = case.reading
        except ScheduleError as refusal:
            error = refusal
            reading = reading and with_date_test(reading, self.zone, self.after)
        parsed = reading.parsed if reading else None
        grammar = parsed.dialect if parsed else chosen or found.scheduler
        guessed = reading.guessed if reading else found.guessed and not chosen
        if case:
            disabled, warnings = case.disabled, collect_warnings(case, words)
        else:
            ends = found.ends and found.ends.replace(tzinfo=found.ends.tzinfo or UTC)
            disabled = found.disabled or bool(ends and ends < self.after)
            warnings = [job_facts.switched_off(found, words)] if disabled else []
            warnings += job_facts.remark_warnings(found, grammar, words)
            warnings = job_facts.drop_silenced(warnings, found)
        next_run = case.runs[0] if case and case.runs else None
        finding = Finding(
            file=name,
            line=found.line,
            status="ok",
            expression=parsed.expression if parsed else None,
            dialect=grammar.name if grammar else None,
            timezone=case.zone.key if case else None,
            description=job_facts.describe_job(reading, words) if reading else None,
            next_run=next_run.astimezone(self.view) if next_run and self.view else next_run,
            is_example=bool(parsed and parsed.is_example),
            warnings=[each for each in warnings if each.code not in self._ignored],
            guessed=guessed,
            disabled=disabled,
            scheduler=grammar.title if grammar and not guessed else None,
            assumed=job_facts.list_assumed(found, words),
            name=job_facts.job_name(found),
        )
        return self._with_error(error, finding, grammar, file) if error else finding, case

    def _choose_zone(self, reading: Reading) -> ZoneInfo:
        """Return the zone that a job runs in: its own, if it sets one.

        Otherwise it is UTC for a known scheduler that defaults to UTC, or else the check's default
        zone.
        """
        is_named = reading.job.dialect or reading.names_dialect
        is_settled = reading.timezone or (is_named and reading.parsed.dialect.utc_by_default)
        return schedulers_zone(reading, None if is_settled else self.zone)

    def _with_error(
        self, error: ScheduleError, finding: Finding, grammar: Dialect | None, file: File
    ) -> Finding:
        finding = replace(finding, line=error.values.get("line", finding.line))
        expression = finding.expression or _tidy(error.expression or "") or None
        error.dialect = error.dialect or finding.dialect
        error.guessed = finding.guessed
        if grammar and grammar.is_variant:
            error.values["scheduler"] = grammar
        error.values.pop("job", None)  # the finding itself lists what was assumed
        self.explain_error(error)
        is_silenced = error.code in file.parsed(silencers).get(finding.line, ())
        is_unchecked = error.code in UNCHECKED or error.values.get("may_be_valid")
        return replace(
            finding,
            status="unchecked" if is_unchecked or is_silenced else "error",
            expression=expression,
            error=Fault(error.code, error.message, error.fix),
        )


def _tidy(refused: str) -> str:
    lines = (" ".join(line.split()) for line in refused[:200].split("\n"))
    return "\n".join(line for line in lines if line not in ("", "#"))
