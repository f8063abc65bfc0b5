"""Choosing the rank and C on hidden ties, and bringing the scores back to the true rate of ties."""

from collections.abc import Callable
from dataclasses import replace
from itertools import product

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from tiefinder.errors import TooLittleDataError
from tiefinder.model.features.evidence import Evidence
from tiefinder.model.hiding import TargetFacts
from tiefinder.model.network import Target
from tiefinder.model.papers.scorer import Scorer, fit_scorers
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


def tune(
    facts: TargetFacts, rounds: list[np.ndarray], target: Target, rng: np.random.Generator
) -> Callable[[Evidence, np.random.Generator], Scorer]:
    """What fits a scorer with the setting whose calibrated scores fit the hidden ties best."""
    rounds, trials = rounds[: min(MOST_ROUNDS, -(-WANTED_FACTS // len(rounds[0])))], []
    with track("Tuning the papers' method", len(rounds)) as advance:
        for numbers in rounds:
            trials.append(_scored(Fold.of(facts, numbers, target, rng), rng))
            advance(1)
    log_odds, hidden, weights = map(np.hstack, zip(*trials, strict=True))
    if hidden.all() or not hidden.any():
        raise TooLittleDataError(
            "the papers' method found no hidden tie, or no untied pair, to check itself on; load more data,"
            " or predict another kind of tie"
        )
    fits = zip([_calibrate(row, hidden, weights) for row in log_odds], product(RANKS, COSTS), strict=False)
    (_, slope, shift), (rank, cost) = min(fits, key=lambda fit: fit[0][0])

    def fit(evidence: Evidence, rng: np.random.Generator) -> Scorer:
        (scorer,) = fit_scorers(evidence, [rank], [cost], rng)
        # From the class-weighted log-odds to those of a missing tie.
        return replace(scorer, weights=scorer.weights * slope, baseline=scorer.baseline * slope + shift)

    return fit


def _scored(hiding: Fold, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Log-odds (settings by pairs), which pairs are hidden ties, and how many pairs each stands for."""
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
    return (
        np.array([scorer.log_odds(pairs) for scorer in fit_scorers(evidence, ranks, COSTS, rng)]),
        np.arange(len(pairs)) < len(hidden),
        np.concatenate([each_hidden, 1 / sampler.chances(evidence.measure(untied))]),
    )


def _calibrate(log_odds: np.ndarray, hidden: np.ndarray, weights: np.ndarray) -> tuple[float, float, float]:
    """The least loss of a straight line through the log-odds, and that line's slope and shift."""
    shares = weights / weights[hidden].sum()
    # Holds the slope near 1 where the hidden ties are few, so that a handful cannot give certainty.
    pull = 1 / hidden.sum()

    def loss(line: np.ndarray) -> tuple[float, np.ndarray]:
        odds = line[0] * log_odds + line[1]
        errors = shares * (expit(odds) - hidden)
        total = shares @ (np.logaddexp(0, odds) - hidden * odds) + pull * (line[0] - 1) ** 2 / 2
        return total, np.array([errors @ log_odds + pull * (line[0] - 1), errors.sum()])

    # A negative slope would turn the method's ranking upside down.
    found = minimize(loss, [0, -np.log(shares[~hidden].sum())], jac=True, bounds=[(0, None), (None, None)])
    return float(found.fun), float(found.x[0]), float(found.x[1])
