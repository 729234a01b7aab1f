"""Text for a check report that the command line, the exported documents and the page share."""

from collections import defaultdict

from msgspec import Struct

from explainer.check.report import Finding, Peak, Timeline
from explainer.check.timeline import FREQUENT
from explainer.describe import Translator

_MOST_REPEATED = 3


class WordedGroup(Struct, frozen=True):
    """The display text for a group of jobs that start in the same minute."""

    moment: str
    size: str  # how many jobs, and how often
    schedules: list[int]  # those to list, as indexes into `Report.schedules`
    others: str | None  # stands for the members that an earlier group has listed


def printable(text: str) -> str:
    """Replace control characters, so that a file's text cannot send escape codes or end a line."""
    return text if text.isprintable() else "".join(c if c.isprintable() else "�" for c in text)


def format_place(file: str | None, line: int, words: Translator) -> str:
    return f"{printable(file)}:{line}" if file else f"{words.say('check table', 'Line')} {line}"


def format_expression(finding: Finding) -> str:
    return printable((finding.expression or "").replace("\n", " | "))


def format_scheduler(finding: Finding, words: Translator) -> str:
    is_unknown = finding.guessed and finding.expression
    return words.say("check", "scheduler unknown") if is_unknown else finding.scheduler or ""


def viewers_zone(finding: Finding) -> str | None:
    """Return the zone that a finding's next run is shown in.

    Return None if that is the job's own zone, or if there is no next run.
    """
    zone = str(finding.next_run.tzinfo) if finding.next_run else None
    return zone if zone != finding.timezone else None


def format_next_run(finding: Finding, words: Translator, shows_zone: bool) -> str:
    if not (run := finding.next_run):
        return ""
    remarks = [words.literal(str(run.tzinfo))] if shows_zone else []
    if finding.is_example:
        remarks.append(words.say("runs that are not the real ones", "example"))
    return f"{words.moment(run)} ({', '.join(remarks)})" if remarks else words.moment(run)


def describe_week(timeline: Timeline, words: Translator) -> str:
    """Say which week the timeline covers, and how many frequent jobs it leaves out."""
    week = words.say(
        "check",
        "This covers one week, from {moment} ({zone}).",
        moment=words.moment(timeline.hours[0].start),
        zone=words.literal(timeline.timezone),
    )
    left_out = words.count(
        "check",
        "It leaves out {n} job that runs at least every {duration}.",
        "It leaves out {n} jobs that run at least every {duration}.",
        len(timeline.frequent),
        duration=words.duration(FREQUENT),
    )
    return words.joined(week, left_out if timeline.frequent else None)


def describe_peak(peak: Peak, words: Translator) -> str:
    """Say how many jobs start in a busy hour, by weekday: `15 jobs (Sun), 14 jobs (Mon–Sat)`."""
    days_by_count = defaultdict(list)
    for day, count in enumerate(peak.jobs):
        if count > 1:
            days_by_count[count].append(day)
    return ", ".join(
        f"{_count_jobs(count, words)} ({_format_days(days, words)})"
        for count, days in sorted(days_by_count.items(), reverse=True)
    )


def describe_groups(timeline: Timeline, words: Translator) -> list[WordedGroup]:
    """Return display text for each group of jobs that start in the same minute.

    If many of a group's jobs were listed in an earlier group, they are counted and not repeated.
    """
    groups: list[WordedGroup] = []
    listed: set[int] = set()
    for group in timeline.together:
        times = words.count("check table", "{n} time this week", "{n} times this week", group.times)
        size = f"{_count_jobs(len(group.schedules), words)}, {times}"
        members, others = group.schedules, None
        if (repeated := len(listed.intersection(members))) > _MOST_REPEATED:
            members = [index for index in members if index not in listed]
            others = words.count("check", "{n} job listed above", "{n} jobs listed above", repeated)
        listed.update(members)
        groups.append(WordedGroup(words.moment(group.first), size, members, others))
    return groups


def _count_jobs(count: int, words: Translator) -> str:
    return words.count("check table", "{n} job", "{n} jobs", count)


def _format_days(days: list[int], words: Translator) -> str:
    if len(days) == 7:
        return words.say("check table", "every day")
    names = [words.locale.days["format"]["abbreviated"][day] for day in days]
    is_range = len(days) > 2 and days[-1] - days[0] == len(days) - 1
    return f"{names[0]}–{names[-1]}" if is_range else ", ".join(names)
