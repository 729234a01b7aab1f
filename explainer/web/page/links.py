"""Builds the page's share, calendar and API links.

They hold the expression but never the whole pasted text, which may have a password in it.
"""

import shlex
from datetime import datetime, timedelta
from urllib.parse import quote_plus

from msgspec import Struct
from werkzeug import Request

from explainer.conversion.workarounds import snippet_with_date_test
from explainer.diagnose.warnings.job_facts import DATE_TEST, list_facts
from explainer.dialects import DIALECTS, detect
from explainer.engine.timing import START_OF_TIME, Interval
from explainer.errors import ScheduleError
from explainer.inputs.moments import format_moment, moment_as_given
from explainer.usecases.explain import DEFAULT_COUNT, Answer
from explainer.web.page.outcome import PageOutcome, as_written_alone
from explainer.web.page.state import OptionDefaults, State, parse_count


class Links(Struct, frozen=True):
    page: str
    share: str
    calendar: str | None  # None if there are no runs, or no bare expression gives them
    curl: str
    left_out: list[str]  # a sentence for each fact about the job that the page's link lacks
    left_out_of_calendar: list[str]


def build_links(
    request: Request, outcome: PageOutcome, state: State, habits: OptionDefaults
) -> Links | None:
    answer = outcome.answer
    if not answer or outcome.bad_options or not as_written_alone(answer.case.reading.parsed):
        return None
    explanation = answer.explanation
    case, expression = answer.case, explanation.expression
    if case.reading.parsed.untested:  # the link gets a test of our own for the same days
        if not (tested := snippet_with_date_test(case.reading.parsed, case.zone, case.after)):
            return None
        expression = tested
    schedule = query(
        expression=expression,
        dialect=explanation.dialect if _needs_dialect(answer, state) else "",
        timezone=outcome.zone_given(state),
    )
    options = query(count=_count(parse_count(state)), seed=state.seed, clock=state.clock)
    after = query(after=_moment(answer.case.after) if state.after else "")
    viewer = {
        "view_timezone": explanation.view_timezone if state.view_timezone else "",
        "locale": state.locale,
    }
    # Whoever opens the link gets their own zone and language, unless these were chosen.
    chosen = {
        name: value
        for name, value in viewer.items()
        if not value == habits.usual[name] == habits.of_browser[name]
    }
    previous = state.previous if state.previous.isdecimal() else ""
    to = state.to if state.to in DIALECTS else ""
    at = _fixed_moment(state.at, answer)
    on_page = query(**chosen, previous=previous, to=to, to_timezone=to and state.to_timezone, at=at)
    root = request.script_root
    page = _address(f"{root}/", schedule, options, after, on_page)
    api = _address(f"{root}/api/explain", schedule, options, after, query(**viewer))
    listed = _listed_runs(answer, state)
    file = _address(f"{root}/runs.ics", schedule, listed) if listed else None
    origin = f"{request.scheme}://{request.host}"
    facts = list_facts(answer.case, answer.words)
    facts.pop(DATE_TEST, None)
    return Links(
        page,
        origin + page,
        file,
        f"curl {shlex.quote(origin + api)}",
        list(facts.values()),
        [fact for code, fact in facts.items() if code not in ("starts", "ends")],
    )


def _listed_runs(answer: Answer, state: State) -> str | None:
    """Return the query arguments that make the bare expression give exactly the listed runs.

    They are for the calendar file's link. Return None if no arguments can do that. That is so if
    there are no runs, or if they are delayed by days.
    """
    case, runs = answer.case, answer.case.job_runs
    if not case.runs or runs.days_later:
        return None
    start = case.start
    if runs.first and isinstance(runs.timing, Interval):
        step = timedelta(seconds=runs.timing.seconds)
        start = answer.explanation.runs[0].utc - min(step, runs.first - START_OF_TIME)
    count = _count(len(case.runs) if runs.last else parse_count(state))
    options = query(count=count, seed=state.seed, clock=state.clock)
    return "&".join(filter(None, [options, query(after=_moment(start), locale=state.locale)]))


def _fixed_moment(typed: str, answer: Answer) -> str:
    """Turn `last Sunday` into a date, so that the link asks about the same day next week.

    Return "" if `typed` is empty or is not a valid moment.
    """
    try:
        return typed and format_moment(moment_as_given(typed, answer.case.zone, "at"))
    except ScheduleError:
        return ""


def _count(count: int) -> str:
    return "" if count == DEFAULT_COUNT else str(count)


def _moment(instant: datetime) -> str:
    return instant.isoformat().replace("+00:00", "Z")


def _needs_dialect(answer: Answer, state: State) -> bool:
    """Return whether a link must name the dialect: it was chosen, or would not be detected."""
    parsed = answer.case.reading.parsed
    if state.dialect or parsed.expression == state.expression:
        return bool(state.dialect)
    try:
        return detect(parsed.expression).dialect.name != parsed.dialect.name
    except ScheduleError:
        return True


def query(**arguments: str | None) -> str:
    return "&".join(
        [f"{name}={quote_plus(text, '*/,:@')}" for name, text in arguments.items() if text]
    )


def _address(path: str, *queries: str) -> str:
    return f"{path}?{'&'.join(filter(None, queries))}"
