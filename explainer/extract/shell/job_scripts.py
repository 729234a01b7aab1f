"""Attaches to a job the shell script it runs in a crontab, a container, a workflow or a service.

Each `with_` function returns the job unchanged unless the script may test the date.
"""

import re
import shlex

from msgspec.structs import replace

from explainer.extract.config_jobs import listed_variables
from explainer.extract.formats import UNKNOWN, Node
from explainer.extract.job import COMMAND_SETTINGS, Job
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.shell import may_test_date

_OUTPUT_IS_SET = lazy_regex(
    r"(?:\$\{\{)? *steps\.([\w-]+)\.outputs\.([\w-]+) *== *'([\w-]+)' *(?:\}\})?"
)
_BY_HAND = lazy_regex(r" *\|\| *github\.event_name *(?:== *'workflow_dispatch'|!= *'schedule')")
_SERVICE_SETTING = lazy_regex(
    r"(?m)^[ \t]*+(ExecCondition|ExecStartPre|ExecStart|Environment)[ \t]*+=[ \t]*+((?:\\\n|.)*+)"
)


def with_crontab_command(job: Job, command: str | None) -> Job:
    """Return the job with `command` attached if that may test the date, and otherwise unchanged.

    It is the command that a tool such as Ansible writes into a crontab.
    """
    return replace(job, command=command.strip()) if command and may_test_date(command) else job


def unquote(literal: str) -> str:
    """Return the text of a Ruby or Puppet string literal, or "" for any other value."""
    found = re.match(r"""(["'])((?:\\.|(?!\1).)*+)\1""", literal)
    return re.sub(r"""\\([\\$"'])""", r"\1", found[2]) if found else ""


def with_container(job: Job, pod: Node) -> Job:
    """Attach the command of a Kubernetes pod's container to the job, if it may test the date."""
    containers = pod["containers"].items
    for container in containers:
        words = [
            (each.text or UNKNOWN).strip()
            for key in ("command", "args")
            for each in container[key].items
        ]
        if may_test_date(" ".join(words)):
            # With several containers, a test in one of them stops only a part of the job.
            script = shlex.join(words).replace("$$", "$") + "; other" * (len(containers) > 1)
            return _with_script(job, script, dict(listed_variables(container["env"])))
    return job


def with_workflow(job: Job, workflow: Node) -> Job:
    """Attach the script of a GitHub workflow step whose date test gates all the other steps.

    If the workflow tests the date in some other way, mark the job as conditional instead.
    """
    parts = [part for _, part in workflow["jobs"].pairs()]
    steps = [step for part in parts for step in part["steps"].items]
    tests = [step for step in steps if may_test_date(step["run"].text or "")]
    if not (
        tests := [t for t in tests if re.search(r"GITHUB_OUTPUT|\bexit\b", t["run"].text or "")]
    ):
        return job
    test, script = tests[0], tests[0]["run"].text or ""
    others = [
        step for step in steps if step is not test and "actions/checkout" not in step["uses"].word
    ]
    conditions = {_BY_HAND.sub("", step["if"].text or "").strip() for step in others}
    output = _OUTPUT_IS_SET.fullmatch(conditions.pop()) if len(conditions) == 1 else None
    is_plain = len(parts) == 1 and not (test["if"] or parts[0]["if"] or "${{" in script)
    if not (output and is_plain and output[1] == test["id"].text):
        return replace(job, is_conditional=True)
    # The other steps run on the days when the output is set, so treat setting it as the job.
    setter = rf"""echo ["']?{output[2]}={output[3]}["']? *>> *"?\$\{{?GITHUB_OUTPUT\}}?"?"""
    script, found = re.subn(setter, "job", script)
    if not found or re.search(rf"\b{output[2]}=(?!false\b|no\b|0\b)", script):
        return replace(job, is_conditional=True)
    settings = (pair for each in (workflow, parts[0], test) for pair in each["env"].pairs())
    variables = {name: value.text or UNKNOWN for name, value in settings}
    return _with_script(
        job, script, {"SHELL": test["shell"].text or "bash", "LANG": "C"} | variables
    )


def with_service(jobs: list[Job], service: str) -> list[Job]:
    """Attach the commands of a timer's systemd service to its jobs, if they may test the date.

    `service` is the text of the `.service` file.
    """
    if not may_test_date(service):
        return jobs
    commands = []
    variables: dict[str, str] = {}
    for key, value in _SERVICE_SETTING.findall(service):
        if key == "Environment":
            variables |= dict(re.findall(r"""(\w+)=([^\s"']*+)""", value))
        elif may_test_date(value):
            # systemd itself replaces `%d`, and `%%` is a percent sign.
            plain = re.sub(r"%(.)", lambda found: "%" if found[1] == "%" else "?", value)
            commands.append((key != "ExecStart", plain.replace("$$", "$").replace("\\\n", " ")))
    if not commands:
        return jobs
    steps = [command for _, command in sorted(commands, key=lambda each: not each[0])]
    has_own_test = not all(is_condition for is_condition, _ in commands)
    script = " && ".join(steps if has_own_test else [*steps, "job"])
    return [_with_script(job, script, variables, is_in_utc=False) for job in jobs]


def _with_script(job: Job, script: str, variables: dict[str, str], is_in_utc: bool = True) -> Job:
    # A container or a CI runner uses UTC, whatever the zone of its schedule.
    variables = ({"TZ": "UTC"} if job.zone and is_in_utc else {}) | variables
    settings = tuple(pair for pair in variables.items() if pair[0] in COMMAND_SETTINGS)
    return replace(job, script=script, environment=settings)
