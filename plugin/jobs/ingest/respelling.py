"""Where names serve as ids, correcting a spelling changes the key. This finds the new one."""

import numpy as np

from tiefinder.cypher import statement
from tiefinder.graph.keys import is_bare_number, key_parts
from tiefinder.graph.store import Run
from tiefinder.jobs.ingest.loads import Load
from tiefinder.jobs.spellings import likely_corrected


def respelled_key(run: Run, load: Load, key: str) -> str | None:
    """The one new key that is spelt as this one was, or nearly, and has most of its ties."""
    scope, id_, *_ = key_parts(key)
    new = {other: key_parts(other) for other in load.arrivals if other not in load.departures}
    # A source that is given a namespace keeps its ids.
    same = [other for other, parts in new.items() if parts[1] == id_ and parts[0] == scope]
    if len(same) == 1 and not is_bare_number(id_):
        return same[0]
    ids = {other: parts[1] for other, parts in new.items() if parts[0] == scope}
    if not ids:
        return None
    alike = same or np.array([*ids])[likely_corrected([id_] * len(ids), [*ids.values()])].tolist()
    facts = run(statement("load/facts_at"), keys=[key]) if alike else []
    had = {key_parts(end)[1] for _, *ends in facts for end in ends} - {id_}
    found = [other for other in alike if 2 * len(had & _tied_to(load, other)) > len(had)]
    return found[0] if len(found) == 1 else None


def _tied_to(load: Load, key: str) -> set[str]:
    tables = load.incoming.tables
    place = next(at for at, each in enumerate(load.descriptions) if each.key == key)
    ends = tables.relationships[["from_entity", "to_entity"]].to_numpy()
    return set(tables.entities["id"].iloc[np.unique(ends[(ends == place).any(axis=1)])])
