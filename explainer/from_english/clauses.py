"""Groups a phrase's facts into clauses, one for each schedule that the phrase describes.

If some words could belong to either of two clauses, the phrase is rejected as ambiguous.
"""

from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from explainer.from_english.facts import (
    CLOSING,
    DAILY,
    DAY_KINDS,
    OPENING,
    TIME_KINDS,
    WINDOW_KINDS,
    Clause,
    Fact,
    FactKind,
    ambiguous,
    misfit,
)

# Joining words, weakest first. Where two are adjacent, as in ", and", the stronger one counts.
_LINKS = (",", "and", "only", "except", ";")
_EXCEPTABLE = ("days", "months", "clock", "window", "hours", "minutes")
_LIMITS = ("days", "period", *WINDOW_KINDS)
# "But not before 9am" is "after 9am".
_NEGATED: dict[str, FactKind] = {"before": "after", "until": "after", "after": "until"}


def group_clauses(facts: list[Fact]) -> list[Clause]:
    sentences: list[list[Fact]] = []
    for fact in _attach_links(facts):
        if fact.link == "except" and fact.kind in _NEGATED:
            fact = replace(fact, kind=_NEGATED[fact.kind], link="but")
        elif fact.link not in (";", "except") and sentences and sentences[-1][-1].link == "but":
            raise ambiguous(sentences[-1][-1], fact)  # the "not" may apply to this fact too
        if fact.link == ";" or not sentences:
            sentences.append([])
        sentences[-1].append(fact)
    return [_clause(part) for sentence in sentences for part in _split(sentence)]


def _attach_links(facts: list[Fact]) -> Iterator[Fact]:
    """Yield the facts, each with the joining word before it ("and", "except") stored in `link`."""
    link = None
    for fact in facts:
        if fact.kind != "link":
            yield replace(fact, link=link.value) if link else fact
            link = None
        elif link and "," not in (link.value, fact.value) and link.value != "and":
            raise misfit(link, fact)
        elif not link or _LINKS.index(fact.value) > _LINKS.index(link.value):
            link = fact
    if link and link.value not in (",", ";"):
        raise misfit(link)


def _split(facts: list[Fact]) -> list[list[Fact]]:
    """Split a sentence's facts into separate schedules wherever a second time or interval starts.

    "Weekdays at 8 and weekends at 10" is split at the "and". If there is more than one place to
    split, the phrase is rejected as ambiguous.
    """
    heads = [
        at
        for at, fact in enumerate(facts)
        if fact.kind in ("clock", "rhythm") and fact.link != "except"
    ]
    cuts = [0]
    for one, other in pairwise(heads):
        between = range(one + 1, other + 1)
        links = [at for at in between if facts[at].link == "and"] or [
            at for at in between if facts[at].link == ","
        ]
        if len(links) > 1:
            raise ambiguous(facts[one], facts[other])
        if not links:
            continue
        # After a mere comma, as in "hourly, every 10 minutes", the second may refine the first.
        cut = links[0]
        halves = facts[cuts[-1] : cut], facts[cut:]
        if facts[cut].link == "and" or all(_has(half, *_LIMITS) for half in halves):
            cuts.append(cut)
    parts = [facts[start:end] for start, end in pairwise([*cuts, len(facts)])]
    _check_nothing_is_shared(parts)
    return parts


def _has(facts: list[Fact], *kinds: str) -> bool:
    return any(fact.kind in kinds for fact in facts)


def _check_nothing_is_shared(parts: list[list[Fact]]) -> None:
    """Raise an ambiguity error if a limit in one of the schedules might apply to all of them.

    In "weekdays at 8 and weekends at 10 in June", June may limit one half or both.
    """
    ends = parts[0][0], parts[-1][-1]
    has_exception = [any(fact.link == "except" for fact in part) for part in parts]
    if has_exception[-1] and not all(has_exception):
        raise ambiguous(*ends)
    at_an_end = [(end.kind,) for end in ends if end.kind in (*WINDOW_KINDS, "minutes", "seconds")]
    for kinds in (("days", "period"), ("months",), ("years",), *at_an_end):
        if len({_has(part, *kinds) for part in parts}) > 1:
            raise ambiguous(*ends)


def _clause(facts: list[Fact]) -> Clause:
    """Build a `Clause` from the facts of one schedule, or raise an error if they do not fit.

    A fact joined to an exception by "and" is an exception too: "except Sunday and the 1st".
    """
    kept = [replace(facts[0], link="")] if facts[0].link != "except" else []
    for fact in facts[len(kept) :]:
        follows_exception = kept and kept[-1].link == "except"
        if fact.link == "except" or (follows_exception and fact.link == "and"):
            if fact.kind not in _EXCEPTABLE:
                raise misfit(fact)
            fact = replace(fact, link="except")
        elif follows_exception and (fact.kind, fact.value) == ("scope", "month"):
            continue
        elif fact.link == "and" and not _continues(kept[-1], fact):
            raise ambiguous(kept[-1], fact)
        kept.append(fact)
    _check_exceptions_are_closed(kept)
    clause = Clause(kept)
    is_monthly = any(fact.value.unit not in ("day", "week") for fact in clause.all("period"))
    for fact in clause.all("needs"):
        if not (clause.all(*fact.value) or (is_monthly and "monthly" in fact.value)):
            raise ambiguous(fact)
    return clause


def _continues(before: Fact, fact: Fact) -> bool:
    """Return whether two facts joined by "and" form one list, as in "Mondays and the 1st"."""
    if fact.kind == "days":
        return before.kind in ("days", "scope", "months", "needs")
    if fact.kind in OPENING + CLOSING:
        return before.kind in OPENING + CLOSING
    return fact.kind in ("window", "clock") and fact.kind == before.kind


def _check_exceptions_are_closed(facts: list[Fact]) -> None:
    """Raise an ambiguity error if the words after an exception might be part of that exception.

    In "hourly except Sunday from 2 to 4", the hours may limit the runs or only the Sunday pause.
    """
    for at, exception in enumerate(facts):
        if exception.link != "except":
            continue
        has_times = _has(facts[: at + 1], *TIME_KINDS)
        for fact in facts[at + 1 :]:
            is_clear = fact.link == "except" or (fact.kind, fact.value) == ("period", DAILY)
            if not is_clear and (has_times or fact.kind in DAY_KINDS):
                raise ambiguous(exception, fact)
