"""Finds the jobs of Ansible's cron module, and the crontabs that its tasks install."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from explainer.errors import ScheduleError
from explainer.extract.assumptions import CONDITION, default_assumption, safe_name
from explainer.extract.crontabs.daemons import USUAL_CRON
from explainer.extract.crontabs.tool_settings import crontab_schedule
from explainer.extract.file import File
from explainer.extract.formats import UNKNOWN, YAML, Node, mappings
from explainer.extract.job import Job, Product, Remark, Zone, disabled_by
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.placeholders import PLACEHOLDER
from explainer.extract.products import crontab
from explainer.extract.shell.job_scripts import with_crontab_command

_KEYS = "special_time minute hour day month weekday"
_FIELDS = _KEYS.split()
_ALIASES = {"value": "job", "dom": "day", "dow": "weekday"}
_ARGUMENT = lazy_regex(r"""(\w++)=(?:"([^"]*+)"|'([^']*+)'|((?:\{\{[^{}]*+\}\}|\S)*+))""")
_CRONTAB_PATH = lazy_regex(r"/etc/cron\.d/.+|/etc/crontab|/var/spool/cron/.+")
_MOST_ITEMS = 5000  # in all the loops of a file; later ones are unknown


class _Task:
    """Evaluates an Ansible task's arguments for one loop item, recording the defaults used."""

    def __init__(self, node: Node, file: File, item: Node | None = None) -> None:
        self.node, self._file, self._item = node, file, item
        self.assumed: list[Remark] = []
        self.needs: str | None = None

    def value(self, node: Node) -> Any:
        """Evaluate a node's Jinja. Returns `UNKNOWN` if that fails, and "" for `omit` or null."""
        from explainer.extract.formats.jinja_values import OMIT, JinjaEvaluator, UnknownValueError

        read: dict[str, Node] = {}
        evaluator = JinjaEvaluator(lambda name: read.setdefault(name, self._variable(name)))
        try:
            value = evaluator.evaluate(node)
        except (UnknownValueError, RecursionError) as error:
            self.needs = self.needs or safe_name(getattr(error, "variable", None))
            return UNKNOWN
        for name, each in read.items():
            is_item = each.key == "item"  # a loop item inherits its list's assumptions
            self.assumed += (
                each.assumed
                if is_item
                else [default_assumption(name, each.text)] * bool(each.assumed)
            )
        self.assumed += [
            default_assumption(name, str(default))
            for name, default in evaluator.unset.items()
            if not name.startswith("item.")
        ]
        return "" if value is OMIT or value is None else value

    def text(self, node: Node) -> str | None:
        """Evaluate a task's argument to a string, or return None if its value is not known."""
        if not re.search(r"\{[{%]|^0[0-7]{2}", text := node.text or "") and node.text is not None:
            return None if PLACEHOLDER.search(text[:1000]) else text[:1000].strip()
        value = self.value(node)
        is_known = not isinstance(value, Node) and not PLACEHOLDER.search(str(value))
        return str(value).strip() if is_known else None

    def is_skipped(self) -> bool | None:
        """Return whether a `when` on the Ansible task or its blocks skips it; None if unknown."""
        tests = (test for owner in self.node.outwards() for test in owner["when"].items)
        results = [
            not test.is_false if test.is_false or test.is_true else self.value(_expression(test))
            for test in tests
        ]
        return True if False in results else False if all(r is True for r in results) else None

    def _variable(self, name: str) -> Node:
        from explainer.extract.ansible_variables import find_variable

        if self._item and name == (self.node["loop_control"]["loop_var"].text or "item"):
            return replace(self._item, key="item")
        return find_variable(name, self.node, self._file)


def read(file: File) -> list[Job]:
    zones: dict[object, str | None] = {}
    jobs: list[Job] = []
    written: dict[object, int] = {}  # for each entry of a crontab, the index of its job
    left = _MOST_ITEMS
    for node in mappings(file, "cron:", "action: cron"):
        module = _module(node, "cron") or node["action"]
        arguments = _arguments(module) | _arguments(node["args"])
        if not arguments or (module is node["action"] and module.word[:5] != "cron "):
            continue
        arguments = _module_defaults(node) | arguments
        is_removal = arguments.get("state", node).word == "absent"
        if node.key == "module_defaults" or not (is_removal or "job" in arguments):
            continue
        items = _items(node, file, left)
        left -= len(items)
        for item in items:
            task = _Task(node, file, item)
            name, *table = (
                task.text(arguments[key]) if key in arguments else ""
                for key in ("name", "cron_file", "user")
            )
            is_variable = arguments.get("env", node).is_true
            # Ansible finds an entry by its name, so a later task overwrites or removes it.
            entry = (name, *table, _hosts(node)) if name and not is_variable else None
            if (index := written.pop(entry, None)) is not None and task.is_skipped() is not True:
                jobs[index] = replace(jobs[index], error=ScheduleError("may-be-changed"))
            if is_removal:
                continue
            if not is_variable:
                job = _job(_Task(node, file, item), arguments, module["minute"].line or module.line)
                job = with_crontab_command(job, arguments["job"].text)
                if tuple(table) in zones:
                    job = replace(job, zone=Zone(zones[*table] or None, variable="CRON_TZ"))
                has_dot = re.search(r"(?:^|cron\.d/)[^/]*\.[^/]*$", table[0] or "")
                remarks = (Remark("dot-in-name"),) if has_dot else ()
                if not job.disabled and file.parsed(_is_included_conditionally):
                    job = replace(job, assumed=(*job.assumed, CONDITION))
                if file.parsed(_may_get_module_defaults):
                    job = replace(
                        job, assumed=(*job.assumed, default_assumption("module_defaults"))
                    )
                if entry and not (job.disabled or job.error or CONDITION in job.assumed):
                    written[entry] = len(jobs)
                jobs.append(replace(job, name=name or node["name"].text, remarks=remarks))
            elif name == "CRON_TZ":
                zones[*table] = task.text(arguments["job"])
    return jobs


