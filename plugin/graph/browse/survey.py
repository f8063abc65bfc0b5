"""A first look at a user's graph: Neo4j's own counts and small samples, so its size hardly matters."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from tiefinder.cypher import quoted, statement
from tiefinder.graph.client.store import RefusedError, Store
from tiefinder.graph.pull.attributes import Entries, read_attributes
from tiefinder.graph.schema.catalogue import read_catalogue
from tiefinder.loaders.lexicon import HINTS, LABELS, is_among, words
from tiefinder.loaders.vocabulary import LOCATION

SAMPLE = 1000
# A phone or the like that more people hold is a switchboard, and stands for none of them.
MOST_HOLDERS = 2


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
    """The relationships of one type between one label and nodes with these `labels`, in one direction."""

    type: str
    labels: frozenset[str]
    # Estimated from the sample.
    about: int
    outgoing: bool


def label_names(store: Store) -> list[str]:
    """Those in use, but for tiefinder's own."""
    return [label for (label,) in store.read(statement("browse/survey/labels"))]


def is_line(label: str) -> bool:
    """What someone is reached or paid at: a `Phone` or an `EmailAddress`, but no `PhoneCall`."""
    return _is_named(label, HINTS["phone"] + HINTS["line"])


def is_area(label: str) -> bool:
    return not is_line(label) and _is_named(label, LABELS[LOCATION] + HINTS["area"])


def _is_named(label: str, listed: tuple[str, ...]) -> bool:
    """The last word says what it is, unless it is one such as `number`."""
    own = [word for word in words(label) if word not in (*HINTS["number"], *HINTS["key"], "address", "card")]
    return any(is_among(name, listed) for name in (label, *own[-1:]))


class Survey:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.types = read_catalogue(store).types
        self._links: dict[str, list[Link]] = {}

    @cached_property
    def labels(self) -> dict[str, int]:
        """How many nodes have each label, the commonest first."""
        names = label_names(self._store)
        counts = Counter({name: self._count(f"(:{quoted(name)})") for name in names})
        # Neo4j also lists a label that no node has, if an index or a constraint names it.
        return {name: count for name, count in counts.most_common() if count}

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
        if label not in self._links:
            found = (self._links_by(label, type_, way) for type_ in self.types for way in (True, False))
            # Those within the label are seen from their start.
            self._links[label] = [
                link for links in found for link in links if link.outgoing or label not in link.labels
            ]
        return self._links[label]

    def label_of(self, link: Link, fits: Callable[[str], object]) -> str | None:
        """Of the labels at its far end: the widest that fits, or else the narrowest."""
        labels = [each for each in self.labels if each in link.labels]
        return next(filter(fits, labels), labels[-1] if labels else None)

    def share_held_by_few(self, person: str, type_: str, thing: str) -> float:
        names = {"person": quoted(person), "type": quoted(type_), "thing": quoted(thing)}
        query = statement("browse/survey/holders", **names)
        return float(self._store.read(query, sample=SAMPLE, few=MOST_HOLDERS)[0]["share"] or 0)

    def has_users_own(self, type_: str) -> bool:
        query = statement("browse/survey/ends", pattern=f"()-[r:{quoted(type_)}]->(other)")
        return type_ in self.types and bool(self._store.read(query, sample=SAMPLE))

    def _links_by(self, label: str, type_: str, outgoing: bool) -> Iterator[Link]:
        arrow = f"-[r:{quoted(type_)}]->" if outgoing else f"<-[r:{quoted(type_)}]-"
        if not (total := self._count(pattern := f"(:{quoted(label)}){arrow}(other)")):
            return
        seen: set[str] = set()
        for labels, count in self._store.read(
            statement("browse/survey/ends", pattern=pattern), sample=SAMPLE
        ):
            seen.update(labels)
            yield Link(type_, frozenset(labels), total * count // min(total, SAMPLE), outgoing)
        if total <= SAMPLE:
            return
        # A sample is the first that were stored, so it may be all calls where the texts were loaded later.
        everywhere = self._count(f"(){arrow}()")
        if any(self._count(f"(){arrow}(:{quoted(each)})") == everywhere for each in seen):
            return
        for other in self.labels:
            if other not in seen and (
                total := self._count(pattern := f"(near){arrow}(other:{quoted(other)})")
            ):
                query = statement("browse/survey/ends_from", pattern=pattern, label=quoted(label))
                for labels, count in self._store.read(query, sample=SAMPLE):
                    seen.update(labels)
                    yield Link(type_, frozenset(labels), total * count // min(total, SAMPLE), outgoing)

    def _count(self, pattern: str) -> int:
        return int(self._store.read(statement("browse/survey/count", pattern=pattern))[0]["count"])

    def _properties(self, pattern: str) -> list[Property]:
        rows = self._store.read(statement("browse/survey/properties", pattern=pattern), sample=SAMPLE)
        return [Property(*row) for row in rows if not row["name"].startswith("_")]
