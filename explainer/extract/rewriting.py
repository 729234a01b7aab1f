"""Replaces the schedule in a paste with another expression, keeping the text around it."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from explainer.dialects import DIALECTS
from explainer.engine.timing import same_wall_times
from explainer.errors import ScheduleError, Span
from explainer.extract.characters import LINK
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.line_shapes import WRAPPED, ZONE_PREFIX
from explainer.extract.pasted_schedule import LINE, Paste
from explainer.extract.reading import Surroundings
from explainer.syntax import Dialect

_PLAIN_YAML_KEY = lazy_regex(r"[\w\"']:[ \t]++$")
# Matches the key before a value, and captures its `--`, its quote and its `:` or `=`.
_KEY = lazy_regex(r"""(?P<flag>--)?(?P<quote>["']?)[\w.-]++["']?(?P<mark>\s*+[:=]?\s*+)["']?$""")
# Matches a line that can be repeated: a list item, an annotation or systemd's `OnCalendar`.
_REPEATABLE = lazy_regex(r"[ \t]*+(?:- |@[A-Z]|OnCalendar\b)")


def replace_schedule(text: str, expression: str, dialect: Dialect | None) -> str:
    """Return the pasted text with its schedule replaced by `expression`.

    Several edits are tried, and the first that parses back to `expression` wins. If none does, the
    expression alone is returned.
    """
    paste = Paste(text, dialect)
    before, lines = paste.surroundings(), expression.strip().splitlines()
    for after in _edited_pastes(lines, paste, before):
        is_same_scheduler = before.dialect in (None, after.surroundings().dialect)
        if is_same_scheduler and _reads_as(after, expression, before):
            return after.sent
    return expression


def _edited_pastes(lines: list[str], paste: Paste, before: Surroundings) -> Iterator[Paste]:
    for attempt in _candidate_edits(paste, lines, before):
        yield (after := Paste(attempt, paste.dialect))
        # Stray text beside a schedule shows only once the schedule itself is valid.
        yield from (Paste(again, paste.dialect) for again in _candidate_edits(after, lines, before))


def _reads_as(paste: Paste, expression: str, before: Surroundings) -> bool:
    """Return True if the edited paste parses to the same schedule as `expression` does alone.

    An invalid expression or zone name also gives True, since the edit is not to blame. `before` has
    the dialect that the paste named before the edit.
    """
    # Blanks around a bare expression are not worth keeping, and some schedulers refuse them.
    if not paste.jobs or paste.sent != expression == paste.sent.strip(" "):
        return False
    try:
        wanted = Paste(expression, paste.dialect or DIALECTS.get(before.dialect or "")).read()
    except ScheduleError:
        return True
    try:
        readings = [paste.joined] if paste.joined else paste.read_each()
    except ScheduleError as error:
        return error.code == "unknown-timezone"
    read = "\n".join(reading.parsed.expression for reading in readings)
    return read == wanted.parsed.expression or same_wall_times(
        readings[0].parsed.timing, wanted.parsed.timing
    )


def _candidate_edits(paste: Paste, lines: list[str], before: Surroundings) -> Iterator[str]:
    """Yield versions of the paste's text with `lines` in place of its schedule, best first.

    `before` has the dialect and the time zone that the paste names.
    """
    text, spans, zone = paste.sent, paste.spans(), before.timezone
    if not spans or not lines or LINK.fullmatch(text):
        return
    first = paste.jobs[0]
    is_bare = len(spans) == len(text.strip().splitlines()) and (
        text[spans[0][0] : spans[-1][1]] == text.strip()
    )
    dialect = paste.dialect or DIALECTS.get(before.dialect or "")
    if first.text is None or not first.span:
        return
    if not first.is_verbatim:
        if first.respell and len(lines) == 1:
            code = first.respell(lines[0]).replace("\n", _line_end(text))
            yield text[: spans[0][0]] + code + text[spans[0][1] :]
    elif dialect and dialect.takes_lines:
        yield _replace_multiline_value(text, spans[0], paste, lines, dialect)
    elif is_bare:
        yield "\n".join(_match_formatting(text[slice(*spans[0])], line, dialect) for line in lines)
    elif len(lines) <= len(spans):
        changed = _replace_spans(text, spans, lines, dialect)
        if zone and dialect and ZONE_PREFIX.match(text, spans[0][0]):
            end = spans[0][1] + len(changed) - len(text)
            if not first.zone:
                yield from _add_zone_setting(changed, (spans[0][0], end), dialect, zone)
        yield changed
    else:
        is_line = first.is_line or first.command
        zone_at = paste.original_span((first.zone.at or 0,) * 2)[0] if first.zone else None
        start, end = _lines_around(text, spans[-1], None if is_line else zone_at)
        if is_line or _REPEATABLE.match(text, start):
            inner = [(spans[-1][0] - start, spans[-1][1] - start)]
            added = [
                _replace_spans(text[start:end], inner, [line], dialect)
                for line in lines[len(spans) :]
            ]
            longer = _line_end(text).join([text[:end], *added]) + text[end:]
            yield _replace_spans(longer, spans, lines[: len(spans)], dialect)


def _replace_spans(text: str, spans: list[Span], lines: list[str], dialect: Dialect | None) -> str:
    """Replace each span of the text with one of `lines`, and delete the lines of leftover spans."""
    for (start, end), line in reversed(list(zip_longest(spans, lines))):
        if line is None:
            start, end = _lines_around(text, (start, end), None)
            text = text[:start].removesuffix("\n").removesuffix("\r") + text[end:]
            continue
        line = _match_formatting(text[start:end], line, dialect)
        # To YAML, a leading star is an alias, and a leading @ is reserved.
        if line[0] in "*@" and _PLAIN_YAML_KEY.search(text, max(start - 40, 0), start):
            line = f'"{line}"'
        text = text[:start] + line + text[end:]
    return text


def _match_formatting(old: str, new: str, dialect: Dialect | None) -> str:
    """Format the expression `new` like `old`, with the same `cron(...)` wrapper and spacing.

    The wrapper and tabs are copied only if the dialect accepts them.
    """
    may_wrap = "(" not in new and (not dialect or dialect.wrapper)
    if may_wrap and old.startswith("cron") and WRAPPED.match(old):
        new = f"cron({new})"
    if dialect and not dialect.syntax.tabs_separate:
        old = old.replace("\t", " ")
    gaps, words = re.findall(r"[ \t]+", old), new.split()
    if len(gaps) != len(words) - 1:
        return new
    return "".join(word + gap for word, gap in zip(words, [*gaps, ""], strict=True))


def _lines_around(text: str, span: Span, also: int | None) -> Span:
    """Widen a span to whole lines, adding an adjacent line if that contains the offset `also`."""
    start, end = span
    if also is not None and text.count("\n", min(also, start), max(also, end)) <= 1:
        start, end = min(also, start), max(also, end)
    return text.rfind("\n", 0, start) + 1, end + len(re.split(r"[\r\n]", text[end:], maxsplit=1)[0])


def _line_end(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _replace_multiline_value(
    text: str, span: Span, paste: Paste, lines: list[str], dialect: Dialect
) -> str:
    """Replace a schedule of several lines, such as a Jenkins trigger, with `lines`.

    Comments between the old lines are kept if the number of schedule lines stays the same.
    """
    (at, _), value = paste.jobs[0].span or span, paste.jobs[0].text or ""
    found = [line for line in LINE.finditer(value) if not line[0].startswith("#")]
    if len(found) == len(lines):
        spans = [paste.original_span((at + line.start(), at + line.end())) for line in found]
        return _replace_spans(text, spans if len(spans) > 1 else [span], lines, dialect)
    start, end = span
    is_in_quotes = re.search(r"""(?<!["'])["']$""", text[:start])
    return text[:start] + ("\\n" if is_in_quotes else _line_end(text)).join(lines) + text[end:]


def _add_zone_setting(text: str, span: Span, dialect: Dialect, zone: str) -> Iterator[str]:
    """Yield the text with the scheduler's time zone setting added after the schedule at `span`.

    It copies the style of the schedule's own setting: a command-line flag, an inline key or a line
    of its own.
    """
    start, end = _lines_around(text, span, None)
    key = _KEY.search(text, max(start, span[0] - 80), span[0])
    if not key or not dialect.zone_setting or (key["flag"] and dialect.zone_setting[0] != "-"):
        return
    name = dialect.zone_setting.rpartition(".")[2]
    if "=" in key["mark"] and text.find("resource ", 0, start) >= 0:  # Terraform
        name = name.strip("-").replace("-", "_").lower()
    setting = f'{key["quote"]}{name}{key["quote"]}{key["mark"]}"{zone}"'
    after = span[1] + (text[span[1] : span[1] + 1] in ("'", '"'))
    if key["flag"]:
        yield f"{text[:after]} {setting}{text[after:]}"
    elif key["quote"] or text[start : key.start()].strip(" \t-"):
        yield f"{text[:after]}, {setting}{text[after:]}"
    else:
        indent = text[start : key.start()].replace("-", " ")
        yield f"{text[:end]}{_line_end(text)}{indent}{setting}{text[end:]}"
