"""Who is likely to belong with the subjects. The constants were chosen with benchmarks/connect."""

import numpy as np
from scipy.sparse import csr_array

from tiefinder.model.subjects.surroundings import Surroundings

STEPS = 4
DAMPING = 0.5
# A longer list shares these walks between its subjects, so that memory does not grow with it.
MOST_WALKS = 32
# The powers of the three factors.
FOR_GROUPS = 1.5
AGAINST_TIES = 0.25
FOR_TIME_TOGETHER = 0.5
# Added to every span, as many records give only the year.
YEAR = 365.25 * 86_400


def likely_members(near: Surroundings) -> np.ndarray:
    """The people outside the list whom a short walk from it reaches, the likeliest first.

    The order is that of nearness * (1 + groups)^a / (1 + ties)^b * (1 + time together)^c. Someone in many
    groups is likely to be in one more, while someone with many ties is near everybody. Ties already show who
    is active, so `a` falls with their share of the record.
    """
    starts, ends = near.links.T
    is_tie = near.is_person[starts] & near.is_person[ends]
    share_of_groups = 1 - np.average(is_tie, weights=near.relations) if len(is_tie) else 0
    groups, ties = near.totals(~near.is_person[ends]), near.totals(is_tie * near.relations)
    scores = (
        _nearness(near)
        * (1 + groups) ** (FOR_GROUPS * share_of_groups**2)
        / (1 + ties) ** AGAINST_TIES
        * (1 + _time_together(near)) ** FOR_TIME_TOGETHER
    )
    reached = np.flatnonzero((scores > 0) & near.is_person & ~near.is_subject)
    # Rounded, so that equals keep the order of their numbers on every machine.
    return reached[np.argsort(-np.log(scores[reached]).round(9), kind="stable")]


def _nearness(near: Surroundings) -> np.ndarray:
    """A walk from each subject, joined by square roots so that being near several beats being near one.

    What steps onto a link that was not read is lost, so a hub passes on little however little of it is known.
    """
    starts, ends = near.links.T
    unread = np.maximum(near.degrees - np.bincount(starts, minlength=near.size), 0)
    chances = near.relations / (near.totals(near.relations) + unread)[starts]
    step = csr_array((DAMPING * chances, (ends, starts)), shape=(near.size, near.size))
    walks = np.zeros((near.size, min(len(near.subjects), MOST_WALKS)))
    walks[near.subjects, np.arange(len(near.subjects)) % MOST_WALKS] = 1
    visits = np.zeros_like(walks)
    for _ in range(STEPS):
        walks = step @ walks
        visits += walks
    return np.asarray(np.sqrt(visits).sum(axis=1) ** 2)


def _time_together(near: Surroundings) -> np.ndarray:
    """Summed over a person's groups: how far their time there and the subjects' is the same, from 0 to 1."""
    (members, groups), known = near.links.T, near.spans[np.isfinite(near.spans)]
    if not known.size:
        return np.zeros(near.size)
    first, last = (near.spans.clip(known.min(), known.max()) + np.array([0, YEAR])).T
    of_subjects = near.is_subject[members] & ~near.is_person[groups]
    since, until = np.full((2, near.size), np.nan)
    np.fmin.at(since, groups[of_subjects], first[of_subjects])
    np.fmax.at(until, groups[of_subjects], last[of_subjects])
    both = np.minimum(last, until[groups]) - np.maximum(first, since[groups])
    either = np.maximum(last, until[groups]) - np.minimum(first, since[groups])
    return near.totals(np.divide(both, either, out=np.zeros(len(both)), where=both > 0))
