"""The dashboard: plain pages and forms. Its one script adds comforts, and nothing needs it."""

import secrets

from flask import Blueprint, abort, redirect, request, session
from flask.typing import ResponseReturnValue
from msgspec import Struct

from explainer import ScheduleError
from explainer.runner.control import HEALTHS, Cron
from explainer.runner.ledger import sessions
from explainer.runner.views import JobView, RunView
from explainer.runner.web.access import has_bearer_token, is_cross_site, matches
from explainer.runner.web.editor import add_editor
from explainer.runner.web.pages import anchor, explained, link, page, reader_locale
from explainer.runner.web.replies import number_argument
from explainer.runner.web.site import Site

JOBS_PER_PAGE = 50
RUNS_IN_LIST, RUNS_ON_PAGE = 5, 100


class Card(Struct, frozen=True):
    job: JobView
    warnings: list[str]
    runs: list[RunView]


def dashboard(site: Site) -> Blueprint:
    routes = Blueprint("dashboard", __name__)
    _add_signing_in(routes, site)
    add_editor(routes, site)

    @routes.get("/")
    def jobs() -> str:
        cron = Cron(site.database, show="names")
        search, health = request.args.get("search", "").strip(), request.args.get("health") or None
        counts = cron.count_by_health(search)
        pages = max(-(-(counts[health] if health else counts.total()) // JOBS_PER_PAGE), 1)
        number = min(max(number_argument("page", 1), 1), pages)
        listed = cron.schedules(
            search=search,
            health=health,
            worst_first=True,
            limit=JOBS_PER_PAGE,
            offset=(number - 1) * JOBS_PER_PAGE,
            locale=reader_locale(),
        )
        return page(
            "jobs.html",
            cards=[_card(site, job) for job in listed],
            refusals=list(site.refusals.values()),
            is_well=all(site.health().values()),
            counts={each: counts[each] for each in HEALTHS},
            view={"search": search, "health": health},
            number=number,
            has_more=number < pages,
            pages=pages,
        )

    @routes.get("/job")
    def job() -> str:
        app, key = request.args["app"], request.args["key"]
        state, reveal = request.args.get("state") or None, request.args.get("reveal")
        cron = Cron(site.database, app, show="all" if reveal else "names")
        found = cron.job(key, reader_locale()) or abort(404)
        number = max(number_argument("page", 1), 1)
        runs = cron.history(key, RUNS_ON_PAGE + 1, state=state, offset=(number - 1) * RUNS_ON_PAGE)
        return page(
            "job.html",
            card=_card(site, found),
            refusals=[refusal] if (refusal := site.refusals.get(app)) else [],
            is_well=all(site.health().values()),
            runs=runs[:RUNS_ON_PAGE],
            view={"app": app, "key": key, "state": state},
            reveal=reveal,
            number=number,
            has_more=len(runs) > RUNS_ON_PAGE,
        )

    @routes.post("/<any(pause, resume, trigger, remove):action>")
    def act(action: str) -> ResponseReturnValue:
        app, key, form = request.args["app"], request.args["key"], request.form
        options = {"unless_just_triggered": True} if action == "trigger" else {}
        if not getattr(Cron(site.database, app), action)(key, **options):
            abort(404)
        site.wake()
        if form.get("back") == "job":
            query = {"app": app, "key": key, "state": form.get("state"), "page": form.get("page")}
            return redirect(link() if action == "remove" else link("job", **query), 303)
        back = link("", **{name: form.get(name) for name in ("search", "health", "page")})
        return redirect(back + (f"#{anchor(app, key)}" if form.get("to_anchor") else ""), 303)

    return routes


def _add_signing_in(routes: Blueprint, site: Site) -> None:
    @routes.before_request
    def admit() -> ResponseReturnValue | None:
        changing = request.method == "POST"
        if changing and is_cross_site():
            abort(403)
        if request.endpoint == "dashboard.sign_in" or has_bearer_token(site.token):
            return None
        if not sessions.is_open(site.database, session.get("id", "")):
            session.clear()
            return page("sign_in.html"), 401, {"WWW-Authenticate": "Bearer"}
        if changing and not matches(request.form.get("form_key"), session["form_key"]):
            abort(403)
        return None

    @routes.post("/sign-in")
    def sign_in() -> ResponseReturnValue:
        if not matches(request.form.get("token", "").strip(), site.token):
            return page("sign_in.html", refused=True), 401, {"WWW-Authenticate": "Bearer"}
        earlier = session.get("id", "")
        session.update(id=secrets.token_urlsafe(), form_key=secrets.token_urlsafe())
        with site.database.write() as ledger:
            sessions.end(ledger, earlier)
            sessions.begin(ledger, session["id"])
        return redirect(link(), 303)

    @routes.post("/sign-out")
    def sign_out() -> ResponseReturnValue:
        with site.database.write() as ledger:
            sessions.end(ledger, session.get("id", ""))
        session.clear()
        return redirect(link(), 303)


def _card(site: Site, job: JobView) -> Card:
    try:
        advice = explained(job.config, job.dialect, job.timezone, job.name, 10).warnings
    except ScheduleError:
        advice = []  # The job's description already says why it cannot be read.
    history = Cron(site.database, job.app).history(job.key, RUNS_IN_LIST)
    return Card(job, [warning.message for warning in advice], history)
