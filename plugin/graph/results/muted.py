"""Who is muted. A mute is kept with the verdicts on who is who, as one whose two records are the same."""

import uuid
from collections.abc import Iterable

from tiefinder.cypher import statement
from tiefinder.graph.client.store import Run
from tiefinder.graph.results.identities import Identity, replace_identities
from tiefinder.graph.schema.layout import Layout
from tiefinder.graph.stored.aliases import stored_homes


def muted_keys(run: Run, layout: Layout) -> set[str]:
    """Those of today's nodes: a node is muted if any record merged into it is. Some may have left."""
    keys = run(statement("results/identities/muted"))[0]["keys"]
    homes = stored_homes(run) if keys and layout.own else {}
    return {homes.get(key, key) for key in keys}


def muted_nodes(run: Run, layout: Layout) -> dict[str, int]:
    """The key and node id of each that is in the graph."""
    if not (keys := muted_keys(run, layout)):
        return {}
    query = statement("results/set_aside/nodes", entity=layout.entity, key=layout.key("n"))
    return dict(zip(*run(query, keys=sorted(keys))[0], strict=True))


def last_muting(run: Run) -> str:
    """A mark that changes with every mute and undo, so that one and then the other is still a change."""
    return str(run(statement("results/identities/last_muting"))[0]["mark"])


def replace_mutes(run: Run, dropped: Iterable[Identity] = (), added: Iterable[Identity] = ()) -> None:
    replace_identities(run, dropped, added)
    run(statement("results/identities/note_muting"), mark=uuid.uuid4().hex)
