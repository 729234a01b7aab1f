"""Picks a display name for a job in code: its id, the function it runs, or its variable."""

import re
from collections.abc import Iterator
from itertools import islice

from explainer.extract.job import Job
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.source.source import Code, Source
from explainer.extract.source.values import evaluate_string

_NAME_KEYS = ("name", "Name", "id", "ID", "jobId", "job_id", "jobName", "job_name", "dag_id")
_TASK_KEYS = ("task", "class", "job", "func", "handler", "onTick")
# Generic words such as `cron`, `job` or `schedule`, which do not identify a job.
_GENERIC = lazy_regex(
    r"(?i)_*(?:(?:add|create|default|new|get|set|start|setup|init|register|configure|cron|tab|job"
    r"|schedul(?:e|er|ed|ing)|sched|trigger|task|expr(?:ession)?|spec|string|str|rule|time|timer"
    r"|repeat|options?|opts|config|configuration|group|settings?|properties|props|value|pattern|args|params|data|dag"
    r"|main|run|execute|handler?|app|this|self|err|error|ctx|context|scope|true|false|null|nil"
    r"|none|async|await|function|func|fn|move|lambda|if|for|try|catch|switch|while|return|ok|id"
    r"|automation|condition|plugin"
    r"|base|iter|it|now|builder|recurring|interval|every|entry|bean|property|item|env|environment|variable|template|container)s?[_.-]?)*[a-z]?"
)
_DECORATOR = lazy_regex(r"(?:@|^[ \t]*+#?\[|\(\s*+\[)[\w.]++\s*+\Z", re.M)
_DECLARED = lazy_regex(r"(?<![@\w.\[])(\w++)\s*+(?:<[\w, ]*+>)?\(|\bclass (\w++)|(?P<skip>\()")
_FIELD = lazy_regex(r"\b(\w++)(?:: \w++)?\s*+[;=]")
_HOLDER = lazy_regex(
    r"""(?:"([\w.:-]++)"|(?<![\w$])([\w$]++))(?:: ?[\w.<>\[\]]++)?\s*+(?::=|=>|=|:)\s*+"""
    r"(?:(?:new|await)\s++)?[\w.:]*+\s*+\Z"
)
_REFERENCE = lazy_regex(r"(?:[\w$]++(?:\.|::))*+([A-Za-z_]\w*+)")
_MODULE_AND_FUNCTION = lazy_regex(r"\{(?:\w++\.)*+([A-Z]\w*+), *+:(\w++)")  # as Elixir passes one
_CALLBACK = lazy_regex(r"=>|->|\blambda\b|\bfunc(?:tion)?\b|\|[\w, ]*+\|")
_CALL = lazy_regex(r"[@\w.]++\(")
_CALLED = lazy_regex(r"(?<![\w$.:])((?:[\w$]++(?:\.|::))*+)([A-Za-z_]\w*+)\(")
_INCIDENTAL = lazy_regex(r"(?i)console|log|print|fmt|date|time|clone|box|^[A-Z]?[a-z]?\.?$")
_FUNCTION = lazy_regex(r"\b(\w++)\([^()]*+\)[\w\s:<>]*+\Z")
_CLASS = lazy_regex(r"\b(?:class|impl \w++ for) (\w++)")
_QUEUE = lazy_regex(r"\b(\w++)\s*+\.add\Z")
_IDENTITY = lazy_regex(r"""[wW]ithIdentity\(\s*+"([\w.-]++)"|(?:newJob\(|AddJob<)(\w++)""")


def find_name_at(source: Source, at: int) -> str | None:
    """Find a name for the job whose schedule is at offset `at`, from the surrounding code.

    Return None if there is no name that says more than `cron` or `job` does.
    """
    return next(filter(is_descriptive, _candidates(source, at)), None)


def find_job_name(source: Source, job: Job) -> str | None:
    """Find a name for a job from the code that schedules it, such as the function it runs."""
    file = source.file
    if job.span and file.line_at(job.span[0]) == job.line:
        call = None if job.is_verbatim else _CALL.match(source.masked, job.span[0])
        at = call.end() if call else job.span[0]
        return find_name_at(source, at) or _class_above(source, at)
    line = file.find(file.lines[job.line - 1].rstrip(" ,;){"), job.line)
    return line and find_name_at(source, line[1])


def _class_above(source: Source, at: int) -> str | None:
    """Name a job after its class, for when its method is only called `run` or the like."""
    names = _CLASS.findall(source.masked, max(at - 5000, 0), at)
    return next(filter(is_descriptive, names[-1:]), None)


