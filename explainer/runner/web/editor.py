"""The dashboard's form for adding a job, or editing one that no config file defines."""

import json
from typing import Any, get_args

import msgspec
from flask import Blueprint, abort, redirect, request
from flask.typing import ResponseReturnValue

from explainer import ScheduleError
from explainer.describe.words import message
from explainer.dialects import DIALECTS
from explainer.runner.config.credentials import secret_values
from explainer.runner.config.definitions import App, AppSettings, Method, Misfire, Overlap, resolve
from explainer.runner.config.files import read_json
from explainer.runner.config.reading import is_storable, read_definition
from explainer.runner.control import Cron, apps_in_use
from explainer.runner.errors import ConfigError, blaming
from explainer.runner.ledger import jobs, settings
from explainer.runner.ledger.jobs import Stored
from explainer.runner.redaction import HIDDEN
from explainer.runner.views import concealed
from explainer.runner.web.pages import explained, link, page
from explainer.runner.web.site import Site

PREVIEW_RUNS = 5
_CHOICES = {"method": Method, "overlap": Overlap, "misfire": Misfire}
_OBJECTS = ("params", "headers")
_FIELDS = (
    *("config", "dialect", "timezone", "url", "secret", "alert_url", "ping_url"),
    *("retries", "timeout", "priority", *_CHOICES, *_OBJECTS),
)
_EXISTS = message("config error", "a job with this name already exists")
_STILL_HIDDEN = message(
    "config error", "`{setting}` still has a hidden part (***); type it in full"
)


def add_editor(routes: Blueprint, site: Site) -> None:
    @routes.route("/edit", methods=["GET", "POST"])
    def edit() -> ResponseReturnValue:
        old = _edited_job(site)
        written = msgspec.to_builtins(old.definition) if old else {}
        if isinstance(secret := written.get("secret"), dict):
            written["secret"] = f"${{{secret['env']}}}"
        shown = _as_shown(site, old, written)
        apps = apps_in_use(site.database)
        form, refusal = {"app": apps[0], **shown, **request.form}, None
        if old:
            form |= {"app": old.job.app, "key": old.key}
        if request.method == "POST":
            try:
                return _save(site, form, shown, written, is_new=old is None)
            except ConfigError as error:
                refusal = error
        choices = {name: get_args(kind) for name, kind in _CHOICES.items()}
        values = {"form": form, "old": old, "apps": apps, "choices": choices, "refusal": refusal}
        text = page("edit.html", **values, dialects=DIALECTS.values(), **_preview(site, form))
        return text, 422 if refusal else 200

    @routes.get("/preview")
    def preview() -> str:
        return page("preview.html", **_preview(site, request.args.to_dict()))


def _edited_job(site: Site) -> Stored | None:
    if "key" not in request.args:
        return None
    app, key = request.args["app"], request.args["key"]
    old = jobs.by_key(site.database, app, key) if is_storable(app + key) else None
    if not old or old.removed or old.source == "config":
        abort(404)
    return old


def _as_shown(site: Site, old: Stored | None, written: dict[str, Any]) -> dict[str, str]:
    """The text of each field, with credentials hidden unless the reader has asked for them."""
    shown = {name: written[name] for name in _FIELDS if name in written}
    if old and not request.args.get("reveal"):
        secrets = secret_values(old.job.secret, _app(site, old.job.app).secret)
        shown = {name: concealed(name, value, secrets) for name, value in shown.items()}
    if old and isinstance(old.definition.secret, str):
        shown["secret"] = HIDDEN
    # An empty field would say that the app's URL applies.
    shown |= {name: "false" for name in ("alert_url", "ping_url") if shown.get(name) == ""}
    return {
        name: json.dumps(value, ensure_ascii=False, indent=2) if name in _OBJECTS else str(value)
        for name, value in shown.items()
    }


def _save(
    site: Site, form: dict[str, str], shown: dict[str, str], written: dict[str, Any], is_new: bool
) -> ResponseReturnValue:
    fields: dict[str, Any] = {"config": "", "url": "", "enabled": written.get("enabled")}
    for name in _FIELDS:
        text = form.get(name, "").replace("\r\n", "\n").strip()
        if text == shown.get(name):
            fields[name] = written[name]
        elif text and name in _OBJECTS:
            with blaming(file=f"`{name}`"):
                fields[name] = _restored(read_json(text), written.get(name), name)
        elif HIDDEN in text and HIDDEN in shown.get(name, ""):
            raise ConfigError(_STILL_HIDDEN, setting=name)
        elif text:
            fields[name] = text
    cron, key = Cron(site.database, form["app"]), form.get("key", "")
    if is_new:
        key = key.strip()
        if (namesake := cron.job(key)) and namesake.key == key:
            raise ConfigError(_EXISTS)
    saved = cron.schedule(key, **fields)
    return redirect(link("job", app=saved.app, key=saved.key), 303)


def _restored(typed: Any, old: Any, setting: str) -> Any:
    """Puts back the values that were left as `***`."""
    if typed == HIDDEN:
        if old is None or isinstance(old, dict | list):
            raise ConfigError(_STILL_HIDDEN, setting=setting)
        return old
    if isinstance(typed, dict):
        was = old if isinstance(old, dict) else {}
        return {name: _restored(value, was.get(name), setting) for name, value in typed.items()}
    if isinstance(typed, list):
        # In a list of another length, nothing says which hidden item is which.
        items = old if isinstance(old, list) and len(old) == len(typed) else [None] * len(typed)
        return [_restored(*pair, setting) for pair in zip(typed, items, strict=True)]
    return typed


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
