"""The picture of one lead: its two ends at the sides, and a row for each way between them."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from tiefinder.jobs.drawing.chart import Chart, Line, Node

# In pixels.
WIDTH, ROW = 640, 50


def lead_chart(
    nodes: Mapping[str, Node], ends: tuple[str, str], ways: Sequence[Sequence[str]], lines: list[Line]
) -> Chart:
    """`ways` are the keys between the `ends`. The middle row is kept for the lead itself."""
    places: dict[str, tuple[float, float]] = {ends[0]: (0, 0), ends[1]: (WIDTH, 0)}
    rows = 0
    for way in ways:
        if new := {key: at for at, key in enumerate(way, 1) if key not in places}:
            y = ROW * (rows // 2 + 1) * (1 if rows % 2 else -1)
            places |= {key: (WIDTH * at / (len(way) + 1), y) for key, at in new.items()}
            rows += 1
    placed = [replace(nodes[key], x=x, y=y, subject=key in ends) for key, (x, y) in places.items()]
    return Chart(placed, lines)
