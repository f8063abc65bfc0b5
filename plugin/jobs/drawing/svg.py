"""A chart as a picture that stands alone, with its legend. The bases differ by pattern as well as colour."""

from typing import Any

import jinja2
import numpy as np

from tiefinder.jobs.drawing.chart import INK, MEANINGS, Chart, Line, Node
from tiefinder.jobs.drawing.lettering import undirected, width_of, wrapped, xml_text
from tiefinder.jobs.drawing.placing import Router, as_given, centres, points_on
from tiefinder.loaders.vocabulary import PERSON
from tiefinder.phrases import listing

# In pixels.
NAME, SMALL, MARGIN, LEGEND_COLUMN = 13, 10.5, 20, 260
# In ems: where a name is wrapped.
NARROW_NAME, WIDE_NAME = 9, 17
# Around a label, so that enough of a short line shows to tell its basis.
CLEAR = 9
# More labels would bury the lines. A lead or a match always has its own, if there is room.
MOST_LABELLED = 150
# Where along a line its label is tried, of the 41 points.
_SPOTS = (20, 17, 23, 14, 26, 11, 29, 8, 32)
_CAUTION = "A predicted tie or a possible match is a statistical lead to check. Its number is its score."


def as_svg(chart: Chart, inset: bool = False) -> str:
    """An `inset` goes in a page of text: it keeps its given places, and has only the legend it needs."""
    boxes = [_box(each, WIDE_NAME if inset and not each.subject else NARROW_NAME) for each in chart.nodes]
    sizes = np.array([each["size"] for each in boxes]).reshape(-1, 2)
    middles = as_given(chart, sizes) if inset else centres(chart, sizes)
    number = {each.key: at for at, each in enumerate(chart.nodes)}
    router, room = Router(middles, sizes), _Room(middles, sizes)
    strokes, extent = [], [middles - sizes / 2, middles + sizes / 2]
    # Leads choose first, so that they are never the ones left without a label.
    lines = sorted(chart.lines, key=lambda each: (each.score is None, each.basis == "derived"))
    curves = [router.route(number[each.a], number[each.b]) for each in lines]
    traced, is_sparse = np.array([*map(points_on, curves)]), len(lines) <= MOST_LABELLED
    is_guess = np.array([each.score is not None for each in lines])
    for at, (line, curve, points) in enumerate(zip(lines, curves, traced, strict=True)):
        a, b = number[line.a], number[line.b]
        # A label keeps off other lines if it can, and always off a lead, which it would pass off as a fact.
        others = (np.arange(len(lines)) != at) & is_sparse
        label = (is_sparse or is_guess[at]) and (
            room.label(_label(line), points, traced[others])
            or room.label(_label(line), points, traced[others & is_guess & ~is_guess[at]])
        )
        strokes.append(
            {
                "line": line,
                "curve": curve,
                "told": f"{chart.nodes[a].name} and {chart.nodes[b].name}: {line.label} ({line.basis})",
                "label": label,
                "arrow": line.directed and _arrow(points, middles[b], sizes[b]),
            }
        )
        extent.append(points[::4])
    corners = np.concatenate([*extent, *room.corners()]) if boxes else np.zeros((1, 2))
    width = max(np.ptp(corners[:, 0]), 2 * LEGEND_COLUMN + 60)
    used = {each.basis for each in lines}
    margin, column = (4, width // max(len(used), 1)) if inset else (MARGIN, LEGEND_COLUMN)
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("tiefinder.jobs"), autoescape=True, trim_blocks=True, finalize=_shown
    )
    return templates.get_template("chart.svg").render(
        name=chart.name,
        heading=wrapped(chart.name, width / 19) if chart.name else [],
        boxes=list(zip(boxes, middles, strict=True)),
        strokes=strokes[::-1],
        corner=corners.min(0) - ((width - np.ptp(corners[:, 0])) / 2, 0),
        width=width,
        height=np.ptp(corners[:, 1]),
        notes=[line for note in ([] if inset else _notes(chart)) for line in wrapped(note, width / SMALL)],
        meanings={basis: text for basis, text in MEANINGS.items() if basis in used or not inset},
        ink=INK,
        px={"name": NAME, "small": SMALL, "margin": margin, "column": column},
    )


