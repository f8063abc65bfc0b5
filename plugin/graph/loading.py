"""Making the graph hold exactly what one source states.

The steps are ordered so that a load killed at any point is finished by running it again: a node names its
source before any of the source's facts reach it, and until the last of them is gone.
"""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from tiefinder.graph.descriptions import Description
from tiefinder.graph.entities import (
    Stored,
    delete_entities,
    entities_at,
    find_entities,
    nodes_of_source,
    write_entities,
)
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
    old_nodes = nodes_of_source(lock.store.read, source) if reload else []
    earlier = entities_at(lock.store.read, old_nodes)
    stored = earlier | find_entities(
        lock.store.read, [key for key in dict.fromkeys(homes) if key not in earlier]
    )
    # The entities are compared while the server reads the old facts.
    with ThreadPoolExecutor(1) as pool:
        wanted = pool.submit(_wanted, source, homes, descriptions, stored)
        old_facts = stored_facts(lock, source, old_nodes)
    nodes = {key: entity.node for key, entity in stored.items()}
    nodes |= write_entities(lock.write_all, wanted.result(), stored)
    sync_facts(lock, source, facts, np.array([nodes[key] for key in homes], dtype=np.int64), old_facts)
    _forget(lock, source, {key: earlier[key] for key in sorted(earlier.keys() - set(homes))})


def fill_in_values(lock: Lock, descriptions: Sequence[Description]) -> None:
    """Complete the nodes that the bulk importer wrote without their values."""
    wanted = {each.key: [each] for each in descriptions if each.values}
    write_entities(lock.write_all, wanted, find_entities(lock.store.read, list(wanted)))


def unload_source(lock: Lock, source: str) -> None:
    nodes = nodes_of_source(lock.store.read, source)
    delete_facts(lock, stored_facts(lock, source, nodes)["id"].to_numpy())
    _forget(lock, source, entities_at(lock.store.read, nodes))


def _wanted(
    source: str, homes: Sequence[str], descriptions: Sequence[Description], stored: Mapping[str, Stored]
) -> dict[str, list[Description]]:
    """All the descriptions that each of the source's nodes is to hold, unless it holds just those already."""
    own: dict[str, list[Description]] = {}
    for key, description in zip(homes, descriptions, strict=True):
        own.setdefault(key, []).append(description)
    return {
        key: [*_others(stored[key], source), *said] if key in stored else said
        for key, said in own.items()
        if key not in stored or stored[key].stated != [each.text() for each in said]
    }


def _forget(lock: Lock, source: str, stored: Mapping[str, Stored]) -> None:
    wanted = {key: _others(entity, source) for key, entity in stored.items()}
    spared = delete_entities(lock.write, [key for key, others in wanted.items() if not others])
    write_entities(
        lock.write_all, {key: others for key, others in wanted.items() if others or key in spared}, stored
    )


def _others(entity: Stored, source: str) -> list[Description]:
    return [each for each in entity.descriptions if each.source != source]
