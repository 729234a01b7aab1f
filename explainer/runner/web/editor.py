"""The dashboard's page for adding a job, or editing one that no config file defines."""

from typing import get_args

from flask import Blueprint, abort, g, redirect, request
from flask.typing import ResponseReturnValue

from explainer import ScheduleError
from explainer.describe.translator import message
from explainer.dialects import DIALECTS
from explainer.runner.config.credentials import check_environment, secret_values
from explainer.runner.config.definitions import (
    AppSettings,
    JobDefinition,
    Method,
    Misfire,
    Overlap,
    RunnerApp,
    resolve,
)
from explainer.runner.config.reading import is_storable, read_definition, validate_name
from explainer.runner.control import apps_in_use, save_job
from explainer.runner.errors import ConfigError
from explainer.runner.ledger import jobs, settings
from explainer.runner.ledger.database import json_text
from explainer.runner.ledger.jobs import StoredJob
from explainer.runner.web.context import RunnerContext
from explainer.runner.web.job_form import JobForm, compute_version
from explainer.runner.web.pages import explain_job, link, page

PREVIEW_RUNS = 5
_CHOICES = {"method": get_args(Method), "overlap": get_args(Overlap), "misfire": get_args(Misfire)}
_EXISTS = message("config error", "a job with this name already exists")


class _EditConflictError(Exception):
    """The job was changed or removed after the form was opened."""


def add_editor(routes: Blueprint, context: RunnerContext) -> None:
    @routes.route("/edit", methods=["GET", "POST"])
    def edit() -> ResponseReturnValue:
        if request.method == "GET" or "reveal" in request.form:
            return _render_form(context)
        if g.has_old_form_key:
            return _render_form(context, is_unsaved=True)
        try:
            app, key = _save(context)
        except _EditConflictError:
            return _render_form(context, has_conflict=True), 409
        except ConfigError as error:
            return _render_form(context, refusal=error), 422
        return redirect(link("job", app=app, key=key), 303)

    @routes.get("/preview")
    def preview() -> str:
        return page("preview.html", **_preview(context, request.args.to_dict()))


def _find_edited_job(context: RunnerContext) -> StoredJob | None:
    """Return the job that the URL names, or None on the page that adds a job.

    Aborts with 404 if the job is unknown, or comes from a config file and so cannot be edited.
    """
    if "key" not in request.args:
        return None
    app, key = request.args["app"], request.args["key"]
    stored = jobs.by_key(context.database, app, key) if is_storable(app + key) else None
    # A form that was submitted for a removed job is shown again, and can bring the job back.
    if not stored or stored.source == "config" or (stored.removed and request.method == "GET"):
        abort(404)
    return stored


def _is_revealed() -> bool:
    return "reveal" in request.form or bool(request.args.get("reveal"))


def _read_form(context: RunnerContext, stored: StoredJob | None) -> JobForm:
    secrets = (
        secret_values(stored.job.secret, _app(context, stored.job.app).secret) if stored else set()
    )
    return JobForm(stored, request.form, secrets, _is_revealed())


def _render_form(
    context: RunnerContext,
    refusal: ConfigError | None = None,
    has_conflict: bool = False,
    is_unsaved: bool = False,
) -> str:
    stored, apps = _find_edited_job(context), apps_in_use(context.database)
    form, version = _read_form(context, stored), compute_version(stored, context.token)
    app = stored.job.app if stored else request.form.get("app", apps[0])
    key = stored.key if stored else request.form.get("key", "")
    return page(
        "edit.html",
        form=form,
        app=app,
        key=key,
        is_new=stored is None,
        # The form takes the new version only once the user has been told of the conflict.
        version=version if has_conflict else request.form.get("version", version),
        is_revealed=_is_revealed(),
        refusal=refusal,
        has_conflict=has_conflict,
        is_unsaved=is_unsaved,
        apps=apps,
        choices=_CHOICES,
        dialects=DIALECTS,
        **_preview(context, form.texts | {"app": app, "key": key}),
    )


def _save(context: RunnerContext) -> tuple[str, str]:
    """Save the submitted form, and return the job's app and key."""
    edited = _find_edited_job(context)
    app_name = (
        edited.job.app if edited else request.form.get("app") or apps_in_use(context.database)[0]
    )
    key = edited.key if edited else request.form.get("key", "").strip()
    definition = _read_form(context, edited).build_definition(key)
    if definition.enabled is not False:
        check_environment(definition, sends_runs=context.sends_runs)
    with context.database.write() as ledger:
        app = jobs.lock_app(ledger, validate_name(app_name))
        current = jobs.by_key(ledger, app.name, key, lock=True)
        if _is_saved(current, definition):
            return app.name, key  # The first click of a double click did it.
        if not edited and current and not current.removed:
            raise ConfigError(_EXISTS)
        versions = {compute_version(each, context.token) for each in (edited, current)}
        if edited and versions != {request.form.get("version")}:
            raise _EditConflictError
        save_job(ledger, app, definition)
    return app.name, key


def _is_saved(stored: StoredJob | None, definition: JobDefinition) -> bool:
    if not stored or stored.removed or stored.source != "code":
        return False
    return json_text(stored.definition) == json_text(definition)


def _app(context: RunnerContext, name: str) -> RunnerApp:
    if known := jobs.read_apps(context.database).get(name):
        return known
    with context.database.write(durable=False) as ledger:
        return RunnerApp(name, AppSettings(), "", settings.default_zone(ledger))


def _preview(context: RunnerContext, form: dict[str, str]) -> dict[str, object]:
    """Return the template values that preview the schedule in the job editor's form.

    They are `preview`, with its description and next runs, or `fault`, with the error that saving
    would give. An empty schedule gives neither.
    """
    if not form.get("config", "").strip():
        return {}
    timing = {
        name: form.get(name, "").strip() or None for name in ("config", "dialect", "timezone")
    }
    try:
        name = form.get("key", "").strip() or "job"
        definition = read_definition({**timing, "name": name, "url": "/"})
        job = resolve(definition, _app(context, form.get("app", "")))
        return {"preview": explain_job(job.config, job.dialect, job.timezone, name, PREVIEW_RUNS)}
    except ConfigError as error:
        return {"fault": error}
    except ScheduleError as error:
        return {"fault": ConfigError(error, setting="config")}
