"""Who touches several subjects, and how rarely someone so well connected would by chance."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tiefinder.model.subjects.surroundings import Surroundings


class Touch(NamedTuple):
    subject: int
    # What the two share, or None where a fact joins them directly.
    through: int | None


class Toucher(NamedTuple):
    node: int
    # The natural logarithm of the tail probability.
    log_chance: float
    # How many of its touches are separate. Sharing one board with three subjects is one coincidence.
    separate: int


class Touches:
    """A node touches a subject directly, or through a group that both are joined to.

    Two groups also touch through a person whom they share. A friend of a friend is no touch.
    """

    def __init__(self, near: Surroundings) -> None:
        self._near = near
        self._subjects: list[int] = near.subjects.tolist()
        starts, ends = near.links.T
        # Sets of subjects are the bits of an integer, so a group that holds hundreds costs little more.
        bits = {subject: 1 << at for at, subject in enumerate(self._subjects)}
        beyond = dict(bits)
        onward = ~near.is_subject[starts] & ~(near.is_person[starts] & near.is_person[ends])
        for middle, subject in near.links[onward & near.is_subject[ends]].tolist():
            beyond[middle] = beyond.get(middle, 0) | bits[subject]
        # A route's width is how many others it leads to as well. A direct one has none.
        self._widths = np.where(near.is_subject, 0, np.maximum(near.degrees - 1, 1))
        self._middles = ends[near.is_subject[starts] & ~near.is_subject[ends]]
        leads_on = np.isin(ends, list(beyond)) & (onward | near.is_subject[ends])
        routes = near.links[leads_on & ~near.is_subject[starts]]
        # For each node its routes, the narrowest first: the next node, and the subjects that it reaches.
        self._routes: dict[int, list[tuple[int, int]]] = {}
        for node, middle in routes[np.lexsort((routes[:, 1], self._widths[routes[:, 1]]))].tolist():
            self._routes.setdefault(node, []).append((middle, beyond[middle]))

    def of(self, node: int) -> list[Touch]:
        """The narrowest way to each subject that the node touches, the narrowest first."""
        touches, seen = [], 0
        for middle, reached in self._routes.get(node, ()):
            through = None if self._near.is_subject[middle] else middle
            touches += [Touch(self._subjects[at], through) for at in _set_bits(reached & ~seen)]
            seen |= reached
        return touches

    def ranked(self, pairs: float, crowd: int) -> list[Toucher]:
        """Everyone who touches two or more, the least likely first. The whole graph has `pairs` joined pairs.

        By chance each of a node's d links would end at another node in proportion to that one's degree. It
        would then touch a subject by a route no wider than w with p = 1 - exp(-d V(w) / pairs), where V(w) is
        a subject's mean degree plus the widths of its routes up to w. The chance is the binomial tail of as
        many separate touches, at the width where that is least: so a shared hub takes nothing from a shared
        small company. Those whose only route joins a `crowd` are left out.
        """
        near, rows, widths = self._near, [], self._widths.tolist()
        for node, routes in self._routes.items():
            seen, separate, steps = 0, 0, []
            for middle, reached in routes:
                seen |= reached
                if seen.bit_count() > separate:
                    separate += 1
                    steps.append((node, separate, widths[middle]))
            if separate > 1:
                rows += steps[1:]
            elif seen.bit_count() > 1 and widths[routes[0][0]] + 1 < crowd:
                rows += steps
        if not rows:
            return []
        nodes, counts, limits = np.array(rows).T
        known = np.sort(self._widths[self._middles])
        beyond = np.concatenate([[0], known.cumsum()])[np.searchsorted(known, limits, side="right")]
        volumes = (near.degrees[near.subjects].sum() + beyond) / len(near.subjects)
        rates = near.degrees[nodes] * volumes / max(pairs, len(near.links) / 2)
        chances, most = np.zeros(near.size), np.zeros(near.size, int)
        np.minimum.at(chances, nodes, _log_tail(counts, len(near.subjects), rates))
        np.maximum.at(most, nodes, counts)
        nodes = np.unique(nodes)
        # Those who merely belong to one group with several subjects come last: the group stands for them.
        nodes = nodes[np.lexsort((near.degrees[nodes], chances[nodes].round(9), most[nodes] == 1))]
        return list(map(Toucher, nodes.tolist(), chances[nodes].tolist(), most[nodes].tolist()))


def _log_tail(counts: np.ndarray, trials: int, rates: np.ndarray) -> np.ndarray:
    """log P(X >= count) for X binomial with p = 1 - exp(-rate)."""
    cases, places = np.unique(counts + 1j * rates, return_inverse=True)
    counts, rates = cases.real, cases.imag
    log_hit, tails = np.log(-np.expm1(-rates)), np.full(len(cases), -np.inf)
    for hits in range(trials, 0, -1):
        ways = math.lgamma(trials + 1) - math.lgamma(hits + 1) - math.lgamma(trials - hits + 1)
        np.logaddexp(tails, ways + hits * log_hit - (trials - hits) * rates, out=tails, where=counts <= hits)
    return tails[places]


def _set_bits(bits: int) -> Iterator[int]:
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1
