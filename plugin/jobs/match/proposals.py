"""From records to the pairs that are proposed, with who each end is."""

from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd

from tiefinder.graph.schema.layout import Layout
from tiefinder.jobs.linkage.link import link
from tiefinder.jobs.linkage.records import Sort
from tiefinder.jobs.match.pull import FEWER_RECORDS, KeyedRecords, Pairs
from tiefinder.loaders.vocabulary import ORGANIZATION, PERSON
from tiefinder.memory import within_memory

# Not a measured chance: a source may be wrong, so its word is proposed and not acted on.
STATED_SCORE = 0.99
STATED = "a source says sameAs"
# A longer chain of sameAs is proposed link by link.
LONGEST_CHAIN = 20


def propose(keyed: KeyedRecords) -> pd.DataFrame:
    """What `link` returns, with the pairs that a source calls the same."""
    with within_memory("Matching these records", FEWER_RECORDS):
        pairs = link(keyed.records, keyed.same, keyed.different)
    if stated := _stated(keyed):
        pairs = _with_stated(pairs, stated)
    return pairs.sort_values(["score", "a", "b"], ascending=[False, True, True], ignore_index=True)


def described(layout: Layout, keyed: KeyedRecords, pairs: pd.DataFrame) -> pd.DataFrame:
    """With all of MATCH_COLUMNS, and the node ids `start` and `end`."""
    a, b = (pairs[end].to_numpy(int) for end in "ab")
    ends = end_columns(layout, keyed, "a", a) | end_columns(layout, keyed, "b", b)
    return pairs.assign(**ends, start=keyed.nodes.nodes[a], end=keyed.nodes.nodes[b])


def end_columns(layout: Layout, keyed: KeyedRecords, end: str, entities: np.ndarray) -> dict[str, pd.Series]:
    keys, stating = [keyed.nodes.keys[at] for at in entities.tolist()], keyed.records.sources[entities]
    sources = [keyed.sources[at] for at in stating.indices.tolist()]
    columns = {
        "type": [(PERSON, ORGANIZATION)[sort] for sort in keyed.records.sorts[entities].tolist()],
        f"{end}_key": keys,
        f"{end}_id": list(map(layout.id_in, keys)),
        f"{end}_name": keyed.records.titles[entities].tolist(),
        f"{end}_sources": [sources[part] for part in map(slice, stating.indptr, stating.indptr[1:])],
    }
    return {name: pd.Series(cells, dtype=object) for name, cells in columns.items()}


def _stated(keyed: KeyedRecords) -> Pairs:
    sorts, judged = keyed.records.sorts, {*keyed.same, *keyed.different}
    chains = nx.Graph([(a, b) for a, b in keyed.stated_same if sorts[a] == sorts[b] <= Sort.ORGANIZATION])
    found = {(min(pair), max(pair)) for pair in chains.edges}
    for chain in nx.connected_components(chains):
        if len(chain) <= LONGEST_CHAIN and judged.isdisjoint(pairs := list(combinations(sorted(chain), 2))):
            found.update(pairs)
    return sorted(found - judged)


def _with_stated(pairs: pd.DataFrame, stated: Pairs) -> pd.DataFrame:
    """What the linkage found of such a pair stays, so that its conflicts are seen."""
    is_stated = pd.MultiIndex.from_frame(pairs[["a", "b"]]).isin(stated)
    found = {(row["a"], row["b"]): row for row in pairs[is_stated].to_dict("records")}
    rows = []
    for a, b in stated:
        row = found.get((a, b), {"a": a, "b": b, "score": 0, "why": "", "agreements": [], "conflicts": []})
        why = f"{STATED[0].upper()}{STATED[1:]}. {row['why']}".strip()
        score = max(STATED_SCORE, row["score"])
        rows.append(row | {"score": score, "why": why, "agreements": [STATED, *row["agreements"]]})
    return pd.concat(filter(len, [pairs[~is_stated], pd.DataFrame(rows)]), ignore_index=True)
