"""Finds Jenkins's triggers in a pipeline, a Job DSL script or a job's XML."""

import re
from collections.abc import Iterator
from itertools import islice

from explainer.extract.config_jobs import known_text
from explainer.extract.file import File
from explainer.extract.formats import scalars
from explainer.extract.job import Job, Product
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.line_shapes import WRAPPED

# Matches the keys that lead to a trigger's text, joined by `>`.
_TRIGGER = lazy_regex(
    r"(?i)(?:(?:^|>)(?:cron\(|(?:parameterizedcron|pollscm)[( ])|triggers>cron "
    r"|(?:timer|scm)trigger)(?:>\w*spec)?$|pipelinetriggers\(.*>\w*spec$"
)


def read(file: File) -> Iterator[Job]:
    for node in scalars(file):
        keys = ">".join(filter(None, (each.key for each in [*islice(node.outwards(), 7)][::-1])))
        if node.text and _TRIGGER.search(keys) and not WRAPPED.match(node.text):
            text = node.text if "\n" in node.text else known_text(node)
            unescaped = text and _unescaped(text, has_parameters="parameterized" in keys)
            yield Job(node.line, unescaped, "jenkins", span=file.find(text or "", node.line))


def _unescaped(text: str, has_parameters: bool) -> str:
    r"""Turn `\n` and `\t` in a Groovy string into whitespace, keeping every offset the same.

    With `has_parameters`, the `%name=value` after a parameterizedCron line is blanked too.
    """
    text = text.replace("\\n", " \n").replace("\\t", "  ")
    if has_parameters:
        text = re.sub(r"%[^\n]*", lambda parameters: " " * len(parameters[0]), text)
    return text


PRODUCT = Product(
    ("jenkinsfile*", "*.jenkinsfile", "*.groovy"), ("cron", "pollscm", "trigger"), read
)
