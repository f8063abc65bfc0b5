"""The ties being predicted. One sweep measures them, and its measures make four terms."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np
from scipy.sparse import csr_array

from tiefinder.model.features.candidates import MAJOR, SPARE, Candidates, Finder
from tiefinder.model.features.chains import go_betweens
from tiefinder.model.features.neighbourhood_kernel import OUT_OF_REACH
from tiefinder.model.features.source import (
    EvidenceSource,
    Measure,
    Measured,
    OnePair,
    Values,
    naming,
    through,
)
from tiefinder.model.features.walks import Draw, along
from tiefinder.model.sparse import matrices

TIES, SIMILAR, CHAINS, ACTIVITY = "ties", "similar", "chains", "activity"
# Below this Jaccard likeness, nobody would call two people's ties similar.
LEAST_LIKENESS = 0.15


class CommonTies(EvidenceSource):
    key, order, title = TIES, 0, "Ties in common"
    measures: ClassVar = {
        "common": Measure(shrinks=2, near=True),
        "allocation": Measure(shrinks=1, prior=1),
        "jaccard": Measure(shrinks=1),
        "embedded": Measure(shrinks=2),
        "cohesion": Measure(shrinks=1),
        "friends vote": Measure(shrinks=4),
        "rivals": Measure(personal=True),
        **dict.fromkeys(("close vote", "closest vote", "likest", "reached"), Measure(SIMILAR, shrinks=1)),
        **dict.fromkeys(("alike end", "alike"), Measure(learnt=False)),
        # A person and a group have no ties in common: resource allocation takes three steps between them.
        "three steps": Measure(CHAINS, shrinks=1, prior=0.2, membership_prior=2, near=True),
        "only three steps": Measure(CHAINS, shrinks=1),
        **dict.fromkeys(("distance", "flow"), Measure(CHAINS)),
        "degree": Measure(ACTIVITY, shrinks=1),
        "degree product": Measure(ACTIVITY, shrinks=2),
        **dict.fromkeys(("clustering", "circle degree"), Measure(ACTIVITY, shrinks=1, personal=True)),
    }

    def measure(self, pairs: np.ndarray, tied: np.ndarray) -> Values:
        found, alike = self.layers.graph.measure(pairs, tied)
        common, low, high = found["common"], found["degree low"], found["degree high"]
        # Longer chains mean something else where they are all that there is.
        apart = common == 0
        return found | {
            "jaccard": common / np.maximum(low + high - common, 1),
            "degree product": low * high,
            "only three steps": found["three steps"] * apart,
            "flow low": found["flow low"] * apart,
            "flow high": found["flow high"] * apart,
            "alike end": alike[:, 0],
            "alike": alike[:, 1],
        }

    def candidates(self, finder: Finder) -> list[Candidates]:
        shared, of_similar = finder.by_allocation(self.layers.graph.ties)
        return [of_similar] if self.layers.two_sided else [(MAJOR, shared), of_similar]

    def draws(self) -> Iterator[Draw]:
        if len(ends := self.layers.graph.ties.indices):
            yield Draw(
                0.5,
                lambda rng, count: rng.choice(ends, (count, 2)),
                lambda found: found[TIES, "degree product"] * (2 / len(ends) ** 2),
            )
        yield from along(TIES, self.layers.graph, two_steps=not self.layers.two_sided)

    def detail(self, one: OnePair) -> str:
        return f"{one[TIES, 'common']:.0f} in common, {one[TIES, 'jaccard']:.0%} of their {_counted(self)}"

    def credit(self, found: Measured) -> np.ndarray:
        return found.resting_on(TIES) * _have_common(found)

    def joins(self, pairs: np.ndarray) -> np.ndarray:
        return go_betweens(self.layers.graph.ties, self.layers, pairs, longer=False)[:, 0] >= 0

    def clauses(self, found: Measured, rows: np.ndarray) -> list[str]:
        shared = self.layers.graph.people_in_common(found.pairs[rows], self.layers.people)
        return naming(shared, found.network.names, "both are tied to {}", "they have {} ties in common")


class SimilarPeople(EvidenceSource):
    key, order, title, rests_on = SIMILAR, 1, "Others with similar ties", TIES

    def detail(self, one: OnePair) -> str:
        share = min(one[TIES, "close vote high"], 1)
        return f"{share:.0%} of those most like one of them are tied to the other"

    def credit(self, found: Measured) -> np.ndarray:
        own = found.terms[SIMILAR]
        credit = np.where(
            _have_common(found), np.minimum(own, found.resting_on(TIES)), found.terms[CHAINS] + own
        )
        return credit * _are_similar(found)

    def clauses(self, found: Measured, rows: np.ndarray) -> list[str]:
        ends, likest = (found.measures[TIES, part][rows].tolist() for part in ("alike end", "alike"))
        if self.layers.two_sided:
            return [
                f"they share other groups with {found.name(like)}, one of its members"
                if like < self.layers.people
                else f"they are linked to {found.name(like)}, which shares members with it"
                for like in likest
            ]
        others, names = (found.pairs[rows].sum(axis=1) - ends).tolist(), found.network.names
        return [
            f"the ties of {names[end]} resemble those of {names[like]}, who is tied to {names[other]}"
            for end, like, other in zip(ends, likest, others, strict=True)
        ]


class Chains(EvidenceSource):
    key, order, title, rests_on = CHAINS, 2, "Chains between them", TIES
    remoteness = 2

    def detail(self, one: OnePair) -> str:
        return f"{steps_apart(one[TIES, 'distance'])}, counting only {_counted(self)}"

    def credit(self, found: Measured) -> np.ndarray:
        only_chains = ~_have_common(found) & ~_are_similar(found)
        only_chains[only_chains] = self.joins(found.pairs[only_chains])
        return (found.terms[CHAINS] + found.terms[SIMILAR]) * only_chains

    def joins(self, pairs: np.ndarray) -> np.ndarray:
        return go_betweens(self.layers.graph.ties, self.layers, pairs)[:, 1] >= 0

    def clauses(self, found: Measured, rows: np.ndarray) -> list[str]:
        links = "memberships" if self.layers.two_sided else "ties"
        chains = through(go_betweens(self.layers.graph.ties, self.layers, found.pairs[rows]), found.name)
        return [f"a chain of {steps} {links} joins them, through {names}" for steps, names in chains]


class Activity(EvidenceSource):
    key, order, title, names_nobody = ACTIVITY, 90, "How well connected each is", True

    def candidates(self, finder: Finder) -> Iterator[Candidates]:
        """In some networks the best connected are tied whether or not they share anything."""
        degrees, side = finder.degrees.astype(np.float32), int(np.sqrt(2 * SPARE * finder.size)) + 1
        people, ends = (
            low + np.argsort(-degrees[low:high], kind="stable")[:side]
            for low, high in ((0, self.layers.people), self.layers.ends)
        )
        a, b = np.repeat(people, len(ends)), np.tile(ends, len(people))
        yield SPARE, matrices.compact(csr_array((degrees[a] * degrees[b], (a, b)), shape=(len(degrees),) * 2))

    def detail(self, one: OnePair) -> str:
        return f"{one[TIES, 'degree low']:.0f} and {one[TIES, 'degree high']:.0f} {_counted(self)}"

    def credit(self, found: Measured) -> np.ndarray:
        return found.terms[ACTIVITY] * (found.measures[TIES, "degree high"] > 0)

    def clauses(self, found: Measured, rows: np.ndarray) -> list[str]:
        text = (
            "the score reflects mainly their number of groups ({}) and its number of members ({})"
            if self.layers.two_sided
            else "the score reflects mainly how many ties each has ({} and {})"
        )
        return [text.format(*both) for both in self.layers.graph.degrees(found.pairs[rows]).tolist()]


def steps_apart(distance: float) -> str:
    if distance >= OUT_OF_REACH:
        return "no short chain found"
    return "directly tied" if distance == 1 else f"{distance:.0f} steps apart"


def _counted(source: EvidenceSource) -> str:
    """A picture may show other ties too, so each figure says which it counts."""
    return "memberships" if source.layers.two_sided else "ties of the kinds predicted"


def _have_common(found: Measured) -> np.ndarray:
    return found.measures[TIES, "common"] > 0


def _are_similar(found: Measured) -> np.ndarray:
    return found.measures[TIES, "likest high"] >= LEAST_LIKENESS
