"""The new key of a person whose id was corrected, or is now read in another way."""

from itertools import compress

import numpy as np

from tiefinder.cypher import statement
from tiefinder.graph.keys import RELATIVE_SCOPE, internal_key, key_parts
from tiefinder.graph.store import Run
from tiefinder.jobs.ingest.loads import Load, called
from tiefinder.jobs.spellings import likely_corrected
from tiefinder.loaders.accents import composed
from tiefinder.loaders.tables import BLANK_SCOPE


def rekeyed(load: Load, key: str) -> str | None:
    """The key that an unchanged id gets in another namespace, or with its accents in one Unicode form."""
    scope, id_, *_ = key_parts(key)
    scope = BLANK_SCOPE if scope == RELATIVE_SCOPE else scope
    new = internal_key(scope, composed(id_), load.source.name, load.source.namespace)
    found = load.by_key.get(new) if new != key else None
    return new if found and called(found) == called(load.departures[key]) else None


def respelled_key(run: Run, load: Load, key: str) -> str | None:
    """The one new key that is spelt as this one was, or nearly, and has most of its ties."""
    scope, id_, *_ = key_parts(key)
    new = {other: key_parts(other) for other in load.arrivals if other not in load.departures}
    ids = {other: parts[1] for other, parts in new.items() if parts[0] == scope}
    alike = list(compress(ids, likely_corrected([id_] * len(ids), [*ids.values()])))
    facts = run(statement("load/facts_at"), keys=[key]) if alike else []
    had = {key_parts(end)[1] for _, *ends in facts for end in ends} - {id_}
    found = [other for other in alike if 2 * len(had & _tied_to(load, other)) > len(had)]
    return found[0] if len(found) == 1 else None


def _tied_to(load: Load, key: str) -> set[str]:
    tables = load.incoming.tables
    place = load.descriptions.index(load.by_key[key])
    ends = tables.relationships[["from_entity", "to_entity"]].to_numpy()
    return set(tables.entities["id"].iloc[np.unique(ends[(ends == place).any(axis=1)])])
