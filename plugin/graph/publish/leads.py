"""Reading published leads."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from tiefinder.cypher import quoted, statement
from tiefinder.deferred import np, pd
from tiefinder.graph.client.store import Store
from tiefinder.graph.publish.lead_table import LeadTable
from tiefinder.graph.publish.publish import read_between_commits
from tiefinder.graph.schema.layout import LIKELY_SAME, Layout
from tiefinder.loaders.vocabulary import kind_name

_ALL = 2**31 - 1000
# Seldom are more of the best leads likely one person.
_SPARE = 200
_NUMBERS = {"rank": "int64", "score": "float64", "same_person": "bool", "new": "bool", "first_seen": "int64"}


def read_leads(
    store: Store, layout: Layout, *, node: int | None, kind: str | None, job: str | None, limit: int | None
) -> pd.DataFrame:
    return read_lead_table(store, layout, node=node, kind=kind, job=job, limit=limit).frame()


def read_lead_table(
    store: Store,
    layout: Layout,
    *,
    node: int | None = None,
    kind: str | None = None,
    job: str | None = None,
    limit: int | None = None,
    above: float | None = None,
    guesses: Sequence[str] = (),
) -> LeadTable:
    """The best first, without those that are likely one person. `node` keeps to one person's leads.

    `above` keeps to higher scores, but for the leads that rest on these packed `guesses`.
    """
    type_ = quoted(layout.prediction_type)
    start = f"MATCH ()-[p:{type_}]->()" if node is None else f"MATCH (n)-[p:{type_}]-() WHERE id(n) = $node"
    query = statement("publish/leads/read", start=start, **ends(layout))
    filters = {"node": node, "kind": kind and kind_name(kind), "job": job and kind_name(job), "above": above}
    read = partial(read_between_commits, store, query, likely=LIKELY_SAME, guesses=list(guesses), **filters)
    limit = min(limit or _ALL, _ALL)
    (columns,) = read(looked_at=min(limit + _SPARE, _ALL), limit=limit)
    if len(columns["rank"]) < limit < _ALL:
        (columns,) = read(looked_at=_ALL, limit=limit)
    leads = LeadTable(
        {name: np.array(values, _NUMBERS.get(name, object)) for name, values in columns.items()}
    )
    return leads.assign(**{name: [text or None for text in columns[name]] for name in ("guess", "guess_key")})


def ends(layout: Layout) -> dict[str, str]:
    """The Cypher for the key, id and name of nodes `a` and `b`."""
    fields = {"key": layout.key, "id": layout.id, "name": layout.name}
    return {f"{node}_{field}": spell(node) for node in "ab" for field, spell in fields.items()}


def standing_ranks(store: Store, layout: Layout) -> dict[str, list[int]]:
    """By job, the ranks of the leads that are still in the graph. It is far quicker than reading them."""
    query = statement("publish/leads/ranks", predicted=quoted(layout.prediction_type))
    return {row["job"]: row["ranks"] for row in read_between_commits(store, query)}


def contested_leads(store: Store, layout: Layout) -> set[tuple[str, int]]:
    """The job and rank of each that a match flags or hides."""
    query = statement("publish/leads/contested", predicted=quoted(layout.prediction_type))
    return {(job, rank) for job, rank in store.read(query)}
