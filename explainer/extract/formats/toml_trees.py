"""Parses TOML. `tomllib` gives no line numbers, so each string is searched for in the text."""

import re
from collections import defaultdict

from explainer.errors import ScheduleError
from explainer.extract.file import File
from explainer.extract.formats.node import Node
from explainer.extract.lazy_regex import lazy_regex

_STRING = lazy_regex(r"""#.*|"((?:[^"\\\n]|\\.)*+)"?|'([^'\n]*+)'?""")
# tomllib's time and memory grow with the square of a key's parts.
_KEY_PART = r"""[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
_ENDLESS_KEY = rf"(?m)(?:^[ \t\[]*+|[{{,][ \t]*+)(?:(?:{_KEY_PART})[ \t]*+\.[ \t]*+){{50}}"


def toml_trees(file: File) -> list[Node]:
    import tomllib

    if re.search(_ENDLESS_KEY, file.text):
        raise ScheduleError("too-deep")
    try:
        content = tomllib.loads(file.text)
    except ValueError as error:
        line = int(at[1]) if (at := re.search(r"line (\d+)", str(error))) else len(file.lines)
        raise ScheduleError("bad-syntax", format="TOML", line=line) from None
    lines = defaultdict(list)
    for found in reversed(list(_STRING.finditer(file.text))):
        lines[found[1] or found[2]].append(file.line_at(found.start()))

    def fill(node: Node, value: object) -> Node:
        if isinstance(value, dict | list):
            node.value = type(value)()
            for key, item in value.items() if isinstance(value, dict) else enumerate(value):
                fill(node.add(str(key), Node(None, 1)), item)
        else:
            node.value = str(value)
            node.line = lines[node.value].pop() if lines[node.value] else 1
        return node

    return [fill(Node(None, 1), content)]
