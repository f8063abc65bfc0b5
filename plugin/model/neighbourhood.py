"""What a graph says about a pair at short range: ties in common, chains, and the ties of similar people.

Each pair is seen from both ends. One sweep of a person's surroundings serves all of that person's pairs.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from tiefinder.model import matrices
from tiefinder.model.threads import in_threads, kernel, spans

# A sweep of everybody takes this many steps at most, or this many for each tie's end if that is more.
SWEEP_STEPS, SWEEP_STEPS_PER_END = 400_000_000, 25
# Steps spent beyond the second ring: over everybody, and the most for one person.
FAR_STEPS, FAR_STEPS_EACH = 20_000_000, 3000
OUT_OF_REACH = 30
# A tied pair needs a sweep of its own to be seen without its tie; for hubs, one tie changes too little.
MOST_TIES_TO_SWEEP_AGAIN = 500

# What is noted of each person met in a sweep.
_SHARED, _ALLOCATED, _LIKENESS, _FLOW = range(4)
# What one end sees of a pair.
SEEN = (
    "common", "allocation", "three steps", "distance",
    "degree", "clustering", "embedded", "cohesion", "flow", "vote", "close vote", "closest vote", "likest",
    "reached", "rivals", "best rival", "tie allocation", "friends vote", "circle degree",
)  # fmt: skip
_SAME_FROM_BOTH_ENDS = 4


@dataclass(frozen=True)
class Graph:
    ties: csr_array
    # The most ties of one go-between that a sweep follows. Only very large graphs have anyone above it.
    window: int

    @classmethod
    def of(cls, ties: csr_array) -> "Graph":
        degrees = matrices.row_sizes(ties)
        return cls(ties, widest_window(degrees, degrees))

    def measure(self, pairs: np.ndarray, tied: np.ndarray) -> dict[str, np.ndarray]:
        """Symmetric measures of each pair. Those marked as tied are seen as if they were not."""
        starts = self.ties.indptr
        degrees = starts[pairs + 1] - starts[pairs]
        swap = (degrees[:, 0] < degrees[:, 1]) | (degrees[:, 0] == degrees[:, 1]) & (
            pairs[:, 0] < pairs[:, 1]
        )
        larger, smaller = np.where(swap, pairs[:, 1], pairs[:, 0]), np.where(swap, pairs[:, 0], pairs[:, 1])
        seen = self._look(
            np.concatenate([larger, smaller]), np.concatenate([smaller, larger]), np.tile(tied, 2)
        )
        # The end with more ties reads the whole of the other's list, so its counts are exact.
        first, second = seen[:, : len(pairs)], seen[:, len(pairs) :]
        found = dict(zip(SEEN[:_SAME_FROM_BOTH_ENDS], first, strict=False))
        found["distance"] = np.minimum(found["distance"], second[SEEN.index("distance")])
        for row in range(_SAME_FROM_BOTH_ENDS, len(SEEN)):
            low = np.minimum(first[row], second[row])
            found[f"{SEEN[row]} high"] = np.maximum(first[row], second[row], out=first[row])
            second[row] = low
            found[f"{SEEN[row]} low"] = second[row]
        return found

    def _look(self, sources: np.ndarray, others: np.ndarray, tied: np.ndarray) -> np.ndarray:
        order = matrices.stable_order(sources)
        size = self.ties.shape[0]
        far_steps = min(FAR_STEPS_EACH, FAR_STEPS // size)
        seen = np.empty((len(sources), len(SEEN)), np.float32)

        def look(span: slice) -> None:
            notes, rings, met = (
                np.zeros((size, 4), np.float32),
                np.zeros(size, np.uint8),
                np.empty(size + 1, np.int32),
            )
            graph = self.ties.indptr, self.ties.indices, self.window, far_steps
            _look_from_each(*graph, order[span], sources, others, tied, notes, rings, met, seen)

        in_threads(look, spans(len(order), 4000))
        turned = np.empty(seen.shape[::-1], np.float32)
        for span in spans(len(seen), 2048, len(seen) + 1):
            turned[:, span] = seen[span].T
        return turned


def widest_window(visits: np.ndarray, lengths: np.ndarray) -> int:
    """How much of each list can be read within the budget, if each is visited so many times."""
    budget = max(SWEEP_STEPS, SWEEP_STEPS_PER_END * int(visits.sum()))
    visits_by_length = np.bincount(lengths, visits, minlength=2)
    cost_by_window = np.cumsum(np.cumsum(visits_by_length[::-1])[::-1][1:])
    return max(1, int(np.searchsorted(cost_by_window, budget, side="right")))


@kernel
def window_of(start: int, end: int, window: int, reader: int) -> tuple[int, int]:
    """The part of a list that is read. It differs by reader, so that no part goes unread."""
    if end - start <= window:
        return start + 0, end + 0
    first = start + (reader * 2654435761 + start * 40503) % (end - start - window + 1)
    return first, first + window


@kernel
def _look_from_each(
    starts: np.ndarray, ends: np.ndarray, window: int, far_steps: int,
    order: np.ndarray, sources: np.ndarray, others: np.ndarray, tied: np.ndarray,
    notes: np.ndarray, rings: np.ndarray, met: np.ndarray, seen: np.ndarray,
) -> None:  # fmt: skip
    swept, left_out, count = -1, -1, 0
    own = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
    for i in order:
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
        _see(starts, ends, window, a, b, tied[i], own, notes, rings, seen[i])


@kernel
def _sweep(
    starts: np.ndarray, ends: np.ndarray, window: int, a: int, leave_out: int,
    notes: np.ndarray, rings: np.ndarray, met: np.ndarray,
) -> tuple[int, int]:  # fmt: skip
    """List `a`, their ties and their ties' ties in `met`, noting what each shares with `a`.

    A ring is one more than the distance from `a`, so that 0 means not met.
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
    notes[a, _SHARED] = 0
    return degree, count


