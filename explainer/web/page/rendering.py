"""The page's templates, and the headers that every page carries."""

import gzip
import hashlib
from collections.abc import Mapping
from functools import cache, lru_cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from werkzeug import Request, Response

from explainer.describe import Translator, is_full
from explainer.diagnose.manual import read_page
from explainer.diagnose.warnings.registry import doubt_label
from explainer.dialects import DIALECTS, NICKNAMES
from explainer.errors import ScheduleError
from explainer.resources import STATIC, TEMPLATES
from explainer.web.endpoints import locales
from explainer.web.page.builder.rows import builder_labels
from explainer.web.page.cities import places_by_zone
from explainer.web.page.formats import weekday_order
from explainer.web.page.links import query
from explainer.web.page.pictures.year import column_centre, row_centre
from explainer.web.page.reference import examples, syntax_samples

Values = Mapping[str, object]

_HEADERS = (
    (
        "Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    ("X-Content-Type-Options", "nosniff"),
    ("Referrer-Policy", "same-origin"),
    # Runs are counted from now, and a reply may hold a pasted password.
    ("Cache-Control", "no-store"),
)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES / "page"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        undefined=StrictUndefined,
    )
    environment.filters["say"] = Translator.say
    environment.tests["refusal"] = lambda value: isinstance(value, ScheduleError)
    environment.globals.update(
        query=query,
        dialects=DIALECTS,
        nicknames=NICKNAMES,
        fixed_part=_fixed_part,
        dialect_options=_dialect_options,
        locales=locales,
        is_full=is_full,
        places_by_zone=places_by_zone,
        builder_labels=builder_labels,
        examples=examples,
        doubt_label=doubt_label,
        syntax_samples=syntax_samples,
        weekday_order=weekday_order,
        column_centre=column_centre,
        row_centre=row_centre,
    )
    environment.globals["parts"] = environment.get_template("parts.html").module
    return environment


@cache
def static_version() -> str:
    """Return a hash of all static files. It is part of their URLs, so browsers may keep them.

    It stands in the path, so that a stylesheet's relative URLs get it too.
    """
    files = sorted(path for path in STATIC.rglob("*") if path.is_file())
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:10]


@cache
def manual_as_html(name: str) -> Markup:
    """Render an installed page of the manual. The `toc` extension gives each heading an anchor."""
    from markdown import markdown

    return Markup(markdown(read_page(name), extensions=["fenced_code", "tables", "toc"]))


@lru_cache(maxsize=64)
def _description_attributes(words: Translator) -> Markup:
    """Return the HTML `lang` and `dir` attributes for a schedule's description.

    They are empty unless its language differs from the page's, as for a partly translated language.
    """
    marks = Markup(' lang="{}" dir="{}"').format(
        words.for_descriptions.tag, words.for_descriptions.direction
    )
    return Markup() if words.for_descriptions is words else marks


def _rendered(template: str, words: Translator, values: Values, root: str = "") -> str:
    page = _environment().get_template(template)
    static = f"{root}/static/v-{static_version()}"
    return page.render(
        values, words=words, own=_description_attributes(words), root=root, static=static
    )


@lru_cache(maxsize=96)
def _fixed_part(template: str, words: Translator, **values: object) -> Markup:
    """Render and cache a template that depends only on the language and the scheduler."""
    return Markup(_rendered(template, words, values))


def _dialect_options(chosen: str, words: Translator) -> Markup:
    return _fixed_part("dialects.html", words, chosen=DIALECTS.get(chosen))


def html_response(request: Request, template: str, words: Translator, values: Values) -> Response:
    """Render a whole page or a live update, with the headers that every page carries."""
    html = _rendered(template, words, values, request.script_root)
    response = Response(html.encode(errors="replace"), headers=_HEADERS, mimetype="text/html")
    return compressed(request, response)


def compressed(request: Request, response: Response) -> Response:
    response.vary.add("Accept-Encoding")
    if request.accept_encodings["gzip"]:
        response.direct_passthrough = False
        response.set_data(gzip.compress(response.get_data(), compresslevel=3))
        response.content_encoding = "gzip"
    return response
