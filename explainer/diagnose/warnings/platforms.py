"""Warnings about a platform's own rules, such as a minimum interval or `%` in a crontab command."""

import re
from itertools import pairwise

from explainer.diagnose.warnings.case import Whole
from explainer.diagnose.warnings.entries import RuleResult, warning
from explainer.diagnose.warnings.stray_stars import stray_stars
from explainer.engine.sets.times import runs_closer_than
from explainer.engine.timing import MINUTE, Interval
from explainer.extract.crontabs.percent import before_percent
from explainer.syntax.corrections import as_fix
from explainer.syntax.writer import format_interval


@warning("whole", "example-runs", only=lambda dialect: dialect.takes_seed)
def example_runs(whole: Whole) -> RuleResult:
    if not whole.parsed.is_example:
        return None
    return whole.sentence(
        "{dialect} picks the value of each H from the job's name, so these runs are only an "
        "example. Give the job's full name to see its real runs."
    )


@warning("whole", "too-frequent", only=lambda dialect: dialect.shortest_interval > 1)
def too_frequent(whole: Whole) -> RuleResult:
    timing, dialect, lines = whole.parsed.timing, whole.dialect, whole.lines
    floor, fix = dialect.shortest_interval, None
    if not runs_closer_than(floor, [timing]):
        return None
    if isinstance(timing, Interval):
        fix = as_fix(format_interval(dialect, floor) or "", dialect)
    # If a stray star is the cause, that warning offers the fix.
    elif len(lines) == 1 and not stray_stars(lines[0]):
        minutes, step = lines[0].calendar.minutes, floor // MINUTE
        if all(b - a < step for a, b in pairwise((*minutes, minutes[0] + 60))):
            fix = lines[0].fix({"minute": f"*/{step}"})
    return whole.sentence(
        "{dialect} leaves at least {duration} between runs, so some of these runs will not happen.",
        duration=whole.words.duration(floor),
    ), fix


@warning("whole", "unescaped-percent", only=lambda dialect: dialect.percent_ends_command)
def unescaped_percent(whole: Whole) -> RuleResult:
    if "%" not in (command := whole.case.reading.command or ""):
        return None
    before = before_percent(command)
    unquoted = re.sub(r"""'[^']*'|"[^"]*"|['"].*""", "_", re.sub(r"\\.", "_", before))
    # Nothing is lost where the sign stands in the shell's comment.
    if before == command or re.search(r"(?:^|\s)#", unquoted):
        return None
    return whole.sentence(
        "In a crontab, a percent sign ends the command, even inside quotes, and the rest "
        "becomes its input. Write each one as {escaped}.",
        escaped=whole.words.literal("\\%"),
    )


@warning("whole", "rate-unit", only=lambda dialect: dialect.checks_rate_unit)
def rate_unit(whole: Whole) -> RuleResult:
    if not whole.parsed.expression.startswith("rate("):
        return None
    count, unit = whole.parsed.expression[len("rate(") : -1].split()
    agreeing = unit.removesuffix("s") + "s" * (int(count) != 1)
    if unit == agreeing:
        return None
    return whole.sentence(
        "{dialect} rules refuse this: the unit must be singular after 1, and plural otherwise."
    ), as_fix(f"rate({count} {agreeing})", whole.dialect)
