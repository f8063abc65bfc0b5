"""Terms that count the same links, so that one may take back what another gave. Only their sum means much."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from tiefinder.model.features.source import Measured
from tiefinder.model.features.sources.ties import TIES
from tiefinder.model.features.sources.wider import WIDER

# By a source's key, an (m,) mask of the pairs whose reason cites it.
Cited = Mapping[str, np.ndarray]


class Overlapping(NamedTuple):
    # By key, an (m,) mask of the pairs for which that term is one of these.
    members: dict[str, np.ndarray]
    # (m,): the pairs for which they are shown as one term, as some count against but the whole does not.
    joined: np.ndarray


def overlaps(found: Measured, cited: Cited) -> Iterator[Overlapping]:
    """The cited groups and other ties with the wider links, and the predicted ties with what rests on them.

    The wider links count both again. They go with the predicted ties only where the first are not cited.
    """
    nowhere = np.zeros(len(found.pairs), bool)

    def overlap(members: dict[str, np.ndarray]) -> Overlapping:
        values = np.array([found.terms[key] * mask for key, mask in members.items()])
        is_cited = np.any([cited.get(key, nowhere) & mask for key, mask in members.items()], axis=0)
        return Overlapping(members, is_cited & (values < 0).any(axis=0) & (values.sum(axis=0) >= 0))

    others = [each.key for each in found.sources if each.within == WIDER]
    is_taken = np.any([cited.get(key, nowhere) for key in (WIDER, *others)], axis=0)
    yield overlap({key: cited.get(key, nowhere) for key in others} | {WIDER: is_taken})
    ties = [TIES, *(each.key for each in found.sources if each.rests_on == TIES)]
    own, wider = found.resting_on(TIES), found.terms[WIDER]
    is_needed = ~is_taken & (own + wider >= 0) & (np.minimum(own, wider) < 0)
    yield overlap(dict.fromkeys(ties, ~nowhere) | {WIDER: is_needed})


def cited_against(found: Measured, cited: Cited) -> dict[str, np.ndarray]:
    """Where a reason cites a source whose term, as it is shown, still counts against the pair."""
    against = {key: mask & (found.terms[key] < 0) for key, mask in cited.items()}
    for members, joined in overlaps(found, cited):
        for key in members.keys() & against.keys():
            against[key] &= ~(members[key] & joined)
    return against
