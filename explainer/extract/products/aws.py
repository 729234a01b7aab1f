"""Finds the schedules of AWS resources in CloudFormation, SAM, Terraform and `aws` commands."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import reduce
from operator import getitem

from msgspec.structs import replace

from explainer.dialects import DIALECTS
from explainer.errors import ScheduleError
from explainer.extract.assumptions import CONDITION, default_assumption, safe_name
from explainer.extract.config_jobs import (
    find_off_switch,
    job_from_node,
    known_text,
    possible_values,
)
from explainer.extract.file import File
from explainer.extract.formats import (
    ABSENT,
    JSON,
    SCRIPTS,
    UNKNOWN,
    YAML,
    Node,
    commands,
    documents,
    mappings,
)
from explainer.extract.formats.node import normalize_key
from explainer.extract.job import Job, Product, Remark, dialect_variant, mark_unsupported
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.line_shapes import WRAPPED
from explainer.syntax import parse_as

_RULES = lazy_regex(r"events::rule|event_?rule")
# The other services accept more than EventBridge does, and do not say exactly what.
_STRICT = lazy_regex(r"event|scheduler|serverless|backup|glue|dlm")
_AUTO_SCALING = dialect_variant(
    "unix", "EC2 Auto Scaling", utc_by_default=True, zone_place="setting", zone_setting="TimeZone"
)
_WINDOW_KEY = "maximumwindowinminutes"
_ZONE_KEYS = ("scheduleexpressiontimezone", "scheduletimezone", "timezone")


def read(file: File) -> Iterator[Job]:
    for each in mappings(file, "AWS::", '"aws_', '"awscc_'):
        if each["Type"].word.startswith("aws::"):
            body = each["Properties"].filled(lambda node: _with_defaults(file, node))
            for job in _resource_jobs(each["Type"].word, body, each.key):
                yield replace(job, assumed=(*job.assumed, CONDITION)) if each["Condition"] else job
        elif each.outer.key.startswith("aws") and each.outer.outer.key == "resource":
            yield from _resource_jobs(each.outer.key, each, each.key)
    for command in commands(file, r"\baws\b"):
        yield from _resource_jobs(command.key.replace("put-rule", "events::rule"), command, None)


def with_aws_settings(job: Job, owner: Node) -> Job:
    """Add to a job the state, start and end dates, and flexible window set in `owner`."""
    starts, ends = (
        _parse_datetime(owner.loosely(f"{e}date", f"{e}time")) for e in ("start", "end")
    )
    if (job.text or "").startswith("at("):
        starts = ends = None  # EventBridge Scheduler ignores them for a single run
    reason = find_off_switch(owner, "enabled", "isenabled", "state")
    # A command gives the window as JSON, or as `Mode=FLEXIBLE,MaximumWindowInMinutes=15`.
    window = owner.loosely("flexibletimewindow")
    in_json = re.search(rf"{_WINDOW_KEY}\W++([0-9]++)", window.word)
    minutes = (
        in_json[1] if in_json else (window.loosely(_WINDOW_KEY) or owner.loosely(_WINDOW_KEY)).word
    )
    is_flexible = re.fullmatch("[0-9]{1,4}", minutes) and window.loosely("mode").word != "off"
    return replace(
        job,
        disabled=job.disabled or bool(reason),
        off_reason=reason or job.off_reason,
        starts=starts,
        ends=ends,
        random_delay=int(minutes) * 60 if is_flexible else 0,
    )


def aws_jobs(
    node: Node,
    service: str,
    owner: Node,
    name: str | None,
    for_zones: str = "EventBridge Scheduler",
) -> Iterator[Job]:
    """Yield the jobs for the schedule expression in `node`, as the AWS `service` reads it.

    `owner` is the mapping with the schedule's other settings. `for_zones` is what the error
    suggests if an EventBridge rule is given a time zone.
    """
    for branch in possible_values(node) if node.value else ():
        zone = owner.loosely(*_ZONE_KEYS)
        job = with_aws_settings(job_from_node(branch, "eventbridge", zone, name=name), owner)
        if not _RULES.search(service):
            job = replace(job, silenced=("rate-unit",))
        elif (job.text or "").startswith("at("):
            job = replace(job, error=ScheduleError("at-in-rule"))
        elif zone.value:
            job = replace(job, error=ScheduleError("zone-in-rule", example=for_zones))
        if "ssm" in service:
            job = _with_offset(job, owner.loosely("scheduleoffset"))
        yield _apply_service_syntax(job, service) if job.text else job


def _parse_datetime(node: Node) -> datetime | None:
    with suppress(ValueError):
        moment = datetime.fromisoformat(node.text or "")
        if 1970 < moment.year < 2200:
            return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    return None


def _with_offset(job: Job, offset: Node) -> Job:
    if offset.value in (None, "0"):
        return job
    if not re.fullmatch("[1-9]", days := offset.word):
        return replace(job, text=None)
    remark = Remark("schedule-offset", {"days": days})
    return replace(job, days_later=int(days), remarks=(remark,))


def _apply_service_syntax(job: Job, service: str) -> Job:
    text = job.text or ""
    if "appflow" in service:
        text = re.sub(r"^rate\((\d+)(?=[a-z])", r"rate(\1 ", text)
    try:
        parsed = parse_as(text, DIALECTS["eventbridge"])
    except ScheduleError as error:
        is_open = error.code in ("field-count", "question-mark-needed", "bad-rate")
        is_short = text.startswith("cron") and len(text.split()) < 6
        if is_open and WRAPPED.match(text) and not is_short and not _STRICT.search(service):
            return mark_unsupported(job)
    else:
        if not WRAPPED.match(text):
            bare = ScheduleError("wrapper-needed", fix=parsed.as_pasted, wrapper="cron(…)")
            return replace(job, error=bare)
    return replace(job, text=text)


def _resource_jobs(service: str, body: Node, name: str | None) -> Iterator[Job]:
    reason = find_off_switch(body, "state")
    for owner in body.mappings():
        event = owner.outer["Type"].word if owner.key == "Properties" else ""  # SAM's
        for key, value in owner.pairs():
            plain = normalize_key(key)
            if plain == "recurrence" and value.value and "autoscaling" in service:
                job = job_from_node(value, _AUTO_SCALING, owner.loosely("timezone"), name=name)
                yield with_aws_settings(job, owner)
            elif _is_schedule(plain, value, is_event=event.startswith("schedule")):
                its_service = "events::rule" if event == "schedule" else service
                for job in aws_jobs(value, its_service, owner, name):
                    yield replace(job, disabled=True, off_reason=reason) if reason else job


def _is_schedule(key: str, value: Node, is_event: bool) -> bool:
    is_value = value.text is not None or any(re.match("Ref$|Fn::", k) for k, _ in value.pairs())
    if key == "scheduleexpression" or (key == "schedule" and is_event):
        return is_value
    if key == "schedule" and is_value and known_text(value) is None:
        return True
    texts = (branch.text or "" for branch in possible_values(value))
    return bool(re.search("schedule|expression", key)) and any(map(WRAPPED.fullmatch, texts))


def _with_defaults(file: File, node: Node) -> Node | None:
    """Evaluate a CloudFormation value, recording which parameters' defaults were assumed.

    A parameter that has no default is recorded in the result's `needs`. Return None if there is
    nothing to evaluate, as for a plain literal.
    """
    read: dict[str, Node] = {}
    meant = _evaluate(file, node, read)
    if not read:
        return meant
    assumed = tuple(default_assumption(name, value.text) for name, value in read.items() if value)
    needs = next((safe_name(name) for name, value in read.items() if not value), None)
    return replace(meant or node, assumed=assumed, needs=needs)


def _evaluate(file: File, node: Node, read: dict[str, Node]) -> Node | None:
    """Evaluate CloudFormation's `Ref`, `Fn::Sub`, `Fn::Join` or `Fn::FindInMap`; else None.

    Parameters take their defaults, and each one that is used is added to `read`.
    """
    top = documents(file)[0]

    def default(name: str) -> Node:
        # A Systems Manager parameter's default is the path to its value, not the value.
        parameter = top["Parameters"][name]
        read[name] = ABSENT if "::ssm::" in parameter["Type"].word else parameter["Default"]
        return read[name]

    def texts(nodes: list[Node]) -> list[str]:
        return [(_evaluate(file, each, read) or each).text or UNKNOWN for each in nodes[:20]]

    if name := node["Ref"].text:
        return Node(None, 1) if name == "AWS::NoValue" else default(name)
    if text := node["Fn::Sub"].text:
        filled = re.sub(r"\$\{(\w+)\}", lambda f: default(f[1]).text or f[0], text[:2000])
        return Node(filled[:2000], 1)
    if len(join := node["Fn::Join"].items) == 2:
        return Node((join[0].text or "")[:9].join(texts(join[1].items))[:2000], 1)
    if keys := node["Fn::FindInMap"].items:
        return reduce(getitem, texts(keys[:3]), top["Mappings"])
    return None


PRODUCT = Product(
    (*YAML, *JSON, *SCRIPTS, "*.template", "*.tf"), ("schedul", "recurrence", "cron("), read
)
