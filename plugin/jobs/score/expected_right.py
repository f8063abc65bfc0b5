"""How many of a list of leads to expect right, from their scores. benchmarks/gaps/ranges.py checks it."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

# The range is meant to hold the true number this often.
COVERAGE = 0.9
# The correlation between two leads of one guess, and between two of one person.
SAME_GUESS, SAME_PERSON = 0.9, 0.05
# A model errs on a whole list at once, by this standard deviation of the log-odds: where gaps are random,
# and where they are not, as in a forecast or a record made by watching.
RANDOM_GAPS_ERROR, OTHER_ERROR = 0.4, 0.9
# With few watched to learn from, it errs by this over their number. On eight networks, that error was 2.6
# with two watched, 2.3 with three, 1.4 with five and 0.9 from eight on (`benchmarks/gaps --rows few`).
ERROR_OF_ONE_WATCHED, LARGEST_ERROR = 7.0, 2.6

_DRAWS = 1000
_NORMAL = NormalDist()
_TAIL = (1 - COVERAGE) / 2
_ERRORS = [_NORMAL.inv_cdf((step + 0.5) / 21) for step in range(21)]


class Expected(NamedTuple):
    low: int
    # The sum of the scores.
    mean: float
    high: int


def model_error(at_random: bool, watched: int | None = None) -> float:
    if at_random:
        return RANDOM_GAPS_ERROR
    return min(max(ERROR_OF_ONE_WATCHED / watched, OTHER_ERROR), LARGEST_ERROR) if watched else OTHER_ERROR


def expected_right(
    scores: np.ndarray, people: np.ndarray, guesses: np.ndarray, error: float = RANDOM_GAPS_ERROR
) -> Expected:
    """For (m,) scores, with the (m, 2) numbers of their ends and (m,) those of their guesses, or -1.

    The count is a mixture, over the model's error, of betas whose variance has the two correlations.
    Unlike a normal, a beta can say "all or none", as of a list that is one guess.
    """
    rng, size, counts = np.random.default_rng(0), len(scores), []
    for deviations in _ERRORS:
        chances = _shifted(scores, error * deviations)
        spreads = np.sqrt(chances * (1 - chances))
        variance = (
            (spreads**2).sum()
            + SAME_PERSON * _products_within(people.ravel(), spreads.repeat(2))
            + (SAME_GUESS - SAME_PERSON) * _products_within(guesses[guesses >= 0], spreads[guesses >= 0])
        )
        share = np.clip(chances.mean(), 1e-9, 1 - 1e-9)
        firmness = max(share * (1 - share) * size**2 / max(variance, 1e-9) - 1, 1e-3)
        counts.append(size * rng.beta(firmness * share, firmness * (1 - share), _DRAWS))
    low, high = np.quantile(counts, [_TAIL, 1 - _TAIL]).round().astype(int).tolist()
    return Expected(low, float(scores.sum()), high)


def chance_range(score: float, error: float) -> tuple[float, float]:
    """What one lead's chance may really be, given the same error of the model."""
    shift = error * _NORMAL.inv_cdf(1 - _TAIL)
    return float(_shifted(np.array(score), -shift)), float(_shifted(np.array(score), shift))


def _shifted(scores: np.ndarray, log_odds: float) -> np.ndarray:
    raised = scores * np.exp(log_odds)
    return raised / (raised + (1 - scores))


def _products_within(sets: np.ndarray, values: np.ndarray) -> float:
    """The sum of the products of every two values in one set, both ways round."""
    return float((np.bincount(sets, values) ** 2).sum() - (values**2).sum())
