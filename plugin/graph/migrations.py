"""Bringing what an earlier release stored up to this schema. To change what is stored, add a step here."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from tiefinder.cypher import statement
from tiefinder.graph.client.store import Run
from tiefinder.graph.results.verdicts import judged_names
from tiefinder.graph.schema.keys import key_parts
from tiefinder.graph.schema.version import SCHEMA_VERSION
from tiefinder.graph.stored.claims import Claim, save_claims
from tiefinder.graph.stored.entities import find_entities
from tiefinder.graph.stored.series import numbered_series
from tiefinder.graph.stored.sources import save_sources, stored_sources

_PIECE = re.compile(r"part|chunk|piece|batch|page|split|shard|segment|\d\W*of\W*\d", re.IGNORECASE)


def migrate(run: Run) -> None:
    """One transaction, so a kill leaves the old schema or the new. A second command waits for the first."""
    (stored,) = run(statement("schema/hold_version"))[0]
    for version in range(stored + 1, SCHEMA_VERSION + 1):
        for step in STEPS[version]:
            step(run)
    run(statement("schema/raise_version"), version=SCHEMA_VERSION)


def _claim_keys_of_removed_people(run: Run) -> None:
    """Schema 1 kept their verdicts and aliases by key alone, and only a verdict says who they were."""
    sources = stored_sources(run).values()
    if not sources and not all(key.startswith('["') for key in judged_names(run)):
        return  # a mapped graph, whose keys are its own
    names = {key: "" for source in sources for pair in source.aliases for key in pair} | judged_names(run)
    nodes = find_entities(run, sorted(names), readers=1).values()
    present = {each.key for node in nodes for each in node.descriptions}
    claims = [
        Claim(key, [name] if name not in ("", key_parts(key)[1]) else [], [])
        for key, name in names.items()
        if key not in present
    ]
    save_claims(run, claims)


def _pin_series(run: Run) -> None:
    """In schema 1 any numbered files were periods. They stay so, unless their names call them pieces."""
    sources = stored_sources(run)
    pinned = [
        replace(sources[name], snapshot=place)
        for series in numbered_series(sources.values())
        if not series.timed and not _PIECE.search(series.names[0])
        for place, name in enumerate(series.names, 1)
    ]
    save_sources(run, pinned)


# By the schema that they lead to.
STEPS: dict[int, list[Callable[[Run], None]]] = {2: [_claim_keys_of_removed_people, _pin_series]}
