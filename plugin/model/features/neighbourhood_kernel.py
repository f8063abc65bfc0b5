"""The compiled sweep of one person's surroundings, and the reading of another's ties against it."""

import numpy as np

from tiefinder.model.sparse.threads import kernel

OUT_OF_REACH = 30
# A tied pair needs a sweep of its own to be seen without its tie; for hubs, one tie changes too little.
MOST_TIES_TO_SWEEP_AGAIN = 500

# What is noted of each person met: ties shared with the source, the same by resource allocation, their
# Jaccard likeness to the source, and how much of a random walk from the source each of their ties carries.
_SHARED, _ALLOCATED, _LIKENESS, _FLOW = range(4)

# What the source sees of a pair. The first few are the same from both ends.
MUTUAL = ("common", "allocation", "three steps", "distance")
ONE_SIDED = (
    "degree", "clustering",
    "circle degree",  # the mean degree of the source's ties
    "embedded",       # resource allocation, with each tie in common weighed by their likeness
    "cohesion",       # the mean likeness of the ties in common
    "friends vote",   # their summed squared likeness
    "rivals",         # this pair's share of all the source's open pairs, by squared resource allocation
    "close vote",     # the share of everyone, weighed by likeness to the 4th power, tied to the other end
    "closest vote",   # the same to the 8th power
    "likest",         # the highest likeness among the other end's ties
    "reached",        # their mean likeness
    "flow",           # the chance that a walk outwards from the source arrives
)  # fmt: skip


@kernel
def window_of(start: int, end: int, window: int, reader: int) -> tuple[int, int]:
    """The part of a list that is read. It differs by reader, so that no part goes unread."""
    if end - start <= window:
        return start + 0, end + 0
    first = start + (reader * 2654435761 + start * 40503) % (end - start - window + 1)
    return first, first + window


@kernel
def look_from_each(
    starts: np.ndarray, ends: np.ndarray, window: int, far_steps: int,
    sources: np.ndarray, others: np.ndarray, tied: np.ndarray,
    notes: np.ndarray, rings: np.ndarray, met: np.ndarray, seen: np.ndarray, likest: np.ndarray,
) -> None:  # fmt: skip
    """Fill a row of `seen` for each pair. Pairs come sorted by source; `notes` and `rings` come zeroed."""
    swept, left_out, count = -1, -1, 0
    own = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
    for i in range(len(sources)):
        a, b = sources[i], others[i]
        leave_out = b if tied[i] and starts[a + 1] - starts[a] <= MOST_TIES_TO_SWEEP_AGAIN else -1
        if a != swept or leave_out != left_out:
            for k in range(count):
                z = np.uint32(met[k])
                rings[z] = notes[z, 0] = notes[z, 1] = notes[z, 2] = notes[z, 3] = 0
            swept, left_out = a, leave_out
            degree, count = _sweep(starts, ends, window, a, leave_out, notes, rings, met)
            own = _weigh(starts, degree, count, notes, met)
            count = _go_further(starts, ends, far_steps, degree + 1, count, notes, rings, met)
        likest[i] = _see(starts, ends, window, a, b, tied[i], own, notes, rings, seen[i])


@kernel
def _sweep(
    starts: np.ndarray, ends: np.ndarray, window: int, a: int, leave_out: int,
    notes: np.ndarray, rings: np.ndarray, met: np.ndarray,
) -> tuple[int, int]:  # fmt: skip
    """List `a`, their ties and their ties' ties in `met`, noting what each shares with `a`.

    A ring is one more than the distance from `a`, so that 0 means not met. Unsigned indices spare numba
    its check for negative ones.
    """
    met[0], rings[a], count = a, 1, 1
    for k in range(starts[a], starts[a + 1]):
        if ends[k] != leave_out:
            met[count], rings[ends[k]] = ends[k], 2
            count += 1
    degree = count - 1
    for k in range(1, degree + 1):
        start, end = starts[met[k]], starts[met[k] + 1]
        # Chains through a list read in part are left out, which keeps "three steps" exact and symmetric.
        share = np.float32(1 / (end - start) if end - start <= window else 0)
        first, last = window_of(start, end, window, a)
        for j in range(first, last):
            z = np.uint32(ends[np.uint32(j)])
            ring = rings[z]
            met[np.uint32(count)] = z
            count += ring == 0
            rings[z] = ring + 3 * (ring == 0)
            notes[z, _SHARED] += np.float32(1)
            notes[z, _ALLOCATED] += share
    return degree, count


