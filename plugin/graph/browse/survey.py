"""A first look at a user's graph: Neo4j's own counts and small samples, so its size hardly matters."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from tiefinder.cypher import quoted, statement
from tiefinder.graph.client.store import RefusedError, Store
from tiefinder.graph.pull.attributes import Entries, read_attributes
from tiefinder.graph.schema.catalogue import read_catalogue

SAMPLE = 1000


class Property(NamedTuple):
    name: str
    # Of those `sampled`, how many have it, and how many different values there are.
    sampled: int
    filled: int
    different: int
    # As Cypher's valueType() spells them.
    types: list[str]
    length: float


class Link(NamedTuple):
    """The relationships of one type between one label and nodes with these `labels`, in either direction."""

    type: str
    labels: frozenset[str]
    # Estimated from the sample.
    about: int


def label_names(store: Store) -> list[str]:
    """Those in use, but for tiefinder's own."""
    return [label for (label,) in store.read(statement("browse/survey/labels"))]


class Survey:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.types = read_catalogue(store).types

    @cached_property
    def labels(self) -> dict[str, int]:
        """How many nodes have each label, the commonest first."""
        names = label_names(self._store)
        return dict(Counter({name: self._count(f"(:{quoted(name)})") for name in names}).most_common())

    @cached_property
    def unique(self) -> set[tuple[str, str]]:
        """Each label and property that a constraint keeps unique."""
        try:
            return {(label, name) for label, name in self._store.read(statement("browse/survey/unique"))}
        except RefusedError:  # listing constraints is a privilege of its own
            return set()

    def node_properties(self, label: str) -> list[Property]:
        return self._properties(f"(x:{quoted(label)})")

    def attributes(self, label: str, names: list[str]) -> Entries:
        """Of a sample, read as for a run."""
        nodes = self._store.read(statement("browse/survey/nodes", label=quoted(label)), sample=SAMPLE)[0][
            "nodes"
        ]
        return read_attributes(self._store, nodes, names)

    def tie_properties(self, label: str, type_: str) -> list[Property]:
        return self._properties(f"(:{quoted(label)})-[x:{quoted(type_)}]->()")

    def links(self, label: str) -> list[Link]:
        """tiefinder's own relationships are left out."""
        links = []
        for type_ in self.types:
            for arrow in (f"-[r:{quoted(type_)}]->", f"<-[r:{quoted(type_)}]-"):
                pattern = f"(:{quoted(label)}){arrow}(other)"
                if total := self._count(pattern):
                    rows = self._store.read(statement("browse/survey/ends", pattern=pattern), sample=SAMPLE)
                    links += [
                        Link(type_, frozenset(labels), total * count // min(total, SAMPLE))
                        for labels, count in rows
                        # Those within the label were already seen from their start.
                        if not (label in labels and arrow.startswith("<"))
                    ]
        return links

    def has_users_own(self, type_: str) -> bool:
        query = statement("browse/survey/ends", pattern=f"()-[r:{quoted(type_)}]->(other)")
        return type_ in self.types and bool(self._store.read(query, sample=SAMPLE))

    def _count(self, pattern: str) -> int:
        return int(self._store.read(statement("browse/survey/count", pattern=pattern))[0]["count"])

    def _properties(self, pattern: str) -> list[Property]:
        rows = self._store.read(statement("browse/survey/properties", pattern=pattern), sample=SAMPLE)
        return [Property(*row) for row in rows if not row["name"].startswith("_")]
