"""What the dashboard's pages share: the reader's language, links, and the templates' helpers."""

import hashlib
import json
from datetime import datetime
from functools import partial
from urllib.parse import urlencode

from flask import render_template, request

from explainer import Explanation, explain
from explainer.describe import Words, negotiate, words_for
from explainer.inputs import zone_from
from explainer.runner.config.reading import setting_meant
from explainer.runner.views import JobView


def reader_locale() -> str:
    return negotiate(request.headers.get("Accept-Language"))


def reader_words() -> Words:
    return words_for(reader_locale())


def link(path: str = "", **query: object) -> str:
    """Relative unless the prefix is known, so that it works behind any proxy."""
    given = urlencode({name: value for name, value in query.items() if value})
    root = request.script_root or "/".join([".."] * (request.path.count("/") - 1)) or "."
    return f"{root}/{path}" + (f"?{given}" if given else "")


def anchor(app: str, key: str) -> str:
    return "job-" + hashlib.sha256(f"{app}/{key}".encode()).hexdigest()[:12]


def explainer_link(job: JobView) -> str:
    query = {"expression": job.config, "dialect": job.dialect, "timezone": job.timezone}
    return link("explainer/", **query, seed=job.name)


def explained(config: str, dialect: str, timezone: str, name: str, count: int) -> Explanation:
    return explain(config, dialect, timezone, locale=reader_locale(), seed=name, count=count)


def _in_zone(moment: datetime, zone: str) -> datetime:
    return moment.astimezone(zone_from(zone))


def page(template: str, **values: object) -> str:
    return render_template(
        template,
        words=reader_words(),
        link=link,
        anchor=anchor,
        explainer_link=explainer_link,
        in_zone=_in_zone,
        setting_meant=setting_meant,
        as_json=partial(json.dumps, ensure_ascii=False),
        **values,
    )
