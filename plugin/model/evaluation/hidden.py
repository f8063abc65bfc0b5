"""Hide a tenth of the facts, learn from the rest, and see how many of the lost ties come back."""

from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from tiefinder.errors import InputError
from tiefinder.model.evaluation.restating import giveaways, restatements
from tiefinder.model.evaluation.result import Evaluation
from tiefinder.model.evaluation.summary import summarise
from tiefinder.model.evaluation.trial import Trial, Truth, run_trial
from tiefinder.model.hiding import HIDDEN_SHARE
from tiefinder.model.holdout import enough_facts
from tiefinder.model.network import Network, Target
from tiefinder.model.sparse.threads import side_by_side
from tiefinder.model.tie_model import LEAST_FACTS, TieModel
from tiefinder.progress import track

PARTS = round(1 / HIDDEN_SHARE)


def evaluate_hidden(network: Network, target: Target, folds: int = 5, seed: int = 0) -> Evaluation:
    """Each fold hides a different tenth."""
    if not 1 <= folds <= PARTS:
        raise InputError(f"folds must be from 1 to {PARTS}, as each hides a different tenth; got {folds}")
    facts, rng = enough_facts(network, target, LEAST_FACTS + 2, "test on"), np.random.default_rng(seed)
    parts = np.array_split(rng.permutation(len(facts)), PARTS)[:folds]
    restated = restatements(network, rng)

    def test(fold: int) -> Trial:
        visible, pairs, weights = facts.hide(parts[fold])
        model = TieModel.fit(visible, target, seed + fold, examined=False)
        trial = run_trial(model, Truth(pairs, weights, network), giveaways(restated, target), seed + fold)
        advance(1)
        return trial

    # The limit holds for the whole process, so a fit that ends must not lift it under another.
    with threadpool_limits(1, "blas"), track("Testing on hidden ties", folds) as advance:
        trials = side_by_side([partial(test, fold) for fold in range(folds)], facts.bulk)
    return summarise(trials, target, restated, _method(target, len(facts), folds))


def _method(target: Target, facts: int, folds: int) -> str:
    what = "memberships" if not target.kinds else "ties and memberships" if target.derived else "ties"
    times = "once" if folds == 1 else f"{folds} times"
    note = f"a tenth of the {facts:,} {what} was hidden at random, {times},"
    note += " and every method learnt from the rest."
    if target.derived:
        note += " Each membership took with it the ties that rest on it alone; recall and AUC count it once."
    return f"{note} Real gaps are not random, so real leads may do worse."
