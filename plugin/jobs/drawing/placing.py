"""Where a chart's boxes go, and how its lines get round them."""

from collections.abc import Iterable

import networkx as nx
import numpy as np

from tiefinder.jobs.drawing.chart import Chart

# In pixels: the length of a line, the room between boxes, and the width beyond which a chart stands upright.
STEP, GAP, PAGE = 165, 26, 900
# Stress gives the clearer picture, and springs the quicker.
MOST_FOR_STRESS = 200
_BENDS = np.array([0, *(side * bend for bend in (24, 48, 76, 110, 150) for side in (1, -1))], float)
ALONG = np.linspace(0, 1, 41)


def centres(chart: Chart, sizes: np.ndarray) -> np.ndarray:
    """(nodes, 2), for boxes of `sizes` (nodes, 2). They follow given positions, and never overlap."""
    number = {each.key: at for at, each in enumerate(chart.nodes)}
    graph = nx.empty_graph(len(number))
    # A lead is longer than a fact, so that it does not put two people side by side.
    for line in sorted(chart.lines, key=lambda each: each.score is None):
        graph.add_edge(number[line.a], number[line.b], length=1 if line.score is None else 1.6)
    given = {at: (each.x, each.y) for at, each in enumerate(chart.nodes) if None not in (each.x, each.y)}
    if len(set(given.values())) > 1:
        return _parted(_completed(graph, given), sizes)
    return _shelved(graph, sizes)


def as_given(chart: Chart, sizes: np.ndarray) -> np.ndarray:
    """As `centres`, where every node has a position in pixels."""
    return _parted(_array((each.x, each.y) for each in chart.nodes), sizes)


class Router:
    """A line that passed behind a box would read as two ties, so it bends to miss what it can."""

    def __init__(self, middles: np.ndarray, sizes: np.ndarray) -> None:
        self._middles, self._reach = middles, sizes / 2 + 5
        self._taken: dict[tuple[int, int], list[int]] = {}

    def route(self, a: int, b: int) -> np.ndarray:
        """The start, control point and end (3, 2) of a curve that no other line of the pair has."""
        if a > b:
            return self.route(b, a)[::-1]
        start, end = self._middles[a], self._middles[b]
        across = (end - start)[::-1] * (1, -1) / np.hypot(*(end - start))
        aside = np.abs((self._middles - start) @ across) - self._reach @ np.abs(across)
        near = (np.abs(self._middles - (start + end) / 2) < np.abs(end - start) / 2 + self._reach + 150).all(
            1
        )
        near[[a, b]] = False
        taken, tried = self._taken.setdefault((a, b), []), []
        for at in (at for at in range(len(_BENDS)) if at not in taken):
            curve = np.array([start, (start + end) / 2 + 2 * _BENDS[at] * across, end])
            boxes = near & (aside <= abs(_BENDS[at]))
            hits = (np.abs(points_on(curve)[:, None] - self._middles[boxes]) < self._reach[boxes]).all(2)
            tried.append((int(hits.any(0).sum()), at, curve))
            # A line across a crowd hits something whichever way it goes.
            if not 0 < tried[-1][0] < 5:
                break
        _, at, curve = min(tried, key=lambda each: each[:2])
        taken.append(at)
        return curve


def points_on(curve: np.ndarray) -> np.ndarray:
    """(len(ALONG), 2)."""
    return np.stack([(1 - ALONG) ** 2, 2 * ALONG * (1 - ALONG), ALONG**2], axis=1) @ curve


def _shelved(graph: nx.Graph, sizes: np.ndarray) -> np.ndarray:
    """Each connected part is laid out alone, and they are set in rows, the largest first."""
    points, (x, y, bottom) = np.zeros_like(sizes), (0.0, 0.0, 0.0)
    width = max(0.8 * PAGE, 0.7 * STEP * len(graph) ** 0.5)
    for part in sorted(map(sorted, nx.connected_components(graph)), key=len, reverse=True):
        alone = nx.empty_graph(part)
        alone.add_edges_from(graph.edges(part, data=True))
        inner = _parted(_laid_out(nx.convert_node_labels_to_integers(alone)), sizes[part])
        inner -= (inner - sizes[part] / 2).min(0)
        across, down = (inner + sizes[part] / 2).max(0)
        width = max(width, across)
        if x + across > width:
            x, y = 0, bottom
        points[part] = np.add(inner, (x, y))
        x, bottom = x + across + 2 * GAP, max(bottom, y + down + 2 * GAP)
    return points


def _laid_out(graph: nx.Graph) -> np.ndarray:
    if len(graph) < 3:
        return np.array([(1.3 * STEP * at, 0.0) for at in graph])
    if len(graph) > MOST_FOR_STRESS:
        points = _array(nx.spring_layout(graph, seed=0).values())
        points *= 0.7 * STEP / _spacing(points)
    else:
        steps = nx.floyd_warshall_numpy(graph, weight="length")
        distances = {at: dict(enumerate(row)) for at, row in enumerate(steps)}
        start = nx.spring_layout(graph, seed=0)
        points = _array(nx.kamada_kawai_layout(graph, distances, start).values())
        apart = np.linalg.norm(points[:, None] - points, axis=2)
        points *= STEP * max(steps.sum() / apart.sum(), 0.5 / _spacing(points))
    points -= points.mean(0)
    points = points @ np.linalg.svd(points, full_matrices=False)[2].T
    # The first node, which is the first subject, is at the left or the top.
    points *= np.where(points[0] > 0, -1, 1)
    return points[:, ::-1] * (1, 0.6) if np.ptp(points[:, 0]) + STEP > PAGE else points * (1.25, 0.8)


def _completed(graph: nx.Graph, given: dict) -> np.ndarray:
    """Scaled so that boxes fit where the desk had dots."""
    points = _array(given.values())
    points = (points - points.min(0)) / (spacing := _spacing(points))
    if len(given) < len(graph):
        start = dict(zip(given, points, strict=True))
        points = _array(nx.spring_layout(graph, 1, start, list(given), seed=0).values())
    return points * np.clip(spacing, 0.7 * STEP, 1.5 * STEP)


def _parted(points: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Push overlapping boxes apart the shorter way. Where that jams, spread them all."""
    points = points + np.random.default_rng(0).normal(0, 0.01, points.shape)
    needed = (sizes[:, None] + sizes) / 2 + GAP
    rounds = 0
    while True:
        apart = points[:, None] - points
        depth = needed - np.abs(apart)
        one, other = np.nonzero((depth > GAP / 4).all(2) & ~np.eye(len(points), dtype=bool))
        if not len(one):
            return points
        axis = depth[one, other].argmin(1)
        np.add.at(points, (one, axis), np.sign(apart[one, other, axis]) * depth[one, other, axis] / 2)
        if (rounds := rounds + 1) % 10 == 0:
            points *= 1.08


def _spacing(points: np.ndarray) -> float:
    """The usual distance to the nearest other point."""
    apart = np.linalg.norm(points[:, None] - points, axis=2)
    return float(np.median(np.where(apart > 0, apart, np.inf).min(1)))


def _array(points: Iterable) -> np.ndarray:
    return np.array(list(points), float)
