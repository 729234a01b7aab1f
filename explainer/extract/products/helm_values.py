"""A Helm chart's values, whose meaning is told by the templates that they go into."""

from collections.abc import Iterator

from explainer.extract.file import File
from explainer.extract.job import Job, Product
from explainer.extract.one_file import schedules_in

_TEMPLATES = [f"templates/{'*/' * depth}*.y*ml" for depth in range(3)]


def read(file: File) -> Iterator[Job]:
    if "/templates/" in file.own_path or not (chart := next(file.nearest("Chart.yaml"), None)):
        return
    for template in chart.beside(*_TEMPLATES):
        if "schedule" in template.text:
            filled = File(template.path, template.text, file.project, filled_by=file)
            for found in schedules_in(filled, filled.path, lambda kind: not kind.is_fallback):
                if found.file and found.file.path == file.path:
                    yield found


PRODUCT = Product(("*values*.yaml", "*values*.yml"), ("cron", "schedul", " *"), read)
