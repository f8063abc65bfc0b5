"""The one sentence that says why a pair scores as it does: its largest terms, with names."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from tiefinder.model.explain.shared_evidence import Witnesses
from tiefinder.model.explain.terms import ACTIVITY, CHAINS, COMMON, SIMILAR, split_term
from tiefinder.model.explain.wording import plain, shared_attributes, split_key, wording_of
from tiefinder.model.features.evidence import (
    ALIKE,
    ATTRIBUTES,
    GROUP,
    OTHER_TIE,
    POSITION,
    RECENCY,
    STRENGTH,
    TIES,
    WIDER,
    Measures,
)
from tiefinder.model.features.neighbourhood_kernel import OUT_OF_REACH
from tiefinder.model.sparse.overlap import Overlap

MOST_CLAUSES = 3
# After the first clause, a term must add this much to the log-odds to be mentioned.
WORTH_MENTIONING = 0.5
# Below this Jaccard likeness, nobody would call two people's ties similar.
LEAST_LIKENESS = 0.15
NO_REASON = "Nothing in the recorded data points to this tie."


class Reasons:
    def __init__(self, witnesses: Witnesses, pairs: np.ndarray, measures: Measures) -> None:
        self._witnesses, self._pairs, self._measures = witnesses, pairs, measures
        self._evidence, self._names = witnesses.evidence, witnesses.network.names
        self._to_groups = self._evidence.two_sided
        self._contacts = witnesses.contacts(pairs) if self._evidence.wider else None

    def sentences(self, terms: dict[str, np.ndarray]) -> list[str]:
        sizes = self._tellable(terms)
        table = np.array(list(sizes.values()))
        order = np.argsort(-table, axis=0, kind="stable")[:MOST_CLAUSES]
        least = np.array([0, *[WORTH_MENTIONING] * (len(order) - 1)])
        told = np.take_along_axis(table, order, axis=0) > least[:, None]
        clauses = np.full(order.shape, "", object)
        for number, term in enumerate(sizes):
            places, rows = np.nonzero(told & (order == number))
            if len(rows):
                clauses[places, rows] = self._clauses(term, rows)
        texts = ("; ".join(filter(None, parts)) for parts in zip(*clauses.tolist(), strict=True))
        return [f"{text[0].upper()}{text[1:]}." if text else NO_REASON for text in texts]

    def _tellable(self, terms: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        """What each clause would account for, or 0 where it has nothing to show.

        The absence of a thing can raise a score, but is no reason. A clause also answers for the terms
        that rest on what it names: chains and likeness run through the ties in common, for one.
        """
        of = defaultdict(lambda: np.zeros(len(self._pairs)), terms)
        sizes = self._of_ties(of) | self._of_other_evidence(of)
        # These name nobody, so they are told only where they outweigh all that does.
        best = np.max(list(sizes.values()), axis=0)
        sizes[ACTIVITY] = of[ACTIVITY] * (of[ACTIVITY] > best) * (self._measures[TIES, "degree high"] > 0)
        sizes[POSITION] = of[POSITION] * (of[POSITION] > best) * (self._measures[POSITION, "apart"] == 0)
        return sizes

    def _of_ties(self, of: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        common = self._measures[TIES, "common"] > 0
        similar = self._measures[TIES, "likest high"] >= LEAST_LIKENESS
        joined = self._measures[TIES, "distance"] < OUT_OF_REACH
        indirect = of[CHAINS] + of[SIMILAR]
        direct = indirect + of[COMMON] + of[STRENGTH] + of[RECENCY]
        return {
            COMMON: direct * common,
            SIMILAR: np.where(common, np.minimum(of[SIMILAR], direct), indirect) * similar,
            CHAINS: indirect * (joined & ~common & ~similar),
        }

    def _of_other_evidence(self, of: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        measures, sizes = self._measures, {}
        for source in self._evidence.other_ties:
            if source.startswith(OTHER_TIE):
                sizes[source] = (of[source] + of[WIDER]) * (measures[source, "strength"] > 0)
        sizes |= self._of_groups(of)
        if ATTRIBUTES in self._evidence.holdings:
            sizes[ATTRIBUTES] = of[ATTRIBUTES] * (measures[ATTRIBUTES, "product"] > 0)
        if self._contacts is not None:
            distance = measures[WIDER, "distance"]
            shorter = (distance > 2) & (distance < measures[TIES, "distance"])
            sizes[WIDER] = of[WIDER] * (shorter | (self._contacts.count > measures[TIES, "common"]))
        return sizes

    def _of_groups(self, of: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        """A relation is told once, by whichever sort of its groups says most."""
        relations: dict[str, list[str]] = defaultdict(list)
        for source in self._evidence.holdings:
            if source.startswith(GROUP):
                relations[split_key(source)[0]].append(source)
        sizes: dict[str, np.ndarray] = {}
        for sorts in relations.values():
            table = np.array([(of[s] + of[WIDER]) * (self._measures[s, "product"] > 0) for s in sorts])
            best = table.argmax(axis=0)
            sizes |= {source: table[row] * (best == row) for row, source in enumerate(sorts)}
        return sizes

    def _clauses(self, term: str, rows: np.ndarray) -> list[str]:
        own = {
            COMMON: self._common, SIMILAR: self._similar, CHAINS: self._chains, WIDER: self._wider,
            ACTIVITY: self._activity, ATTRIBUTES: self._attributes,
        }  # fmt: skip
        if term in own:
            return own[term](rows)
        if term == POSITION:
            return ["they have a similar place in the network as a whole"] * len(rows)
        prefix, name = split_term(term)
        if prefix == GROUP:
            return self._groups(name, rows)
        return [f"they already have a tie of another kind ({plain(name)})"] * len(rows)

    def _common(self, rows: np.ndarray) -> list[str]:
        return [
            f"they have {count} ties in common, including {listed}"
            if count > 2
            else f"both are tied to {listed}"
            for count, listed in _named(self._witnesses.common_ties(self._pairs[rows]), self._names)
        ]

    def _similar(self, rows: np.ndarray) -> list[str]:
        ends, likest = (self._measures[ALIKE, part][rows].tolist() for part in ("end", "likest"))
        others, name = (self._pairs[rows].sum(axis=1) - ends).tolist(), self._witnesses.name
        if not self._to_groups:
            names = self._names
            found = zip(ends, likest, others, strict=True)
            return [
                f"the ties of {names[end]} resemble those of {names[like]}, who is tied to {names[other]}"
                for end, like, other in found
            ]
        return [
            f"they share other groups with {name(like)}, one of its members"
            if like < self._evidence.people
            else f"they are linked to {name(like)}, which shares members with it"
            for like in likest
        ]

    def _chains(self, rows: np.ndarray) -> list[str]:
        links = "memberships" if self._to_groups else "ties"
        return [
            f"a chain of {steps:.0f} {links} joins them"
            for steps in self._measures[TIES, "distance"][rows].tolist()
        ]

    def _wider(self, rows: np.ndarray) -> list[str]:
        assert self._contacts is not None
        shared = _named(Overlap(*(part[rows] for part in self._contacts)), self._names)
        few, many = (
            "across all kinds of tie, both are tied to {1}",
            "across all kinds of tie they have {} people in common, including {}",
        )
        if self._to_groups:
            few, many = (
                "among its members they are tied to {1}",
                "they are tied to {} of its members, including {}",
            )
        return [
            (many if count > 2 else few).format(count, listed)
            if count
            else f"other ties and groups join them in {steps:.0f} steps"
            for (count, listed), steps in zip(
                shared, self._measures[WIDER, "distance"][rows].tolist(), strict=True
            )
        ]

    def _activity(self, rows: np.ndarray) -> list[str]:
        text = (
            "mainly their number of groups ({}) and its number of members ({})"
            if self._to_groups
            else "mainly how many ties each has ({} and {})"
        )
        return [
            f"the score reflects {text.format(*both)}"
            for both in self._evidence.graph.degrees(self._pairs[rows]).tolist()
        ]

    def _attributes(self, rows: np.ndarray) -> list[str]:
        overlap = self._evidence.holdings[ATTRIBUTES].overlap(self._pairs[rows])
        share = "they and its members share" if self._to_groups else "they share"
        return [
            f"{share} {count} attributes, including {listed}" if count > 2 else f"{share} {listed}"
            for count, listed in _named(overlap, self._witnesses.attribute_names, shared_attributes)
        ]

    def _groups(self, relation: str, rows: np.ndarray) -> list[str]:
        overlap = self._evidence.holdings[GROUP + relation].overlap(self._pairs[rows])
        verb, things, ending = wording_of(relation)
        return [
            f"both {verb} the same {count} {things}{ending}, including {listed}"
            if count > 2
            else f"both {verb} {listed}{ending}"
            for count, listed in _named(overlap, self._witnesses.network.groups[relation].names)
        ]


def _named(
    overlap: Overlap, names: Sequence[str], listing: Callable[[list[str]], str] = " and ".join
) -> list[tuple[int, str]]:
    """How many things each pair shares, and the names of the rarest two."""
    return [
        (count, listing([f"{names[first]}", f"{names[second]}"][:count]))
        for count, first, second in zip(
            overlap.count.astype(int).tolist(), *overlap.rarest.T.tolist(), strict=True
        )
    ]
