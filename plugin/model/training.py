"""Cross-fitting: hide some facts, describe the pairs from what is left, and learn which were hidden."""

from dataclasses import dataclass, replace

import numpy as np

from tiefinder.errors import TooLittleDataError
from tiefinder.model import matrices
from tiefinder.model.additive import Additive, Examples, fit_additive, fit_logistic
from tiefinder.model.evidence import ATTRIBUTES, TIES, WIDER, Evidence
from tiefinder.model.hiding import HIDDEN_SHARE, Facts
from tiefinder.model.network import Target
from tiefinder.model.sampling import Sampler

# Rounds go on until about this many facts have been hidden.
WANTED_FACTS, MOST_ROUNDS = 12_000, 18
MOST_TIED_EXAMPLES = 40_000
DRAWS_PER_TIED, LEAST_DRAWS, MOST_DRAWS = 5, 1500, 150_000
MOST_REJECTED_EXAMPLES = 5000
# What is believed before any data: resource allocation, and a little for whatever else is shared.
PRIOR_SLOPES = {
    (TIES, "allocation"): 1.0,
    (TIES, "three steps"): 0.2,
    (WIDER, "allocation"): 0.3,
    (ATTRIBUTES, "product"): 0.2,
}


@dataclass(frozen=True)
class Round:
    """The evidence with some facts hidden, and the pairs of nodes that were lost with them."""

    evidence: Evidence
    hidden: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, facts: Facts, numbers: np.ndarray, target: Target, rng: np.random.Generator) -> "Round":
        visible, hidden, weights = facts.hide(numbers)
        if target.membership is not None:
            hidden = hidden + np.array([0, visible.size])
        return cls(Evidence.of(visible, target, rng), hidden, weights)

    def was_hidden(self, pairs: np.ndarray) -> np.ndarray:
        return matrices.values_at(matrices.from_pairs(self.hidden, self.evidence.graph.ties.shape), pairs) > 0


def plan_rounds(facts: Facts, rng: np.random.Generator) -> tuple[np.ndarray, list[np.ndarray]]:
    """The facts to test on, and those to hide in each training round, which never include them."""
    size = facts.count_of(HIDDEN_SHARE)
    tested, rest = np.split(rng.permutation(len(facts)), [size])
    wanted = min(MOST_ROUNDS, -(-WANTED_FACTS // size))
    rounds: list[np.ndarray] = []
    while len(rounds) < wanted:
        rounds += list(rng.permutation(rest)[: len(rest) // size * size].reshape(-1, size))
    return tested, rounds[:wanted]


def examples_of(hiding: Round, rng: np.random.Generator) -> Examples:
    evidence = hiding.evidence
    kept = rng.permutation(len(hiding.hidden))[:MOST_TIED_EXAMPLES]
    sampler = Sampler(evidence, int(np.clip(DRAWS_PER_TIED * len(kept), LEAST_DRAWS, MOST_DRAWS)), rng)
    rejected = matrices.upper_pairs(evidence.rejected)
    rejected = rng.permutation(rejected[evidence.untied(rejected)])[:MOST_REJECTED_EXAMPLES]
    untied = matrices.distinct_pairs(np.concatenate([sampler.draw(), rejected]))
    pairs = np.concatenate([hiding.hidden[kept], untied[~hiding.was_hidden(untied)]])
    measures = evidence.measure(pairs)
    tied = np.arange(len(pairs)) < len(kept)
    offsets = np.log(max(len(kept), 1) / max(len(hiding.hidden), 1) / sampler.chances(measures))
    weights = np.ones(len(pairs))
    if len(kept):
        weights[tied] = hiding.weights[kept] / hiding.weights[kept].mean()
    return Examples(measures, tied, offsets, weights)


def learn(rounds: list[Examples], distinct_facts: int) -> Additive:
    examples = _joined(rounds)
    if examples.tied.all() or not examples.tied.any():
        raise TooLittleDataError(
            "there is nothing to learn from: everyone is tied to everyone, or no tie depends on any one "
            "fact; load more data, or predict another kind of tie"
        )
    # A fact that is hidden in several rounds, or takes many ties with it, is still one fact.
    worth = min(1.0, distinct_facts / examples.tied.sum())
    model = fit_additive(replace(examples, weights=examples.weights * worth), PRIOR_SLOPES)
    model = _calibrated(model, replace(examples, weights=np.full(len(examples.tied), worth)))
    return model.centred_on(_ordinary(examples))


def _joined(rounds: list[Examples]) -> Examples:
    keys = [key for key in rounds[0].measures if all(key in other.measures for other in rounds)]
    return Examples(
        {key: np.concatenate([each.measures[key] for each in rounds], dtype=np.float32) for key in keys},
        *(
            np.concatenate([getattr(each, part) for each in rounds])
            for part in ("tied", "offsets", "weights")
        ),
    )


def _calibrated(model: Additive, examples: Examples) -> Additive:
    """The curves are fitted by fact, but a score is the chance of one pair: refit the level by pair."""
    odds = model.log_odds(examples.measures)
    level = replace(examples, offsets=examples.offsets + odds)
    shift = fit_logistic(np.ones((1, len(odds)), np.float32), level, np.full((1, 1), 1e-4), np.zeros(1))
    return model.rescaled(1.0, float(shift[0]))


def _ordinary(examples: Examples) -> dict[tuple[str, str], np.ndarray]:
    """Untied examples, evenly resampled in proportion to the number of pairs that each stands for."""
    stands_for = np.cumsum(np.exp(examples.offsets) * ~examples.tied)
    chosen = np.searchsorted(stands_for, (np.arange(501) + 0.5) / 501 * stands_for[-1])
    return {key: values[chosen] for key, values in examples.measures.items()}
