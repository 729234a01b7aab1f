"""The dashboard's page for adding a job, or editing one that no config file defines."""

from typing import get_args

from flask import Blueprint, abort, g, redirect, request
from flask.typing import ResponseReturnValue

from explainer import ScheduleError
from explainer.describe.words import message
from explainer.dialects import DIALECTS
from explainer.runner.config.credentials import check_environment, secret_values
from explainer.runner.config.definitions import (
    App,
    AppSettings,
    Definition,
    Method,
    Misfire,
    Overlap,
    resolve,
)
from explainer.runner.config.reading import checked_name, is_storable, read_definition
from explainer.runner.control import apps_in_use, save_job
from explainer.runner.errors import ConfigError
from explainer.runner.ledger import jobs, settings
from explainer.runner.ledger.database import json_text
from explainer.runner.ledger.jobs import Stored
from explainer.runner.web.job_form import JobForm, compute_version
from explainer.runner.web.pages import explained, link, page
from explainer.runner.web.site import Site

PREVIEW_RUNS = 5
_CHOICES = {"method": get_args(Method), "overlap": get_args(Overlap), "misfire": get_args(Misfire)}
_EXISTS = message("config error", "a job with this name already exists")


class _EditConflictError(Exception):
    """The job was changed or removed after the form was opened."""


def add_editor(routes: Blueprint, site: Site) -> None:
    @routes.route("/edit", methods=["GET", "POST"])
    def edit() -> ResponseReturnValue:
        if request.method == "GET" or "reveal" in request.form:
            return _render_form(site)
        if g.has_old_form_key:
            return _render_form(site, is_unsaved=True)
        try:
            app, key = _save(site)
        except _EditConflictError:
            return _render_form(site, has_conflict=True), 409
        except ConfigError as error:
            return _render_form(site, refusal=error), 422
        return redirect(link("job", app=app, key=key), 303)

    @routes.get("/preview")
    def preview() -> str:
        return page("preview.html", **_preview(site, request.args.to_dict()))


def _find_edited_job(site: Site) -> Stored | None:
    """Return the job that the URL names, or None on the page that adds a job."""
    if "key" not in request.args:
        return None
    app, key = request.args["app"], request.args["key"]
    stored = jobs.by_key(site.database, app, key) if is_storable(app + key) else None
    # A form that was submitted for a removed job is shown again, and can bring the job back.
    if not stored or stored.source == "config" or (stored.removed and request.method == "GET"):
        abort(404)
    return stored


def _is_revealed() -> bool:
    return "reveal" in request.form or bool(request.args.get("reveal"))


def _read_form(site: Site, stored: Stored | None) -> JobForm:
    secrets = (
        secret_values(stored.job.secret, _app(site, stored.job.app).secret) if stored else set()
    )
    return JobForm(stored, request.form, secrets, _is_revealed())


def _render_form(
    site: Site,
    refusal: ConfigError | None = None,
    has_conflict: bool = False,
    is_unsaved: bool = False,
) -> str:
    stored, apps = _find_edited_job(site), apps_in_use(site.database)
    form, version = _read_form(site, stored), compute_version(stored, site.token)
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
        **_preview(site, form.texts | {"app": app, "key": key}),
    )


def _save(site: Site) -> tuple[str, str]:
    """Save the submitted form, and return the job's app and key."""
    edited = _find_edited_job(site)
    app_name = (
        edited.job.app if edited else request.form.get("app") or apps_in_use(site.database)[0]
    )
    key = edited.key if edited else request.form.get("key", "").strip()
    definition = _read_form(site, edited).build_definition(key)
    if definition.enabled is not False:
        check_environment(definition, sends_runs=site.sends_runs)
    with site.database.write() as ledger:
        app = jobs.lock_app(ledger, checked_name(app_name))
        current = jobs.by_key(ledger, app.name, key, lock=True)
        if _is_saved(current, definition):
            return app.name, key  # The first click of a double click did it.
        if not edited and current and not current.removed:
            raise ConfigError(_EXISTS)
        versions = {compute_version(each, site.token) for each in (edited, current)}
        if edited and versions != {request.form.get("version")}:
            raise _EditConflictError
        save_job(ledger, app, definition)
    return app.name, key


def _is_saved(stored: Stored | None, definition: Definition) -> bool:
    if not stored or stored.removed or stored.source != "code":
        return False
    return json_text(stored.definition) == json_text(definition)


def _app(site: Site, name: str) -> App:
    if known := jobs.read_apps(site.database).get(name):
        return known
    with site.database.write(durable=False) as ledger:
        return App(name, AppSettings(), "", settings.default_zone(ledger))


def _preview(site: Site, form: dict[str, str]) -> dict[str, object]:
    """The sentence and the next runs, read exactly as saving would read them."""
    if not form.get("config", "").strip():
        return {}
    timing = {
        name: form.get(name, "").strip() or None for name in ("config", "dialect", "timezone")
    }
    try:
        name = form.get("key", "").strip() or "job"
        definition = read_definition({**timing, "name": name, "url": "/"})
        job = resolve(definition, _app(site, form.get("app", "")))
        return {"preview": explained(job.config, job.dialect, job.timezone, name, PREVIEW_RUNS)}
    except ConfigError as error:
        return {"fault": error}
    except ScheduleError as error:
        return {"fault": ConfigError(error, setting="config")}
