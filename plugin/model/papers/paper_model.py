"""The papers' method as a model to publish with. Only the fit is its own: candidates, the choice of leads,
the named evidence and storage are the default model's."""

from dataclasses import dataclass, fields, replace

import numpy as np
from threadpoolctl import threadpool_limits

from tiefinder.model.explain.explanation import Explanation, Term
from tiefinder.model.features.evidence import ATTRIBUTES, POSITION, Evidence, Measures
from tiefinder.model.holdout import Exam, enough_facts
from tiefinder.model.network import Network, Target
from tiefinder.model.papers.scorer import Scorer
from tiefinder.model.papers.tuning import tune
from tiefinder.model.ranking.search import Search
from tiefinder.model.sparse.odds import expit
from tiefinder.model.tie_model import LEAST_FACTS, TieModel
from tiefinder.model.training.cross_fitting import Fold, plan_folds
from tiefinder.model.training.random_gaps import RandomGaps
from tiefinder.model.training.splines import AdditiveModel, Curve

# The name of the measures that hold the papers' terms, which are log-odds already.
PAPERS = "papers"
# A curve is straight well within its scale, and no log-odds comes near this.
STRAIGHT = 2.0**20


@dataclass(frozen=True)
class PaperEvidence(Evidence):
    scorer: Scorer

    def measure(self, pairs: np.ndarray) -> Measures:
        terms = {(source, PAPERS): values for source, values in self.scorer.terms(pairs).items()}
        return super().measure(pairs) | terms


@dataclass(frozen=True, eq=False, repr=False)
class PaperModel(TieModel):
    """As in the papers, and unlike the default model, a recorded tie raises its own pair's score."""

    evidence: PaperEvidence

    @classmethod
    def fit(
        cls,
        network: Network,
        target: Target,
        seed: int = 0,
        *,
        examined: bool = True,
        search: Search | None = None,
    ) -> "PaperModel":
        """A `search` cannot be begun meanwhile, as the fitted terms are among its measures."""
        facts, rng = enough_facts(network, target, LEAST_FACTS), np.random.default_rng(seed)
        tested, rounds = plan_folds(facts, rng)
        with threadpool_limits(1, "blas"):
            fit_tuned, quality = tune(facts, rounds, target, rng), {}
            if examined:
                (test_rng,) = rng.spawn(1)
                test = Fold.of(facts, tested, target, test_rng)
                scorer, exam = fit_tuned(test.evidence, test_rng), Exam.of(test, test_rng)
                quality = exam.quality(expit(scorer.log_odds(exam.pairs))) | RandomGaps.TRIAL
            evidence = Evidence.of(network, target, rng)
            scorer = fit_tuned(evidence, rng)
        shared = {field.name: getattr(evidence, field.name) for field in fields(evidence)}
        return cls(network, target, quality, PaperEvidence(**shared, scorer=scorer), _added_up(scorer))

    def _log_odds(self, nodes: np.ndarray) -> np.ndarray:
        return self.evidence.scorer.log_odds(nodes)

    def explain(self, a: int, b: int) -> Explanation:
        explanation, scorer = super().explain(a, b), self.evidence.scorer
        rank, shared = scorer.low_rank.left.shape[1], len(explanation.shared_attributes)
        wording = {
            POSITION: ("Place in the whole network", f"products of their rank-{rank} SVD factors (SVD-pt)"),
            ATTRIBUTES: ("Shared attributes", f"{shared} in common, each with a weight of its own (Tpt)"),
        }
        values = scorer.terms(self._nodes(np.array([[a, b]])))
        terms = [Term(*wording[source], float(value[0])) for source, value in values.items()]
        baseline = Term("Baseline", "a pair of whom nothing is known", scorer.baseline)
        return replace(explanation, terms=[baseline, *sorted(terms, key=lambda term: -abs(term.log_odds))])


def _added_up(scorer: Scorer) -> AdditiveModel:
    """Curves that pass the papers' terms through unchanged, and ignore every other measure."""
    curves = [
        Curve(source, PAPERS, STRAIGHT, [-1.0, 1.0], [-STRAIGHT, STRAIGHT]) for source in scorer.sources
    ]
    return AdditiveModel(scorer.baseline, curves)
