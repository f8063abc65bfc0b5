"""What the network says: one person's records share more contacts and groups than two people do."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, diags_array

from tiefinder.jobs.linkage.records import Records, Sort, are_across
from tiefinder.model.sparse import matrices
from tiefinder.model.sparse.overlap import Holdings

# Nobody is found through someone with more contacts than this.
_HUB = 200
_KEYS_EACH = 12
_BEST_EACH = 10
_SAMPLE = 1500
_FEWEST_MATCHED = 50
_ROWS_AT_ONCE = 2000
# Each contact of a pair is shared at one of these rates, and else is the larger side's at one of those leans.
# One person's records, and strangers, each have a mixture of them. These are where learning starts.
_RATES = np.array([1e-6, 0.005, 0.02, 0.05, 0.1, 0.17, 0.28, 0.42, 0.65, 0.92])
_LEANS = np.array([0.5, 0.7, 0.85, 0.97])
_IN_ONE_PERSON = np.repeat([0.25, 0.05, 0.05, 0.05, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1], 4) / 4
_IN_STRANGERS = np.repeat([0.97, 0.012, 0.008, 0.004, 0.002, 0.0015, 0.001, 0.0007, 0.0005, 0.0003], 4) / 4


def adjacency(records: Records) -> csr_array:
    ends = records.facts[["a", "b"]].to_numpy(np.int64)
    return matrices.symmetric(ends[ends[:, 0] != ends[:, 1]], len(records))


def contact_keys(ties: csr_array) -> pd.DataFrame:
    """Each entity's few least connected contacts, as keys for blocking."""
    keys = pd.DataFrame({"entity": matrices.entry_rows(ties), "key": ties.indices.astype(np.int64)})
    keys["size"] = matrices.row_sizes(ties)[keys["key"]]
    keys = keys[keys["size"] > 1].sort_values("size", kind="stable")
    return keys.loc[keys.groupby("entity").cumcount() < _KEYS_EACH, ["entity", "key"]]


