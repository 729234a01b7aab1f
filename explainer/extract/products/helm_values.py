"""A Helm chart's values, whose meaning is told by the templates that they go into."""

from collections.abc import Iterator

from explainer.extract.fallback.values import FALLBACK
from explainer.extract.file import File
from explainer.extract.job import Job, Product
from explainer.extract.reader import jobs_as_if_at

_TEMPLATES = [f"templates/{'*/' * depth}*.y*ml" for depth in range(3)]


def read(file: File) -> Iterator[Job]:
    if "/templates/" in file.own_path or not (chart := next(file.nearest("Chart.yaml"), None)):
        return
    for template in chart.beside(*_TEMPLATES):
        if "schedule" in template.text:
            filled = File(template.path, template.text, file.project, filled_by=file)
            for found in jobs_as_if_at(filled, filled.path, lambda each: each is not FALLBACK):
                if found.file and found.file.path == file.path:
                    yield found


PRODUCT = Product(("*values*.yaml", "*values*.yml"), ("cron", "schedul", " *"), read)
