"""Making the graph hold exactly what one source states.

The steps are ordered so that a load killed at any point is finished by running it again: a node names its
source before any of the source's facts reach it, and until the last of them is gone.
"""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd

from tiefinder.graph.client.lock import Lock
from tiefinder.graph.load.fact_rows import FactRows, fact_rows
from tiefinder.graph.load.facts import compare_facts, parted_pairs, stored_facts, sync_facts
from tiefinder.graph.publish.losses import Losses
from tiefinder.graph.publish.withdrawal import has_leads, withdraw_leads
from tiefinder.graph.stored.descriptions import Description, name_of
from tiefinder.graph.stored.entities import (
    Stored,
    delete_entities,
    entities_of_source,
    find_entities,
    write_entities,
)
from tiefinder.loaders.vocabulary import PERSON


def load_source(
    lock: Lock,
    source: str,
    descriptions: Sequence[Description],
    facts: FactRows,
    aliases: Mapping[str, str],
    earlier: Mapping[str, Stored],
) -> None:
    """`earlier` are the nodes that the source has now."""
    homes = [aliases.get(each.key, each.key) for each in descriptions]
    stored = {**earlier} | find_entities(
        lock.store.read, [key for key in dict.fromkeys(homes) if key not in earlier]
    )
    # The entities are compared while the server reads the old facts.
    with ThreadPoolExecutor(1) as pool:
        comparing = pool.submit(_wanted, source, homes, descriptions, stored)
        old_facts = stored_facts(lock.store.read, source, [each.node for each in earlier.values()])
        changes = compare_facts(facts, old_facts)
    wanted, leaving = comparing.result(), sorted(earlier.keys() - set(homes))
    if earlier and has_leads(lock.store.read):
        parted = parted_pairs(lock.store.read, changes.gone, facts, homes)
        after = wanted | {key: _others(earlier[key], source) for key in leaving}
        withdraw_leads(lock, _losses(stored, after, parted))
    nodes = {key: entity.node for key, entity in stored.items()}
    nodes |= write_entities(lock.write_all, wanted, stored)
    sync_facts(lock, source, facts, np.array([nodes[key] for key in homes], dtype=np.int64), changes)
    _forget(lock, source, {key: earlier[key] for key in leaving})


def create_shared(lock: Lock, descriptions: Iterable[Description], aliases: Mapping[str, str]) -> None:
    """Write whole the new nodes that several new sources describe, which each would otherwise rewrite."""
    said: dict[str, list[Description]] = {}
    for each in descriptions:
        said.setdefault(aliases.get(each.key, each.key), []).append(each)
    shared = [key for key, own in said.items() if own[0].source != own[-1].source]
    stored = find_entities(lock.store.read, shared)
    write_entities(lock.write_all, {key: said[key] for key in shared if key not in stored}, {})


def fill_in_values(lock: Lock, wanted: Mapping[str, Sequence[Description]]) -> None:
    """Complete the nodes that the bulk importer wrote without their values."""
    write_entities(lock.write_all, wanted, find_entities(lock.store.read, list(wanted)))


def unload_source(lock: Lock, source: str) -> None:
    nothing = pd.DataFrame(columns=["from_entity", "to_entity", "type", "row"])
    load_source(lock, source, [], fact_rows(nothing, [], {}), {}, entities_of_source(lock.store.read, source))


def _losses(
    stored: Mapping[str, Stored], after: Mapping[str, list[Description]], parted: set[tuple[str, str]]
) -> Losses:
    """`after` has the descriptions of the nodes that will change."""
    losses = Losses({key for pair in parted for key in pair})
    for key in after.keys() & stored.keys():
        losses.add(key, stored[key].descriptions, after[key])
    said = {key: stored[key].descriptions for key in losses.keys & stored.keys()}
    people = {key for key in said if any(PERSON in each.labels for each in said[key])}
    for pair in parted:
        # A reason may cite the member who left a group, or either end of a link between two things.
        if len(members := people.intersection(pair)) < 2:
            cited = (members or said.keys() & pair) - losses.names.keys()
            losses.names |= {key: name_of(key, said[key]) for key in cited}
    return losses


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