@kernel
def _weigh(starts: np.ndarray, degree: int, count: int, notes: np.ndarray, met: np.ndarray) -> tuple:
    """Note each person's likeness to the source, and total what is the same for all the source's pairs."""
    closed = circle = rivals = close_votes = closest_votes = 0.0
    for k in range(1, count):
        z = np.uint32(met[k])
        ties, adjacent = np.float32(starts[z + 1] - starts[z]), np.float32(k <= degree)
        shared, allocated = notes[z, _SHARED] + adjacent, notes[z, _ALLOCATED]
        like = shared / (np.float32(degree) + ties - shared)
        notes[z, _LIKENESS], notes[z, _FLOW] = like, (allocated + adjacent) / ties
        vote = np.float64(like) ** 4
        close_votes += vote
        closest_votes += vote * vote
        if k <= degree:
            closed += shared - 1
            circle += starts[z + 1] - starts[z]
        else:
            rivals += allocated * allocated
    clustering = closed / max(degree * (degree - 1), 1)
    return float(degree), clustering, circle / max(degree, 1), rivals, close_votes, closest_votes


@kernel
def _go_further(
    starts: np.ndarray, ends: np.ndarray, steps: int, next_up: int, count: int,
    notes: np.ndarray, rings: np.ndarray, met: np.ndarray,
) -> int:  # fmt: skip
    """Carry the walk outwards while the steps last. In sparse graphs, where it matters, that is far."""
    if count * 4 > steps:
        return count
    while next_up < count:
        z = met[next_up]
        next_up += 1
        steps -= starts[z + 1] - starts[z]
        if steps < 0 or rings[z] >= OUT_OF_REACH - 1:
            break
        further, flow = rings[z] + 1, notes[z, _FLOW]
        for j in range(np.uint32(starts[z]), np.uint32(starts[z + 1])):
            y = np.uint32(ends[j])
            ring = rings[y]
            met[np.uint32(count)] = y
            count += ring == 0
            rings[y] = ring + further * (ring == 0)
            outwards = np.float32((ring == 0) | (ring == further))
            notes[y, _FLOW] += outwards * flow / np.float32(starts[y + 1] - starts[y])
    return count


@kernel
def _see(
    starts: np.ndarray, ends: np.ndarray, window: int, a: int, b: int, tied: bool, own: tuple,
    notes: np.ndarray, rings: np.ndarray, seen: np.ndarray,
) -> int:  # fmt: skip
    """Read the ties of `b` against the sweep from `a`. Returns the one most like `a`, or -1."""
    degree, clustering, circle, rivals, close_votes, closest_votes = own
    first, last = window_of(starts[b], starts[b + 1], max(4 * window, starts[a + 1] - starts[a]), a)
    common = allocation = three = embedded = cohesion = friends = close = closest = best = reached = flow = (
        0.0
    )
    distance, likest = OUT_OF_REACH, -1
    for j in range(first, last):
        z = np.uint32(ends[np.uint32(j)])
        ring = rings[z]
        if ring == 1 and tied:
            continue
        # Someone who was not met adds nothing below, and that is quicker than a branch that is hard to guess.
        distance = min(distance, ring + OUT_OF_REACH * (ring == 0))
        between = starts[z + 1] - starts[z]
        share, like, is_common = 1 / between, np.float64(notes[z, _LIKENESS]), ring == 2
        common += is_common
        allocation += is_common * share
        embedded += is_common * like * share
        cohesion += is_common * like
        friends += is_common * like * like
        three += notes[z, _ALLOCATED] * share * (between <= window)
        flow += notes[z, _FLOW]
        vote = like**4
        close += vote
        closest += vote * vote
        reached += like
        if like > best:
            best, likest = like, ends[j]
    read = max(last - first, 1)
    scale = (starts[b + 1] - starts[b]) / read
    # `b` has no vote on its own tie.
    vote = np.float64(notes[b, _LIKENESS]) ** 4
    values = (
        common, allocation, three, float(distance),
        degree, clustering, circle, embedded * scale, cohesion / max(common, 1), friends * scale,
        notes[b, _ALLOCATED] ** 2 / (rivals + 1e-9),
        close * scale / (max(close_votes - vote, 0) + 1e-6),
        closest * scale / (max(closest_votes - vote * vote, 0) + 1e-10),
        best, reached / read, flow * scale / max(degree, 1),
    )  # fmt: skip
    for column in range(len(values)):
        seen[column] = values[column]
    return likest
