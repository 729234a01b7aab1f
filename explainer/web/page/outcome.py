"""Interprets the page's text box, as one schedule, several, an English phrase or an error."""

import re
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from explainer.check.report import Report
from explainer.describe import Translator
from explainer.diagnose.repairs.refusals import explain_refusal
from explainer.dialects import DIALECTS
from explainer.errors import ScheduleError
from explainer.extract import Reading, Surroundings, holds_several, read_paste, read_surroundings
from explainer.extract.line_shapes import CRONTAB
from explainer.from_english.meaning import parse_phrase
from explainer.from_english.tokens import looks_like_words
from explainer.from_english.zones import without_zone
from explainer.syntax import Dialect, Parsed
from explainer.usecases.arguments import requested_translator
from explainer.usecases.check import CheckedJob, Checker
from explainer.usecases.compose import Composition, compose_for_zone
from explainer.usecases.explain import Answer, Question, answer
from explainer.usecases.findings import CheckOptions
from explainer.web.page.state import OPTIONS, State, build_question

_BARE = re.compile(r"[\d*?,/ -]*")  # names nothing, so it need not be searched


class PageOutcome(Struct, frozen=True, kw_only=True):
    """The result of interpreting the page's text box. Every field is empty if the box is.

    For an English phrase, `composition` is set along with the answer or report for its expressions.
    """

    question: Question | None = None  # what was answered; for words, their expression
    answer: Answer | None = None
    report: Report | None = None
    jobs: list[CheckedJob] = []  # one for each schedule of the report
    composition: Composition | None = None
    error: ScheduleError | None = None
    # Errors in options, by name. The answer ignored those options, so its description is right but
    # its runs are not.
    bad_options: dict[str, ScheduleError] = {}

    def zone_given(self, state: State) -> str | None:
        """Return the scheduler's zone if the user or the text gave it, or None if it is assumed."""
        if not self.answer:
            return None
        composed = self.composition and self.composition.timezone
        is_given = state.timezone or composed or self.answer.case.reading.timezone
        return self.answer.explanation.timezone if is_given else None

    @property
    def parsed(self) -> Parsed | None:
        return self.answer.case.reading.parsed if self.answer else None

    @property
    def to_copy(self) -> str:
        """The text for the Copy button: the bare expression, or "" if there is none.

        For an English phrase that needs a shell condition on `date`, it is the whole snippet.
        """
        if self.composition and self.parsed and self.parsed.untested:
            return self.composition.expressions[0]
        return self.parsed.as_pasted if self.parsed else ""


def interpret_text(state: State, words: Translator) -> PageOutcome:
    question, errors = build_question(state)
    try:
        outcome = _explain_or_check(question) if state.expression.strip() else PageOutcome()
    except ScheduleError as error:
        is_about_option = error.field in OPTIONS and not error.span
        is_phrase = not is_about_option and looks_like_words(state.expression)
        outcome = _from_words(question) if is_phrase else PageOutcome(error=error)
    worded = {name: explain_refusal(error, words) for name, error in errors.items()}
    return replace(outcome, bad_options=worded) if worded else outcome


def _explain_or_check(question: Question) -> PageOutcome:
    text = question.expression
    if holds_several(text, DIALECTS.get(question.dialect or "")):
        return _checked(question)
    # Beside a crontab's one job may stand a line that cron would refuse.
    named = DIALECTS.get(named_by(text).dialect or "") if "\n" in text.strip() else None
    checked = _checked(question) if named and named.takes_command else None
    found = checked.report.schedules if checked and checked.report else []
    if checked and found[1:] and any(each.error for each in found):
        return checked
    return PageOutcome(question=question, answer=answer(question))


def _checked(question: Question) -> PageOutcome:
    options = CheckOptions(
        question.dialect or None,
        question.timezone,
        question.view_timezone,
        question.locale,
        question.after,
        clock=question.clock,
    )
    checker = Checker(options, wants_links=True)
    checker.check_text(question.expression)
    return PageOutcome(report=checker.report(), jobs=checker.entries)


def _from_words(question: Question) -> PageOutcome:
    try:
        composition = _composed(question)
        lines = "\n".join(composition.expressions)
        zone = question.timezone or composition.timezone
        composed = replace(question, expression=lines, dialect=composition.dialect, timezone=zone)
        outcome = _explain_or_check(composed)
    except ScheduleError as error:
        return PageOutcome(error=error)
    return replace(outcome, composition=composition)


def _composed(question: Question) -> Composition:
    """Turn the question's English phrase into cron expressions, or raise `ScheduleError`.

    If cron cannot express it, the result may instead be a snippet with a shell condition on `date`.
    """
    words = requested_translator(question.locale, question.clock)
    try:
        return compose_for_zone(question.expression, question.dialect, question.timezone, words)
    except ScheduleError as error:
        if not (found := error.workaround):
            raise
        dialect, (_, zone) = question.dialect or CRONTAB.name, without_zone(question.expression)
        return Composition([found.snippet], dialect, error.message, [error.message], zone, found)


def named_by(text: str) -> Surroundings:
    """Return the scheduler and the time zone that pasted text names, if any."""
    if _BARE.fullmatch(text):
        return Surroundings()
    named = read_surroundings(text)
    if not (named.dialect or named.timezone) and looks_like_words(text):
        with suppress(ScheduleError):
            return Surroundings(timezone=parse_phrase(text).timezone)
    return named


def parse_text_box(state: State) -> Reading | None:
    """Parse the text box without finding any runs. Return None if it is invalid."""
    try:
        return read_paste(state.expression, DIALECTS.get(state.dialect), state.seed or None)
    except ScheduleError:
        return None


def as_written_alone(parsed: Parsed) -> Parsed | None:
    """Return the schedule that the expression gives alone, without the code or command around it.

    That is all that a link or the page's field controls can hold. Return None if the expression is
    valid only within that code, as when the code sets a year.
    """
    parsed = parsed.untested or parsed
    listed = DIALECTS[parsed.dialect.name]
    if parsed.dialect is listed:
        return parsed
    reading = parse_text_box(State(expression=parsed.expression, dialect=listed.name))
    return reading.parsed if reading else None


def parse_valid_fields(state: State, dialect: Dialect) -> Parsed | None:
    """Parse the text box with `*` in place of each invalid field, to keep the valid ones.

    Return None if it has an error that is not within one field.
    """
    text = state.expression
    for _ in dialect.fields:
        try:
            return read_paste(text, dialect, state.seed or None).parsed
        except ScheduleError as error:
            if not (error.expression and error.expression_span and "spec" in error.values):
                return None
            start = error.expression_span[0]
            head, tail = error.expression[:start], error.expression[start:]
            text = re.sub(r"[^\s(]*$", "", head, count=1) + "*" + re.sub(r"^[^\s)]*", "", tail)
    return None
