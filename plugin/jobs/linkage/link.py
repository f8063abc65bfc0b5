"""Scoring the pairs of records that may be one."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tiefinder.jobs.linkage.acronyms import acronym_pairs
from tiefinder.jobs.linkage.contacts import Contacts, adjacency
from tiefinder.jobs.linkage.matcher import Matcher
from tiefinder.jobs.linkage.reasons import with_reasons
from tiefinder.jobs.linkage.records import Records, Sort
from tiefinder.jobs.linkage.succession import successions
from tiefinder.model.sparse import matrices

# Pairs below this score are not returned.
LEAST = 0.1
# In each, the matches so far teach the weights, and count as shared contacts.
_MOST_ROUNDS = 7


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
    matchers = [Matcher(records, sort, ties, sources, told, listed) for sort in _sorts_to_match(records)]
    contacts = Contacts(ties, sources)
    _settle(matchers, contacts, len(records))

    def are_open(ends: np.ndarray) -> np.ndarray:
        undecided = ~matrices.among(ends, known.to_numpy())
        return undecided if listed is None else undecided & (listed[ends].sum(axis=1) == 1)

    acronyms = acronym_pairs(records)
    found = [acronyms[are_open(acronyms[["a", "b"]].to_numpy())]]
    for matcher in matchers:
        pairs, scores = matrices.keyed_pairs(matcher.clusters.keys), matcher.clusters.scores
        is_wanted = (scores >= LEAST) & are_open(matcher.members[pairs])
        found.append(with_reasons(records, matcher, contacts, changes, pairs[is_wanted], scores[is_wanted]))
    nothing = pd.DataFrame(columns=["a", "b", "score", "why", "agreements", "conflicts"])
    linked = pd.concat([*filter(len, found)] or [nothing])[nothing.columns]
    linked = linked.astype({"a": int, "b": int, "score": float})
    linked = linked.sort_values(["score", "a", "b"], ascending=[False, True, True])
    # Two records of either sort have been compared as both.
    return linked.drop_duplicates(["a", "b"], ignore_index=True)


def _sorts_to_match(records: Records) -> list[Sort]:
    people, organizations, either = np.bincount(records.sorts, minlength=len(Sort))[: Sort.EITHER + 1]
    counts = {Sort.PERSON: people + either, Sort.ORGANIZATION: organizations and organizations + either}
    return [sort for sort, count in counts.items() if count > 1]


def _settle(matchers: list[Matcher], contacts: Contacts, count: int) -> None:
    for _ in range(_MOST_ROUNDS):
        changes, label = [matcher.improve(contacts) for matcher in matchers], np.arange(count)
        for matcher in matchers:
            moved = np.flatnonzero(matcher.clusters.label != np.arange(len(matcher.members)))
            label[matcher.members[moved]] = label[matcher.members[matcher.clusters.label[moved]]]
        contacts.regroup(label)
        if not any(changes):
            break
