"""Which stored job each job of a config is. A job's pause and history go with it.

Only a certain match hands them over. A job that may be a paused one, edited past recognition,
is a new job that starts paused.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import partial
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from explainer.runner.config.definitions import Definition
from explainer.runner.ledger.jobs import Stored


class Match(Struct):
    definition: Definition
    old: Stored | None = None
    key: str = ""
    starts_paused: bool = False


def request_of(job: Definition) -> Hashable:
    return job.url, json.dumps(job.params or {}, sort_keys=True)


_Likeness = Callable[[Definition], Hashable]
# Jobs that are alike in this much are interchangeable, so they pair off in order.
_SAME: tuple[_Likeness, ...] = (
    lambda job: (job.name, request_of(job), job.config),
    lambda job: (job.name, request_of(job)),
)


def identify(definitions: list[Definition], stored: list[Stored], listed: list[str]) -> list[Match]:
    """`stored` holds all the app's rows, and `listed` the last config's keys, in its order."""
    matches = [Match(definition) for definition in definitions]
    names = {definition.name for definition in definitions}
    before = _as_last_configured(stored, listed, names)
    old = dict(before)
    rows = {row.id: row for row in stored}

    def pair(likeness: _Likeness, pool: dict[int, Definition], *, only_one: bool = False) -> None:
        waiting, alike = defaultdict(list), defaultdict(list)
        for match in matches:
            if not match.old:
                waiting[likeness(match.definition)].append(match)
        for row_id, definition in pool.items():
            alike[likeness(definition)].append(row_id)
        for mark in waiting.keys() & alike.keys() - {None}:
            if not only_one or len(waiting[mark]) == len(alike[mark]) == 1:
                for match, row_id in zip(waiting[mark], alike[mark], strict=False):
                    match.old = rows[row_id]
                    del pool[row_id]

    def unique(likeness: _Likeness) -> _Likeness:
        """The likeness, for jobs that share it with no other in the old config or the new."""
        counts = Counter(map(likeness, before.values())) | Counter(map(likeness, definitions))
        return lambda job: mark if counts[mark := likeness(job)] == 1 else None

    for likeness in _SAME:
        pair(likeness, old)
    pair(unique(lambda job: (request_of(job), job.config)), old)  # renamed
    pair(unique(lambda job: (job.name, job.url)), old)  # other params
    pair(unique(lambda job: job.name), old)  # another URL
    pair(lambda job: (request_of(job), job.config), old, only_one=True)  # renamed, beside twins
    pair(unique(request_of), old)  # renamed, with another schedule
    # Config jobs that code has since redefined can be recognised only by their names.
    pair(lambda job: job.name, {i: job for i, job in old.items() if rows[i].source == "code"})
    # A job that comes back, or that was made in code until now, must make the same request.
    pair(_SAME[1], {row.id: row.definition for row in stored if row.id not in before})
    _pause_lookalikes(matches, before, rows)
    _assign_keys(matches, stored, names)
    return matches


def _as_last_configured(
    stored: list[Stored], listed: list[str], names: set[str]
) -> dict[int, Definition]:
    """The config's jobs until now, in its order, with those that code has since redefined."""
    places = {key: place for place, key in enumerate(listed)}
    found = {}
    for row in sorted(stored, key=lambda row: (places.get(row.key, len(places)), row.id)):
        if row.removed:
            continue
        if row.source == "config":
            found[row.id] = row.definition
        elif row.key in places:
            name = row.key if row.key in names else re.sub(r"-\d+$", "", row.key)
            found[row.id] = replace(row.definition, name=name)
    return found


def _pause_lookalikes(
    matches: list[Match], before: dict[int, Definition], rows: dict[int, Stored]
) -> None:
    names = {match.definition.name for match in matches}
    renamed = {m.old.id for m in matches if m.old and m.old.definition.name != m.definition.name}
    matched = {match.old.id for match in matches if match.old}
    vanished = before.keys() - matched
    places, urls = set(), set()
    for row_id, place in zip(before, _places(list(before.values())), strict=True):
        if rows[row_id].paused and (row_id in vanished or row_id in renamed):
            places.add(place)
            if row_id in vanished and before[row_id].name not in names:
                urls.add(before[row_id].url)
    gone = (row for row in rows.values() if row.removed and row.id not in matched)
    requests = {request_of(row.definition) for row in gone if row.paused}
    for match, place in zip(matches, _places([m.definition for m in matches]), strict=True):
        job = match.definition
        match.starts_paused = not match.old and (
            place in places or job.url in urls or request_of(job) in requests
        )


def _places(definitions: list[Definition]) -> list[tuple[str, int]]:
    """Each job's name, and which job of that name it is."""
    seen: defaultdict[str, Iterator[int]] = defaultdict(count)
    return [(job.name, next(seen[job.name])) for job in definitions]


def _assign_keys(matches: list[Match], stored: list[Stored], names: set[str]) -> None:
    """Give each job its name as its key, numbered if that is taken: `sync`, `sync-2`.

    A job keeps its key unless it is renamed, or another job is given that key as its name. A job
    that was made in code always keeps its key.
    """
    for match in matches:
        old, name = match.old, match.definition.name
        if old and (old.key == name or (old.key not in names and _is_numbered(old.key, name))):
            match.key = old.key
    matched = {match.old.id for match in matches if match.old}
    made_in_code = (row for row in stored if row.source == "code" and not row.removed)
    taken = {match.key for match in matches}
    taken |= {row.key for row in made_in_code if row.id not in matched}
    reserved = names | {row.key for row in stored}
    numbers: defaultdict[str, Iterator[int]] = defaultdict(partial(count, 2))
    for match in matches:
        if not match.key:
            key = name = match.definition.name
            while key in taken or (key != name and key in reserved):
                key = f"{name}-{next(numbers[name])}"
            match.key = key
            taken.add(key)


def _is_numbered(key: str, name: str) -> bool:
    base, _, number = key.rpartition("-")
    return base == name and number.isdecimal()
