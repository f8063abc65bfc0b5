"""Which nodes of a graph file are people. All are, unless the file or the user plainly says otherwise."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable
from typing import Any

from tiefinder.loaders.graphs.edge_properties import plain
from tiefinder.loaders.graphs.node_link import Edge, NodeLink
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.vocabulary import (
    EVENT,
    FACILITY,
    FACT_TO,
    FAMILY_GROUP,
    LOCATION,
    ORGANIZATION,
    PERSON,
)

TYPE_ATTRIBUTES = ("type", "nodetype", "entitytype", "kind", "mode", "bipartite")
# Beside one of these, a word that we do not know names another type. Beside a role, it is one more role.
PERSON_WORDS = {"person", "persons", "people", "individual", "individuals", "human"}
ROLE_WORDS = {"actor", "agent", "author", "director", "employee", "member", "officer", "student", "user"}
ROLE_WORDS |= {"suspect", "victim", "witness", "informant", "associate", "contact", "man", "woman"}
GROUP_WORDS = {
    # Not "family": in an ego network, that is a type of person.
    **{type_.lower(): type_ for type_ in FACT_TO if type_ not in (PERSON, FAMILY_GROUP)},
    **dict.fromkeys(("organisation", "org", "company", "companies", "corporation", "firm"), ORGANIZATION),
    **dict.fromkeys(("group", "club", "committee", "institution", "entity"), ORGANIZATION),
    **dict.fromkeys(("place", "address", "city", "country"), LOCATION),
    "facilities": FACILITY,
    "meeting": EVENT,
}
# How networkx, igraph and Pajek mark the two modes. False and True are equal to 0 and 1.
MODE_MARKS = ((0, 1), (1, 2), ("0", "1"), ("1", "2"), ("false", "true"))

Types = dict[Hashable, str]


class NodeTypes:
    def __init__(self, graph: NodeLink, edges: list[Edge], options: ReadOptions) -> None:
        self._graph = graph
        self._edges = edges
        self._to_type = options.to_type
        self._second = _type_named(options.to_type) if options.to_type else ORGANIZATION

    def decide(self) -> Types:
        nodes = self._graph.nodes
        types = {handle: self._second for handle, node in nodes.items() if node.is_group}
        types |= self._from_attributes()
        if not types and self._second != PERSON and self._to_type:
            types = self._from_targets()
        types = {handle: types.get(handle, PERSON) for handle in nodes}
        if (counts := Counter(types.values())).keys() - {PERSON}:
            listed = ", ".join(f"{count:,} {type_}" for type_, count in counts.most_common(10))
            self._graph.notes.append(f"Nodes by type: {listed}.")
        return types

    def _from_attributes(self) -> Types:
        for name, marks in self._marks().items():
            if types := self._from_words(marks) or self._from_modes(name, marks):
                self._graph.notes.append(f"The node attribute {name!r} says which nodes are people.")
                return types
        return {}

    def _marks(self) -> dict[str, dict[Hashable, Any]]:
        marks: dict[str, dict[Hashable, Any]] = {name: {} for name in ("labels", *TYPE_ATTRIBUTES)}
        for handle, node in self._graph.nodes.items():
            if node.labels:
                marks["labels"][handle] = min(node.labels, key=_label_order)
            for attribute, value in node.values:
                if (name := plain(attribute)) in TYPE_ATTRIBUTES:
                    marks[name].setdefault(handle, value)
        return marks

    def _from_words(self, marks: dict[Hashable, Any]) -> Types:
        words = {mark for mark in marks.values() if isinstance(mark, str)}
        roles = {word for word in words if _is_among(word, ROLE_WORDS)}
        people = {word for word in words if _is_among(word, PERSON_WORDS)}
        if people:
            types = {word: _type_named(word) for word in words - people - roles}
        else:
            types = {word: type_ for word in words if (type_ := _group_type(word))}
        if not types and len(words) == 2 and len(roles) == 1 and self._edges_cross(marks):
            types = dict.fromkeys(words - roles, self._second)
        return {handle: types[mark] for handle, mark in marks.items() if mark in types}

    def _from_modes(self, name: str, marks: dict[Hashable, Any]) -> Types:
        marks = {handle: mark.lower() if isinstance(mark, str) else mark for handle, mark in marks.items()}
        distinct = list(dict.fromkeys(marks.values()))
        if len(distinct) != 2 or (name != "bipartite" and not self._edges_cross(marks)):
            return {}
        second = next((pair[1] for pair in MODE_MARKS if set(pair) == set(distinct)), None)
        if second is None and (name == "bipartite" or self._to_type):
            second = distinct[1]
        return {handle: self._second for handle, mark in marks.items() if mark == second}

    def _edges_cross(self, marks: dict[Hashable, Any]) -> bool:
        return bool(self._edges) and all(marks.get(e.source) != marks.get(e.target) for e in self._edges)

    def _from_targets(self) -> Types:
        targets = {edge.target for edge in self._edges}
        for edge in self._edges:
            if edge.source in targets:
                raise self._graph.error(
                    edge.line,
                    f"{self._graph.nodes[edge.source].key!r} both starts and ends edges, so --to-type cannot"
                    " tell people from groups; leave it out, or give the nodes a 'type' attribute",
                )
        return dict.fromkeys(targets, self._second)


def _is_among(word: str, known: set[str]) -> bool:
    return plain(word) in known or plain(word).removesuffix("s") in known


def _group_type(word: str) -> str | None:
    return GROUP_WORDS.get(plain(word)) or GROUP_WORDS.get(plain(word).removesuffix("s"))


def _type_named(word: str) -> str:
    if _is_among(word, PERSON_WORDS):
        return PERSON
    parts = re.split(r"[\s_-]+", word.title() if word.isupper() else word)
    return _group_type(word) or "".join(part[:1].upper() + part[1:] for part in parts) or word


def _label_order(label: str) -> tuple[bool, bool, bool, str]:
    """Of a node's labels, the one that says most about its type comes first."""
    return not _is_among(label, PERSON_WORDS), not _group_type(label), not _is_among(label, ROLE_WORDS), label
