"""Marks the Terraform variables and locals that only feed a scheduled resource.

The jobs themselves are found by the resources' own products, such as `aws.py`.
"""

from collections.abc import Iterator
from itertools import pairwise

from explainer.extract.file import File
from explainer.extract.formats.hcl_trees import hcl_trees
from explainer.extract.formats.terraform_modules import load_module
from explainer.extract.job import Job, Product
from explainer.extract.lazy_regex import lazy_regex

_SCHEDULING = lazy_regex(
    r'(?m)^resource "(?:aws_cloudwatch_event_rule|aws_scheduler_schedule|databricks_job'
    r'|google_cloud_scheduler_job|kubernetes_cron_job\w*+|cloudflare_workers?_cron_trigger)"'
)
_TERRAGRUNT = lazy_regex(r"(?m)^(?:inputs|locals)\b")
_REFERENCE = lazy_regex(r"\b(?:var|local)\.[\w-]++")
_RESOURCE = ""  # the name of any part that makes jobs
_LONGEST_LINE = 2000  # many parts may share one line, and each searches it
_Part = tuple[str, range]  # a name such as `local.jobs`, and the lines that define it


def read(file: File) -> list[Job]:
    """Mark the lines of a Terraform file whose values feed a scheduled resource; return no jobs.

    This stops the general search for cron-like values from listing such a value as a second job.
    """
    if file.name.endswith(".tf") and "variable" in file.text and "default" in file.text:
        module = load_module(file)
        for name, default in module.defaults.items():
            is_overridden = all(each[name] is not default for each in module.environments)
            if is_overridden and f'variable "{name}"' in file.text:
                file.claimed_lines.update(node.line for node in default.descendants())
    has_values = file.name.endswith(".tfvars") or file.has("locals", "variable", "module")
    if has_values:
        used = _names_behind_jobs(file)
        file.input_lines.update(
            line for name, lines in file.parsed(_parts) if name in used for line in lines
        )
    return []


def read_terragrunt(file: File) -> list[Job]:
    """Mark every line of a Terragrunt file as an input to other jobs, and return no jobs.

    Its Terraform module decides whether a value is used, so a schedule in it is only conditional.
    """
    if _TERRAGRUNT.search(file.text):
        file.input_lines.update(range(1, len(file.lines) + 1))
    return []


def _names_behind_jobs(file: File) -> set[str]:
    """Find the variables and locals that a module's scheduled resources use, even indirectly."""
    home = next(file.nearest("*.tf"), file) if file.name.endswith(".tfvars") else file
    references: dict[str, set[str]] = {}
    for each in [*home.beside("*.tf")] or [file]:
        for name, found in each.parsed(_references).items():
            references.setdefault(name, set()).update(found)
    used, waiting = set(), [_RESOURCE] if _RESOURCE in references else []
    while waiting:
        used.add(name := waiting.pop())
        waiting += references.pop(name, ())
    return used


def _references(file: File) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name, lines in file.parsed(_parts):
        text = "\n".join(
            line[:_LONGEST_LINE] for line in file.lines[lines.start - 1 : lines.stop - 1]
        )
        found.setdefault(name, []).extend(_REFERENCE.findall(text))
    return found


def _parts(file: File) -> list[_Part]:
    starts = sorted(_starts(file), key=lambda each: each[1])
    return [
        (name, range(line, max(end, line + 1)))
        for (name, line), (_, end) in pairwise([*starts, (None, len(file.lines) + 1)])
        if name is not None
    ]


def _starts(file: File) -> Iterator[tuple[str | None, int]]:
    """Yield the name and first line of each variable, local and block in a Terraform file.

    A block is named `_RESOURCE` if it creates scheduled jobs, and None if not.
    """
    attributes, *blocks = file.parsed(hcl_trees)
    yield from ((f"var.{name}", node.line) for name, node in attributes.pairs())
    for block in blocks:
        yield from ((f"local.{name}", node.line) for name, node in block["locals"].pairs())
        yield from ((f"var.{name}", node.line) for name, node in block["variable"].pairs())
        if not (block["locals"] or block["variable"]):
            sources = [body["source"].text or "" for _, body in block["module"].pairs()]
            called = file.beside(*(f"{each}/*.tf" for each in sources if each.startswith(".")))
            texts = (file.lines[block.line - 1][:_LONGEST_LINE], *(each.text for each in called))
            yield _RESOURCE if any(map(_SCHEDULING.search, texts)) else None, block.line


PRODUCT = Product(("*.tf", "*.tfvars"), ("cron", "schedul", "recurrence", "rate("), read)
TERRAGRUNT = Product(("*.hcl",), ("cron(", "rate("), read_terragrunt, lambda _: False)
