"""Renders the dashboard's templates in the reader's language, and builds their links."""

import hashlib
import json
from datetime import UTC, datetime
from functools import partial
from urllib.parse import parse_qsl, urlencode

from flask import render_template, request

from explainer import Explanation, explain
from explainer.describe import Translator, get_translator, negotiate
from explainer.inputs import zone_from
from explainer.runner.config.reading import suggest_setting
from explainer.runner.views import JobView, mask_setting


def reader_locale() -> str:
    return negotiate(request.headers.get("Accept-Language"))


def reader_words() -> Translator:
    return get_translator(reader_locale())


def link(path: str = "", /, **query: object) -> str:
    """Build the URL of a dashboard page, leaving out empty `query` values.

    If the dashboard's path prefix is not known, the URL is relative, so it works behind any proxy.
    """
    given = urlencode({name: value for name, value in query.items() if value})
    root = request.script_root or "/".join([".."] * (request.path.count("/") - 1)) or "."
    return f"{root}/{path}" + (f"?{given}" if given else "")


def current_page() -> str:
    """Return this request's page in the form that `link_to_page` takes: `job?app=shop&key=a`."""
    return f"{request.path[1:]}?{urlencode(request.args)}".removesuffix("?")


def link_to_page(target: str) -> str:
    """Turn an untrusted page reference, such as `job?app=shop&key=a`, into a dashboard URL.

    Anything but a job's page or the editor gives the list of jobs, so it cannot lead off the site.
    """
    path, _, query = target.partition("?")
    return link(path, **dict(parse_qsl(query))) if path in ("", "job", "edit") else link()


def anchor(app: str, key: str) -> str:
    return "job-" + hashlib.sha256(f"{app}/{key}".encode()).hexdigest()[:12]


def explainer_link(job: JobView) -> str:
    query = {"expression": job.config, "dialect": job.dialect, "timezone": job.timezone}
    return link("explainer/", **query, seed=job.name)


def explain_job(config: str, dialect: str, timezone: str, name: str, count: int) -> Explanation:
    return explain(config, dialect, timezone, locale=reader_locale(), seed=name, count=count)


def _in_zone(moment: datetime | float, zone: str) -> datetime:
    if not isinstance(moment, datetime):
        moment = datetime.fromtimestamp(moment, UTC)
    return moment.astimezone(zone_from(zone))


def page(template: str, **values: object) -> str:
    return render_template(
        template,
        words=reader_words(),
        link=link,
        current_page=current_page(),
        anchor=anchor,
        mask_setting=mask_setting,
        explainer_link=explainer_link,
        in_zone=_in_zone,
        suggest_setting=suggest_setting,
        as_json=partial(json.dumps, ensure_ascii=False),
        **values,
    )
