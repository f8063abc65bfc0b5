"""Which groups are too large to expand into pairs."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tiefinder.settings import TieSettings


def member_counts(people: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each group, and how many different people are in it."""
    distinct = pd.DataFrame({"person": people, "group": groups}).drop_duplicates()
    return np.unique(distinct["group"].to_numpy(), return_counts=True)


def large_groups(
    memberships: Sequence[tuple[np.ndarray, np.ndarray]], settings: TieSettings
) -> dict[int, int]:
    """The size of each group above the limit, and of the largest others if all would pass the limit on pairs.

    `memberships` has (people, groups) for each kind. Groups of one size stand or fall together, so that the
    choice does not depend on the order of loading.
    """
    counted = [member_counts(*each) for each in memberships]
    groups, sizes = (np.concatenate([np.empty(0, int), *(each[at] for each in counted)]) for at in (0, 1))
    distinct, repeats = np.unique(sizes, return_counts=True)
    within = (np.cumsum(repeats * distinct * (distinct - 1) // 2) <= settings.max_pairs) & (
        distinct <= settings.max_group_size
    )
    large = sizes > distinct[within].max(initial=1)
    return dict(zip(groups[large].tolist(), sizes[large].tolist(), strict=True))
