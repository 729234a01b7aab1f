"""A Terraform file, with the variables and locals of its module filled in."""

import re
from collections.abc import Iterator

from explainer.extract.file import File
from explainer.extract.formats.hcl_trees import hcl_trees
from explainer.extract.formats.node import ABSENT, UNKNOWN, Node

_REFERENCE = re.compile(r"\$\{((?:var|local|each)\.[^{}]*+)\}")
_STEP = re.compile(r"""\["([^"]*+)"\]|\[([\w.]++)\]|([\w-]++)""")
_MOST_STEPS = 200_000  # references can go round, or multiply


def terraform_trees(file: File) -> list[Node]:
    module = _Module(file)
    return [copy for block in file.parsed(hcl_trees) for copy in module.filled(block)]


def _result_of(function: str, arguments: list[Node]) -> Node | None:
    first, *others = arguments
    texts = [UNKNOWN if each.text is None else each.text for each in arguments]
    if function in ("toset", "tomap", "tostring", "trimspace"):
        return first
    if function == "lookup" and others and isinstance(first.value, dict) and "$" not in texts[1]:
        is_call = any(key.startswith("Fn::") for key in first.value)
        return None if is_call else first[texts[1]] or next(iter(others[1:]), None)
    if function == "coalesce":
        return next((each for each in arguments if each.value), None)
    if function == "format":
        values = iter(texts[1:])
        return Node(re.sub("%[sdv]", lambda _: next(values, UNKNOWN), texts[0][:200]), first.line)
    if function in ("==", "!=") and not any("$" in text for text in texts):
        return Node(str((texts[0] == texts[1]) == (function == "==")), first.line)
    return None


class _Module:
    def __init__(self, file: File) -> None:
        self._file = file
        self._names: dict[str, Node] = {}
        self._steps = 0
        self._has_references = file.has("var.", "local.", "each.")

    def filled(self, block: Node) -> Iterator[Node]:
        """A resource, once for each of its `for_each`."""
        if not (block["resource"] and self._has_references) or not re.search(
            r"\b(?:var|local|each)\.", self._text_of(block)
        ):
            yield block
            return
        self._names = self._names or self._definitions()
        self._names["each"] = ABSENT
        body = next((each for each in block.mappings() if each["for_each"]), ABSENT)
        members = self._meaning(body["for_each"], 0) or body["for_each"]
        pairs = list(members.pairs())
        if isinstance(members.value, list):
            pairs = [(item.text or "", item) for item in members.items]
        if not pairs or pairs[0][0].startswith("Fn::"):
            yield block.filled(self._meaning)
            return
        for key, value in pairs:
            self._names["each"] = Node({"key": Node(key, value.line), "value": value}, value.line)
            yield block.filled(self._meaning)

    def _text_of(self, block: Node) -> str:
        values = (node for each in block.mappings() for _, node in each.pairs())
        return " ".join(item.text or "" for value in values for item in value.items)

    def _definitions(self) -> dict[str, Node]:
        file = self._file
        variables: dict[str, Node] = {}
        locals_: dict[str, Node] = {}
        for other in (*(each for each in file.beside("*.tf") if each.path != file.path), file):
            for block in other.parsed(hcl_trees):
                variables |= {name: body["default"] for name, body in block["variable"].pairs()}
                locals_ |= block["locals"].pairs()
        for other in file.beside("terraform.tfvars", "*.auto.tfvars"):
            variables |= other.parsed(hcl_trees)[0].pairs()
        return {"var": Node(variables, 1), "local": Node(locals_, 1)}

    def _meaning(self, node: Node, depth: int = 0) -> Node | None:
        """Evaluates a reference, a string with references, or a condition on one."""
        self._steps += 1
        if depth > 20 or self._steps > _MOST_STEPS + 10 * len(self._file.text):
            return Node(UNKNOWN, node.line)
        meant = None
        if (text := node.text) and (whole := _REFERENCE.fullmatch(text)):
            meant = self._named(whole[1], depth)
        elif text and "${" in text:
            filled = _REFERENCE.sub(lambda f: self._text(self._named(f[1], depth), depth), text)
            return Node(filled[:2000], node.line)
        elif branches := node["Fn::If"].items:
            test = self._meaning(branches[0], depth + 1) or branches[0]
            meant = branches[1] if test.is_true else branches[2] if test.is_false else None
        elif (call := next(node.pairs(), None)) and call[0].startswith("Fn::"):
            arguments = [self._meaning(each, depth + 1) or each for each in call[1].items[:20]]
            meant = _result_of(call[0].removeprefix("Fn::"), arguments) if arguments else None
        return meant and (self._meaning(meant, depth + 1) or meant)

    def _text(self, node: Node, depth: int) -> str:
        text = (self._meaning(node, depth + 1) or node).text
        return UNKNOWN if text is None else text

    def _named(self, reference: str, depth: int) -> Node:
        node = Node(self._names, 1)
        for quoted, index, name in _STEP.findall(reference):
            node = self._meaning(node, depth + 1) or node
            if index.isdigit():
                node = next(iter(node.items[int(index[:9]) :]), ABSENT)
            else:
                node = node[
                    self._text(self._named(index, depth + 1), depth) if index else quoted or name
                ]
        return node
