"""Choosing the chains that are worth telling, between two subjects or among a list."""

import math
from collections import Counter
from collections.abc import Iterable
from itertools import combinations, pairwise

from tiefinder.jobs.connect.vicinity import CROWD, Path, Vicinity

# For each chain that already passes through a go-between, so that the next goes another way.
REPEAT = math.log(5)
# A chain that is this much less telling than the best is left out, unless it is as short as any.
MUCH_WEAKER = math.log(300)
# In a list, how many times the whole graph is searched for a chain between two parts that did not meet.
MOST_SEARCHES = 12


def telling_chains(vicinity: Vicinity, most: int) -> list[Path]:
    """Between two subjects: a shortest chain, and others that differ, the most telling first."""
    a, b = vicinity.subjects
    if (shortest := vicinity.shortest(a, b)) is None:
        return []
    chosen, used = [shortest], Counter(shortest[1:-1])
    for _ in range(2 * most):
        extra = {node: REPEAT * times for node, times in used.items()}
        found = vicinity.reach([a], extra, goal=b).get(b)
        if found is None:
            break
        used.update(found.path[1:-1])
        is_weak = vicinity.cost(found.path) > min(map(vicinity.cost, chosen)) + MUCH_WEAKER
        if not (is_weak and len(found.path) > len(shortest)) and _is_new(found.path, chosen, vicinity):
            chosen.append(found.path)
        if len(chosen) == most:
            break
    vicinity.measure(node for path in chosen for node in path[1:-1])
    return sorted(chosen, key=lambda path: (round(vicinity.cost(path), 9), len(path)))


def _is_new(path: Path, chosen: Iterable[Path], vicinity: Vicinity) -> bool:
    """One that has all of another's go-betweens, is mostly made of them, or has its hub, must be better."""
    between = set(path[1:-1])
    for other in chosen:
        shared = between.intersection(other)
        is_variant = shared and (
            len(shared) == len(other) - 2
            or 2 * len(shared) > len(between)
            or max(map(vicinity.degree, shared)) >= CROWD
        )
        if path == other or (is_variant and vicinity.cost(path) >= vicinity.cost(other)):
            return False
    return True


def joining_chains(vicinity: Vicinity) -> tuple[list[Path], list[list[int]], bool]:
    """For a list: every direct fact, and the most telling chains that join up the rest.

    Also the parts into which the subjects fall, and whether it is certain that nothing joins those parts.
    """
    subjects = vicinity.subjects
    order = {node: at for at, node in enumerate(subjects)}
    parts = {node: [node] for node in subjects}
    chosen: list[Path] = []

    def take(path: Path) -> None:
        first, last = parts[path[0]], parts[path[-1]]
        if first is not last or len(path) == 2:
            chosen.append(path if order[path[0]] < order[path[-1]] else path[::-1])
        if first is not last:
            first += last
            parts.update(dict.fromkeys(last, first))

    # Mehlhorn's way to a spanning tree: each node belongs to its nearest subject, and chains cross borders.
    nearest = vicinity.reach(subjects)
    borders = [
        (cost + step + nearest[other].cost, path + nearest[other].path[::-1])
        for node, (cost, path) in nearest.items()
        for other, step in vicinity.steps[node].items()
        if order[path[0]] < order[nearest[other].path[0]]
    ]
    for _, path in sorted(borders):
        take(path)
    unfinished = {
        id(parts[reach.path[0]]) for node, reach in nearest.items() if node not in vicinity.expanded
    }
    open_ = [node for node in subjects if parts[node][0] == node and id(parts[node]) in unfinished]
    apart = (pair for pair in combinations(open_, 2) if parts[pair[0]] is not parts[pair[1]])
    for _, (a, b) in zip(range(MOST_SEARCHES), apart, strict=False):
        whole = vicinity.search(a, b) or ()
        for start, end in pairwise(at for at, node in enumerate(whole) if node in order):
            if parts[whole[start]] is not parts[whole[end]]:
                take(whole[start : end + 1])
    vicinity.measure(node for path in chosen for node in path[1:-1])
    distinct = {id(part): sorted(part, key=order.__getitem__) for part in parts.values()}
    return sorted(chosen, key=vicinity.cost), list(distinct.values()), next(apart, None) is None
