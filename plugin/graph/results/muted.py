"""Who is muted. A mute is kept with the verdicts on who is who, as one whose two records are the same."""

from tiefinder.cypher import statement
from tiefinder.graph.client.store import Run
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
