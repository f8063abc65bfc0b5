"""The pairs of records that may be one: replacing them in a single transaction, and reading them."""

import numpy as np
import pandas as pd

from tiefinder.cypher import statement
from tiefinder.graph.client.batches import batches
from tiefinder.graph.client.lock import Lock
from tiefinder.graph.client.store import Run, Store
from tiefinder.graph.publish.leads import ends
from tiefinder.graph.publish.publish import changed_nodes, commit_whole, read_between_commits
from tiefinder.graph.results.verdicts import Pair
from tiefinder.graph.schema.keys import hashed
from tiefinder.graph.schema.layout import POSSIBLY_SAME, Layout

# `type` is Person or Organization. The agreements, conflicts and sources are lists of text.
MATCH_COLUMNS = [
    *("a_id", "b_id", "score", "a_name", "b_name", "type", "why", "agreements", "conflicts"),
    *("a_sources", "b_sources", "a_key", "b_key"),
]
_PROPERTIES = ["score", "why", "agreements", "conflicts", "type", "reason"]


def publish_matches(lock: Lock, layout: Layout, matches: pd.DataFrame, state: str) -> None:
    """`matches` has MATCH_COLUMNS and the node ids `start` and `end`. `state` names the data behind them."""
    said = zip(*(matches[name].tolist() for name in ("type", "why", "agreements", "conflicts")), strict=True)
    matches = matches.assign(reason=hashed([repr(each) for each in said]).view(np.int64))
    same = ["start", "end", "score", "reason"]
    old = pd.DataFrame(dict(lock.store.read(statement("publish/matches/existing"))[0].items()))
    old = old.astype(dict.fromkeys(old, np.int64) | {"score": float})
    # Only the differences are written, so that a repeated run is a small transaction.
    paired = matches.merge(old.drop_duplicates(same), on=same, how="left")
    gone, new = old.loc[~old["id"].isin(paired["id"]), ["id"]], paired[paired["id"].isna()]

    def replace(run: Run) -> None:
        changed = changed_nodes(run, layout, new)
        created = new[~(new["start"].isin(changed) | new["end"].isin(changed))].sort_values("start")
        for step, rows in (("delete", gone), ("create", created[["start", "end", *_PROPERTIES]])):
            for part in batches("Publishing", len(rows)):
                columns = {name: rows[name].iloc[part].tolist() for name in rows}
                run(statement(f"publish/matches/{step}"), **columns)
        run(statement("publish/matches/stamp"), state=state)

    commit_whole(
        lock,
        replace,
        f"The server has too little memory to publish {len(new):,} matches in one transaction, so the "
        "earlier ones stay. Use --no-write --output FILE.",
    )


def read_matches(
    store: Store, layout: Layout, *, node: int | None = None, least: float = 0, limit: int | None = None
) -> pd.DataFrame:
    """MATCH_COLUMNS, best first. `node` keeps to one record's pairs, and `least` to that score or more."""
    query = statement("publish/matches/read", start=_start(node), **ends(layout))
    limit = 2**31 - 1000 if limit is None else limit
    (columns,) = read_between_commits(store, query, node=node, least=least, limit=limit)
    return pd.DataFrame(dict(columns.items()), dtype=object).astype({"score": float})


def read_match_scores(store: Store, layout: Layout, node: int | None = None) -> dict[Pair, float]:
    """By the keys of the two records."""
    query = statement("publish/matches/scores", start=_start(node), **ends(layout))
    ((a_keys, b_keys, scores),) = read_between_commits(store, query, node=node)
    return dict(zip(map(frozenset, zip(a_keys, b_keys, strict=True)), scores, strict=True))


def matched_state(store: Store) -> tuple[str | None, int]:
    """What the last `match` was published with, if there was one, and how many of its pairs are gone."""
    state, lost = store.read(statement("publish/matches/stamped"))[0]
    return state, lost


def intact_state(store: Store) -> str | None:
    """What the last `match` was published with, unless more than verdicts have taken from its pairs."""
    return next((state for (state,) in store.read(statement("publish/matches/all_kept"))), None)


def _start(node: int | None) -> str:
    step = f"-[p:{POSSIBLY_SAME}]-"
    return f"MATCH (){step}>()" if node is None else f"MATCH (n){step}() WHERE id(n) = $node"
