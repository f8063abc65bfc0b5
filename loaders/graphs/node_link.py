"""What the node-and-edge formats have in common: each fills a NodeLink."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tiefinder.errors import InputError
from tiefinder.loaders.lexicon import COLUMNS, rank, squeezed
from tiefinder.loaders.typed_values import one_line

# `label` is the formats' own place for a name.
NAME_ATTRIBUTES = ("name", "label", *COLUMNS["name"])


def display_name(values: list[tuple[str, Any]], names: tuple[str, ...]) -> str | None:
    stated = sorted(
        (pair for pair in values if squeezed(pair[0]) in names), key=lambda pair: rank(pair[0], names)
    )
    return next(filter(None, (one_line(value) for _, value in stated)), None)


@dataclass(slots=True)
class Node:
    key: str
    line: int
    values: list[tuple[str, Any]] = field(default_factory=list)
    # The format itself says that this is no person: it is of the second mode, or holds other nodes.
    is_group: bool = False
    # The labels that the node had in a graph database.
    labels: tuple[str, ...] = ()
    declared: bool = True
    name: str | None = field(init=False)

    def __post_init__(self) -> None:
        self.name = display_name(self.values, NAME_ATTRIBUTES)


@dataclass(slots=True)
class Edge:
    source: Hashable
    target: Hashable
    line: int
    directed: bool | None
    values: dict[str, Any]
    # The name of the relation, where the format has a place for it.
    relation: str | None = None
    # In a matrix, from 1.
    column: int | None = None


class NodeLink:
    """Edges refer to nodes by handle: the node's key, unless the format numbers its nodes."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.nodes: dict[Hashable, Node] = {}
        self.edges: list[Edge] = []
        self.notes: list[str] = []
        # What the `line` of a node or edge counts.
        self.row_word = self.cited_as = "line"
        # The format says that its times are plain numbers.
        self.counts_steps = False

    def place(self, line: int) -> str:
        return f"{self.path}, {self.row_word} {line}"

    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.place(line)}: {cause}")

    def key(self, text: object, line: int, what: str) -> str:
        if text is None or not str(text).strip():
            raise self.error(line, f"{what} is missing or blank; give it one")
        return str(text)

    def add_node(self, node: Node, handle: Hashable = None) -> None:
        first = self.nodes.setdefault(node.key if handle is None else handle, node)
        if first is node:
            return
        if len({first.name, node.name} - {None}) > 1:
            raise self.error(
                node.line,
                f"the id {node.key!r} is given to both {first.name!r} ({self.row_word} {first.line}) and"
                f" {node.name!r}; give each node its own id",
            )
        first.name = first.name or node.name
        first.values += node.values
        first.is_group |= node.is_group
