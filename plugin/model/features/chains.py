"""Short chains that say something of the two at their ends, as those through a hub do not."""

import numpy as np
from scipy.sparse import csr_array

from tiefinder.model.features.layers import Layers
from tiefinder.model.hubs import HUB_BOUNDS, HUB_SHARE
from tiefinder.model.sparse import matrices
from tiefinder.model.sparse.threads import in_threads, kernel, spans

# A record of a few watched people holds little else than their contacts, so anyone's would be a large share.
LEAST_WATCHED_HUB = 30
# How many are tied to all of a pair's hubs is judged by this many of the hubs, and this many ties of one.
MOST_HUBS, PROBES = 32, 48


def most_joined(layers: Layers) -> float:
    """The most that a go-between or a group can reach, and still join two of them in particular."""
    least = HUB_BOUNDS[0] if layers.recording.chances is None else LEAST_WATCHED_HUB
    return float(np.clip(HUB_SHARE * layers.people, least, HUB_BOUNDS[1]))


def go_betweens(ties: csr_array, layers: Layers, pairs: np.ndarray, longer: bool = True) -> np.ndarray:
    """For (m, 2) pairs of nodes, the (m, 3) nodes on a shortest chain of 2 to 4 steps, in order, then -1.

    No chain passes through a hub. But several hubs in common do join a pair, unless half of everyone is tied
    to them all, and one then stands for them. A pair's own tie is no chain. Without `longer`, only 2 steps.
    """
    sizes = matrices.sizes_of(ties, pairs).astype(np.int64) << 32 | pairs
    turned = sizes[:, 0] < sizes[:, 1]
    ends = np.where(turned[:, None], pairs[:, ::-1], pairs).astype(np.int64, order="C")
    order, found = matrices.stable_order(ends[:, 0]), np.full((len(pairs), 3), -1, np.int32)

    def search(span: slice) -> None:
        marks = np.zeros((ties.shape[0], 3), np.int32)
        _search(
            ties.indptr,
            ties.indices,
            layers.people,
            most_joined(layers),
            longer,
            order[span],
            ends,
            marks,
            found,
        )

    in_threads(search, spans(len(pairs), 20_000, 8))
    rows = np.flatnonzero(turned & (found[:, 1] >= 0))
    last = 1 + (found[rows, 2] >= 0)
    found[rows, 0], found[rows, last] = found[rows, last], found[rows, 0]
    return found


# Of each node: one more than the source that it is tied to; the last sweep that met it, and by way of whom.
_TIED_TO, _NEAR, _BY = range(3)


@kernel
def _search(
    starts: np.ndarray, ends: np.ndarray, people: int, most: float, longer: bool,
    order: np.ndarray, pairs: np.ndarray, marks: np.ndarray, found: np.ndarray,
) -> None:  # fmt: skip
    """Mark the surroundings of the end with more ties once for all its pairs, and look from the other."""
    marked, swept, sweep = -1, (-1, -1), 0
    hubs, most_with_all = np.empty(MOST_HUBS, np.int32), min(people / 2, HUB_BOUNDS[1])
    for i in order:
        a, b = pairs[i, 0], pairs[i, 1]
        if a != marked:
            marked = a
            for k in range(starts[a], starts[a + 1]):
                marks[ends[k], _TIED_TO] = a + 1
        count = 0
        for k in range(starts[b], starts[b + 1]):
            z = ends[k]
            if marks[z, _TIED_TO] == a + 1:
                if starts[z + 1] - starts[z] <= most:
                    found[i, 0] = z
                    break
                if z < people and count < len(hubs):
                    hubs[count] = z
                    count += 1
        if found[i, 0] < 0 and count > 1 and _tied_to_all(starts, ends, hubs[:count]) <= most_with_all:
            found[i, 0] = hubs[0]
        if longer and found[i, 0] < 0:
            left_out = b if marks[b, _TIED_TO] == a + 1 else -1
            if (a, left_out) != swept:
                swept, sweep = (a, left_out), sweep + 1
                _mark_near(starts, ends, most, a, left_out, sweep, marks)
            _look_further(starts, ends, most, a, b, sweep, marks, found[i])


@kernel
def _tied_to_all(starts: np.ndarray, ends: np.ndarray, hubs: np.ndarray) -> float:
    least = hubs[0]
    for hub in hubs:
        if starts[hub + 1] - starts[hub] < starts[least + 1] - starts[least]:
            least = hub
    size = starts[least + 1] - starts[least]
    probes, tied = min(size, PROBES), 0
    for probe in range(probes):
        node, has_all = ends[starts[least] + probe * size // probes], True
        for hub in hubs:
            low, high = starts[hub], starts[hub + 1] - 1
            while low < high:
                middle = (low + high) // 2
                low, high = (middle + 1, high) if ends[middle] < node else (low, middle)
            if ends[low] != node:
                has_all = False
                break
        tied += has_all
    return size * tied / probes


@kernel
def _mark_near(
    starts: np.ndarray, ends: np.ndarray, most: float, a: int, left_out: int, sweep: int, marks: np.ndarray
) -> None:
    for k in range(starts[a], starts[a + 1]):
        x = ends[k]
        size = starts[x + 1] - starts[x]
        for j in range(starts[x], starts[x + 1] if size <= most and x != left_out else 0):
            z = ends[j]
            by = marks[z, _BY]
            if marks[z, _NEAR] != sweep or size < starts[by + 1] - starts[by]:
                marks[z, _NEAR], marks[z, _BY] = sweep, x


@kernel
def _look_further(
    starts: np.ndarray, ends: np.ndarray, most: float, a: int, b: int,
    sweep: int, marks: np.ndarray, found: np.ndarray,
) -> None:  # fmt: skip
    """The chain of three steps whose go-betweens have the fewest ties, or else any of four."""
    least = np.inf
    for k in range(starts[b], starts[b + 1]):
        z = ends[k]
        size, by = starts[z + 1] - starts[z], marks[z, _BY]
        if z != a and size <= most and marks[z, _NEAR] == sweep:
            reach = size * (starts[by + 1] - starts[by])
            if reach < least:
                least, found[0], found[1] = reach, by, z
    for k in range(starts[b], starts[b + 1] if found[0] < 0 else 0):
        y = ends[k]
        for j in range(starts[y], starts[y + 1] if y != a and starts[y + 1] - starts[y] <= most else 0):
            z = ends[j]
            is_open = z != a and z != b and starts[z + 1] - starts[z] <= most
            if is_open and marks[z, _NEAR] == sweep:
                found[0], found[1], found[2] = marks[z, _BY], z, y
                return
