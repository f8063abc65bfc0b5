import random
from itertools import combinations

import pytest
from lxml import etree

from tiefinder.jobs.drawing.chart import MEANINGS, Chart, Gone, Line, Node
from tiefinder.jobs.drawing.svg import as_svg

NAMES = [
    "<script>alert(1)</script> & Sons",
    "北海贸易有限公司北海贸易有限公司北海贸易有限公司",
    "محمد عبد الرحمن الفاسي",
    "Brack International Shipping and Forwarding (Overseas) Limited",
    "bell\x07",
]


def picture(chart):
    return etree.fromstring(as_svg(chart).encode())


@pytest.mark.parametrize("seed", range(4))
def test_names_are_whole_and_boxes_apart(seed):
    chance = random.Random(seed)
    # No positions, some, all, and all the same.
    spots = [(chance.uniform(0, 50), chance.uniform(0, 50)) for _ in range(25)]
    spots = [[(None, None)] * 25, [*spots[:12], *[(None, None)] * 13], spots, [(1, 1)] * 25][seed]
    nodes = [Node(str(n), str(n), NAMES[n % 5], "Person", *spots[n]) for n in range(25)]
    pairs = chance.sample(list(combinations(range(22), 2)), 30)
    lines = [Line(str(a), str(b), chance.choice([*MEANINGS]), "<i>", directed=a % 2 == 0) for a, b in pairs]
    svg = picture(Chart(nodes, lines))
    boxes = svg.findall(".//{*}g[@data-type]")
    written = ["".join(text.text for text in box.iter("{*}text")).replace(" ", "") for box in boxes]
    assert written == [each.name.replace(" ", "").replace("\x07", "") for each in nodes]
    frames = [
        [float(box.find("{*}rect").get(name)) for name in ("x", "y", "width", "height")] for box in boxes
    ]
    for one, other in combinations(frames, 2):
        assert any(one[at] + one[at + 2] < other[at] or other[at] + other[at + 2] < one[at] for at in (0, 1))
    assert not svg.findall(".//{*}script") and b"nan" not in etree.tostring(svg)


def test_bases_differ_without_colour():
    nodes = [Node(key, key, key, "Person") for key in "ab"]
    svg = picture(Chart(nodes, [Line("a", "b", basis, "x") for basis in MEANINGS], [Gone("c", "Una Wray")]))
    paths = [each.find("{*}path") for each in svg.findall(".//{*}g[@data-basis]")]
    assert len({(each.get("stroke-width"), each.get("stroke-dasharray")) for each in paths}) == len(MEANINGS)
    assert len({each.get("d") for each in paths}) == len(MEANINGS)
    assert {*MEANINGS.values(), "No longer in the graph: Una Wray."} <= {*svg.itertext()}
    assert {*MEANINGS.values()} <= {*picture(Chart([], [])).itertext()}
