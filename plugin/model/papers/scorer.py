"""The papers' logistic regression on SVD-pt and Tpt, fitted to one state of a network."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, eye_array

from tiefinder.errors import TooLittleDataError
from tiefinder.model.features.evidence import ATTRIBUTES, POSITION, Evidence
from tiefinder.model.papers.features import TPT, LowRank, decompose, pair_features
from tiefinder.model.papers.imputation import impute_hidden
from tiefinder.model.papers.regression import Normalised, along_costs
from tiefinder.model.sparse import matrices
from tiefinder.model.sparse.overlap import Holdings
from tiefinder.model.sparse.threads import spans

MOST_TIED, UNTIED_DRAWS = 5000, 15_000
# So few that their terms stay in the processor's cache.
PAIRS_AT_ONCE = 2000


@dataclass(frozen=True)
class Scorer:
    low_rank: LowRank
    # Nodes by attributes, of 0 and 1.
    attributes: csr_array
    # One for each term of SVD-pt, then one for each attribute.
    weights: np.ndarray
    baseline: float

    @property
    def sources(self) -> list[str]:
        return [POSITION, ATTRIBUTES] if self.attributes.nnz else [POSITION]

    def terms(self, pairs: np.ndarray) -> dict[str, np.ndarray]:
        """What the SVD and the attributes each add to the log-odds of these pairs of nodes."""
        of_svd, of_attributes = np.split(self.weights, [1 + self.low_rank.left.shape[1]])
        terms = {POSITION: np.concatenate([piece @ of_svd for piece in _svd_pt(self.low_rank, pairs)])}
        if ATTRIBUTES in self.sources:
            terms[ATTRIBUTES] = Holdings.of(self.attributes).overlap(pairs, of_attributes).allocation
        return terms

    def log_odds(self, pairs: np.ndarray) -> np.ndarray:
        return self.baseline + np.sum(list(self.terms(pairs).values()), axis=0)


def fit_scorers(
    evidence: Evidence, ranks: Sequence[int], costs: Sequence[float], rng: np.random.Generator
) -> dict[int, Iterator[Scorer]]:
    """By rank, a scorer for each cost, fitted when asked for. Ties and untied pairs weigh the same in all.

    The matrix is Doi's for the West Bank: every pair is a link or not, and only self-ties are unknown.
    As in the papers, a training tie is in the matrix that describes it.
    """
    matrix = impute_hidden(evidence.graph.ties, eye_array(evidence.nodes, format="csr"))
    whole = decompose(matrix, max(ranks), int(rng.integers(2**32)), centred=True)
    holdings = evidence.holdings.get(ATTRIBUTES)
    attributes = csr_array((evidence.nodes, 0)) if holdings is None else matrices.pattern(holdings.rows)
    pairs, tied = _training_pairs(evidence, rng)
    # By column, so that the terms of a lower rank are one piece of memory.
    terms = np.asfortranarray(np.concatenate(list(_svd_pt(whole, pairs))))
    products = [Normalised.of(pair_features([TPT], pairs, whole, attributes))] if attributes.nnz else []

    def scorers(rank: int) -> Iterator[Scorer]:
        blocks = [Normalised.of(terms[:, : 1 + rank]), *products]
        for weights, intercept in along_costs(blocks, tied, costs, balanced=True):
            yield Scorer(whole.truncated(rank), attributes, weights, intercept)

    return {rank: scorers(rank) for rank in ranks}


def _svd_pt(low_rank: LowRank, pairs: np.ndarray) -> Iterator[np.ndarray]:
    """Centring rows treats the two people differently, and a score must not depend on who is named first."""
    for span in spans(len(pairs), PAIRS_AT_ONCE):
        yield (low_rank.terms(pairs[span]) + low_rank.terms(pairs[span, ::-1])) / 2


def _training_pairs(evidence: Evidence, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    tied = matrices.upper_pairs(evidence.graph.ties)
    tied = tied[rng.choice(len(tied), min(len(tied), MOST_TIED), replace=False)]
    least = [0, evidence.people * evidence.two_sided]
    drawn = matrices.distinct_pairs(rng.integers(least, [evidence.people, evidence.nodes], (UNTIED_DRAWS, 2)))
    untied = drawn[evidence.untied(drawn)]
    if not len(tied) or not len(untied):
        raise TooLittleDataError(
            "the papers' method needs both tied and untied pairs to learn from; load more data, or predict"
            " another kind of tie"
        )
    return np.concatenate([tied, untied]), np.arange(len(tied) + len(untied)) < len(tied)
