"""The part of the recorded graph that was read around some subjects."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np


@dataclass(frozen=True)
class Surroundings:
    """Nodes are numbered from 0. Whatever is no person, such as a company or an address, is a group."""

    subjects: np.ndarray
    # (nodes,)
    is_person: np.ndarray
    # (nodes,) How many others each is joined to, whether or not those were read.
    degrees: np.ndarray
    # (links, 2) Each joined pair, once in each direction.
    links: np.ndarray
    # (links,) By how many different relations.
    relations: np.ndarray
    # (links, 2) From when to when, in seconds. NaN where undated, and infinite where open.
    spans: np.ndarray

    @property
    def size(self) -> int:
        return len(self.is_person)

    @cached_property
    def is_subject(self) -> np.ndarray:
        return np.isin(np.arange(self.size), self.subjects)

    def totals(self, values: np.ndarray) -> np.ndarray:
        """For each node, the sum of a value over the links that start at it."""
        return np.bincount(self.links[:, 0], values, self.size)
