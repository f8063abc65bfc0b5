"""What a graph says about a pair at short range: ties in common, chains, and the ties of similar people.

Each pair is seen from both ends. One sweep of a person's surroundings serves all of that person's pairs.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from tiefinder.model.features.neighbourhood_kernel import MUTUAL, ONE_SIDED, look_from_each
from tiefinder.model.sparse import matrices
from tiefinder.model.sparse.overlap import Holdings, Overlap
from tiefinder.model.sparse.threads import in_threads, spans

# A sweep of everybody takes this many steps at most, though within these bounds for each tie's end. Without
# the upper one, a hub would cost the square of its ties.
SWEEP_STEPS, STEPS_PER_END = 400_000_000, (25, 1000)
# Steps spent beyond the second ring: over everybody, and the most for one person.
FAR_STEPS, FAR_STEPS_EACH = 20_000_000, 3000


@dataclass(frozen=True)
class TieGraph:
    ties: csr_array
    # The most ties of one go-between that a sweep follows. Only great hubs are above it.
    window: int

    @classmethod
    def of(cls, ties: csr_array) -> "TieGraph":
        degrees = matrices.row_sizes(ties)
        return cls(ties, widest_window(degrees, degrees))

    def degrees(self, nodes: np.ndarray) -> np.ndarray:
        return matrices.sizes_of(self.ties, nodes)

    def people_of(self, nodes: np.ndarray, people: int) -> Holdings:
        """A row for each of these nodes, holding the people among its ties."""
        rows = matrices.compact(self.ties[nodes][:, :people])
        return replace(Holdings.of(rows), holders=matrices.row_sizes(self.ties))

    def people_in_common(self, pairs: np.ndarray, people: int) -> Overlap:
        """Of (m, 2) pairs of nodes. A group's members count as tied to it."""
        nodes, places = np.unique(pairs, return_inverse=True)
        return self.people_of(nodes, people).overlap(places.reshape(pairs.shape))

    def measure(self, pairs: np.ndarray, tied: np.ndarray) -> tuple[dict[str, np.ndarray], np.ndarray]:
        """Symmetric measures, each (m,), of (m, 2) pairs. Those marked as tied are seen as if they were not.

        Also (m, 2): one end of each pair, and whoever of the other end's ties is most like them (or -1).
        """
        a, b = pairs.T
        a_larger = self.degrees(a).astype(np.int64) << 32 | a > self.degrees(b).astype(np.int64) << 32 | b
        larger, smaller = np.where(a_larger, a, b), np.where(a_larger, b, a)
        seen, likest = self._look(np.append(larger, smaller), np.append(smaller, larger), np.tile(tied, 2))
        names = MUTUAL + ONE_SIDED
        first, second = (dict(zip(names, side, strict=True)) for side in np.split(seen, 2, axis=1))
        from_larger = first["likest"] >= second["likest"]
        alike = np.column_stack(
            [np.where(from_larger, larger, smaller), np.where(from_larger, *np.split(likest, 2))]
        )
        # The end with more ties reads the whole of the other's list, so its counts are exact.
        found = {name: first[name] for name in MUTUAL}
        found["distance"] = np.minimum(first["distance"], second["distance"])
        for name in ONE_SIDED:
            low = np.minimum(first[name], second[name])
            np.maximum(first[name], second[name], out=first[name])
            second[name][:] = low
            found[f"{name} high"], found[f"{name} low"] = first[name], second[name]
        return found, alike

    def _look(
        self, sources: np.ndarray, others: np.ndarray, tied: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        order = matrices.stable_order(sources)
        size = self.ties.shape[0]
        graph = self.ties.indptr, self.ties.indices, self.window, min(FAR_STEPS_EACH, FAR_STEPS // size)
        seen = np.empty((len(order), len(MUTUAL + ONE_SIDED)), np.float32)
        likest, places = np.empty(len(order), np.int32), np.empty_like(order)
        places[order] = np.arange(len(order))

        def look(span: slice) -> None:
            chosen = order[span]
            scratch = np.zeros((size, 4), np.float32), np.zeros(size, np.uint8), np.empty(size + 1, np.int32)
            look_from_each(
                *graph, sources[chosen], others[chosen], tied[chosen], *scratch, seen[span], likest[span]
            )

        def turn(span: slice) -> None:
            turned[:, span] = seen.take(places[span], axis=0).T

        in_threads(look, spans(len(order), 4000, 32))
        turned = np.empty(seen.shape[::-1], np.float32)
        in_threads(turn, spans(len(order), 8000))
        return turned, likest[places]


def widest_window(visits: np.ndarray, lengths: np.ndarray) -> int:
    """How much of each list can be read within the budget, if each is visited so many times."""
    least, most = (steps * int(visits.sum()) for steps in STEPS_PER_END)
    budget = min(max(SWEEP_STEPS, least), most)
    visits_by_length = np.bincount(lengths, visits, minlength=2)
    cost_by_window = np.cumsum(np.cumsum(visits_by_length[::-1])[::-1][1:])
    return max(1, int(np.searchsorted(cost_by_window, budget, side="right")))
