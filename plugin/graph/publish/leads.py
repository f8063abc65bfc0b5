"""Reading published leads."""

import pandas as pd

from tiefinder.cypher import quoted, statement
from tiefinder.graph.client.store import Store
from tiefinder.graph.publish.publish import read_between_commits
from tiefinder.graph.schema.layout import LIKELY_SAME, Layout
from tiefinder.loaders.vocabulary import kind_name


def read_leads(
    store: Store, layout: Layout, *, node: int | None, kind: str | None, job: str | None, limit: int | None
) -> pd.DataFrame:
    """The best first, without those that are likely one person. `node` keeps to one person's leads."""
    type_ = quoted(layout.prediction_type)
    start = f"MATCH ()-[p:{type_}]->()" if node is None else f"MATCH (n)-[p:{type_}]-() WHERE id(n) = $node"
    query = statement("publish/leads/read", start=start, **ends(layout))
    (columns,) = read_between_commits(
        store,
        query,
        node=node,
        likely=LIKELY_SAME,
        kind=kind and kind_name(kind),
        job=job and kind_name(job),
        limit=2**31 - 1000 if limit is None else limit,
    )
    leads = pd.DataFrame(dict(columns.items()), dtype=object if not columns["rank"] else None)
    leads["first_seen"] = pd.to_datetime(leads["first_seen"].astype("int64"), unit="s", utc=True)
    for name in ("guess", "guess_key"):
        leads[name] = pd.Series([text or None for text in columns[name]], dtype=object)
    return leads


def ends(layout: Layout) -> dict[str, str]:
    """The Cypher for the key, id and name of nodes `a` and `b`."""
    fields = {"key": layout.key, "id": layout.id, "name": layout.name}
    return {f"{node}_{field}": spell(node) for node in "ab" for field, spell in fields.items()}