class _Room:
    """What the boxes and the labels so far cover."""

    def __init__(self, middles: np.ndarray, sizes: np.ndarray) -> None:
        self._middles, self._sizes = middles, sizes

    def label(self, text: str, points: np.ndarray, avoided: np.ndarray) -> dict[str, Any] | None:
        for ems in (16, 9, 5):
            lines = wrapped(text, ems)
            size = np.array([max(map(width_of, lines)) * SMALL + 2, len(lines) * 1.2 * SMALL])
            for spot in points[list(_SPOTS)]:
                is_taken = (np.abs(self._middles - spot) < (self._sizes + size) / 2 + CLEAR).all(1).any()
                if not (is_taken or (np.abs(avoided - spot) < size / 2 + 3).all(2).any()):
                    self._middles, self._sizes = (
                        np.vstack([self._middles, spot]),
                        np.vstack([self._sizes, size]),
                    )
                    return {"lines": lines, "at": spot, "size": size}
        return None

    def corners(self) -> list[np.ndarray]:
        return [self._middles - self._sizes / 2, self._middles + self._sizes / 2]


def _box(node: Node, ems: float) -> dict[str, Any]:
    is_person = node.type == PERSON
    lines = wrapped(node.name or node.id, max(ems, width_of(node.name) ** 0.6 * 1.4))
    remarks = [
        "" if is_person or node.fold else node.type,
        "muted" * node.muted,
        node.was and f"was {node.was}",
    ]
    small = wrapped(remark, 14) if (remark := ", ".join(filter(None, remarks))) else []
    widths = [width_of(each) * NAME * (1.12 if node.subject else 1) for each in lines]
    width = max([*widths, *(width_of(each) * SMALL for each in small)]) + (20 if is_person else 12)
    size = (width, 1.2 * (NAME * len(lines) + SMALL * len(small)) + 10)
    return {"node": node, "is_person": is_person, "lines": lines, "small": small, "size": size}


def _label(line: Line) -> str:
    if line.score is not None:
        score = f"{line.score:.2f}" if line.score < 0.995 else ">0.99"
        return f"{'lead' if line.basis == 'predicted' else 'same?'} {score}"
    # One span for terms with a gap between them would claim the gap.
    if line.undated or not 0 < len(line.periods) < 3:
        return line.label
    years = [[str(day.year) if day else "" for day in (each.start, each.end)] for each in line.periods]
    spans = (a if a == b else f"{a}–{b}" if a and b else f"from {a}" if a else f"until {b}" for a, b in years)
    return f"{line.label}, {', '.join(dict.fromkeys(spans))}"


def _arrow(points: np.ndarray, middle: np.ndarray, size: np.ndarray) -> list[np.ndarray]:
    """The corners of a head whose tip is where the line meets the box."""
    fine = np.stack([np.interp(np.linspace(0, 40, 400), range(41), each) for each in points.T], axis=1)
    at = max(int((np.abs(fine - middle) < size / 2 + 1).all(1).argmax()), 1)
    way = (fine[at] - fine[at - 1]) / np.hypot(*(fine[at] - fine[at - 1]))
    return [fine[at], *(fine[at] - 10 * way + side * way[::-1] * (4, -4) for side in (1, -1))]


def _notes(chart: Chart) -> list[str]:
    notes = [
        "Round boxes are people." + " A heavy border marks a subject." * any(n.subject for n in chart.nodes)
    ]
    if any(each.score is not None for each in chart.lines):
        notes.append(_CAUTION)
    if chart.gone:
        notes.append(f"No longer in the graph: {listing([each.name for each in chart.gone], 20, '; ')}.")
    return notes


def _shown(value: Any) -> Any:
    if isinstance(value, float):
        return f"{value:.1f}"
    # Markup is a macro's output, whose values have been through here.
    return (
        value
        if hasattr(value, "__html__")
        else xml_text(undirected(value) if isinstance(value, str) else value)
    )
