"""Merging the people whom the user says are one, and parting them again."""

from collections.abc import Iterable, Mapping

from tiefinder.cypher import statement
from tiefinder.graph.client.store import Run
from tiefinder.graph.stored.descriptions import Description
from tiefinder.graph.stored.entities import delete_entities, find_entities, write_entities
from tiefinder.graph.stored.sources import Source


def alias_homes(sources: Iterable[Source]) -> dict[str, str]:
    """For each key that gives way, the key of the node that holds it. Chains and circles end in one key."""
    parents: dict[str, str] = {}

    def home(key: str) -> str:
        while key in parents:
            key = parents[key]
        return key

    for alias, same_as in sorted(pair for source in sources for pair in source.aliases):
        if home(alias) != home(same_as):
            parents[home(alias)] = home(same_as)
    return {key: home(key) for key in parents}


def rehome(run: Run, old: Mapping[str, str], new: Mapping[str, str]) -> None:
    """Move descriptions and facts from where the `old` aliases put them to where the `new` ones do."""
    moving = {key for key in old.keys() | new.keys() if old.get(key) != new.get(key)}
    homes = sorted({aliases.get(key, key) for key in moving for aliases in (old, new)})
    stored = find_entities(run, homes, readers=1)
    wanted: dict[str, list[Description]] = {key: [] for key in homes}
    for entity in stored.values():
        for description in entity.descriptions:
            wanted[new.get(description.key, description.key)].append(description)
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
    delete_entities(run, [key for key in stored if not wanted[key]])
