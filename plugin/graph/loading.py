"""Making the graph hold exactly what one source states.

The steps are ordered so that a load killed at any point is finished by running it again: a node names its
source before any of the source's facts reach it, and until the last of them is gone.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from tiefinder.graph.descriptions import Description
from tiefinder.graph.entities import Stored, delete_entities, find_entities, keys_of_source, write_entities
from tiefinder.graph.fact_rows import FactRows
from tiefinder.graph.facts import delete_facts, stored_facts, sync_facts
from tiefinder.graph.lock import Lock


def load_source(
    lock: Lock,
    source: str,
    descriptions: Sequence[Description],
    facts: FactRows,
    aliases: Mapping[str, str],
    reload: bool,
) -> None:
    homes = [aliases.get(each.key, each.key) for each in descriptions]
    earlier = keys_of_source(lock.store.read, source) if reload else []
    stored = find_entities(lock.store.read, list(dict.fromkeys([*homes, *earlier])))
    wanted = {key: _others(stored[key], source) if key in stored else [] for key in homes}
    for key, description in zip(homes, descriptions, strict=True):
        wanted[key].append(description)

    old_facts = stored_facts(lock, source, [stored[key].node for key in earlier])
    nodes = {key: entity.node for key, entity in stored.items()} | write_entities(lock.write, wanted, stored)
    sync_facts(lock, source, facts, np.array([nodes[key] for key in homes], dtype=np.int64), old_facts)
    _forget(lock, source, {key: stored[key] for key in earlier if key not in wanted})


def fill_in_values(lock: Lock, descriptions: Sequence[Description]) -> None:
    """Complete the nodes that the bulk importer wrote without their values."""
    wanted = {each.key: [each] for each in descriptions if each.values}
    write_entities(lock.write, wanted, find_entities(lock.store.read, list(wanted)))


def unload_source(lock: Lock, source: str) -> None:
    stored = find_entities(lock.store.read, keys_of_source(lock.store.read, source))
    nodes = [entity.node for entity in stored.values()]
    delete_facts(lock, stored_facts(lock, source, nodes)["id"].to_numpy())
    _forget(lock, source, stored)


def _forget(lock: Lock, source: str, stored: Mapping[str, Stored]) -> None:
    wanted = {key: _others(entity, source) for key, entity in stored.items()}
    spared = delete_entities(lock.write, [key for key, others in wanted.items() if not others])
    write_entities(
        lock.write, {key: others for key, others in wanted.items() if others or key in spared}, stored
    )


def _others(entity: Stored, source: str) -> list[Description]:
    return [each for each in entity.descriptions if each.source != source]
