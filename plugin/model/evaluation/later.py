"""Learn from the past, and test on a later state: which ties came and went, and whether that was foreseen."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from tiefinder.errors import InputError
from tiefinder.model.evaluation import result
from tiefinder.model.evaluation.forecast_trial import forecast_trial
from tiefinder.model.evaluation.metrics import area_under_roc, auc
from tiefinder.model.evaluation.reach import has_links
from tiefinder.model.evaluation.restating import giveaways, restatements
from tiefinder.model.evaluation.result import TIEFINDER, Evaluation
from tiefinder.model.evaluation.summary import summarise
from tiefinder.model.evaluation.trial import Trial, Truth, run_trial
from tiefinder.model.hiding import target_adjacency
from tiefinder.model.network import Network, Target
from tiefinder.model.sparse import matrices
from tiefinder.model.tie_model import TieModel

SIGNIFICANT = 0.05
METHOD = (
    "every method learnt from the earlier state alone, and was tested on the ties that appeared since. A"
    " score assumes that a tenth of the ties are missing, so it need not match the share that appeared in"
    " this period."
)


class _Change(NamedTuple):
    """The model gets as many guesses among the `possible` pairs as there were `ties` that changed."""

    name: str
    title: str
    listing: pd.DataFrame
    ties: int
    possible: int
    auc: float

    def row(self) -> dict:
        from scipy.stats import hypergeom  # slow to import, and a test on hidden ties does without

        foreseen = int(self.listing["foreseen"].sum())
        return {
            "change": self.name,
            "ties": self.ties,
            "foreseen": foreseen,
            "expected by chance": self.ties**2 / self.possible,
            # It takes changes as independent, so it is too small where one person's ties change together.
            "p-value": float(hypergeom.sf(foreseen - 1, self.possible, self.ties, self.ties)),
            "AUC": self.auc,
        }


def evaluate_later(
    past: Network, later: Network, target: Target, seed: int = 0, horizon: float | None = None
) -> Evaluation:
    """Both networks have the same people and groups. Nothing of `later` is learnt from.

    Where they have a history, a forecast is tested too: for the `horizon`, or else for all the later time.
    """
    before, after = target_adjacency(past, target), target_adjacency(later, target)
    if not (before != after).nnz:
        raise InputError(
            "no tie appeared or vanished between the two states; choose another date or snapshot"
        )
    rng, model = np.random.default_rng(seed), TieModel.fit(past, target, seed, examined=False)
    new, restated = _pairs_of(matrices.without(after, before), target), restatements(past, rng)
    trial = run_trial(model, Truth(new, np.ones(len(new)), later), giveaways(restated, target), seed)
    summary = summarise([trial], target, restated, METHOD)
    changes = [_appeared(model, trial, new), _vanished(model, later, rng)]
    rows = [change.row() for change in changes if change.ties]
    tables = {result.FORESEEN: pd.DataFrame(rows)} if rows else {}
    tables |= {change.title: change.listing for change in changes if len(change.listing)}
    forecast, remarks = forecast_trial(past, later, model, horizon, seed)
    notes = [*summary.notes, *map(_in_words, rows), *remarks]
    return replace(summary, tables=summary.tables | forecast | tables, notes=notes)


def _pairs_of(ties: csr_array, target: Target) -> np.ndarray:
    listed = matrices.upper_pairs if target.membership is None else matrices.entries
    return listed(matrices.compact(ties)).astype(np.int64)


def _appeared(model: TieModel, trial: Trial, new: np.ndarray) -> _Change:
    scores, ranks = np.full((2, len(new)), np.nan)
    scores[trial.reached], ranks[trial.reached] = (
        each[TIEFINDER][: trial.ties] for each in (trial.scores, trial.ranks)
    )
    listing = _named(model, new).assign(
        score=scores,
        rank=pd.array(np.where(np.isfinite(ranks), ranks, np.nan), "Int64"),
        foreseen=ranks <= trial.ties,
        remark=np.where(trial.reached, "", "out of reach"),
    )
    listing = listing.sort_values(["rank", "score"], ascending=[True, False], ignore_index=True)
    return _Change("appeared", result.APPEARED, listing, trial.ties, trial.open_pairs, auc(trial, TIEFINDER))


def _vanished(model: TieModel, later: Network, rng: np.random.Generator) -> _Change:
    """The model's guesses are the earlier ties that the rest of the network supports least."""
    earlier = rng.permutation(_pairs_of(target_adjacency(model.network, model.target), model.target))
    gone = matrices.values_at(target_adjacency(later, model.target), earlier) == 0
    scores = model.score(earlier) if gone.any() else np.zeros(len(earlier))
    ranks = np.argsort(np.argsort(scores, kind="stable"))[gone] + 1
    people = earlier[gone, : 2 if model.target.membership is None else 1]
    listing = _named(model, earlier[gone]).assign(
        score=scores[gone],
        rank=ranks,
        foreseen=ranks <= len(ranks),
        remark=np.where(has_links(later)[people].all(axis=1), "", "no longer in the data"),
    )
    listing = listing.sort_values("rank", ignore_index=True)
    return _Change(
        "vanished", result.VANISHED, listing, len(ranks), len(earlier), area_under_roc(gone, -scores)
    )


def _named(model: TieModel, pairs: np.ndarray) -> pd.DataFrame:
    network, relation = model.network, model.target.membership
    others = network.names if relation is None else network.groups[relation].names
    return pd.DataFrame({"a": [network.names[a] for a in pairs[:, 0]], "b": [others[b] for b in pairs[:, 1]]})


def _in_words(row: dict) -> str:
    verdict = "more than luck explains" if row["p-value"] < SIGNIFICANT else "no more than luck explains"
    return (
        f"Of {row['ties']:,} ties that {row['change']}, {row['foreseen']:,} were foreseen, where chance would"
        f" give {row['expected by chance']:,.2f}: {verdict}."
    )
