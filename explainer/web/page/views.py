"""The page's routes. Each reads the form, calls the engine and renders."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from flask import Blueprint, current_app, request
from werkzeug import Response
from werkzeug.exceptions import HTTPException, NotFound
from werkzeug.utils import redirect

from explainer.check.documents import FORMATS
from explainer.web.page.actions import restored, step_as_given, step_from
from explainer.web.page.api_reference import api_reference
from explainer.web.page.builder.posted import posted_builder
from explainer.web.page.builder.tested_days import as_conversion
from explainer.web.page.ics import calendar_file
from explainer.web.page.links import build_links
from explainer.web.page.outcome import interpret_text
from explainer.web.page.questions import conversion_offered, shown_conversion
from explainer.web.page.rendering import (
    compressed,
    html_response,
    manual_as_html,
    static_version,
)
from explainer.web.page.screen import build_screen
from explainer.web.page.sources import has_new_text, shown_fields
from explainer.web.page.state import (
    REMEMBERED,
    OptionDefaults,
    is_usable,
    page_translator,
    read_request,
)
from explainer.web.problems import copy_error_headers, http_error_to_problem

blueprint = Blueprint("page", __name__)

_REMEMBER_FOR = timedelta(days=365)


@blueprint.route("/", methods=["GET", "POST"])
def index() -> Response:
    is_post = request.method == "POST"
    is_live = is_post and "HX-Request" in request.headers
    form = request.form.to_dict()
    earlier = restored(form)
    given = form | (earlier or {}) if is_post else request.args
    typed, habits, words = read_request(request, given)
    posted = posted_builder(form, request.form)
    form |= as_conversion(form, posted)
    is_acted_on = is_post and earlier is None
    step = step_from(typed, form, posted, words) if is_acted_on else step_as_given(typed)
    state, named = step.state, step.named
    words = page_translator(state, habits)
    is_same_text = is_acted_on and not has_new_text(typed, form)
    outcome = interpret_text(state, words)
    links = build_links(request, outcome, state, habits)
    # Each remembered option is posted with the value that the page was drawn with.
    changed = [n for n in REMEMBERED if form.get(f"shown-{n}") not in (None, getattr(state, n))]
    is_reworded = "locale" in changed or "clock" in changed
    drawn = posted if earlier is None else None
    screen: dict[str, Any] = build_screen(step, outcome, drawn, words) | {
        "links": links,
        "undo": None if is_live else step.undo,  # the script keeps a whole history
        "hidden": shown_fields(state, named, form),
        "offer": conversion_offered(state, named, form, words) if is_same_text else None,
        "is_rewritten": state.expression != typed.expression or "expression" in (earlier or ()),
        # The parts that the browser already has are left out of a live reply.
        "is_whole": is_reworded or not is_live,
        "drawn_for": posted.dialect if posted else None,
    }
    screen["shown_conversion"] = shown_conversion(screen["converted"], outcome, form)
    if is_live:
        response = html_response(request, "live.html", words, screen)
    elif is_post and links and not _says_more_than_its_link(screen):
        response = redirect(links.page, 303)
    else:
        response = html_response(request, "index.html", words, screen)
    for name in changed:
        _remember(response, name, getattr(state, name), habits, request.script_root or "/")
    return response


def _says_more_than_its_link(screen: Mapping[str, Any]) -> bool:
    """Return whether the page shows anything that a redirect to its share link would lose.

    Without JavaScript, a redirect is the only way to put the state in the URL. `screen` holds the
    values for the page's template.
    """
    state = screen["state"]
    is_bare = screen["explanation"].expression == state.expression.strip()
    is_unsettled = any(row.is_unsettled for row in screen["rows"])
    is_held = screen["offer"] or screen["undo"] or state.carried_dialect or state.carried_timezone
    return bool(is_held or state.other or is_unsettled or not is_bare)


def _remember(response: Response, name: str, value: str, habits: OptionDefaults, path: str) -> None:
    if value == habits.of_browser[name]:
        response.delete_cookie(name, path=path)
    elif is_usable(name, value):
        response.set_cookie(name, value, _REMEMBER_FOR, path=path, httponly=True, samesite="Lax")


@blueprint.get("/runs.ics")
def calendar() -> Response:
    state, _, words = read_request(request, request.args)
    outcome = interpret_text(state, words)
    if error := outcome.error or next(iter(outcome.bad_options.values()), None):
        return _notice(str(error), 422)
    if not outcome.answer:
        raise NotFound
    return _download(calendar_file(outcome.answer), "runs.ics", "text/calendar")


@blueprint.post("/jobs.md", defaults={"style": "markdown"})
@blueprint.post("/jobs.csv", defaults={"style": "csv"})
def document(style: str) -> Response:
    """Return the jobs in the posted form as a Markdown or CSV file to download.

    `style` is a key of `FORMATS`, such as "csv".
    """
    typed, _, words = read_request(request, request.form)
    outcome = interpret_text(step_from(typed, request.form, None, words).state, words)
    if error := outcome.error or next(iter(outcome.bad_options.values()), None):
        return _notice(str(error), 422)
    if not outcome.report:
        return index()  # without JavaScript, the box may have changed since the table was drawn
    kind = FORMATS[style]
    text = kind.write(outcome.report.schedules, words)
    if style == "csv" and not text.isascii():
        text = f"\ufeff{text}"  # Excel takes a file for UTF-8 only if it has this mark
    return _download(text, f"jobs.{kind.extension}", kind.media_type)


def _download(content: str | bytes, filename: str, media_type: str) -> Response:
    headers = {
        "Content-Disposition": f'attachment; filename="{filename}"',
        "X-Content-Type-Options": "nosniff",
    }
    return Response(content, 200, headers, media_type)


@blueprint.get("/docs")
def docs() -> Response:
    *_, words = read_request(request, request.args)
    reference = api_reference(request.url_root.removesuffix("/"))
    return html_response(request, "docs.html", words, reference)


@blueprint.get("/warnings")
def warnings() -> Response:
    """Show docs/warnings.md. Each warning on the page links to its code's anchor here."""
    *_, words = read_request(request, request.args)
    return html_response(request, "warnings.html", words, {"manual": manual_as_html("warnings.md")})


@blueprint.get("/static/v-<version>/<path:filename>")
def versioned_file(version: str, filename: str) -> Response:
    response = current_app.send_static_file(filename)
    # During an upgrade, a page may ask a server of another version. That reply must not be kept.
    if version == static_version():
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
    return compressed(request, response) if response.status_code == 200 else response


def error_page(error: HTTPException) -> Response:
    """Show an HTTP error as a page, in the words that the API would use."""
    problem = http_error_to_problem(error, request)
    response = _notice(problem.detail, problem.status)
    copy_error_headers(error, response)
    return response


def _notice(message: str, status: int) -> Response:
    *_, words = read_request(request, request.args)
    response = html_response(request, "notice.html", words, {"message": message})
    response.status_code = status
    return response
