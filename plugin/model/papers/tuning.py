"""Choosing the rank and C on hidden ties, and bringing the scores back to the true rate of ties."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from tiefinder.errors import TooLittleDataError
from tiefinder.model.features.evidence import Evidence
from tiefinder.model.hiding import TargetFacts
from tiefinder.model.network import Target
from tiefinder.model.papers.scorer import Scorer, fit_scorers
from tiefinder.model.sparse.odds import expit, softplus
from tiefinder.model.training.cross_fitting import Fold
from tiefinder.model.training.negative_sampling import NegativeSampler
from tiefinder.progress import track

# Doi's two choices, and the greatest ranks that he tried. Past the first two, a rank is tried only while
# people times rank stays within FACTOR_ENTRIES.
RANKS, FACTOR_ENTRIES = (1, 9, 20, 40), 8_000_000
COSTS = (0.001, 0.03, 1.0)
MOST_HIDDEN, UNTIED_DRAWS = 5000, 20_000
# Tuning goes on until about this many facts have been hidden.
WANTED_FACTS, MOST_ROUNDS = 500, 5


class _Line(NamedTuple):
    """The straight line through the log-odds that fits the hidden ties best."""

    loss: float
    slope: float
    shift: float


def tune(
    facts: TargetFacts, rounds: list[np.ndarray], target: Target, rng: np.random.Generator
) -> Callable[[Evidence, np.random.Generator], Scorer]:
    """What fits a scorer with the setting whose calibrated scores fit the hidden ties best.

    The rank is chosen at the least cost, which is then raised for as long as that helps. A high cost with
    many attributes is by far the slowest to fit, and the likeliest to overfit.
    """
    rounds = rounds[: min(MOST_ROUNDS, -(-WANTED_FACTS // len(rounds[0])))]
    paths, answers = zip(*(_scored(Fold.of(facts, each, target, rng), rng) for each in rounds), strict=True)
    hidden, weights = map(np.hstack, zip(*answers, strict=True))
    if hidden.all() or not hidden.any():
        raise TooLittleDataError(
            "the papers' method found no hidden tie, or no untied pair, to check itself on; load more data,"
            " or predict another kind of tie"
        )
    with track("Tuning the papers' method", len(paths[0]) + len(COSTS) - 1) as advance:

        def at_next_cost(rank: int) -> _Line:
            line = _calibrate(np.concatenate([next(path[rank]) for path in paths]), hidden, weights)
            advance(1)
            return line

        lines = {rank: at_next_cost(rank) for rank in paths[0]}
        rank, cost = min(lines, key=lambda each: lines[each].loss), COSTS[0]
        for higher in COSTS[1:]:
            if (line := at_next_cost(rank)).loss >= lines[rank].loss:
                break
            lines[rank], cost = line, higher
    _, slope, shift = lines[rank]

    def fit(evidence: Evidence, rng: np.random.Generator) -> Scorer:
        (scorer,) = fit_scorers(evidence, [rank], [cost], rng)[rank]
        # From the class-weighted log-odds to those of a missing tie.
        return replace(scorer, weights=scorer.weights * slope, baseline=scorer.baseline * slope + shift)

    return fit


def _scored(
    hiding: Fold, rng: np.random.Generator
) -> tuple[dict[int, Iterator[np.ndarray]], tuple[np.ndarray, np.ndarray]]:
    """By rank, some pairs' log-odds at each cost. And which are hidden ties, and how many each stands for."""
    evidence = hiding.evidence
    ranks = [*RANKS[:2], *(rank for rank in RANKS[2:] if rank * evidence.nodes <= FACTOR_ENTRIES)]
    hidden, sampler = (
        rng.permutation(hiding.hidden)[:MOST_HIDDEN],
        NegativeSampler(evidence, UNTIED_DRAWS, rng),
    )
    untied = sampler.draw()
    untied = untied[~hiding.was_hidden(untied)]
    pairs = np.concatenate([hidden, untied])
    each_hidden = np.full(len(hidden), len(hiding.hidden) / max(len(hidden), 1))
    paths: dict[int, Iterator[np.ndarray]] = {
        rank: (scorer.log_odds(pairs) for scorer in scorers)
        for rank, scorers in fit_scorers(evidence, ranks, COSTS, rng).items()
    }
    weights = np.concatenate([each_hidden, 1 / sampler.chances(evidence.measure(untied))])
    return paths, (np.arange(len(pairs)) < len(hidden), weights)


def _calibrate(log_odds: np.ndarray, hidden: np.ndarray, weights: np.ndarray) -> _Line:
    shares = weights / weights[hidden].sum()
    # Holds the slope near 1 where the hidden ties are few, so that a handful cannot give certainty.
    pull = 1 / hidden.sum()

    def loss(line: np.ndarray) -> tuple[float, np.ndarray]:
        odds = line[0] * log_odds + line[1]
        errors = shares * (expit(odds) - hidden)
        total = shares @ (softplus(odds) - hidden * odds) + pull * (line[0] - 1) ** 2 / 2
        return total, np.array([errors @ log_odds + pull * (line[0] - 1), errors.sum()])

    # A negative slope would turn the method's ranking upside down.
    found = minimize(loss, [0, -np.log(shares[~hidden].sum())], jac=True, bounds=[(0, None), (None, None)])
    return _Line(float(found.fun), *found.x.tolist())
