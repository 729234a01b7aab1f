"""Parses configuration files of any format into trees of `Node`, filling in their templates."""

import re
from collections.abc import Iterator

from explainer.errors import ScheduleError
from explainer.extract.file import File
from explainer.extract.formats.fragments import fragment_trees
from explainer.extract.formats.go_templates import rendered_trees
from explainer.extract.formats.hcl_trees import hcl_trees
from explainer.extract.formats.helm_charts import chart_values, may_be_left_out
from explainer.extract.formats.node import ABSENT, UNKNOWN, Node
from explainer.extract.formats.terraform import terraform_trees
from explainer.extract.formats.toml_trees import toml_trees
from explainer.extract.formats.yaml_trees import json_trees, yaml_trees
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.placeholders import placeholder_default, placeholder_name

__all__ = ["ABSENT", "UNKNOWN", "Node"]

YAML, JSON = ("*.yml", "*.yaml"), ("*.json", "*.jsonc", "*.json5")
SCRIPTS = ("*.sh", "*.bash", "makefile")
_FLAT_NAME = lazy_regex(
    r"(?i)(?:\.(?:properties|env|ini|cfg|conf|sh|bash|groovy|xml)\b|(?:jenkins|docker|make)file)"
    r"(?!.*\.(?:ya?ml|json|toml))"
)
_TERRAFORM = lazy_regex(r"""(?m)^[ \t]*+(?:(?:resource|variable|module) ++".*"|locals) *+\{""")
_MAPPING_OR_LIST = lazy_regex(r"[{\[]|:(?!\S)|(?<!\S)[-?](?!\S)")
_BARE_TAG = lazy_regex(r"(?m)(?:^|[:-] )[ \t]*+(?:\{[{%]|<%)")
_HELM_TAG = lazy_regex(r"\{\{-|\{\{[^{}]*?\.(?:Values|Release|Chart)\b")
TAG = lazy_regex(r"(?<!\$)\{(?:\{.*?(?:\}\}|\Z)|[%#].*?(?:[%#]\}|\Z))|<%.*?(?:%>|\Z)", re.S)


def documents(file: File, *marks: str) -> list[Node]:
    """Parse a configuration file, and return the root node of each document in it.

    The list is empty if the file has a syntax error, or if `marks` are given and its text contains
    none of them.
    """
    trees = file.parsed(_trees_or_error) if not marks or file.has(*marks) else []
    return trees if isinstance(trees, list) else []


def mappings(file: File, *marks: str) -> list[Node]:
    """List every mapping in a configuration file, at any depth.

    `marks` are strings for a quick test: if some are given and the text contains none of them, the
    list is empty.
    """
    return file.parsed(_mappings) if not marks or file.has(*marks) else []


def scalars(file: File) -> Iterator[Node]:
    """Yield every scalar value in a configuration file, in the file's order."""
    return (node for top in documents(file) for node in top.descendants() if node.text is not None)


def commands(file: File, pattern: str) -> Iterator[Node]:
    """Yield the options, as a mapping, of each shell command whose start matches `pattern`.

    For `kubectl create cronjob a --schedule=@daily`, the start is `kubectl create cronjob a`.
    """
    blocks = mappings(file, " -") if uses_tolerant_parser(file) else []
    return (each for each in blocks if re.search(pattern, each.key))


def uses_tolerant_parser(file: File) -> bool:
    """Return True if the file is a snippet, or of a format with no strict parser, such as INI."""
    return file.is_fragment or bool(_FLAT_NAME.search(file.name))


def is_whole_document(paste: File) -> bool:
    """Return True if a paste parses as a real configuration file, such as YAML or JSON.

    Code or prose that merely happens to be valid YAML does not count.
    """
    tops = documents(paste) if _MAPPING_OR_LIST.search(paste.text) else []
    keys = (key for top in tops for key, _ in top.pairs())
    has_odd_key = any(re.search(r"""[=("']| -""", key) for key in keys)
    return bool(tops) and all(top.text is None for top in tops) and not has_odd_key


def syntax_error(file: File) -> ScheduleError | None:
    """Return the error from parsing a configuration file, or None if it parses.

    For a template the error has no `line`, since our own rendering may be at fault.
    """
    trees = file.parsed(_trees_or_error)
    return None if isinstance(trees, list) else trees


def _mappings(file: File) -> list[Node]:
    return [each for document in documents(file) for each in document.mappings()]


def _trees_or_error(file: File) -> list[Node] | ScheduleError:
    try:
        return _trees(file)
    except RecursionError:
        raise ScheduleError("too-deep") from None
    except ScheduleError as error:
        if _BARE_TAG.search(file.text) or _HELM_TAG.search(file.text):
            error.values.pop("line", None)
        if ".json" in file.name:
            error.values["format"] = "JSON"
        return error


def _trees(file: File) -> list[Node]:
    if uses_tolerant_parser(file):
        # Docker's older `ENV NAME value` is the same as `ENV NAME=value`.
        return fragment_trees(file if "ENV " not in file.text else _with_equals(file))
    text, endings = file.text, file.name.lower().split(".")[1:]
    if not file.path and _TERRAFORM.search(text):
        return terraform_trees(file)
    if {"tf", "tfvars", "hcl", "nomad"}.intersection(endings) and "json" not in endings:
        return terraform_trees(file) if "tf" in endings else hcl_trees(file)
    if "toml" in endings:
        return toml_trees(file)
    if ": #@ " in text:
        text = re.sub(": #@ .*", f": {UNKNOWN}", text)  # an expression of ytt's
    is_json = re.match(r"\s*+(?:\{(?![{%#])|\[|/[/*])", text)
    parse = json_trees if is_json else yaml_trees
    is_template = ("{{" in text and _HELM_TAG.search(text)) or may_be_left_out(file)
    if is_template and not is_json and "{%" not in text:
        return rendered_trees(file, *chart_values(file, file.filled_by))
    try:
        trees = parse(text)
        if not (file.has("{{", "<%") and re.search(r"[:-] [ \t]*+(?:\{\{|<%)", text)):
            return trees
    except ScheduleError:
        if not TAG.search(text):
            raise
    return parse(TAG.sub(lambda tag: _tag_replacement(file, tag), text))


def _with_equals(file: File) -> File:
    return File(file.path, re.sub(r"(?m)^(ENV ++\w++) (?!=)", r"\1=", file.text))


def _tag_replacement(file: File, tag: re.Match[str]) -> str:
    """Return the text to put in place of a Jinja or ERB tag, so that the file can be parsed.

    That is `${name:default}`, `${name}` or UNKNOWN for a value, and nothing for a statement.
    """
    before = file.text[max(tag.start() - 100, 0) : tag.start()].rpartition("\n")[2]
    value = ""
    if tag[0].startswith(("{{", "<%=")) and (
        before.strip() or file.text.startswith(":", tag.end())
    ):
        name, default = placeholder_name(tag[0]), placeholder_default(tag[0][:1000])
        value = f"${{{name}}}" if name and re.fullmatch(r"[ -]*+[\w.-]++: +", before) else UNKNOWN
        if default:
            value = f"${{{(name or '0').lstrip('$@')}:{default[0]}}}"
            value = f'"{value}"' if before.endswith(" ") else value
        if before.count('"') % 2 and not re.search(r'["\\\n]', tag[0]):
            value = tag[0]  # YAML takes it as it is, and a reader may know its variable
    return value + "\n" * tag[0].count("\n")
