"""What the node-and-edge formats have in common: each fills a NodeLink."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tiefinder.errors import InputError
from tiefinder.loaders.typed_values import one_line

NAME_ATTRIBUTES = ("name", "label")
# A default is copied to every node or edge, so a small file with many could fill the memory.
MAX_DEFAULTS = 200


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
        stated = (
            value for wanted in NAME_ATTRIBUTES for name, value in self.values if name.lower() == wanted
        )
        self.name = next(filter(None, map(one_line, stated)), None)


@dataclass(slots=True)
class Edge:
    source: Hashable
    target: Hashable
    line: int
    directed: bool | None
    values: dict[str, Any]
    # The name of the relation, where the format has a place for it.
    relation: str | None = None


class NodeLink:
    """Edges refer to nodes by handle: the node's key, unless the format numbers its nodes."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.nodes: dict[Hashable, Node] = {}
        self.edges: list[Edge] = []
        self.notes: list[str] = []

    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.path}, line {line}: {cause}")

    def key(self, text: object, line: int, what: str) -> str:
        if text is None or not str(text).strip():
            raise self.error(line, f"{what} is missing or blank; give it one")
        return str(text)

    def check_defaults(self, count: int, line: int) -> None:
        if count > MAX_DEFAULTS:
            raise self.error(
                line, f"more than {MAX_DEFAULTS} attributes have a default; export fewer of them"
            )

    def add_node(self, node: Node, handle: Hashable = None) -> None:
        first = self.nodes.setdefault(node.key if handle is None else handle, node)
        if first is node:
            return
        if len({first.name, node.name} - {None}) > 1:
            raise self.error(
                node.line,
                f"the id {node.key!r} is given to both {first.name!r} (line {first.line}) and"
                f" {node.name!r}; give each node its own id",
            )
        first.name = first.name or node.name
        first.values += node.values
        first.is_group |= node.is_group
