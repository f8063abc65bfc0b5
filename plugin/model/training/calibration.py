"""From the examples of all rounds to curves whose sum is a calibrated log-odds."""

from dataclasses import replace

import numpy as np

from tiefinder.errors import TooLittleDataError
from tiefinder.model.features.evidence import Measures
from tiefinder.model.hiding import HIDDEN_SHARE
from tiefinder.model.network import Target
from tiefinder.model.sparse.odds import expit
from tiefinder.model.training.logistic import Dense, Examples, fit_logistic
from tiefinder.model.training.splines import AdditiveModel, SplineRegression, near

# The share of ties that the data itself is taken to lack: the first, unless the examples contradict it
# by this much log-likelihood.
LACKING_SHARES, CONTRADICTION = (HIDDEN_SHARE, 0.05, 0.02, 0.0), 4.0
# Shrinking the curves also flattens their sum. It is steepened again only as far as many facts support.
SHARPENING_PENALTY = 200.0
# Memberships of one person or one group move together, so each teaches less than a stated tie. And the best
# leads rest on so few of them that luck is part of their scores, so this share of high log-odds is doubted.
# Both hold in full once this share of the ties rests on memberships.
MEMBERSHIP_WORTH, MEMBERSHIP_DOUBT, MOSTLY_MEMBERSHIPS = 1 / 6, 0.4, 0.5


def fit_calibrated(
    rounds: list[Examples], distinct_facts: int, membership_share: float, target: Target
) -> AdditiveModel:
    examples = _joined(rounds)
    if examples.tied.all() or not examples.tied.any():
        raise TooLittleDataError(
            "there is nothing to learn from: everyone is tied to everyone, or no tie depends on any one "
            "fact; load more data, or predict another kind of tie"
        )
    caution = min(1.0, membership_share / MOSTLY_MEMBERSHIPS)
    # A fact that is hidden in several rounds, or takes many ties with it, is still one fact.
    worth = min(1.0, distinct_facts / examples.tied.sum()) * MEMBERSHIP_WORTH**caution
    far = _far_apart(examples)
    examples = replace(examples, weights=examples.weights * worth * (1 - caution * far))
    regression = SplineRegression(examples, of_memberships=target.membership is not None)
    odds = regression.fit(_ceiling(HIDDEN_SHARE))
    lacking = _lacking_share(odds, examples)
    if lacking != HIDDEN_SHARE:
        odds = regression.fit(_ceiling(lacking))
    (shift, slope), _ = _platt_scaling(odds, examples, lacking, SHARPENING_PENALTY)
    # The odds so far are of being among all that was absent in training; a score is for a tenth.
    shift += np.log(HIDDEN_SHARE / _absent(lacking))
    model = replace(regression.model(slope, shift), doubt=caution * MEMBERSHIP_DOUBT)
    if caution == 1 and (far & ~examples.tied).any():
        model = replace(model, far_factor=_far_factor(model, examples, far))
    return model.centred_on(_ordinary(examples))


def fit_known(rounds: list[Examples]) -> AdditiveModel:
    """Where every example's answer is known, the plain likelihood is calibrated already."""
    examples = _joined(rounds)
    regression = SplineRegression(examples, of_memberships=False)
    regression.fit(ceiling=1)
    return regression.model(1, 0).centred_on(_ordinary(examples))


def _far_apart(examples: Examples) -> np.ndarray:
    """The examples that memberships teach nothing by, unless that leaves too little.

    Hiding someone's only membership strands them, and would teach that whoever has no group lacks one. That
    is true of the hiding alone, and where most people have one group it would drown all else.
    """
    close = near(examples.measures)
    return ~close & ~examples.certain & (0 < examples.tied[close].sum() < close.sum())


def _far_factor(model: AdditiveModel, examples: Examples, far: np.ndarray) -> float:
    """Curves that never saw such pairs may score strangers like leads. This holds them to the share tied."""
    tied = examples.tied[far].sum() + 0.5
    share = tied / (tied + np.exp(examples.offsets[far & ~examples.tied]).sum())
    return min(1.0, float(share / expit(model.log_odds(_ordinary(examples, far))).mean()))


def _absent(lacking: float) -> float:
    return lacking + HIDDEN_SHARE * (1 - lacking)


def _ceiling(lacking: float) -> float:
    return 1 - lacking / _absent(lacking)


def _lacking_share(odds: np.ndarray, examples: Examples) -> float:
    """If a tenth is lacking, even the surest gap is a hidden tie only about half of the time.

    Where such gaps prove to be hidden ties more often, the data is more complete than that, and scores
    that allowed for a tenth would be too high.
    """
    losses = [_platt_scaling(odds, examples, share, slope_penalty=1)[1] for share in LACKING_SHARES]
    losses[0] -= CONTRADICTION
    return LACKING_SHARES[int(np.argmin(losses))]


def _platt_scaling(
    odds: np.ndarray, examples: Examples, lacking: float, slope_penalty: float
) -> tuple[np.ndarray, float]:
    design, unchanged = Dense(np.array([np.ones(len(odds)), odds])), np.array([0, 1.0])
    return fit_logistic(
        design, examples, np.diag([1e-4, slope_penalty]), unchanged, _ceiling(lacking), unchanged
    )


def _joined(rounds: list[Examples]) -> Examples:
    keys = [key for key in rounds[0].measures if all(key in other.measures for other in rounds)]
    measures = {
        key: np.concatenate([each.measures[key] for each in rounds], dtype=np.float32) for key in keys
    }
    parts = ("tied", "offsets", "weights", "certain")
    return Examples(measures, *(np.concatenate([getattr(each, part) for each in rounds]) for part in parts))


def _ordinary(examples: Examples, among: np.ndarray | bool = True) -> Measures:
    """Untied examples, evenly resampled in proportion to the number of pairs that each stands for."""
    stands_for = np.cumsum(np.exp(examples.offsets) * (among & ~examples.tied))
    chosen = np.searchsorted(stands_for, (np.arange(501) + 0.5) / 501 * stands_for[-1])
    return {key: values[chosen] for key, values in examples.measures.items()}
