"""The dashboard's list of jobs, each job's page, and their buttons. All work without scripts."""

from flask import Blueprint, abort, flash, redirect, request
from flask.typing import ResponseReturnValue
from msgspec import Struct

from explainer import ScheduleError
from explainer.diagnose.warnings.entries import Advice
from explainer.runner.alerts.sender import send_test_alerts
from explainer.runner.config.reading import is_storable
from explainer.runner.control import HEALTHS, Cron
from explainer.runner.ledger import alert_failures, jobs
from explainer.runner.ledger.alert_failures import AlertFailure, AlertTarget
from explainer.runner.views import JobView, RunView
from explainer.runner.web.context import RunnerContext
from explainer.runner.web.editor import add_editor
from explainer.runner.web.pages import anchor, explain_job, link, link_to_page, page, reader_locale
from explainer.runner.web.replies import number_argument
from explainer.runner.web.sign_in import add_sign_in

JOBS_PER_PAGE = 50
RUNS_IN_LIST, RUNS_ON_PAGE = 5, 100


class JobCard(Struct, frozen=True):
    job: JobView
    warnings: list[Advice]
    runs: list[RunView]


def dashboard(context: RunnerContext) -> Blueprint:
    routes = Blueprint("dashboard", __name__)
    add_sign_in(routes, context)
    add_editor(routes, context)

    # The sign-in form posts to these two pages too.
    @routes.route("/", methods=["GET", "POST"])
    def list_jobs() -> str:
        cron = Cron(context.database, show="names")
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
            cards=[_card(context, job) for job in listed],
            refusals=list(context.refusals.values()),
            alert_failures=alert_failures.read_current(context.database),
            has_alerts=bool(_find_alert_targets(context)),
            is_healthy=all(context.health().values()),
            counts={each: counts[each] for each in HEALTHS},
            view={"search": search, "health": health},
            number=number,
            has_more=number < pages,
            pages=pages,
        )

    @routes.route("/job", methods=["GET", "POST"])
    def show_job() -> str:
        app, key = request.args["app"], request.args["key"]
        state, reveal = request.args.get("state") or None, request.args.get("reveal")
        cron = Cron(context.database, app, show="all" if reveal else "names")
        found = cron.job(key, reader_locale()) or abort(404)
        number = max(number_argument("page", 1), 1)
        runs = cron.history(key, RUNS_ON_PAGE + 1, state=state, offset=(number - 1) * RUNS_ON_PAGE)
        return page(
            "job.html",
            card=_card(context, found),
            refusals=[refusal] if (refusal := context.refusals.get(app)) else [],
            alert_failures=_find_alert_failures(context, found),
            is_healthy=all(context.health().values()),
            runs=runs[:RUNS_ON_PAGE],
            view={"app": app, "key": key, "state": state},
            reveal=reveal,
            number=number,
            has_more=len(runs) > RUNS_ON_PAGE,
        )

    @routes.post("/<any(pause, resume, trigger, remove):action>")
    def act(action: str) -> ResponseReturnValue:
        app, key, back = request.args["app"], request.args["key"], request.form.get("back", "")
        options = {"unless_just_triggered": True} if action == "trigger" else {}
        # A job that is already gone counts as removed, as after the first click of a double click.
        if not getattr(Cron(context.database, app), action)(key, **options) and action != "remove":
            abort(404)
        context.wake()
        if action == "remove" and back.startswith("job"):
            return redirect(link(), 303)
        fragment = f"#{anchor(app, key)}" if request.form.get("to_anchor") else ""
        return redirect(link_to_page(back) + fragment, 303)

    @routes.post("/test-alert")
    def test_alert() -> ResponseReturnValue:
        targets = _find_alert_targets(context, request.args.get("app"), request.args.get("key"))
        has_arrived = send_test_alerts(context.database, targets or abort(409))
        flash("alert-delivered" if has_arrived else "alert-failed")
        return redirect(link_to_page(request.form.get("back", "")), 303)

    return routes


def _find_alert_targets(
    context: RunnerContext, app: str | None = None, key: str | None = None
) -> list[AlertTarget]:
    """Return the alert URL of one job or of one app, or else those of all apps."""
    if app and key:
        stored = jobs.by_key(context.database, app, key) if is_storable(app + key) else None
        if not stored or stored.removed or not stored.job.alert_url:
            return []
        return [AlertTarget(stored.job.alert_url, app, stored.id, key)]
    by_url = {
        url: AlertTarget(url, name)
        for name, each in jobs.read_apps(context.database).items()
        if (url := each.settings.alert_url) and app in (None, name) and not each.settings.absent
    }
    return list(by_url.values())


def _find_alert_failures(context: RunnerContext, job: JobView) -> list[AlertFailure]:
    urls = [target.url for target in _find_alert_targets(context, job.app, job.key)]
    return [
        each for each in alert_failures.read_current(context.database) if each.target.url in urls
    ]


def _card(context: RunnerContext, job: JobView) -> JobCard:
    try:
        advice = explain_job(job.config, job.dialect, job.timezone, job.name, 10).warnings
    except ScheduleError:
        advice = []  # The job's description already says why it cannot be read.
    history = Cron(context.database, job.app).history(job.key, RUNS_IN_LIST)
    return JobCard(job, advice, history)