def is_descriptive(name: str | None) -> bool:
    """Return True if a name identifies a job, as `tidy_cron` does but `cronExpression` does not."""
    return bool(name and re.fullmatch(r"\w[\w .:/-]{0,99}", name) and not _is_generic(name))


def _is_generic(name: str) -> bool:
    return len(name) < 30 and bool(_GENERIC.fullmatch(name))


def _candidates(source: Source, at: int) -> Iterator[str | None]:
    """Yield possible names for the job whose schedule is at offset `at`, best first."""
    masked, openings = source.masked, list(islice(_openings_around(source, at), 4))
    # A long list or a function's body holds many jobs, so its names are not this job's.
    openings = [each for each in openings if at - each < 1000]
    for opening in openings:
        keyed = source.items(opening)[1] if _holds_arguments(source, opening) else {}
        yield from (evaluate_string(keyed[key]) for key in _NAME_KEYS if key in keyed)
        yield from (_function_name(keyed[key]) for key in _TASK_KEYS if key in keyed)
    statement = max(masked.rfind(";", max(at - 400, 0), at), at - 400, 0)
    yield from reversed(["".join(each) for each in _IDENTITY.findall(masked, statement, at)])
    for opening in openings:
        if _DECORATOR.search(masked, max(opening - 80, 0), opening):
            yield _decorated(source, opening)
    yield _assigned_name(source, at)
    for opening in openings:
        if masked[opening] == "(" or not source.items(opening)[1]:
            items = source.items(opening)[0][:5] if _holds_arguments(source, opening) else []
            # A string after the schedule may be an argument for the job.
            yield from (
                evaluate_string(each) for each in items[:2] if each.end <= at and each.is_string
            )
            yield from (
                _function_name(e) for e in items if not e.is_string and not e.start <= at < e.end
            )
            if items[2:]:  # a comma between a closure's parameters has split it: `|id, lock| ...`
                yield _function_name(source.code(items[1].start, source.closing_bracket(opening)))
        yield _assigned_name(source, opening)
        if function := _FUNCTION.search(masked, max(opening - 120, 0), opening):
            yield function[1]
        if queue := _QUEUE.search(masked, max(opening - 80, 0), opening):
            yield queue[1]


def _openings_around(source: Source, at: int) -> Iterator[int]:
    while (at := source.opening_around(at)) >= 0:
        yield at


def _holds_arguments(source: Source, opening: int) -> bool:
    """Return True if the bracket at `opening` holds arguments or a mapping, not a block."""
    before = source.masked[max(opening - 60, 0) : opening]
    is_block = re.search(r"(?:\)[\w\s:<>,.*-]*|=>|->|\b(?:class|object) [^=({]*)\s*\Z", before)
    return source.masked[opening] == "(" or (source.masked[opening] == "{" and not is_block)


def _function_name(code: Code) -> str | None:
    """Return the name of the function that an argument refers to, or that its lambda calls."""
    if code.is_string:
        return text if re.fullmatch(r"[\w.:]+", text := evaluate_string(code) or "") else None
    if target := _MODULE_AND_FUNCTION.match(code.masked):
        return f"{target[1]}.{target[2]}"
    if reference := _REFERENCE.fullmatch(code.masked):
        is_value = evaluate_string(code) or re.search(
            r"(?i:zone|tz|utc|hour$|minute$)|[A-Z]{3}$", code.masked
        )
        return None if is_value else reference[1]
    calls = _CALLED.findall(code.masked) if _CALLBACK.search(code.masked, 0, 60) else []
    names = (name for owner, name in calls if not _INCIDENTAL.search(owner + name))
    return next(filter(is_descriptive, names), None)


def _assigned_name(source: Source, at: int) -> str | None:
    """Return the name of the variable or key that the value at offset `at` is assigned to."""
    found = _HOLDER.search(source.masked, max(at - 120, 0), at)
    return found and (found[1] or found[2])


def _decorated(source: Source, opening: int) -> str | None:
    """Return the name of the function, class or field that a decorator or annotation is on.

    `opening` is the offset of the bracket around the decorator's arguments.
    """
    masked, at = source.masked, source.closing_bracket(opening)
    outer = source.opening_around(source.opening_around(opening))
    if outer >= 0 and masked[outer] == "(":  # it is on a parameter
        found = re.search(r"(\w++)\s*+\Z", masked[max(outer - 80, 0) : outer])
        return found and found[1]
    limit = at + 600
    while (found := _DECLARED.search(masked, at, limit)) and found["skip"]:
        at = source.closing_bracket(found.start())
    is_field = _FIELD.search(masked, at, found.start() if found else limit)
    return is_field[1] if is_field else found and (found[1] or found[2])
