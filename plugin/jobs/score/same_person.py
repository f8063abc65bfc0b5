"""Which pairs may be two records of one person, and so are no lead, or a lead with a warning."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from tiefinder.graph.publish.matches import read_match_scores
from tiefinder.graph.results.identities import different_pairs, stored_identities
from tiefinder.graph.results.verdicts import Pair
from tiefinder.graph.schema.layout import LIKELY_SAME
from tiefinder.jobs.context import Context
from tiefinder.jobs.match.state import present_state, published_state
from tiefinder.jobs.names.spellings import likely_same_person

WARNING = "These may be two spellings of one person; otherwise, "
# For a pair whose names differ, such as two telephones.
OTHER_WARNING = "These may be two records of one person; otherwise, "


@dataclass(frozen=True)
class Sameness:
    """What `match` and the analyst have said."""

    # By the analyst's verdict, 1 or 0.
    scores: dict[Pair, float] = field(default_factory=dict)
    # Whether `match` has seen the present data. If not, names are all that can tell of the other pairs.
    is_current: bool = False

    @classmethod
    def read(cls, context: Context, node: int | None = None) -> "Sameness":
        """`node` keeps to one person's pairs."""
        store, state = context.store, published_state(context)
        scores = read_match_scores(store, context.layout, node) if state else {}
        same = (each for each in stored_identities(store.read) if each.verdict == "same")
        # A merged pair is one node. In a user's own graph it stays two.
        scores |= {frozenset((each.a_key, each.b_key)): 1.0 for each in same if not context.layout.own}
        scores |= dict.fromkeys(different_pairs(store.read, context.aliases()), 0.0)
        return cls(scores, state is not None and state.data == present_state(context).data)

    def marked(self, leads: pd.DataFrame) -> pd.DataFrame:
        """With `same_person`, which the reason then says too."""
        scores, alike = self._scores(leads), np.zeros(len(leads), bool)
        asked = scores > 0 if self.is_current else scores != 0
        alike[asked] = likely_same_person(*(leads[f"{end}_name"][asked].tolist() for end in "ab"))
        same, why = alike | (scores > 0), leads["why"].tolist()
        for at in np.flatnonzero(same):
            why[at] = (WARNING if alike[at] else OTHER_WARNING) + why[at][0].lower() + why[at][1:]
        return leads.assign(why=why, same_person=same)

    def likely(self, leads: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """Of marked leads: those that `match` takes for one person, and those that only their names do."""
        scores = self._scores(leads)
        return scores >= LIKELY_SAME, leads["same_person"].to_numpy(bool) & np.isnan(scores)

    def parts(self) -> list[object]:
        """For a run's fingerprint. None before any `match`, so that an older run stays current."""
        said = [(*sorted(pair), score > 0, score >= LIKELY_SAME) for pair, score in self.scores.items()]
        return [self.is_current, repr(sorted(said))] if said or self.is_current else []

    def _scores(self, leads: pd.DataFrame) -> np.ndarray:
        """NaN for a pair of which nothing was said."""
        if not self.scores:
            return np.full(len(leads), np.nan)
        pairs = map(frozenset, zip(leads["a_key"].tolist(), leads["b_key"].tolist(), strict=True))
        return np.array([self.scores.get(pair, np.nan) for pair in pairs], float)
