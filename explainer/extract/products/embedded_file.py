"""Finds jobs in a file that is a string within YAML or JSON, as in a ConfigMap or a CI step."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from explainer.errors import ScheduleError
from explainer.extract.file import File
from explainer.extract.formats import JSON, YAML, mappings
from explainer.extract.job import Job, Product
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.reader import jobs_in_embedded_file

_NAME = lazy_regex(r".*\.(?:ya?ml|json|toml|properties|env|ini|timer|timer\.d/.*)")


def read(file: File) -> Iterator[Job]:
    for owner in mappings(file, ": |", "\\n", "--schedule"):
        for key, node in owner.pairs():
            if key in ("content", "contents"):
                key = owner.loosely("path", "dest", "name").word
            name = "values.yaml" if key == "values" else key[-200:]
            if key == "run" and "--schedule" in node.word:
                name = "step.sh"
            elif not _NAME.fullmatch(name):
                continue
            if node.text and not node.place:
                with suppress(ScheduleError):
                    for job in jobs_in_embedded_file(
                        File(name, node.text), name, _reads_embedded_files
                    ):
                        line = node.line + (job.line - 1) * node.keeps_lines
                        yield replace(job, line=min(line, len(file.lines)), file=None)


def _reads_embedded_files(product: Product) -> bool:
    return bool(product.words) and product is not PRODUCT


PRODUCT = Product((*YAML, *JSON), ("cron", "schedul", "oncalendar"), read)
