"""Parses a Terraform file, and fills in the variables and locals of its module.

Only references, `for_each`, conditionals and the functions in `_call_function` are evaluated. Any
other expression stays as it is, and so counts as unknown.
"""

import re
from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from explainer.extract.assumptions import default_assumption
from explainer.extract.file import File
from explainer.extract.formats.hcl_trees import hcl_trees
from explainer.extract.formats.node import ABSENT, UNKNOWN, Node
from explainer.extract.formats.terraform_modules import Module, load_module
from explainer.extract.lazy_regex import lazy_regex

_REFERENCE = lazy_regex(r"\$\{((?:var|local|each)\.[^{}]*+)\}")
_STEP = lazy_regex(r"""\["([^"]*+)"\]|\[([\w.]++)\]|([\w-]++)""")
_TIMING_KEY = lazy_regex(
    r"(?i)schedul|cron|recurrence|expression|time|date|window|state|enabled|paus|suspend|count|Fn::"
)
_MOST_STEPS = 2_000  # for one value, since references can go round, or multiply


def terraform_trees(file: File) -> list[Node]:
    """Parse a `.tf` file, replacing each resource with its evaluated instances."""
    blocks = file.parsed(hcl_trees)
    for name, variable in (pair for block in blocks for pair in block["variable"].pairs()):
        for node in variable["default"].descendants() if variable["default"] else ():
            node.assumed = (
                default_assumption(f"var.{name}"),
            )  # for the fallback, if no resource uses it
    if not file.has("resource"):
        return blocks
    module = load_module(file)
    return [
        copy
        for block in blocks
        for copy in (_instances(block, module) if block["resource"] else [block])
    ]


def _instances(block: Node, module: Module) -> Iterator[Node]:
    """Yield an evaluated copy of a resource for each `for_each` item and each `.tfvars` file.

    Copies whose timing settings are the same are left out.
    """
    kind, names = next(block["resource"].pairs(), ("", ABSENT))
    name, body = next(names.pairs(), ("", ABSENT))
    if not (body := module.overridden(kind, name, body)):
        return
    is_plain = not (module.has_overrides or module.is_conditional)
    if is_plain and not any(_is_computed(each) for each in body.descendants()):
        yield block
        return
    attributes = {key: node for key, node in body.pairs() if key != "for_each"}
    seen = set()
    for variables in module.environments:
        evaluator = _ResourceEvaluator(module, variables)
        for count in evaluator.iterate_for_each(body["for_each"]):
            copy = replace(body, value=attributes | count).filled(evaluator.evaluate)
            if module.is_conditional and copy["count"].text != "0":
                copy.add("count", Node(UNKNOWN, body.line))
            timing = [each for each in copy.descendants() if _TIMING_KEY.search(each.key)]
            values = (
                evaluator.each_key,
                *(each.text for each in timing),
                *(each.place for each in timing if module.calls),  # each call makes its own job
            )
            if values not in seen:
                seen.add(values)
                top = Node({}, block.line)
                resources = top.add("resource", Node({}, block.line))
                resources.add(kind, Node({}, block.line)).add(name, copy)
                yield top
        if not evaluator.has_read_variables:
            break


def _is_computed(node: Node) -> bool:
    return node.key.startswith(("Fn::", "for_each")) or bool(_REFERENCE.search(node.text or ""))


def _is_unknown(node: Node) -> bool:
    first_key = next(node.pairs(), ("",))[0]
    return not node or "$" in (node.text or "") or first_key.startswith("Fn::")


def _call_function(function: str, arguments: list[Node], module: Module) -> Node | None:
    first, *others = arguments
    if function == "coalesce":
        return next((each for each in arguments if each.value), None)
    if _is_unknown(first):
        return None
    if function in ("toset", "tomap", "tostring"):
        return first
    if function == "lookup" and others and others[0].text and not _is_unknown(others[0]):
        # A type's `optional(string, "UTC")` may supply the entry that seems to be missing.
        # So may a key that is computed.
        keys = " ".join(key for key, _ in islice(first.pairs(), 50))
        is_open = module.has_optional_attributes or re.search(r"\b(?:var|local|each)\.", keys)
        has_fallback = others[1:] and not is_open
        if not (found := first[others[0].text]):
            return others[1] if has_fallback else None
        is_defaulted = found.value is None and module.has_optional_attributes
        return None if is_defaulted or module.may_drop_attribute(others[0].text) else found
    texts = [each.text or "" for each in arguments]
    if any(_is_unknown(each) or each.text is None for each in arguments):
        return None
    if function == "trimspace":
        return Node(texts[0].strip(), first.line)
    if function == "format" and len(pieces := re.split("%[sdv]", texts[0])) == len(texts):
        text = "".join(piece + value for piece, value in zip(pieces, [*texts[1:], ""], strict=True))
        return None if "%" in text else Node(text[:2000], first.line)
    if function in ("==", "!="):
        return Node(str((texts[0] == texts[1]) == (function == "==")).lower(), first.line)
    return None


