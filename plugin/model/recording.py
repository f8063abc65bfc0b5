"""What was concluded about how a record was made, and so where its missing ties can be."""

from dataclasses import dataclass

import numpy as np

# Even a watched person's tie can go unrecorded: it used another phone, or another means.
OVERLOOKED = 0.02
# A person is set aside as watched only when it is this likely.
SURELY = 0.9
# The scores are learnt from the watched alone. With fewer than this, the user is warned.
FEW_WATCHED = 8


@dataclass(frozen=True)
class Recording:
    # For each person, the chance that all their ties were recorded. None where gaps are taken as random.
    chances: np.ndarray | None = None
    # Who the user said were watched.
    stated: np.ndarray | None = None
    # The share of ties between two unwatched people that were recorded all the same.
    by_chance: float = 0.0
    # The keys of `Network.ties` that were recorded in this way.
    kinds: tuple[str, ...] = ()
    # In training and tests: watched people who pass for unwatched. Only their pairs have a known answer.
    forgotten: np.ndarray | None = None

    @property
    def watched(self) -> np.ndarray | None:
        return None if self.chances is None else self.chances > 0.5

    @property
    def open_to_leads(self) -> np.ndarray | None:
        """The people who may lack ties, if that is not everybody."""
        return None if self.chances is None else self.chances < SURELY

    def admits(self, pairs: np.ndarray) -> np.ndarray:
        """Which of (m, 2) pairs could be a missing tie."""
        if (people := self.open_to_leads) is None:
            return np.ones(len(pairs), bool)
        admitted = people[pairs].all(axis=1)
        return admitted if self.forgotten is None else admitted & self.forgotten[pairs].any(axis=1)

    def unseen(self, pairs: np.ndarray) -> np.ndarray:
        """The (m,) chances that nobody was placed to see a tie between each pair."""
        if self.chances is None:
            return np.ones(len(pairs), np.float32)
        return np.maximum((1 - self.chances[pairs]).prod(axis=1), OVERLOOKED).astype(np.float32)

    @property
    def sentence(self) -> str:
        stated = 0 if self.stated is None else int(self.stated.sum())
        if self.watched is None:
            if stated:
                return (
                    f"Full records of {stated:,} people are stated, but the ties of this job were not mainly"
                    " gathered around some of them, so ties are taken to be missing at random."
                )
            return "No sign that only some people were watched, so ties are taken to be missing at random."
        watched, people = int(self.watched.sum()), len(self.watched)
        if not stated:
            how = f"The record seems to come from watching about {watched:,} of its {people:,} people"
        else:
            more = f", and about {watched - stated:,} more seem to have been" if watched > stated else ""
            how = f"As stated, {stated:,} of the {people:,} people were watched{more}"
        seen = f", though about {self.by_chance:.0%} of those are seen" if self.by_chance >= 0.02 else ""
        doubt = (
            " With so few watched, the scores can be far too high or low." if watched < FEW_WATCHED else ""
        )
        return f"{how}, so leads are sought in the blind spot: the ties among the others{seen}.{doubt}"

    @property
    def assumption(self) -> str:
        """What the scores rest on, to follow "if"."""
        if self.watched is None:
            return "about a tenth of all ties are missing, at random"
        watched = int(self.watched.sum())
        doubt = f", which is doubtful with only {watched} watched" if 0 < watched < FEW_WATCHED else ""
        return f"the people who were not watched form ties as the watched do{doubt}"
