"""Matches the jobs of a new config to stored jobs, so that each keeps its pause and history.

A config gives its jobs no ids, and names may repeat. Jobs are paired only when the match is
certain. An unmatched job that could be an edited version of a paused job starts paused.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import partial
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from explainer.runner.config.definitions import JobDefinition
from explainer.runner.ledger.jobs import StoredJob


class JobMatch(Struct):
    """A job in a newly loaded config, paired with its stored version (`old`), if it has one.

    `key` is the job's unique name in its app.
    """

    definition: JobDefinition
    old: StoredJob | None = None
    key: str = ""
    starts_paused: bool = False


def request_identity(job: JobDefinition) -> Hashable:
    """Return a value that is equal for jobs with the same URL and params."""
    return job.url, json.dumps(job.params or {}, sort_keys=True)


_MatchKey = Callable[[JobDefinition], Hashable]
# Jobs with the same name and request are interchangeable, so they are paired in order.
_SAME: tuple[_MatchKey, ...] = (
    lambda job: (job.name, request_identity(job), job.config),
    lambda job: (job.name, request_identity(job)),
)


def match_jobs(
    definitions: list[JobDefinition], stored: list[StoredJob], listed: list[str]
) -> list[JobMatch]:
    """Pair each job of a new config with its stored version, so that it keeps its history.

    Each also gets a key, its unique name in the app. `stored` holds all of the app's jobs, removed
    ones too. `listed` holds the keys of the previous config, in order.
    """
    matches = [JobMatch(definition) for definition in definitions]
    names = {definition.name for definition in definitions}
    before = _previous_config_jobs(stored, listed, names)
    old = dict(before)
    rows = {row.id: row for row in stored}

    def pair(
        match_key: _MatchKey, pool: dict[int, JobDefinition], *, only_one: bool = False
    ) -> None:
        """Pair the unmatched jobs with those in `pool` that have the same `match_key`.

        Paired jobs leave `pool`. With `only_one`, each side must have just one such job.
        """
        waiting, alike = defaultdict(list), defaultdict(list)
        for match in matches:
            if not match.old:
                waiting[match_key(match.definition)].append(match)
        for row_id, definition in pool.items():
            alike[match_key(definition)].append(row_id)
        for mark in waiting.keys() & alike.keys() - {None}:
            if not only_one or len(waiting[mark]) == len(alike[mark]) == 1:
                for match, row_id in zip(waiting[mark], alike[mark], strict=False):
                    match.old = rows[row_id]
                    del pool[row_id]

    def unique(match_key: _MatchKey) -> _MatchKey:
        """Restrict `match_key` to values that occur at most once in each of the two configs."""
        counts = Counter(map(match_key, before.values())) | Counter(map(match_key, definitions))
        return lambda job: mark if counts[mark := match_key(job)] == 1 else None

    for match_key in _SAME:
        pair(match_key, old)
    pair(unique(lambda job: (request_identity(job), job.config)), old)  # renamed
    pair(unique(lambda job: (job.name, job.url)), old)  # other params
    pair(unique(lambda job: job.name), old)  # another URL
    pair(
        lambda job: (request_identity(job), job.config), old, only_one=True
    )  # renamed, but not unique
    pair(unique(request_identity), old)  # renamed, with another schedule
    # Config jobs that code has since redefined can be recognised only by their names.
    pair(lambda job: job.name, {i: job for i, job in old.items() if rows[i].source == "code"})
    # A removed job, or one made in code, matches only with the same name and request.
    pair(_SAME[1], {row.id: row.definition for row in stored if row.id not in before})
    _pause_possible_successors(matches, before, rows)
    _assign_keys(matches, stored, names)
    return matches


def _previous_config_jobs(
    stored: list[StoredJob], listed: list[str], names: set[str]
) -> dict[int, JobDefinition]:
    """Return the previous config's jobs by id, in order, including any that code redefined.

    `listed` holds that config's job keys, and `names` the job names in the new config.
    """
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


def _pause_possible_successors(
    matches: list[JobMatch], before: dict[int, JobDefinition], rows: dict[int, StoredJob]
) -> None:
    """Set `starts_paused` on each new job that could be a paused job after an edit."""
    names = {match.definition.name for match in matches}
    renamed = {m.old.id for m in matches if m.old and m.old.definition.name != m.definition.name}
    matched = {match.old.id for match in matches if match.old}
    vanished = before.keys() - matched
    places, urls = set(), set()
    for row_id, place in zip(before, _number_by_name(list(before.values())), strict=True):
        if rows[row_id].paused and (row_id in vanished or row_id in renamed):
            places.add(place)
            if row_id in vanished and before[row_id].name not in names:
                urls.add(before[row_id].url)
    gone = (row for row in rows.values() if row.removed and row.id not in matched)
    requests = {request_identity(row.definition) for row in gone if row.paused}
    for match, place in zip(matches, _number_by_name([m.definition for m in matches]), strict=True):
        job = match.definition
        match.starts_paused = not match.old and (
            place in places or job.url in urls or request_identity(job) in requests
        )


def _number_by_name(definitions: list[JobDefinition]) -> list[tuple[str, int]]:
    """Number the jobs that share a name: a, b, a gives (a, 0), (b, 0), (a, 1)."""
    seen: defaultdict[str, Iterator[int]] = defaultdict(count)
    return [(job.name, next(seen[job.name])) for job in definitions]


def _assign_keys(matches: list[JobMatch], stored: list[StoredJob], names: set[str]) -> None:
    """Give each job its name as its unique key, numbered if that is taken: `sync`, `sync-2`.

    `names` are the job names in the new config. A job keeps its key unless it is renamed, or
    another job has that key as its name. The key of a job that exists only in code is never taken.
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
