"""The named evidence for a pair, and the sentence that gives the strongest of it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from tiefinder.model import matrices
from tiefinder.model.evidence import (
    ATTRIBUTES,
    GROUP,
    OTHER_TIE,
    POSITION,
    RECENCY,
    SAME_TIME,
    STRENGTH,
    TIES,
    WIDER,
    Evidence,
    Measures,
)
from tiefinder.model.neighbourhood import OUT_OF_REACH
from tiefinder.model.network import Network, Target
from tiefinder.model.overlap import Holdings
from tiefinder.model.terms import ACTIVITY, CHAINS, COMMON, split_term

MOST_CLAUSES = 3
# After the first clause, a term must add this much to the log-odds to be mentioned.
WORTH_MENTIONING = 0.3
MOST_PATHS, LONGEST_PATH = 3, 8
NO_REASON = "Nothing in the recorded data points to this tie."


class Reasons:
    def __init__(self, network: Network, target: Target, evidence: Evidence) -> None:
        self._network, self._evidence = network, evidence
        self._groups = None if target.membership is None else network.groups[target.membership]

    @cached_property
    def _contacts(self) -> Holdings:
        """Nodes by the people whom they are tied to in any way, or (for a group) have as members."""
        evidence = self._evidence
        if evidence.wider is None and not evidence.two_sided:
            return Holdings(evidence.graph.ties, matrices.row_sizes(evidence.graph.ties))
        ties = (evidence.wider or evidence.graph).ties
        return Holdings(matrices.compact(ties[: evidence.nodes, : evidence.people]), matrices.row_sizes(ties))

    def shared_people(self, a: int, b: int) -> list[int]:
        return self._contacts.shared(a, b).tolist()

    def shared_groups(self, a: int, b: int) -> list[tuple[str, int]]:
        found = [
            (int(holdings.holders[column]), source.removeprefix(GROUP), int(column))
            for source, holdings in self._evidence.holdings.items()
            if source.startswith(GROUP)
            for column in holdings.shared(a, b)
        ]
        return [(relation, column) for _, relation, column in sorted(found)]

    def shared_attributes(self, a: int, b: int) -> list[str]:
        holdings = self._evidence.holdings.get(ATTRIBUTES)
        return [] if holdings is None else [self._attribute_names[column] for column in holdings.shared(a, b)]

    def paths(self, a: int, b: int) -> list[list[int]]:
        # Searching from `b` lets a group be an end, though never a step.
        chains = _shortest_chains(self._contacts.rows, b, a)
        return [chain[:-1] if self._groups else chain for chain in chains if len(chain) > 2]

    @cached_property
    def _attribute_names(self) -> Sequence[str]:
        names, count = self._network.attribute_names, len(self._evidence.holdings[ATTRIBUTES].holders)
        return names if len(names) else [f"attribute {column}" for column in range(count)]

    def sentences(self, pairs: np.ndarray, measures: Measures, terms: dict[str, np.ndarray]) -> list[str]:
        """For each pair, its largest terms that have something to show, largest first."""
        terms = dict(terms)
        # These weigh the same ties in common, so they are told as one.
        for term in STRENGTH, RECENCY:
            if term in terms:
                terms[COMMON] = terms.get(COMMON, 0) + terms.pop(term)
        if not terms:
            return [NO_REASON] * len(pairs)
        sizes = np.array([np.where(self._shows(term, measures), value, 0) for term, value in terms.items()])
        # What can be named and checked comes before what cannot.
        vague = np.isin(list(terms), [ACTIVITY, POSITION, CHAINS])[:, None]
        sizes[vague & (sizes < sizes[~vague[:, 0]].max(axis=0, initial=0))] = 0
        order = np.argsort(-sizes, axis=0, kind="stable")[:MOST_CLAUSES]
        told = (
            np.take_along_axis(sizes, order, axis=0)
            > np.array([0, *[WORTH_MENTIONING] * (len(order) - 1)])[:, None]
        )
        clauses = np.full(order.shape, "", object)
        for number, term in enumerate(terms):
            places, rows = np.nonzero(told & (order == number))
            if len(rows):
                clauses[places, rows] = self._clauses(
                    term, pairs[rows], lambda key, rows=rows: measures[key][rows].tolist()
                )
        texts = ("; ".join(filter(None, parts)) for parts in zip(*clauses.tolist(), strict=True))
        return [f"{text[0].upper()}{text[1:]}." if text else NO_REASON for text in texts]

    def _shows(self, term: str, measures: Measures) -> np.ndarray:
        """Whether there is anything to tell: the absence of a thing can raise a score, but is no reason."""
        if term == COMMON:
            return measures[TIES, "common"] > 0
        if term == CHAINS:
            return measures[TIES, "distance"] < OUT_OF_REACH
        if term == ACTIVITY:
            return measures[TIES, "degree high"] > 0
        if term == POSITION:
            return measures[POSITION, "apart"] == 0
        if term == WIDER:
            return measures[WIDER, "distance"] < OUT_OF_REACH
        return measures[term, "strength" if term in self._evidence.other_ties else "product"] > 0

    def _clauses(self, term: str, pairs: np.ndarray, measured) -> list[str]:
        prefix, name = split_term(term)
        evidence, names = self._evidence, self._network.names
        if term == COMMON:
            ties = Holdings(evidence.graph.ties, matrices.row_sizes(evidence.graph.ties))
            return [
                f"they are both tied to {listed}"
                if count < 3
                else f"they have {count} ties in common, including {listed}"
                for count, listed in _named(ties, pairs, names)
            ]
        if term == WIDER:
            lead = (
                "they are tied to {} of its members"
                if self._groups
                else "counting every kind of tie, they have {} in common"
            )
            return [
                f"{lead.format(count)}{', including' if count > 2 else ':'} {listed}"
                if count
                else f"other ties and groups join them in {steps:.0f} step{'s' * (steps > 1)}"
                for (count, listed), steps in zip(
                    _named(self._contacts, pairs, names), measured((WIDER, "distance")), strict=True
                )
            ]
        if term == CHAINS:
            near = (
                "people in the same groups as them belong to it"
                if self._groups
                else "people with ties like one's are tied to the other"
            )
            return [
                near if steps <= 3 else f"a chain of {steps:.0f} ties joins them"
                for steps in measured((TIES, "distance"))
            ]
        if term == ACTIVITY:
            degrees = (evidence.graph.ties.indptr[pairs + 1] - evidence.graph.ties.indptr[pairs]).tolist()
            text = (
                "they belong to {} such groups and it has {} members"
                if self._groups
                else "they have {} and {} recorded ties"
            )
            return [text.format(*both) for both in degrees]
        if term == POSITION:
            return ["they lie in the same part of the network"] * len(pairs)
        if term == ATTRIBUTES:
            lead = "they share with its members" if self._groups else "they share"
            return [
                f"{lead} {listed}{_more(count)}"
                for count, listed in _named(evidence.holdings[term], pairs, self._attribute_names)
            ]
        if prefix == GROUP:
            found = _named(evidence.holdings[term], pairs, self._network.groups[name].names)
            return [f"both are linked to {listed}{_more(count)} ({name})" for count, listed in found]
        return [
            {OTHER_TIE: f"they already have a {name} tie", SAME_TIME: f"they have a tie through {name}"}[
                prefix
            ]
        ] * len(pairs)


def _named(holdings: Holdings, pairs: np.ndarray, names: Sequence[str]) -> list[tuple[int, str]]:
    """How many things each pair shares, and the names of the rarest two."""
    overlap = holdings.overlap(pairs)
    return [
        (
            count,
            "" if first < 0 else f"{names[first]}" if second < 0 else f"{names[first]} and {names[second]}",
        )
        for count, (first, second) in zip(
            overlap.count.astype(int).tolist(), overlap.rarest.tolist(), strict=True
        )
    ]


def _more(count: int) -> str:
    return f", among {count}" if count > 2 else ""


def _shortest_chains(ties: csr_array, start: int, end: int) -> list[list[int]]:
    """A few shortest chains, each listed from `end` back to `start`."""
    came_from = np.full(ties.shape[0], -1)
    came_from[start], ring = start, np.array([start])
    last_steps = matrices.row_of(ties, end)
    came_from[end] = end
    for _ in range(LONGEST_PATH - 1):
        reached = ties[ring]
        new = came_from[reached.indices] < 0
        came_from[reached.indices[new]] = ring[matrices.entry_rows(reached)[new]]
        ring = np.unique(reached.indices[new])
        if len(arrived := last_steps[(came_from[last_steps] >= 0) & (last_steps != start)]):
            chains = [[end, int(step)] for step in arrived[:MOST_PATHS]]
            for chain in chains:
                while chain[-1] != start:
                    chain.append(int(came_from[chain[-1]]))
            return chains
    return []