class _ResourceEvaluator:
    """Evaluates the expressions of one resource, with one set of values for the variables."""

    def __init__(self, module: Module, variables: dict[str, Node]) -> None:
        self._module = module
        self._names = {"var": Node(variables, 1), "local": Node(module.locals, 1)}
        self._steps = 0
        self._read: list[str] = []  # the variables that the current value has used
        self._read_by_each: list[str] = []
        self.each_key = ""
        self.has_read_variables = False

    def iterate_for_each(self, for_each: Node) -> Iterator[dict[str, Node]]:
        """Step through a Terraform resource's `for_each`, setting `each` for every item.

        Each step yields attributes to add to the resource: `{}` for a normal item, or if there is
        no `for_each`. An empty collection yields a `count` of 0, and an unknown one a `count` of
        UNKNOWN.
        """
        members = self.evaluate(for_each) or for_each
        self._read_by_each = self._read
        pairs = dict(members.pairs())
        if isinstance(members.value, list):
            pairs = {item.text or UNKNOWN: item for item in members.items}
        if not for_each:
            yield {}
        elif _is_unknown(members):
            yield {"count": Node(UNKNOWN, for_each.line)}
        elif not pairs:
            yield {"count": replace(members, value="0")}
        else:
            for self.each_key, value in pairs.items():
                key = Node(self.each_key, value.line)
                self._names["each"] = Node({"key": key, "value": value}, value.line)
                yield {}

    def evaluate(self, node: Node) -> Node | None:
        """Evaluate a Terraform value, recording the defaults used and any unset variable.

        Return None if the node needs no change, as for a plain literal.
        """
        self._steps, self._read = 0, []
        meant = self._resolve(node, 0)
        if not meant and node.key == "count" and isinstance(node.value, dict):
            meant = Node(UNKNOWN, node.line)
        if not self._read:
            return meant
        self.has_read_variables = True
        value, variables = meant or node, self._names["var"]
        if not meant and node["Fn::If"]:
            return None  # each branch is evaluated by itself
        assumed = [
            default_assumption(
                f"var.{name}", value.text if variables[name].text == value.text else None
            )
            for name in self._read
            if variables[name] and variables[name] is self._module.defaults.get(name)
        ]
        needs = next((f"var.{name}" for name in self._read if not variables[name]), None)
        return replace(value, assumed=tuple(assumed), needs=needs)

    def _resolve(self, node: Node, depth: int) -> Node | None:
        """Evaluate a Terraform reference, interpolated string, conditional or function call.

        Return None for any other node, or if it cannot be evaluated. `depth` limits the recursion.
        """
        self._steps += 1
        if depth > 20 or self._steps > _MOST_STEPS:
            return Node(UNKNOWN, node.line)
        meant = None
        if (text := node.text) and (whole := _REFERENCE.fullmatch(text)):
            meant = self._named(whole[1], depth)
        elif text and "${" in text:
            filled = _REFERENCE.sub(lambda f: self._text(self._named(f[1], depth), depth), text)
            return Node(filled[:2000], node.line)
        elif branches := node["Fn::If"].items:
            test = self._resolve(branches[0], depth + 1) or branches[0]
            meant = branches[1] if test.is_true else branches[2] if test.is_false else None
        elif (call := next(node.pairs(), None)) and call[0].startswith("Fn::") and call[1].items:
            arguments = [self._resolve(each, depth + 1) or each for each in call[1].items[:20]]
            meant = _call_function(call[0].removeprefix("Fn::"), arguments, self._module)
        return meant and (self._resolve(meant, depth + 1) or meant)

    def _text(self, node: Node, depth: int) -> str:
        text = (self._resolve(node, depth + 1) or node).text
        return UNKNOWN if text is None else text

    def _named(self, reference: str, depth: int) -> Node:
        node = Node(self._names, 1)
        if reference.startswith("each."):
            self._read += self._read_by_each
        for quoted, index, name in _STEP.findall(reference):
            key = quoted or name or index
            if index and not index.isdigit():
                key = self._text(self._named(index, depth + 1), depth)
            if node is self._names["var"]:
                self._read.append(key)
            node = self._resolve(node, depth + 1) or node
            if isinstance(node.value, list):
                at = int(key) if re.fullmatch("[0-9]{1,9}", key) else len(node.value)
                node = node.value[at] if at < len(node.value) else ABSENT
            else:
                node = node[key]
        # A type's `optional(string, "UTC")` replaces an attribute that is null.
        is_attribute = reference.count(".") > 1 and self._module.has_optional_attributes
        return ABSENT if is_attribute and node.value is None else node
