"""What a chart shows. `msgspec.to_builtins` gives any of these as plain data."""

from collections.abc import Iterable
from datetime import date
from typing import Literal

import msgspec

Basis = Literal["stated", "derived", "confirmed", "predicted", "possibly the same"]
# For a legend.
MEANINGS: dict[Basis, str] = {
    "stated": "Stated by a source",
    "derived": "Derived: they share a group",
    "confirmed": "Confirmed by an analyst",
    "predicted": "Predicted: a lead, not a finding",
    "possibly the same": "Possibly the same: not checked",
}
INK: dict[Basis, str] = {
    "stated": "#1c2430",
    "derived": "#556070",
    "confirmed": "#00694d",
    "predicted": "#b84a00",
    "possibly the same": "#6a3d9a",
}
MOST_NODES = 1000


class Fold(msgspec.Struct, frozen=True):
    """The neighbours of one kind that a hub has beside those on the chart."""

    hub: str
    kind: str
    count: int


class Node(msgspec.Struct, frozen=True):
    key: str
    id: str
    name: str
    # Person, the label of any other entity, or Fold.
    type: str
    x: float | None = None
    y: float | None = None
    subject: bool = False
    muted: bool = False
    fold: Fold | None = None
    # The name that it was saved with, if its key now has another and no merge explains that.
    was: str | None = None


class Period(msgspec.Struct, frozen=True):
    """Both days count. An end that is None is not recorded."""

    start: date | None
    end: date | None


class Line(msgspec.Struct, frozen=True):
    """All that joins two nodes on one basis."""

    a: str
    b: str
    basis: Basis
    label: str
    # Of a lead or a possible match, and the job of a lead.
    score: float | None = None
    job: str | None = None
    # In order, and apart. `undated` says that it also, or only, rests on something with no date.
    periods: list[Period] = []
    undated: bool = True
    # Whether the label reads from `a` to `b` only, as "owns" does.
    directed: bool = False


class Gone(msgspec.Struct, frozen=True):
    key: str
    name: str


class Chart(msgspec.Struct, frozen=True):
    nodes: list[Node]
    lines: list[Line]
    # Those who were asked for, and are not in the graph.
    gone: list[Gone] = []
    # Of a saved chart.
    name: str = ""
    revision: str | None = None


def joined(periods: Iterable[Period]) -> list[Period]:
    """The same days, in as few periods as can be."""
    found: list[Period] = []
    for each in sorted(periods, key=lambda each: each.start or date.min):
        if not found or ((each.start or date.min) - (found[-1].end or date.max)).days > 1:
            found.append(each)
        elif (each.end or date.max) > (found[-1].end or date.max):
            found[-1] = Period(found[-1].start, each.end)
    return found
