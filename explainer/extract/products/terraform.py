"""Terraform's own files. Their jobs are found by the products that the resources belong to."""

from explainer.extract.file import File
from explainer.extract.formats.terraform_modules import module_of
from explainer.extract.job import Job, Product


def read(file: File) -> list[Job]:
    """Keep the fallback from guessing at a default that every `.tfvars` file overrides."""
    if "variable" in file.text and "default" in file.text:
        module = module_of(file)
        for name, default in module.defaults.items():
            is_overridden = all(each[name] is not default for each in module.environments)
            if is_overridden and f'variable "{name}"' in file.text:
                file.taken.update(node.line for node in default.descendants())
    return []


PRODUCT = Product(("*.tf",), ("cron", "schedul", "recurrence", "rate("), read)
