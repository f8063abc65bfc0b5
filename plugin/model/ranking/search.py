"""The search for leads: which pairs are measured, and which of those are kept."""

from collections.abc import Iterator

import numpy as np

from tiefinder.errors import InputError
from tiefinder.model.features.evidence import Evidence, Measures
from tiefinder.model.ranking.candidates import shortlist
from tiefinder.model.ranking.support import useful
from tiefinder.model.sparse import matrices
from tiefinder.model.sparse.odds import expit
from tiefinder.model.sparse.threads import spans
from tiefinder.model.training.splines import AdditiveModel
from tiefinder.progress import track

PAIRS_AT_ONCE = 1_000_000
CANDIDATES_PER_LEAD, LEAST_CANDIDATES, MOST_SPARE_CANDIDATES = 6, 30_000, 600_000


class Search:
    """For the best `limit` leads among the best `top` of either person. There may be fewer, or none."""

    def __init__(self, top: int, limit: int) -> None:
        if top < 1 or limit < 1:
            raise InputError(f"top and limit must be at least 1; got {top} and {limit}")
        self._top, self._limit = top, limit
        self._prepared: tuple[Evidence, np.ndarray, list[Measures]] | None = None

    def prepare(self, evidence: Evidence) -> None:
        """The costly part needs no curves, so it can be done while they are being fitted."""
        self._prepared = evidence, *self._candidates(evidence)

    def best(self, evidence: Evidence, curves: AdditiveModel) -> tuple[np.ndarray, np.ndarray, Measures]:
        """The (m, 2) pairs of nodes, best first, with their (m,) scores and their measures."""
        prepared, self._prepared = self._prepared, None
        nodes, parts = prepared[1:] if prepared and prepared[0] is evidence else self._candidates(evidence)
        scores = np.concatenate([expit(curves.log_odds(part)) for part in parts])
        order = np.argsort(-scores, kind="stable")
        order = order[: useful(scores[order])]
        places = _places(nodes[order])
        best = order[(places[:, 0] if evidence.two_sided else places.min(axis=1)) < self._top][: self._limit]
        measures = {key: np.concatenate([part[key] for part in parts])[best] for key in parts[0]}
        return nodes[best], scores[best], measures

    def _candidates(self, evidence: Evidence) -> tuple[np.ndarray, list[Measures]]:
        most = min(self._limit, self._top * evidence.people)
        size = max(LEAST_CANDIDATES, min(CANDIDATES_PER_LEAD * most, most + MOST_SPARE_CANDIDATES))
        nodes = matrices.distinct_pairs(shortlist(evidence, size, min(self._top, evidence.nodes)))
        return nodes, list(measured(evidence, nodes))


def measured(evidence: Evidence, nodes: np.ndarray) -> Iterator[Measures]:
    with track("Scoring pairs", len(nodes)) as advance:
        for span in spans(len(nodes), PAIRS_AT_ONCE):
            yield evidence.measure(nodes[span])
            advance(span.stop - span.start)


def _places(pairs: np.ndarray) -> np.ndarray:
    """For each end of each pair, how many earlier pairs that person is in."""
    ends = pairs.ravel()
    order, counts = matrices.stable_order(ends), np.bincount(ends)
    places = np.empty(len(ends), np.int64)
    places[order] = np.arange(len(ends)) - np.repeat(np.cumsum(counts) - counts, counts)
    return places.reshape(-1, 2)
