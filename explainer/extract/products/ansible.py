"""Ansible's cron module. A field that a task leaves out is a star."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from explainer.extract.configs import crontab_schedule
from explainer.extract.file import File
from explainer.extract.formats import ABSENT, UNKNOWN, YAML, Node, documents, mappings
from explainer.extract.job import Job, Product, Remark, Zone
from explainer.extract.placeholders import PLACEHOLDER

_MODULES = ("cron", "ansible.builtin.cron", "ansible.legacy.cron")
_KEYS = "special_time minute hour day|dom month weekday|dow"
_ARGUMENT = re.compile(r"""(\w++)=(?:"([^"]*+)"|'([^']*+)'|((?:\{\{[^{}]*+\}\}|\S)*+))""")
_VARIABLE = re.compile(
    r"""\{\{\s*+([\w.]++(?:\[["']\w++["']\])*+)\s*+"""
    r"""(?:\|\s*+d(?:efault)?\(\s*+(?:["']([^"']*+)["']|([\w.]++))[^()]*+\)\s*+)?"""
    r"(?:\|\s*+(?:string|int|bool)\s*+)?\}\}"
)
_MOST_ITEMS = 5000  # in all the loops of a file; later ones are unknown
# From the weakest to the strongest, as Ansible ranks them.
_VARIABLE_FILES = (
    "defaults/main.y*ml",
    "group_vars/all.y*ml",
    "group_vars/all/*",
    "vars/main.y*ml",
)


def read(file: File) -> Iterator[Job]:
    zones: dict[object, str | None] = {}
    left = _MOST_ITEMS
    for task in mappings(file, "cron:", "action: cron"):
        module = next((task[name] for name in _MODULES if task[name]), task["action"])
        arguments = _arguments(module) | _arguments(task["args"])
        if "job" not in arguments or (module is task["action"] and module.word[:5] != "cron "):
            continue
        names = _variables(file, task)
        loop = task.loosely("loop", "withitems")
        if reference := _VARIABLE.fullmatch(loop.text or ""):
            loop = _named(names, reference[1])
        items = loop.value if isinstance(loop.value, list) and len(loop.value) <= left else []
        left -= len(items)
        for item in items or [Node(UNKNOWN, 1)]:
            known = names | {"item": item}
            values = {key: _filled(text, known) for key, text in arguments.items()}
            if values.get("state") == "absent":
                continue
            crontab = values.get("cron_file"), values.get("user")
            if not Node(values.get("env")).is_true:
                found = _found(values, module["minute"].line or module.line, task)
                if crontab in zones:
                    found = replace(found, zone=Zone(zones[crontab] or None, variable="CRON_TZ"))
                yield found
            elif values.get("name") == "CRON_TZ":
                zones[crontab] = values["job"]


def _found(values: dict[str, str | None], line: int, task: Node) -> Job:
    text = crontab_schedule({key: value for key, value in values.items() if value != ""}, _KEYS)
    if Node(values.get("reboot")).is_true:
        text = "@reboot"
    is_off = Node(values.get("disabled")).is_true or task["when"].is_false
    name = values.get("name") or task["name"].text
    has_dot = re.search(r"(?:^|cron\.d/)[^/]*\.[^/]*$", values.get("cron_file") or "")
    remarks = (Remark("dot-in-name"),) if has_dot else ()
    return Job(line, text, "unix", disabled=is_off, name=name, remarks=remarks)


def _arguments(module: Node) -> dict[str, str]:
    """A task's arguments, from a mapping or from the older `minute=5 hour=2`."""
    if module.text:
        return {f[1]: f[2] or f[3] or f[4] or "" for f in _ARGUMENT.finditer(module.text[:5000])}
    given = ((key, node) for key, node in module.pairs() if node.value)
    return {"job" if key == "value" else key: node.text or UNKNOWN for key, node in given}


def _variables(file: File, task: Node) -> dict[str, Node]:
    names = dict(file.parsed(_of_role))
    for owner in reversed(list(task.outwards())):
        names |= owner["vars"].pairs()
    return names


def _of_role(file: File) -> dict[str, Node]:
    files = (next(file.nearest(glob), None) for glob in _VARIABLE_FILES)
    return dict(pair for each in files if each for top in documents(each) for pair in top.pairs())


def _named(names: dict[str, Node], reference: str) -> Node:
    node = Node(names, 1)
    for key in re.findall(r"\w+", reference):
        node = node if node.text == UNKNOWN else node[key]
    return node


def _filled(text: str, names: dict[str, Node]) -> str | None:
    """Empty for an argument that is omitted, and None for one that is not known."""

    def value(found: re.Match[str]) -> str:
        word = found[3] or ""
        fallback = "" if word == "omit" else word if word.isdigit() else found[2]
        other = _named(names, word) if word else ABSENT
        texts = _named(names, found[1]).text, fallback, other.text
        return next((text for text in texts if text is not None), UNKNOWN)

    for _ in range(3):
        text = _VARIABLE.sub(value, text[:1000])
    return None if PLACEHOLDER.search(text) else text.strip()


PRODUCT = Product(YAML, ("cron",), read)
