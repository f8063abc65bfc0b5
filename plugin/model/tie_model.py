"""The default model: fits itself to one network, then scores, ranks and explains its pairs."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from tiefinder.errors import InputError
from tiefinder.model import storage
from tiefinder.model.explain import shared_evidence
from tiefinder.model.explain.explanation import Explanation
from tiefinder.model.explain.sentences import reasons
from tiefinder.model.explain.terms import term_values, terms_of_pair
from tiefinder.model.features.evidence import Evidence, Measures
from tiefinder.model.features.source import Measured
from tiefinder.model.holdout import Exam, enough_facts
from tiefinder.model.network import Network, Target
from tiefinder.model.ranking.search import PAIRS_AT_ONCE, Search, measured
from tiefinder.model.recording import Recording
from tiefinder.model.sparse.odds import expit
from tiefinder.model.sparse.threads import side_by_side, spans
from tiefinder.model.training.cross_fitting import round_count
from tiefinder.model.training.random_gaps import RandomGaps
from tiefinder.model.training.splines import AdditiveModel
from tiefinder.model.watching.conclusion import conclude
from tiefinder.model.watching.forgetting import Forgetting
from tiefinder.model.watching.watched_gaps import WatchedGaps
from tiefinder.progress import track

LEAST_FACTS = 10


@dataclass(frozen=True, eq=False, repr=False)
class TieModel:
    """For Target(membership=...), every pair taken or given is (person, group column)."""

    network: Network
    target: Target
    # Measured on hidden ties that the curves were not fitted to.
    quality: dict[str, Any]
    evidence: Evidence
    curves: AdditiveModel

    @property
    def recording(self) -> Recording:
        return self.evidence.recording

    @classmethod
    def fit(
        cls,
        network: Network,
        target: Target,
        seed: int = 0,
        *,
        examined: bool = True,
        search: Search | None = None,
    ) -> "TieModel":
        """Without `examined`, `quality` is empty. A `search` is begun meanwhile. No score changes."""
        facts = enough_facts(network, target, LEAST_FACTS)
        rng, recording = np.random.default_rng(seed), conclude(network, target, facts)
        gaps = (
            RandomGaps(facts, target, rng)
            if recording.chances is None
            else WatchedGaps(Forgetting(network, target, recording), round_count(facts), rng)
        )
        # Each part has random numbers of its own, so the result is the same whichever runs first.
        test_rng, whole_rng = rng.spawn(2)

        def examine() -> Callable[[AdditiveModel], dict[str, Any]]:
            test = gaps.test(test_rng)
            exam = Exam.of(test, test_rng)
            measures = test.restored(test.evidence.measure(exam.pairs))
            told = gaps.TRIAL | {"recording": recording.sentence, "assumption": recording.assumption}
            told |= {} if recording.watched is None else {"watched": int(recording.watched.sum())}
            return lambda curves: exam.quality(expit(curves.log_odds(measures))) | told

        def prepare() -> tuple[Callable[[AdditiveModel], dict[str, Any]] | None, Evidence]:
            quality_of = examine() if examined else None
            advance(1)
            evidence = Evidence.of(network, target, whole_rng, recording)
            if search:
                search.prepare(evidence)
            return quality_of, evidence

        steps = len(gaps.rounds) + 2
        # The last digits of a BLAS result depend on how many threads shared the work.
        with threadpool_limits(1, "blas"), track("Learning from hidden ties", steps) as advance:
            learnt, (quality_of, evidence) = side_by_side([lambda: gaps.learn(advance), prepare], facts.bulk)
            quality = quality_of(learnt.blind()) if quality_of else {}
        return cls(network, target, quality, evidence, learnt.curves)

    def score(self, pairs: np.ndarray) -> np.ndarray:
        """The (m,) chances that (m, 2) pairs are tied. One that already is gets the score it would if not."""
        nodes = self._nodes(pairs)
        # Nobody has a tie with themselves.
        return np.where(nodes[:, 0] == nodes[:, 1], 0, expit(self._log_odds(nodes)))

    def leads(self, top: int, limit: int) -> tuple[np.ndarray, np.ndarray]:
        """The (m, 2) pairs that `Search(top, limit)` finds, and their (m,) scores."""
        nodes, scores, _ = Search(top, limit).best(self.evidence, self.curves)
        return nodes - self._first_nodes, scores

    def leads_with_reasons(self, search: Search) -> tuple[np.ndarray, np.ndarray, list[str]]:
        nodes, scores, measures = search.best(self.evidence, self.curves)
        return nodes - self._first_nodes, scores, reasons(self._measured(nodes, measures))

    def why(self, pairs: np.ndarray) -> list[str]:
        nodes, sentences = self._nodes(pairs), []
        for span in spans(len(nodes), PAIRS_AT_ONCE):
            sentences += reasons(self._measured(nodes[span], self.evidence.measure(nodes[span])))
        return sentences

    def explain(self, a: int, b: int) -> Explanation:
        nodes = self._nodes(np.array([[a, b]]))
        a, b = nodes[0].tolist()
        if a == b:
            raise InputError(f"{self.network.names[a]} is named twice; name two different people")
        evidence, measures = self.evidence, self.evidence.measure(nodes)
        log_odds = float(self.curves.log_odds(measures)[0])
        found, shared_people = self._measured(nodes, measures), shared_evidence.shared_people(evidence, a, b)
        return Explanation(
            score=float(expit(log_odds)),
            log_odds=log_odds,
            terms=terms_of_pair(self.curves, evidence, found),
            shared_people=shared_people,
            shared_groups=shared_evidence.shared_groups(evidence, a, b),
            shared_attributes=shared_evidence.shared_attributes(evidence, self.network, a, b),
            paths=[] if shared_people else shared_evidence.paths(evidence, a, b),
            why=reasons(found)[0],
            linked=shared_evidence.linked_chains(evidence, self.network, self.target, a, b),
        )

    def save(self, folder: Path) -> None:
        storage.write(self, folder)

    @classmethod
    def load(cls, folder: Path) -> "TieModel":
        return storage.read(cls, folder)

    def _log_odds(self, nodes: np.ndarray) -> np.ndarray:
        return np.concatenate([self.curves.log_odds(part) for part in measured(self.evidence, nodes)])

    def _measured(self, nodes: np.ndarray, measures: Measures) -> Measured:
        terms = term_values(self.curves, measures)
        return Measured(self.network, self.target, nodes, measures, self.evidence.sources, terms)

    @property
    def _first_nodes(self) -> np.ndarray:
        return np.array([0, self.evidence.ends[0]])

    def _nodes(self, pairs: np.ndarray) -> np.ndarray:
        pairs = np.asarray(pairs) if len(pairs) else np.empty((0, 2), np.int64)
        if pairs.ndim != 2 or pairs.shape[1] != 2 or pairs.dtype.kind not in "iu":
            raise InputError(
                f"pairs must be whole numbers in two columns; got {pairs.dtype} of shape {pairs.shape}"
            )
        nodes = pairs.astype(np.int64) + self._first_nodes
        outside = (pairs < 0) | (nodes >= [self.evidence.people, self.evidence.nodes])
        if outside.any():
            raise InputError(f"the pair {pairs[outside.any(axis=1)][0].tolist()} is not in this network")
        return nodes