def _module_defaults(task: Node) -> dict[str, Node]:
    """Return the arguments that the nearest `module_defaults` for `cron` gives to a task."""
    for owner in task.outwards():
        for each in reversed(owner["module_defaults"].items):
            defaults = _module(each, "cron")
            if (each.text or defaults.text or "").startswith("{{"):
                return dict.fromkeys(("minute", "state"), Node(UNKNOWN, each.line))
            if defaults:
                return _arguments(defaults)
    return {}


def _hosts(task: Node) -> tuple[str | None, ...]:
    """Return the `hosts` of a task's play and its `delegate_to`, which tell where it runs."""
    settings = (each[key] for each in task.outwards() for key in ("hosts", "delegate_to"))
    return tuple(item.text for setting in settings for item in setting.items)


def read_installed(file: File) -> Iterator[Job]:
    """Yield the jobs in each file that an Ansible `template` or `copy` installs as a crontab."""
    for node in mappings(file, "/etc/cron", "/spool/cron"):
        for module, folder in (("template", "templates"), ("copy", "files")):
            arguments = _arguments(_module(node, module))
            source, path = (arguments.get(key, node).text or "" for key in ("src", "dest"))
            if not _CRONTAB_PATH.fullmatch(path) or not re.fullmatch(r"[\w./-]+", source):
                continue
            found = next(file.nearest(f"{folder}/{source}", source), None)
            if found and not crontab.is_named_as_crontab(found):
                as_template = (
                    File(f"{found.path}.j2", found.text) if module == "template" else found
                )
                daemon = USUAL_CRON.for_path(re.sub(r"\{\{.*\}\}", "name", path))
                assumed = (CONDITION,) if any(each["when"] for each in node.outwards()) else ()
                for job in crontab.read(as_template, daemon):
                    yield replace(job, file=found, assumed=assumed)


def _job(task: _Task, arguments: dict[str, Node], line: int) -> Job:
    values = {key: task.text(arguments[key]) for key in _FIELDS if key in arguments}
    text = crontab_schedule({key: value for key, value in values.items() if value != ""}, _KEYS)
    if "reboot" in arguments and arguments["reboot"].is_true:
        text = "@reboot"
    assumed, task.assumed = task.assumed, []
    state, disabled = (
        task.text(arguments[k]) if k in arguments else "" for k in ("state", "disabled")
    )
    needs, is_skipped = task.needs, task.is_skipped()
    if state == "absent" or Node(disabled).is_true or disabled == "1" or is_skipped:
        switch = "when: false" if is_skipped else "disabled: true"
        reason = disabled_by("state: absent" if state == "absent" else switch)
        assumed += task.assumed
        return Job(line, text, "unix", disabled=True, off_reason=reason, assumed=tuple(assumed))
    if state is None or disabled is None:  # it may well not be there at all
        error = ScheduleError("placeholder", variable=needs)
        return Job(line, text, "unix", error=error, assumed=tuple(assumed))
    assumed += [CONDITION] * (is_skipped is None)
    return Job(line, text, "unix", assumed=tuple(assumed), needs=needs)


def _items(node: Node, file: File, most: int) -> list[Node | None]:
    """List the items of an Ansible task's loop.

    A task with no loop gives `[None]`. A loop that cannot be evaluated, or has more than `most`
    items, gives one item whose value is unknown.
    """
    loop = node.loosely("loop", "withitems", "withlist")
    if not (loop or any(key.startswith("with_") for key, _ in node.pairs())):
        return [None]
    task = _Task(node, file)
    value = task.value(loop)
    if not (isinstance(value, Node) and isinstance(value.value, list) and len(value.value) <= most):
        return [Node("{{ item | unknown }}", 1)]
    return [replace(item, assumed=tuple(task.assumed)) for item in value.value]


def _is_included_conditionally(file: File) -> bool:
    from explainer.extract.ansible_variables import is_included_conditionally

    return is_included_conditionally(file)


def _may_get_module_defaults(file: File) -> bool:
    """Return True if another file, such as a playbook, sets `module_defaults` for `cron`."""
    return any(
        _module(each["module_defaults"], "cron")
        for other in file.anywhere((".yml", ".yaml"), "module_defaults")
        if other.path != file.path and "/tasks/" in file.own_path
        for each in mappings(other)
    )


def _module(task: Node, name: str) -> Node:
    return task[name] or task[f"ansible.builtin.{name}"] or task[f"ansible.legacy.{name}"]


def _arguments(module: Node) -> dict[str, Node]:
    """Return a task's arguments, from a mapping or from the older `minute=5 hour=2`."""
    given = dict(module.pairs())
    for found in _ARGUMENT.finditer((module.text or "")[:5000]):
        given[found[1]] = Node(found[2] or found[3] or found[4], module.line)
    return {_ALIASES.get(key, key): node for key, node in given.items() if node.value}


def _expression(test: Node) -> Node:
    return Node(f"{{{{ {test.text} }}}}", test.line)


PRODUCT = Product(YAML, ("cron",), read)
INSTALLED = Product(YAML, ("cron",), read_installed)
