"""One test: the methods learn from what is visible, and rank the unlinked pairs."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tiefinder.model.evaluation.methods import fit_others
from tiefinder.model.evaluation.reach import Reach
from tiefinder.model.evaluation.restating import Layer
from tiefinder.model.evaluation.result import TIEFINDER
from tiefinder.model.hiding import TargetFacts, target_adjacency
from tiefinder.model.kinds.features import labels_at, ties_by_kind
from tiefinder.model.kinds.model import KindModel
from tiefinder.model.network import Network
from tiefinder.model.ranking.candidates import promising
from tiefinder.model.ranking.support import supported
from tiefinder.model.recording import Recording
from tiefinder.model.sparse import matrices
from tiefinder.model.sparse.threads import side_by_side
from tiefinder.model.tie_model import TieModel
from tiefinder.model.training.negative_sampling import NegativeSampler

# Up to this many unlinked pairs, every one is scored.
LEAST_CANDIDATES = 100_000
CANDIDATES_PER_TIE, MOST_SPARE_CANDIDATES = 6, 600_000
DRAWS = 100_000


class Truth(NamedTuple):
    """The ties to be found, their weights by fact, and a network that has them."""

    pairs: np.ndarray
    weights: np.ndarray
    network: Network
    # Where watched people were forgotten, only some pairs have a known answer.
    testable: Recording = Recording()


@dataclass(frozen=True)
class Trial:
    """Arrays with an entry for each pair judged. The ties within reach come first, in the truth's order."""

    # For each tie of the truth, whether it is within reach.
    reached: np.ndarray
    open_pairs: int
    # A tie's weight by fact; 0 for a pair that is no tie.
    credit: np.ndarray
    # How many of the unlinked pairs each one stands for.
    stands_for: np.ndarray
    # How many ties of the predicted kinds the less connected of the two has.
    fewest_ties: np.ndarray
    # By method. A rank starts at 1, and is infinite for a pair that was no candidate.
    scores: dict[str, np.ndarray]
    ranks: dict[str, np.ndarray]
    # For the ties alone: by kind, which have it; and whether the kind given was one of theirs.
    kinds: dict[str, np.ndarray]
    named_right: np.ndarray

    @property
    def ties(self) -> int:
        return int(self.reached.sum())

    @property
    def right(self) -> np.ndarray:
        return np.arange(len(self.credit)) < self.ties

    @cached_property
    def levels(self) -> dict[str, np.ndarray]:
        return {method: levels_of(scores) for method, scores in self.scores.items()}


def levels_of(scores: np.ndarray) -> np.ndarray:
    """For each score, how many distinct ones are higher."""
    return np.unique(-scores, return_inverse=True)[1]


def run_trial(model: TieModel, truth: Truth, giveaways: Collection[Layer], seed: int) -> Trial:
    rng, reach = np.random.default_rng(seed), Reach.of(model.network, model.target, truth.testable)
    reached = reach.admits(truth.pairs)
    ties = truth.pairs[reached]

    def judge() -> tuple[np.ndarray, ...]:
        pairs, stands_for, is_candidate = _pairs_to_judge(model, reach, ties, rng)
        return pairs, stands_for, is_candidate, model.score(pairs)

    (pairs, stands_for, is_candidate, own), others = side_by_side(
        [judge, lambda: fit_others(model, giveaways, seed)], TargetFacts(model.network, model.target).bulk
    )
    scores = {TIEFINDER: own} | {name: score(pairs) for name, score in others.items()}
    shuffled = rng.permutation(np.flatnonzero(is_candidate))
    return Trial(
        reached,
        reach.open_pairs,
        np.pad(truth.weights[reached], (0, len(pairs) - len(ties))),
        stands_for,
        _fewest_ties(model, pairs),
        scores,
        {name: _ranks(values, shuffled) for name, values in scores.items()},
        *_kinds(model, truth.network, ties, seed),
    )


def _pairs_to_judge(
    model: TieModel, reach: Reach, ties: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The ties, the other candidates, and a sample that stands for every remaining pair.

    Candidates are found as they are for publishing, blind to the ties. A tie that is not among them counts
    towards AUC, but can never be a lead.
    """
    evidence = replace(model.evidence, recording=reach.testable)
    first_nodes = np.array([0, evidence.ends[0]])
    size = max(LEAST_CANDIDATES, min(CANDIDATES_PER_TIE * len(ties), len(ties) + MOST_SPARE_CANDIDATES))
    candidates = promising(evidence, size, evidence.nodes) - first_nodes
    candidates = candidates[reach.admits(candidates)]

    def among(pairs: np.ndarray, others: np.ndarray) -> np.ndarray:
        # People and groups are each numbered from 0.
        return matrices.among(pairs + first_nodes, others + first_nodes)

    pairs = np.concatenate([ties, candidates[~among(candidates, ties)]])
    stands_for = np.ones(len(pairs))
    if len(pairs) < reach.open_pairs:
        sampler = NegativeSampler(evidence, DRAWS, rng)
        drawn = sampler.draw() - first_nodes
        drawn = drawn[reach.admits(drawn) & ~among(drawn, pairs)]
        pairs = np.concatenate([pairs, drawn])
        stands_for = np.append(stands_for, 1 / sampler.chances(evidence.measure(drawn + first_nodes)))
    return pairs, stands_for, among(pairs, candidates) & supported(evidence, pairs + first_nodes)


def _ranks(scores: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    """Equal scores keep the order of `candidates`, which must say nothing of who is tied."""
    ranks = np.full(len(scores), np.inf)
    ranks[candidates[np.argsort(-scores[candidates], kind="stable")]] = np.arange(1, len(candidates) + 1)
    return ranks


def _fewest_ties(model: TieModel, pairs: np.ndarray) -> np.ndarray:
    counts = matrices.row_sizes(target_adjacency(model.network, model.target))
    return counts[pairs[:, 0]] if model.target.membership is not None else counts[pairs].min(axis=1)


def _kinds(
    model: TieModel, whole: Network, ties: np.ndarray, seed: int
) -> tuple[dict[str, np.ndarray], np.ndarray]:
    namer = KindModel.fit(model.network, model.target, seed)
    labels = labels_at(ties_by_kind(whole, model.target), ties) > 0
    named = np.array(namer.likeliest(ties), str)[:, None] == np.array(namer.kinds)
    return dict(zip(namer.kinds, labels.T, strict=True)), (labels & named).any(axis=1)
