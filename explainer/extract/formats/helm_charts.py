"""Merges the values for a Helm chart: its own, its parent chart's, and a `--values` file's."""

from fnmatch import fnmatchcase
from functools import reduce
from operator import getitem

from msgspec.structs import replace

from explainer.extract.assumptions import CONDITION, default_assumption
from explainer.extract.file import File
from explainer.extract.formats.go_templates import Context
from explainer.extract.formats.go_values import typed_value
from explainer.extract.formats.node import ABSENT, Node
from explainer.extract.formats.yaml_trees import placed_trees

OWN_VALUES = ("values.yaml", "values.yml")


def chart_around(file: File) -> File | None:
    return next(file.nearest("Chart.yaml"), None)


def chart_values(file: File, named: File | None) -> tuple[Node, Context]:
    """Return the merged values of the Helm chart that a file is in, and whether Helm renders it.

    The second result says if the file is switched off or conditional, as in a disabled subchart.
    `named` is a file given with `--values`. The values are `ABSENT` if there is no chart.
    """
    if not (chart := chart_around(file)):
        return ABSENT, Context()
    owner = named and chart_around(named)
    values = Node({}, 1)
    for own in chart.beside(*OWN_VALUES):
        values = own.parsed(_defaults)
    if named and owner and owner.path == chart.path and named.name not in OWN_VALUES:
        values = _merged(values, named.parsed(_top))
    own_context = Context(assumed=(CONDITION,) if _may_be_ignored(file, chart) else ())
    is_subchart = chart.folder.split("/")[-2:-1] == ["charts"]
    if not (is_subchart and (parent := next(chart.beside("../../Chart.yaml"), None))):
        return values, own_context
    outer, context = chart_values(parent, named)
    name = chart.parsed(_top)["name"].text or ""
    context = context.assuming(*own_context.assumed)
    homes = (parent, *parent.beside("requirements.yaml"))
    listed = (each for home in homes for each in home.parsed(_top)["dependencies"].items)
    dependency = next((each for each in listed if each["name"].text == name), ABSENT)
    key = dependency["alias"].text or name
    values = _merged(_merged(values, outer[key]), Node({"global": outer["global"]}, 1))
    return values, _with_condition(context, dependency, _merged(outer, Node({key: values}, 1)))


def may_be_left_out(file: File) -> bool:
    """Return True if Helm may skip this template, as for a disabled subchart or `.helmignore`."""
    return "/templates/" in file.own_path and chart_values(file, file.filled_by)[1] != Context()


def _may_be_ignored(file: File, chart: File) -> bool:
    """Return True if a Helm template's name starts with `_` or matches `.helmignore`."""
    parts = file.path[len(chart.folder) + 1 :].split("/")
    names = (*parts, *("/".join(parts[: depth + 1]) for depth in range(len(parts))))
    patterns = (line.strip("/ ") for each in chart.beside(".helmignore") for line in each.lines)
    return file.name.startswith("_") or any(
        fnmatchcase(name, pattern) for pattern in patterns for name in names
    )


def _with_condition(context: Context, dependency: Node, values: Node) -> Context:
    """Return `context`, marked as off if a Helm dependency's `condition` disables that subchart.

    Of the condition's paths, the first that is true or false in `values` decides. If none does and
    the dependency has `tags`, it is marked as conditional.
    """
    for path in map(str.strip, (dependency["condition"].text or "").split(",")):
        switch = typed_value(reduce(getitem, path.split("."), values), f".Values.{path}")
        if switch.data is False:
            return replace(context, is_off=True, assumed=switch.assumed)
        if switch.data is True:
            return context
    return replace(context, assumed=(CONDITION,)) if dependency["tags"] else context


def _top(file: File) -> Node:
    return next(iter(placed_trees(file, file.text)), Node({}, 1))


def _defaults(file: File) -> Node:
    top = _top(file)
    for node in top.descendants():
        node.assumed = (default_assumption(None),)
    return top


def _merged(under: Node, over: Node) -> Node:
    if not (isinstance(under.value, dict) and isinstance(over.value, dict)):
        return over or under
    return Node(under.value | {key: _merged(under[key], n) for key, n in over.pairs()}, over.line)
