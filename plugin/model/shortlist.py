"""The pairs worth measuring in full. Each source of candidates is a sparse product, of which only the
best few entries of each row are ever kept."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from tiefinder.model import matrices
from tiefinder.model.evidence import ATTRIBUTES, Evidence
from tiefinder.model.neighbourhood import widest_window
from tiefinder.model.sweep import window_of
from tiefinder.model.threads import in_threads, kernel, spans

# Below this many pairs, all are measured.
FEW_PAIRS = 60_000
SIMILAR_PEOPLE = 8


def shortlist(evidence: Evidence, size: int, top: int) -> np.ndarray:
    """About `size` distinct open pairs, the most promising first, with up to `top` or so for a person."""
    if evidence.possible_pairs <= max(FEW_PAIRS, size):
        return _open(evidence, _all_pairs(evidence))
    found, places = [], []
    for share, candidates in _sources(evidence, size, top):
        pairs = _best_first(evidence, candidates, int(share * size))
        found.append(pairs)
        places.append((np.arange(len(pairs)) / share).astype(np.int64))
    return _first_of_each(np.concatenate(found)[matrices.stable_order(np.concatenate(places))])


def _all_pairs(evidence: Evidence) -> np.ndarray:
    if evidence.two_sided:
        return np.mgrid[: evidence.people, evidence.people : evidence.nodes].reshape(2, -1).T
    return np.column_stack(np.triu_indices(evidence.people, 1))


def _open(evidence: Evidence, pairs: np.ndarray) -> np.ndarray:
    pairs = pairs[evidence.untied(pairs)]
    return pairs[matrices.values_at(evidence.rejected, pairs) == 0]


def _first_of_each(pairs: np.ndarray) -> np.ndarray:
    keys = matrices.pair_keys(pairs)
    return matrices.keyed_pairs(keys[np.sort(np.unique(keys, return_index=True)[1])])


def _best_first(evidence: Evidence, candidates: csr_array, count: int) -> np.ndarray:
    rows = matrices.entry_rows(candidates)
    # A person's own best candidates are promising even where their scores are modest.
    scores = candidates.data * (candidates.data / candidates.max(axis=1).toarray().ravel()[rows])
    # Twice the count, as a pair may be listed by both of its people.
    best = np.arange(len(scores))
    if len(scores) > 2 * count:
        best = np.flatnonzero(scores >= np.partition(scores, -2 * count - 1)[-2 * count - 1])
    best = best[matrices.stable_order(np.int32(2**31 - 1) - scores[best].view(np.int32))][: 2 * count]
    pairs = np.column_stack([rows[best], candidates.indices[best]])
    return _open(evidence, _first_of_each(pairs))[:count]


def _sources(evidence: Evidence, size: int, top: int) -> Iterator[tuple[float, csr_array]]:
    """Each source's share of the shortlist, and its candidates: people by nodes, higher is better."""
    ties, people = evidence.graph.ties, evidence.people
    degrees = matrices.row_sizes(ties)[:people]
    each = max(2, min(2 * top, 2 * size // people))
    # People with more ties also miss more.
    quotas = np.minimum(each + degrees * (3 * size / max(ties.nnz, 1)), 3 * max(top, each)).astype(np.int32)
    wanted = (people, evidence.nodes) if evidence.two_sided else (0, people)

    def best(left: csr_array, right: csr_array, most: np.ndarray = quotas) -> csr_array:
        return _best_of_product(left, right, most, ties, wanted)

    graphs = [ties] if evidence.wider is None else [ties, evidence.wider.ties]
    for graph in graphs:
        allocated = matrices.with_values(
            graph, 1 / matrices.row_sizes(graph).astype(np.float32)[graph.indices]
        )
        if graph is not ties or not evidence.two_sided:
            yield 0.7, best(allocated, graph)
        few = np.full(people, SIMILAR_PEOPLE, np.int32)
        similar = _best_of_product(
            allocated, graph, few, csr_array(ties.shape, dtype=np.float32), (0, people)
        )
        damping = np.sqrt(np.maximum(matrices.row_sizes(ties), 1), dtype=np.float32)[similar.indices]
        yield (
            (1 if evidence.two_sided else 0.3),
            best(matrices.with_values(similar, similar.data / damping), ties),
        )
    if ATTRIBUTES in evidence.holdings:
        profiles = evidence.holdings[ATTRIBUTES].rows
        alike = best(profiles, matrices.compact(profiles[wanted[0] :].T @ _shift(wanted[0], evidence.nodes)))
        yield 0.3, alike
        yield 0.1, _only_rows(alike, degrees == 0)
    if evidence.wider is not None:
        yield (
            0.1,
            _only_rows(
                best(allocated, graph, np.where(degrees == 0, each, 0).astype(np.int32)), degrees == 0
            ),
        )
    for other in evidence.other_ties.values():
        yield 0.5 / len(evidence.other_ties), other
    yield 0.1, _with_hubs(evidence, wanted, size // 10)


def _shift(first: int, nodes: int) -> csr_array:
    return matrices.from_pairs(np.arange(nodes - first)[:, None] + [0, first], (nodes - first, nodes))


def _only_rows(candidates: csr_array, wanted: np.ndarray) -> csr_array:
    return matrices.compact(
        matrices.with_values(candidates, candidates.data * wanted[matrices.entry_rows(candidates)])
    )


def _with_hubs(evidence: Evidence, wanted: tuple[int, int], count: int) -> csr_array:
    """The best connected with each other: in some networks, they are tied whether or not they share ties."""
    degrees = matrices.row_sizes(evidence.graph.ties).astype(np.float32)
    side = int(np.sqrt(2 * count)) + 1
    people, others = (
        low + np.argsort(-degrees[low:high], kind="stable")[:side]
        for low, high in ((0, evidence.people), wanted)
    )
    a, b = np.repeat(people, len(others)), np.tile(others, len(people))
    return matrices.compact(csr_array((degrees[a] * degrees[b], (a, b)), shape=evidence.graph.ties.shape))


def _best_of_product(
    left: csr_array, right: csr_array, quotas: np.ndarray, barred: csr_array, wanted: tuple[int, int]
) -> csr_array:
    """The largest entries of each row of left @ right within the wanted columns, less the barred ones."""
    window = widest_window(matrices.column_sizes(left), matrices.row_sizes(right))
    starts = np.concatenate([[0], np.cumsum(quotas, dtype=np.int64)])
    columns, scores = np.zeros(starts[-1], np.int32), np.zeros(starts[-1], np.float32)
    width = max(right.shape[1], barred.shape[1])

    def fill(rows: slice) -> None:
        _fill_best(
            (left.indptr, left.indices, left.data), (right.indptr, right.indices, right.data),
            (barred.indptr, barred.indices), wanted, window, rows.start, rows.stop,
            np.zeros(width, np.float32), np.empty(width + 1, np.int32), starts, columns, scores,
        )  # fmt: skip

    in_threads(fill, spans(len(quotas), 500, 32))
    best = csr_array((scores, columns, starts), shape=(len(quotas), barred.shape[1]))
    best.eliminate_zeros()
    return matrices.compact(best)


@kernel
def _fill_best(
    left: tuple, right: tuple, barred: tuple, wanted: tuple[int, int], window: int,
    first_row: int, end_row: int,
    sums: np.ndarray, met: np.ndarray, starts: np.ndarray, columns: np.ndarray, scores: np.ndarray,
) -> None:  # fmt: skip
    left_starts, left_columns, left_values = left
    right_starts, right_columns, right_values = right
    for row in range(first_row, end_row):
        start, quota = starts[row], starts[row + 1] - starts[row]
        if quota == 0:
            continue
        count = 0
        for k in range(left_starts[row], left_starts[row + 1]):
            between, value = left_columns[k], left_values[k]
            first, last = window_of(right_starts[between], right_starts[between + 1], window, row)
            for j in range(np.uint32(first), np.uint32(last)):
                column = np.uint32(right_columns[j])
                met[np.uint32(count)] = column
                count += sums[column] == 0
                sums[column] += value * right_values[j] + np.float32(1e-30)
        sums[row] = 0
        for k in range(barred[0][row], barred[0][row + 1]):
            sums[barred[1][k]] = 0
        for k in range(count):
            column = np.uint32(met[k])
            score, sums[column] = sums[column], 0
            if score > scores[start] and wanted[0] <= column < wanted[1]:
                _replace_least(scores, columns, start, quota, score, column)


@kernel
def _replace_least(
    scores: np.ndarray, columns: np.ndarray, start: int, size: int, score: float, column: int
) -> None:
    """Sift down in the min-heap that fills scores[start : start + size]."""
    place = 0
    while 2 * place + 1 < size:
        child = 2 * place + 1
        child += child + 1 < size and scores[start + child + 1] < scores[start + child]
        if scores[start + child] >= score:
            break
        scores[start + place], columns[start + place] = scores[start + child], columns[start + child]
        place = child
    scores[start + place], columns[start + place] = score, column
