"""What the text in the box turns out to be: a schedule, several, words, or a mistake."""

import re
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from explainer.check.report import Report
from explainer.describe import Words
from explainer.diagnose.repairs.refusals import explain_refusal
from explainer.dialects import DIALECTS
from explainer.errors import ScheduleError
from explainer.extract import Reading, Surroundings, holds_several, read_paste, surroundings_of
from explainer.extract.line_shapes import CRONTAB
from explainer.from_english.meaning import parse_phrase
from explainer.from_english.tokens import looks_like_words
from explainer.from_english.zones import without_zone
from explainer.syntax import Dialect, Parsed
from explainer.usecases.check import CheckedJob, Checker
from explainer.usecases.compose import Composition, compose
from explainer.usecases.explain import Answer, Question, answer
from explainer.usecases.findings import CheckOptions
from explainer.web.page.state import OPTIONS, State, question_of

_BARE = re.compile(r"[\d*?,/ -]*")  # names nothing, so it need not be searched


class PageOutcome(Struct, frozen=True, kw_only=True):
    """All empty for an empty box. A composition comes with the answer or report for its lines."""

    question: Question | None = None  # what was answered; for words, their expression
    answer: Answer | None = None
    report: Report | None = None
    jobs: list[CheckedJob] = []  # one for each schedule of the report
    composition: Composition | None = None
    error: ScheduleError | None = None
    # The answer was found without these, so its sentence holds but its runs do not.
    bad_options: dict[str, ScheduleError] = {}

    def zone_given(self, state: State) -> str | None:
        """The scheduler's zone, unless it is only assumed."""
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
        """The bare expression, but never the wider line of a workaround without its test."""
        if self.composition and self.parsed and self.parsed.untested:
            return self.composition.expressions[0]
        return self.parsed.as_pasted if self.parsed else ""


def outcome_of(state: State, words: Words) -> PageOutcome:
    question, errors = question_of(state)
    try:
        outcome = _look_into(question) if state.expression.strip() else PageOutcome()
    except ScheduleError as error:
        is_about_option = error.field in OPTIONS and not error.span
        is_phrase = not is_about_option and looks_like_words(state.expression)
        outcome = _from_words(question) if is_phrase else PageOutcome(error=error)
    worded = {name: explain_refusal(error, words) for name, error in errors.items()}
    return replace(outcome, bad_options=worded) if worded else outcome


def _look_into(question: Question) -> PageOutcome:
    text = question.expression
    if holds_several(text, DIALECTS.get(question.dialect or "")):
        return _checked(question)
    # Beside a crontab's one job may stand a line that cron would refuse.
    named = DIALECTS.get(named_by(text).dialect or "") if "\n" in text.strip() else None
    checked = _checked(question) if named and named.takes_command else None
    if checked and checked.jobs[1:]:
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
        outcome = _look_into(composed)
    except ScheduleError as error:
        return PageOutcome(error=error)
    return replace(outcome, composition=composition)


def _composed(question: Question) -> Composition:
    """Compose the words. Where only a date test can do it, the test's snippet is the answer."""
    try:
        return compose(question.expression, question.dialect, question.locale, question.clock)
    except ScheduleError as error:
        if not (found := error.workaround):
            raise
        dialect, (_, zone) = question.dialect or CRONTAB.name, without_zone(question.expression)
        return Composition([found.snippet], dialect, error.message, [error.message], zone, found)


def named_by(text: str) -> Surroundings:
    """The scheduler and the zone that the text itself names."""
    if _BARE.fullmatch(text):
        return Surroundings()
    named = surroundings_of(text)
    if not (named.dialect or named.timezone) and looks_like_words(text):
        with suppress(ScheduleError):
            return Surroundings(timezone=parse_phrase(text).timezone)
    return named


def reading_of(state: State) -> Reading | None:
    """The schedule alone, without looking for its runs."""
    try:
        return read_paste(state.expression, DIALECTS.get(state.dialect), state.seed or None)
    except ScheduleError:
        return None


def as_written_alone(parsed: Parsed) -> Parsed | None:
    """The schedule as its bare expression gives it, which is all that a link or the builder holds.

    None where pasted code said more than the expression can, such as a year.
    """
    parsed = parsed.untested or parsed
    listed = DIALECTS[parsed.dialect.name]
    if parsed.dialect is listed:
        return parsed
    reading = reading_of(State(expression=parsed.expression, dialect=listed.name))
    return reading.parsed if reading else None


def good_fields_of(state: State, dialect: Dialect) -> Parsed | None:
    """A refused line with a star in each bad field, so that the builder keeps the good ones."""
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
