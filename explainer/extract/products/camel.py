"""Finds the schedules in Apache Camel's endpoint URIs, such as `quartz://tidy?cron=0+0+3+*+*+?`."""

from collections.abc import Iterator
from urllib.parse import parse_qsl

from explainer.extract.fallback.scope import is_searched, live_code
from explainer.extract.file import File
from explainer.extract.formats import YAML
from explainer.extract.job import Job, Product, Zone
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.placeholders import PLACEHOLDER, placeholder_name

# The last group matches if the code joins more text to the URI, as in `"...?cron=" + when`.
_URI = lazy_regex(r"""(?<![\w.:/-])quartz2?:([\w./-]{1,200}+)\?([^"'<\n]{1,1000}+)(["']\s*+\+)?""")


def read(file: File) -> Iterator[Job]:
    source = live_code(file) if _URI.search(file.text) and is_searched(file.own_path) else None
    for uri in _URI.finditer(source.text) if source else ():
        options = dict(parse_qsl(uri[2].strip().replace("&amp;", "&"), keep_blank_values=True))
        if "cron" not in options:
            continue
        if uri[3]:
            options[[*options][-1]] += "$joined"
        text, zone = options["cron"], options.get("trigger.timeZone", "$joined" if uri[3] else None)
        if zone and " " in zone:  # an offset such as `GMT+2`, whose sign is decoded as a space
            zone = "$unknown"
        yield Job(
            file.line_at(uri.start()),
            _known(text),
            "quartz",
            None if zone is None else Zone(_known(zone), needs=placeholder_name(zone)),
            name=uri[1].rpartition("/")[2],
            needs=placeholder_name(text),
        )


def _known(value: str) -> str | None:
    return None if PLACEHOLDER.search(value) else value


PRODUCT = Product(
    (*YAML, "*.java", "*.kt", "*.groovy", "*.scala", "*.xml", "*.properties"),
    ("quartz:", "quartz2:"),
    read,
)
