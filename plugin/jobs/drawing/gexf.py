"""A chart for Gephi and its like."""

from typing import Any

from tiefinder.jobs.drawing.chart import INK, Basis, Chart
from tiefinder.jobs.drawing.lettering import xml_text

_SHAPES: dict[Basis, str] = {
    "stated": "solid",
    "derived": "dotted",
    "confirmed": "double",
    "predicted": "dashed",
    "possibly the same": "dashed",
}


def as_gexf(chart: Chart) -> str:
    """A line's `status` is what our other exports have, and what `loaders ingest` refuses them by."""
    import networkx as nx

    graph, numbers = nx.MultiGraph(), {each.key: f"n{at}" for at, each in enumerate(chart.nodes)}
    for node in chart.nodes:
        said = _given(label=node.name, key=node.id, type=node.type, subject=node.subject, muted=node.muted)
        if node.x is not None and node.y is not None:
            said["viz"] = {"position": {"x": node.x, "y": -node.y, "z": 0.0}}
        graph.add_node(numbers[node.key], **said)
    for at, line in enumerate(chart.lines):
        said = _given(
            label=line.label,
            basis=line.basis,
            status="predicted" if line.basis in ("predicted", "possibly the same") else "recorded",
            score=line.score,
            periods="; ".join(f"{each.start or '..'}/{each.end or '..'}" for each in line.periods) or None,
            reads_from=numbers[line.a] if line.directed else None,
        )
        graph.add_edge(numbers[line.a], numbers[line.b], id=f"e{at}", viz=look_of(line.basis), **said)
    return "\n".join(['<?xml version="1.0" encoding="utf-8"?>', *nx.generate_gexf(graph), ""])


def look_of(basis: Basis) -> dict[str, Any]:
    """An edge's `viz`."""
    colour = dict(zip("rgb", bytes.fromhex(INK[basis][1:]), strict=True)) | {"a": 1.0}
    return {"color": colour, "shape": _SHAPES[basis]}


def _given(**values: Any) -> dict[str, Any]:
    return {name: xml_text(value) for name, value in values.items() if value is not None}
