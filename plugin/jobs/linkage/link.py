"""Scoring the pairs of records that may be one."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tiefinder.jobs.linkage.contacts import Contacts, adjacency
from tiefinder.jobs.linkage.matcher import Matcher
from tiefinder.jobs.linkage.reasons import with_reasons
from tiefinder.jobs.linkage.records import Records, Sort
from tiefinder.jobs.linkage.succession import successions
from tiefinder.model.sparse import matrices

# Pairs below this score are not returned.
LEAST = 0.1
# In each, the matches so far teach the weights, and count as shared contacts.
_ROUNDS = 7


def link(
    records: Records,
    same: Sequence[tuple[int, int]] = (),
    different: Sequence[tuple[int, int]] = (),
    listed: np.ndarray | None = None,
) -> pd.DataFrame:
    """`a` < `b`, `score`, `why`, and the lists of phrases `agreements` and `conflicts`, best first.

    Pairs that are known to be the `same` or `different` inform the rest, and are not returned. With `listed`,
    a mask of the entities of a list that is screened, only pairs with exactly one of those are returned.
    """
    ties, sources = adjacency(records), records.source_bits(listed)
    changes = successions(records)
    known = pd.DataFrame([*same, *different], columns=["a", "b"], dtype=int)
    is_same = np.arange(len(known)) < len(same)
    told = pd.concat(
        [
            changes.assign(succession=changes["log_odds"] / np.log(2)),
            known.assign(same=is_same, different=~is_same),
        ]
    )
    sorts = [sort for sort in (Sort.PERSON, Sort.ORGANIZATION) if (records.sorts == sort).sum() > 1]
    matchers = [Matcher(records, sort, ties, sources, told, listed) for sort in sorts]
    contacts, label = Contacts(ties, sources), np.arange(len(records))
    for _ in range(_ROUNDS):
        for matcher in matchers:
            matcher.improve(contacts)
            label[matcher.members] = matcher.members[matcher.clusters.label]
        contacts.regroup(label)
    found = [pd.DataFrame(columns=["a", "b", "score", "why", "agreements", "conflicts"])]
    for matcher in matchers:
        pairs, scores = matrices.keyed_pairs(matcher.clusters.keys), matcher.clusters.scores
        ends = matcher.members[pairs]
        is_wanted = (scores >= LEAST) & ~matrices.among(ends, known.to_numpy())
        if listed is not None:
            is_wanted &= listed[ends].sum(axis=1) == 1
        found.append(with_reasons(records, matcher, contacts, changes, pairs[is_wanted], scores[is_wanted]))
    linked = pd.concat(found).astype({"a": int, "b": int, "score": float})
    return linked.sort_values(["score", "a", "b"], ascending=[False, True, True], ignore_index=True)
