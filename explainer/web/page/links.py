"""The addresses that hold the state. None holds the paste, which may have a password in it."""

import shlex
from urllib.parse import quote_plus

from msgspec import Struct
from werkzeug import Request

from explainer.dialects import DIALECTS, detect
from explainer.errors import ScheduleError
from explainer.usecases.explain import DEFAULT_COUNT, Answer
from explainer.web.page.outcome import PageOutcome, as_written_alone
from explainer.web.page.state import Habits, State, count_of


class Links(Struct, frozen=True):
    page: str
    share: str
    calendar: str
    curl: str


def links_for(request: Request, outcome: PageOutcome, state: State, habits: Habits) -> Links | None:
    answer = outcome.answer
    if not answer or outcome.bad_options or not as_written_alone(answer.case.reading.parsed):
        return None
    explanation = answer.explanation
    schedule = query(
        expression=explanation.expression,
        dialect=explanation.dialect if _needs_dialect(answer, state) else "",
        timezone=outcome.zone_given(state),
        count="" if count_of(state) == DEFAULT_COUNT else str(count_of(state)),
        seed=state.seed,
        clock=state.clock,
    )
    moment = answer.case.after.isoformat().replace("+00:00", "Z")
    after = query(after=moment if state.after else "")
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
    on_page = query(
        **chosen, previous=previous, to=to, to_timezone=to and state.to_timezone, at=state.at
    )
    root = request.script_root
    page = _address(f"{root}/", schedule, after, on_page)
    api = _address(f"{root}/api/explain", schedule, after, query(**viewer))
    file = _address(f"{root}/runs.ics", schedule, query(after=moment, locale=state.locale))
    origin = f"{request.scheme}://{request.host}"
    return Links(page, origin + page, file, f"curl {shlex.quote(origin + api)}")


def _needs_dialect(answer: Answer, state: State) -> bool:
    """Without its surroundings, the expression may be taken for another scheduler's."""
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
