"""Groups that are linked, as by ownership, or through an address or agent: one source for each relation."""

from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

import numpy as np
from scipy.sparse import csr_array

from tiefinder.model.features.candidates import MINOR, Candidates, Finder
from tiefinder.model.features.chains import most_joined
from tiefinder.model.features.layers import Layers
from tiefinder.model.features.links import ChainWords, Stop, seats
from tiefinder.model.features.source import HeldSource, Measure, Measured, OnePair, Values
from tiefinder.model.features.sources.ties import ACTIVITY
from tiefinder.model.features.sources.wider import WIDER
from tiefinder.model.features.walks import Draw, by_sharing
from tiefinder.model.features.words import plain
from tiefinder.model.network import LINKED, Network, Target
from tiefinder.model.sparse import matrices
from tiefinder.model.sparse.overlap import Holdings

# What someone holds of their own groups, and of the things that are one link from those.
OWN, REACHED = 1, 0.5


class LinkedGroups(HeldSource):
    key, order, covers_groups = "linked:", 35, True
    remoteness, within = 1, WIDER
    measures: ClassVar = {"linked": Measure(prior=0.3), "amount": Measure(ACTIVITY)}

    def __init__(self, layers: Layers, key: str) -> None:
        super().__init__(layers, key)
        self.title = f"Links between their groups ({plain(self.subject)})"

    @classmethod
    def held(cls, network: Network, target: Target, ties: csr_array) -> dict[str, csr_array]:
        if not (links := network.links):
            return {}
        held, found = seats(network, links), {}
        if target.membership is not None:
            things = links.things[target.membership]
            groups = np.flatnonzero(things >= 0)
            held = np.concatenate([held, np.column_stack([network.size + groups, things[groups]])])
        groups_of = matrices.from_pairs(held, (ties.shape[0], len(links.names)))
        for relation, facts in links.facts.items():
            between = matrices.symmetric(facts.pairs, len(links.names))
            own = matrices.only(groups_of, matrices.row_sizes(between)[groups_of.indices] > 0)
            reached = matrices.pattern(own @ between) * REACHED
            found[cls.key + relation] = matrices.compact(own.maximum(reached))
        return found

    def measure(self, pairs: np.ndarray, tied: np.ndarray) -> Values:
        """Those in one group reach the same things, which says no more than that group does."""
        found, apart = super().measure(pairs, tied), self._apart(pairs)
        found |= {name: found[name] * apart for name in ("product", "jaccard")}
        return found | {"linked": found["allocation"] * apart}

    @classmethod
    def about(cls, key: str, measure: str) -> Measure:
        return Measure(learnt=False) if measure == "allocation" else super().about(key, measure)

    def candidates(self, finder: Finder) -> Iterator[Candidates]:
        rows = self.holdings.rows
        allocated = matrices.with_values(rows, rows.data / self.holdings.holders[rows.indices])
        of_ends = matrices.only(rows, matrices.entry_rows(rows) >= self.layers.ends[0])
        found, _ = finder.best(allocated, matrices.compact(of_ends.T))
        return finder.also_for_newcomers(MINOR / len(self.keys_in(self.layers)), found)

    def draws(self) -> list[Draw]:
        return [by_sharing(self.key, csr_array(self.holdings.rows.T), 1 / len(self.keys_in(self.layers)))]

    def detail(self, one: OnePair) -> str:
        return "linked, directly or through one other" if one.get((self.key, "linked")) else "none"

    def credit(self, found: Measured) -> np.ndarray:
        """A chain is long to read, so only the relation that says most is told."""
        keys = self.keys_in(self.layers)
        terms = [np.where(found.measures[key, "linked"] > 0, found.terms[key], -np.inf) for key in keys]
        told = np.argmax(terms, axis=0) == keys.index(self.key)
        told[told] = self.joins(found.pairs[told])
        return (found.terms[self.key] + found.terms[WIDER]) * told

    def joins(self, pairs: np.ndarray) -> np.ndarray:
        return self.share_one_of_few(pairs, most_joined(self.layers)) & self._apart(pairs)

    def clauses(self, found: Measured, rows: np.ndarray) -> list[str]:
        assert found.network.links
        words, chains = (
            ChainWords(found.network, found.network.links),
            self.chains(found.network, found.pairs[rows]),
        )
        return [f"a chain of records joins them: {words(chain, self.subject)}" for chain in chains]

    def chains(self, network: Network, pairs: np.ndarray) -> Iterator[list[Stop]]:
        """For (m, 2) pairs that it joins, from end to end, by the thing that the fewest others reach."""
        assert network.links
        between = matrices.symmetric(network.links.facts[self.subject].pairs, len(network.links.names))

        def way(node: int, thing: int) -> list[Stop]:
            own = matrices.row_of(self._own.rows, node)
            by = own[:0] if thing in own else np.intersect1d(own, matrices.row_of(between, thing))
            start: list[Stop] = [(None, node)] if node < network.size else []
            return start + [(LINKED, int(each)) for each in by[np.argsort(self._own.holders[by])[:1]]]

        for (a, b), thing in zip(
            pairs.tolist(), self.holdings.overlap(pairs).rarest[:, 0].tolist(), strict=True
        ):
            yield [*way(a, thing), (LINKED, thing), *reversed(way(b, thing))]

    def _apart(self, pairs: np.ndarray) -> np.ndarray:
        return np.asarray(self._own.overlap(pairs).count == 0)

    @cached_property
    def _own(self) -> Holdings:
        return Holdings.of(matrices.only(self.holdings.rows, self.holdings.rows.data == OWN))
