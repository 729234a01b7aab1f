"""Lines of `key=value`: Java's properties, INI files, and the variables of scripts and images."""

import re
from collections.abc import Iterator

from explainer.extract.file import File
from explainer.extract.formats import Node
from explainer.extract.guessing import guessed, is_about_scheduling, may_hold_cron
from explainer.extract.job import Job, Product

_SETTING = re.compile(
    r"(?m)^[ \t]*+(?:(?:export|ARG|(ENV)) +)?(\w[\w.\[\]-]*+)(?:[ \t]*+[=:]|(?(1) |(?!)))"
    r"""[ \t]*+["']?([^"'\n]*+)"""
)


def read(file: File) -> Iterator[Job]:
    settings = [
        (found[2], Node(found[3].partition(" #")[0], file.line_at(found.start())))
        for found in (_SETTING.finditer(file.text) if may_hold_cron(file.text) else ())
    ]
    zones = Node({key: node for key, node in settings if key in ("TZ", "TIMEZONE", "TIME_ZONE")})
    for key, node in settings:
        if is_about_scheduling(key, [], node) and (found := guessed(key, node, zones)):
            yield found


PRODUCT = Product(
    ("*.properties", "*.env", ".env.*", "*.ini", "*.cfg", "*.conf", "*.sh", "dockerfile*"),
    ("cron", "schedul"),
    read,
    is_fallback=True,
)