@kernel
def _weigh(starts: np.ndarray, degree: int, count: int, notes: np.ndarray, met: np.ndarray) -> tuple:
    """Note how like the source each person met is (Jaccard), and total what is the same for all pairs."""
    closed = tie_allocation = circle = rivals = best_rival = votes = close_votes = closest_votes = friends = (
        0.0
    )
    for k in range(1, count):
        z = np.uint32(met[k])
        ties, shared, allocated = starts[z + 1] - starts[z], notes[z, _SHARED], notes[z, _ALLOCATED]
        adjacent = k <= degree
        like = np.float32((shared + adjacent) / (degree + ties - shared - adjacent))
        notes[z, _LIKENESS] = like
        notes[z, _FLOW] = (allocated + adjacent) / ties
        square = np.float64(like) * like
        votes += square
        close_votes += square * square
        closest_votes += (square * square) * (square * square)
        if adjacent:
            closed += shared
            tie_allocation += allocated
            circle += ties
            friends += square
        else:
            rivals += allocated * allocated
            best_rival = max(best_rival, allocated)
    each = max(degree, 1)
    clustering = closed / max(degree * (degree - 1), 1)
    return (
        float(degree), clustering, votes, close_votes, closest_votes, rivals, best_rival, tie_allocation / each, circle / each,
    )  # fmt: skip


@kernel
def _go_further(
    starts: np.ndarray, ends: np.ndarray, steps: int, next_up: int, count: int,
    notes: np.ndarray, rings: np.ndarray, met: np.ndarray,
) -> int:  # fmt: skip
    """Carry a walk outwards while the steps last. In sparse graphs, where it matters, that is far."""
    if count * 4 > steps:
        return count
    while next_up < count:
        z = met[next_up]
        next_up += 1
        steps -= starts[z + 1] - starts[z]
        if steps < 0 or rings[z] >= OUT_OF_REACH - 1:
            break
        for j in range(starts[z], starts[z + 1]):
            y = ends[j]
            if rings[y] == 0:
                met[count], rings[y] = y, rings[z] + 1
                count += 1
            if rings[y] > rings[z]:
                notes[y, _FLOW] += notes[z, _FLOW] / (starts[y + 1] - starts[y])
    return count


@kernel
def _see(
    starts: np.ndarray, ends: np.ndarray, window: int, a: int, b: int, tied: bool, own: tuple,
    notes: np.ndarray, rings: np.ndarray, seen: np.ndarray,
) -> None:  # fmt: skip
    """Fill one row of SEEN by reading the ties of `b` against the notes of the sweep from `a`."""
    degree, clustering, votes, close_votes, closest_votes, rivals, best_rival, tie_allocation, circle = own
    ties = starts[b + 1] - starts[b]
    first, last = window_of(starts[b], starts[b + 1], max(4 * window, starts[a + 1] - starts[a]), a)
    common = allocation = three = embedded = cohesion = flow = vote = close = closest = likest = reached = 0.0
    friends = 0.0
    distance = OUT_OF_REACH
    for j in range(first, last):
        z = np.uint32(ends[np.uint32(j)])
        ring = rings[z]
        if ring == 0 or (ring == 1 and tied):
            continue
        distance = min(distance, ring)
        between = starts[z + 1] - starts[z]
        share, like = 1 / between, np.float64(notes[z, _LIKENESS])
        square, is_common = like * like, ring == 2
        common += is_common
        allocation += is_common * share
        embedded += is_common * like * share
        cohesion += is_common * like
        friends += is_common * square
        three += notes[z, _ALLOCATED] * share * (between <= window)
        flow += notes[z, _FLOW]
        vote += square
        close += square * square
        closest += (square * square) * (square * square)
        likest = max(likest, like)
        reached += like
    scale = ties / max(last - first, 1)
    # `b` cannot vote on its own tie.
    square = np.float64(notes[b, _LIKENESS]) ** 2
    values = (
        common, allocation, three, float(distance),
        degree, clustering, embedded * scale, cohesion / max(common, 1), flow * scale / max(degree, 1),
        vote * scale / (max(votes - square, 0) + 1e-3),
        close * scale / (max(close_votes - square**2, 0) + 1e-6),
        closest * scale / (max(closest_votes - square**4, 0) + 1e-10),
        likest, reached / max(last - first, 1),
        notes[b, _ALLOCATED] ** 2 / (rivals + 1e-9), notes[b, _ALLOCATED] / (best_rival + 1e-9),
        allocation * scale / (tie_allocation + 0.01), friends * scale, circle,
    )  # fmt: skip
    for column in range(len(values)):
        seen[column] = values[column]