class Contacts:
    """Each entity's contacts, with those that are taken for one counted as one."""

    def __init__(self, ties: csr_array, sources: np.ndarray) -> None:
        """`sources` has a bit for each source of an entity."""
        self._ties, self._sources = ties, sources
        # By the sort that is matched, and by whether a pair is across sources.
        self._mixtures: dict[tuple[Sort, int], tuple[np.ndarray, np.ndarray]] = {}
        self.regroup(np.arange(len(sources)))

    def regroup(self, cluster: np.ndarray) -> None:
        ties, sources, self._cluster = self._ties, self._sources, cluster.copy()
        ends = np.column_stack([matrices.entry_rows(ties), cluster[ties.indices]])
        self._held = Holdings.of(matrices.from_pairs(ends, ties.shape))
        rows, holders = self._held.rows, self._held.holders
        # A contact counts in full unless a large part of everyone has it.
        self._worth = np.minimum(np.log((len(cluster) + 1000) / np.maximum(holders, 1)) / np.log(50), 1)
        reach = np.zeros_like(sources)
        np.bitwise_or.at(reach, cluster, sources)
        # Another source cannot share a contact whom it does not have.
        self._bridging = matrices.only(rows, reach[rows.indices] & ~sources[matrices.entry_rows(rows)] != 0)
        self._totals = np.array([rows @ self._worth, self._bridging @ self._worth])

    def weigh(self, pairs: np.ndarray, sort: Sort) -> np.ndarray:
        """Bits for (m, 2) pairs, or NaN where either has no contact to share."""
        bits = np.full(len(pairs), np.nan, np.float32)
        for across, at in self._comparable(pairs):
            likelihoods, which = _likelihoods(*self._counts(pairs[at], across))
            one, two = self._mixtures.get((sort, across), (_IN_ONE_PERSON, _IN_STRANGERS))
            bits[at] = np.log2((likelihoods @ one) / (likelihoods @ two))[which]
        return bits

    def learn(self, pairs: np.ndarray, scores: np.ndarray, members: np.ndarray, sort: Sort) -> None:
        """What one person's records share, from the pairs' scores so far, and what strangers share."""
        pairs, scores = pairs[scores > 0.01], scores[scores > 0.01]
        for across, at in self._comparable(pairs):
            likelihoods, which = _likelihoods(*self._counts(pairs[at], across))
            one = _mixture(likelihoods, np.bincount(which, scores[at]), _IN_ONE_PERSON, 20)
            two = self._strangers(members[self._totals[across, members] > 0], across)
            self._mixtures[sort, across] = one, two

    def likeliest(self, members: np.ndarray) -> np.ndarray:
        """For each of these, the few records of other sources that have most nearly the same contacts."""
        members = members[matrices.sizes_of(self._bridging, members) > 0]
        rows = self._without_hubs(self._bridging[members])
        rows = diags_array(self._totals[1, members] ** -0.5) @ rows
        found, turned = [np.zeros((0, 2), np.int64)], csr_array(rows.T)
        for start in range(0, len(members), _ROWS_AT_ONCE):
            alike = (rows[start : start + _ROWS_AT_ONCE] @ turned).tocoo()
            pairs = members[np.column_stack([alike.row + start, alike.col])]
            is_kept = are_across(self._sources, pairs) & (alike.data > 0.2)
            pairs = pairs[is_kept][np.argsort(-alike.data[is_kept], kind="stable")]
            found.append(pairs[pd.Series(pairs[:, 0]).groupby(pairs[:, 0]).cumcount() < _BEST_EACH])
        return np.concatenate(found)

    def shared(self, a: int, b: int) -> np.ndarray:
        """Rarest first."""
        return self._held.shared(a, b)

    def _comparable(self, pairs: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        is_across = are_across(self._sources, pairs)
        for across, totals in enumerate(self._totals):
            if len(at := np.flatnonzero((is_across == across) & (totals[pairs].min(axis=1) > 0))):
                yield across, at

    def _counts(self, pairs: np.ndarray, across: int) -> tuple[np.ndarray, np.ndarray]:
        """How many contacts each pair shares, and how many each side has that it might."""
        return self._held.overlap(pairs, self._worth).allocation, self._totals[across][pairs]

    def _without_hubs(self, rows: csr_array) -> csr_array:
        return matrices.only(rows, self._held.holders[rows.indices] <= _HUB)

    def _strangers(self, members: np.ndarray, across: int) -> np.ndarray:
        """Their mixture, from all the pairs of a sample. Friends share contacts too, and are among them."""
        random = np.random.default_rng(0)
        # The other pairs of someone who is matched already are strangers with little doubt.
        matched = members[np.bincount(self._cluster)[self._cluster[members]] > 1]
        sample = random.permutation(matched if len(matched) >= _FEWEST_MATCHED else members)[:_SAMPLE]
        rows = self._held.rows
        near = (self._without_hubs(rows[sample]) @ rows[members].T).tocoo()
        near_pairs = np.column_stack([sample[near.row], members[near.col]])
        # The pairs that share a contact, thinned out, and random ones that stand for all the rest.
        close = near_pairs[random.random(len(near_pairs)) < 100_000 / max(len(near_pairs), 1)]
        far = np.column_stack([random.choice(sample, 20_000), random.choice(members, 20_000)])
        far = far[~matrices.among(far, near_pairs)]
        rest = len(sample) * len(members) - len(near_pairs)
        stand_for = np.repeat(
            [len(near_pairs) / max(len(close), 1), rest / max(len(far), 1)], [len(close), len(far)]
        )
        pairs = np.concatenate([close, far])
        is_kept = (are_across(self._sources, pairs) == across) & np.not_equal(*self._cluster[pairs].T)
        likelihoods, which = _likelihoods(*self._counts(pairs[is_kept], across))
        return _mixture(likelihoods, np.bincount(which, stand_for[is_kept]), _IN_STRANGERS, 1000)


def _likelihoods(shared: np.ndarray, totals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(distinct counts, rates times leans) in proportion, and the row of each pair."""
    steps = np.rint(np.clip([shared, *(np.sort(totals).T - shared)], 0, 100_000) * 4).astype(np.int64)
    which, counts = pd.factorize(steps[0] << 40 | steps[1] << 20 | steps[2])
    both, fewer, more = ((counts >> shift & 0xFFFFF)[:, None] / 4 for shift in (40, 20, 0))
    sharing = both * np.log(_RATES) + (fewer + more) * np.log1p(-_RATES)
    lean, against = np.log(_LEANS), np.log1p(-_LEANS)
    leaning = np.logaddexp(more * lean + fewer * against, fewer * lean + more * against)
    logs = (sharing[:, :, None] + leaning[:, None, :]).reshape(len(counts), len(_IN_STRANGERS))
    return np.exp(logs - logs.max(axis=1, keepdims=True)), which


def _mixture(likelihoods: np.ndarray, pairs: np.ndarray, usual: np.ndarray, imagined: int) -> np.ndarray:
    """The share of pairs at each rate, by expectation and maximisation, with `imagined` usual pairs added."""
    shares = usual
    for _ in range(30):
        counts = shares * ((pairs / (likelihoods @ shares)) @ likelihoods) + imagined * usual
        shares = counts / counts.sum()
    return shares
