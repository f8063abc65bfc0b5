"""Merging the people whom the user says are one, and parting them again."""

import uuid
from collections.abc import Iterable, Mapping
from itertools import chain

from tiefinder.cypher import statement
from tiefinder.graph.client.store import Run
from tiefinder.graph.stored.descriptions import Description, name_of
from tiefinder.graph.stored.entities import delete_entities, find_entities, with_additions, write_entities
from tiefinder.graph.stored.sources import Source, stored_sources
from tiefinder.phrases import listing
from tiefinder.progress import notice

# What this process last made of the aliases, by its mark. After a bulk merge they are slow to read.
_latest: dict[str, dict[str, str]] = {}


def last_regrouping(run: Run) -> str:
    """A mark that changes whenever records are merged or parted."""
    return str(run(statement("load/last_regrouping"))[0]["regrouped"])


def note_regrouping(run: Run, homes: Mapping[str, str]) -> None:
    """Every transaction that changes the aliases ends with this."""
    mark = uuid.uuid4().hex
    run(statement("load/note_regrouping"), mark=mark)
    _latest.clear()
    _latest[mark] = dict(homes)


def stored_homes(run: Run) -> dict[str, str]:
    known = _latest.get(last_regrouping(run)) if _latest else None
    return read_homes(run) if known is None else dict(known)


def read_homes(run: Run) -> dict[str, str]:
    """`alias_homes` of all the alias tables and all the verdicts of `same`."""
    merges = zip(*run(statement("load/merges"))[0], strict=True)
    return alias_homes(stored_sources(run).values(), merges)


def alias_homes(sources: Iterable[Source], merges: Iterable[tuple[str, str]] = ()) -> dict[str, str]:
    """For each key that gives way, the key of the node that holds it. Chains and circles end in one key.

    `merges` are further pairs, which take effect in their order after the sources' own.
    """
    parents: dict[str, str] = {}

    def home(key: str) -> str:
        while key in parents:
            key = parents[key]
        return key

    for alias, same_as in chain(sorted(pair for source in sources for pair in source.aliases), merges):
        if (old := home(alias)) != (new := home(same_as)):
            parents[old] = new
    return {key: home(key) for key in parents}


def rehome(run: Run, old: Mapping[str, str], new: Mapping[str, str]) -> None:
    """Move descriptions and facts from where the `old` aliases put them to where the `new` ones do."""
    moving = {key for key, _ in old.items() ^ new.items()}
    homes = sorted({aliases.get(key, key) for key in moving for aliases in (old, new)})
    stored = find_entities(run, homes, readers=1)
    wanted: dict[str, list[Description]] = {key: [] for key in homes}
    for entity in stored.values():
        for description in entity.descriptions:
            wanted[new.get(description.key, description.key)].append(description)
    emptied = {key: entity for key, entity in stored.items() if not wanted[key]}
    # What a user added to a node is not ours to move or delete, and an undo must find it there.
    spared = with_additions(run, emptied, readers=1)
    leaving = emptied.keys() - spared
    wanted = {key: descriptions for key, descriptions in wanted.items() if key not in leaving}
    write_entities(lambda writes: [run(query, **given) for query, given in writes], wanted, stored)
    moves = [
        {
            "id": id_,
            "start": new.get(start, start),
            "end": new.get(end, end),
            "from": start if start in new else None,
            "to": end if end in new else None,
        }
        for id_, start, end in run(statement("load/facts_at"), keys=homes)
        if start in moving or end in moving
    ]
    run(statement("load/move_facts"), moves=moves)
    delete_entities(run, sorted(leaving))
    if names := [name_of(key, stored[key].descriptions) for key in spared if stored[key].stated]:
        run(statement("load/strip_entities"), keys=spared)
        notice(f"What you added in Neo4j to {listing(names, 5)} stays on a bare node, and is not merged.")
