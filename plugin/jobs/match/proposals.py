"""From records to the pairs that are proposed, with who each end is."""

from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd

from tiefinder.graph.schema.layout import Layout
from tiefinder.jobs.linkage.link import link
from tiefinder.jobs.linkage.records import Sort, are_matched
from tiefinder.jobs.match.pull import FEWER_RECORDS, SORTS_BY_LABEL, KeyedRecords, Pairs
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
    types = type_column(np.minimum(keyed.records.sorts[a], keyed.records.sorts[b]))
    return pairs.assign(**ends, type=types, start=keyed.nodes.nodes[a], end=keyed.nodes.nodes[b])


def type_column(sorts: np.ndarray) -> pd.Series:
    labels = {sort.value: label for label, sort in SORTS_BY_LABEL.items()}
    return pd.Series([labels[sort] for sort in sorts.tolist()], dtype=object)


def end_columns(layout: Layout, keyed: KeyedRecords, end: str, entities: np.ndarray) -> dict[str, pd.Series]:
    keys, stating = [keyed.nodes.keys[at] for at in entities.tolist()], keyed.records.sources[entities]
    sources = [keyed.sources[at] for at in stating.indices.tolist()]
    columns = {
        f"{end}_key": keys,
        f"{end}_id": list(map(layout.id_in, keys)),
        f"{end}_name": keyed.records.titles[entities].tolist(),
        f"{end}_sources": [sources[part] for part in map(slice, stating.indptr, stating.indptr[1:])],
    }
    return {name: pd.Series(cells, dtype=object) for name, cells in columns.items()}


def _stated(keyed: KeyedRecords) -> Pairs:
    sorts, judged = keyed.records.sorts, {*keyed.same, *keyed.different}

    def may_be_one(pair: tuple[int, int]) -> bool:
        both = sorts[[*pair]]
        return all(are_matched(both)) and (both[0] == both[1] or Sort.EITHER in both)

    chains = nx.Graph(list(filter(may_be_one, keyed.stated_same)))
    found = {(min(pair), max(pair)) for pair in chains.edges}
    for chain in nx.connected_components(chains):
        if len(chain) <= LONGEST_CHAIN and judged.isdisjoint(pairs := list(combinations(sorted(chain), 2))):
            found.update(filter(may_be_one, pairs))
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
