"""Where people, ties and groups are found: in the graph that tiefinder loads, or in one that a user maps."""

import re
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

from tiefinder.cypher import quoted
from tiefinder.graph.schema.keys import key_parts
from tiefinder.graph.schema.kinds import GroupKind, Kind, QueryKind, built_in_kinds, custom_kind
from tiefinder.loaders.vocabulary import KNOWS, MASS_MAILED, PERSON, UNACCUSED, kind_name
from tiefinder.settings import GraphSettings, LinkSettings, MembershipSettings, Settings

POSSIBLY_SAME = "POSSIBLY_SAME"
# From this score on, two records are taken for one, and so are no lead.
LIKELY_SAME = 0.5
# Relationships between two people that do not say that they know each other.
_NOT_TIES = (
    *("sameAs", "SAME_AS", "differentFrom", "DIFFERENT_FROM", "seeAlso"),
    *(POSSIBLY_SAME, f"STATED_{POSSIBLY_SAME}"),
)
_EVIDENCE_ONLY = ("OWNS", "PAID", "DEBT", "CONTROL", "SUCCESSION", "UNKNOWN_LINK", MASS_MAILED)
# Who someone is. Which of the other properties are fair evidence is for model/fairness.py to say.
_NOT_ATTRIBUTES = ("id", "id_", "name", "name_", "aliases", "sameAs")


class Layout(ABC):
    """Attributes and results that are pieces of Cypher hold only quoted names."""

    # Whether tiefinder loaded this graph, and so may store derived ties in it.
    own: bool
    person_label: str
    # Label expressions: a person, and any node that may take part.
    person: str
    entity: str
    prediction_type: str
    # The relationship properties that hold a tie's weight, time and snapshot, each in order of preference.
    details: dict[str, tuple[str, ...]]
    # The kinds that should join two people, and the labels of the groups at which each relation should end.
    tie_kinds: set[str]
    groups_by_relation: dict[str, set[str]]

    def __init__(self, settings: Settings, kinds: Iterable[Kind]) -> None:
        self._excluded = {kind_name(name) for name in (*settings.ties.exclude, *_NOT_TIES)}
        custom = [custom_kind(kind_name(name), kind) for name, kind in settings.kinds.items()]
        kept = [kind for kind in kinds if kind.name not in {each.name for each in custom}]
        self._basis = {type_ for kind in kept if isinstance(kind, QueryKind) for type_ in kind.basis}
        # Types that the model does not see where they end at a thing. They are still facts to show.
        self.restated = {type_ for kind in settings.kinds.values() if kind.direct for type_ in kind.restates}
        self.kinds = [kind for kind in (*kept, *custom) if not self.excludes(kind.name)]
        self.group_kinds = [kind for kind in self.kinds if isinstance(kind, GroupKind)]
        self.query_kinds = [kind for kind in self.kinds if isinstance(kind, QueryKind)]
        self.evidence_only = {*_EVIDENCE_ONLY, *(kind.name for kind in self.query_kinds if not kind.direct)}
        self.groups_by_relation = {}
        for kind in self.group_kinds:
            self.groups_by_relation.setdefault(kind.through, set()).add(kind.label)

    def excludes(self, name: str) -> bool:
        return kind_name(name) in self._excluded

    @abstractmethod
    def key(self, node: str) -> str: ...

    @abstractmethod
    def id(self, node: str) -> str: ...

    @abstractmethod
    def name(self, node: str) -> str: ...

    @abstractmethod
    def id_in(self, key: str) -> str: ...

    @abstractmethod
    def kind_of(self, type_: str) -> str | None:
        """The kind or relation that a relationship type states, or None if it is not read."""

    @abstractmethod
    def is_link(self, type_: str) -> bool:
        """Whether a relationship of this type is read where it joins two things that are not people."""

    def is_fact(self, type_: str) -> bool:
        """Whether it is read in any way, if only to derive a tie from it."""
        return bool(self.kind_of(type_)) or self.is_link(type_) or (self.own and type_ in self._basis)

    @abstractmethod
    def is_attribute(self, name: str) -> bool: ...


class OwnLayout(Layout):
    own = True
    person_label = PERSON
    person = f"{PERSON}&TiefinderEntity"
    entity = "TiefinderEntity"
    prediction_type = "PREDICTED"

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings, built_in_kinds())
        self.details = {"weight": ("weight",), "time": ("time", "start"), "snapshot": ("snapshot",)}
        self.tie_kinds = {KNOWS, *(kind.name for kind in self.kinds)}

    def key(self, node: str) -> str:
        return f"{node}._key"

    def id(self, node: str) -> str:
        return f"{node}.id"

    def name(self, node: str) -> str:
        return f"coalesce(toStringOrNull({node}.name), {node}._key)"

    def id_in(self, key: str) -> str:
        return key_parts(key)[1]

    def kind_of(self, type_: str) -> str | None:
        unread = type_ in (self.prediction_type, "CONFIRMED", *UNACCUSED) or type_ in self._basis
        return None if unread or self.excludes(type_) else type_

    def is_link(self, type_: str) -> bool:
        return self.kind_of(type_) is not None

    def is_attribute(self, name: str) -> bool:
        return not name.startswith("_") and name not in _NOT_ATTRIBUTES


class MappedLayout(Layout):
    own = False

    def __init__(self, settings: Settings, graph: GraphSettings) -> None:
        groups = graph.memberships
        super().__init__(
            settings,
            [
                GroupKind(name=kind_name(each.kind), direct=False, through=each.type, label=each.label)
                for each in groups
                if each.kind
            ],
        )
        self._graph = graph
        self._things: list[MembershipSettings | LinkSettings] = [*groups, *graph.links]
        self._attributes = {*graph.attributes, *settings.model.use}
        for each in groups:
            self.groups_by_relation.setdefault(each.type, set()).add(each.label)
        self.tie_kinds = {kind for type_ in graph.ties if (kind := self.kind_of(type_))}
        self.person_label = graph.label
        self.person, self.key_property = quoted(graph.label), quoted(graph.key)
        labels = [
            graph.label,
            *(each.label for each in self._things),
            *(kind.label for kind in self.group_kinds),
        ]
        self.entity = "|".join(map(quoted, dict.fromkeys(labels)))
        self.prediction_type = graph.prediction_type
        self.details = {
            detail: (name,) for detail, name in (("weight", graph.weight), ("time", graph.time)) if name
        }

    def key(self, node: str) -> str:
        # A group's label is part of its key, as its name may also be a person's key or another group's name.
        cases = [
            f"WHEN {node}:{quoted(each.label)} "
            f"THEN '[{zlib.crc32(each.label.encode()):08x}] ' + {_text(node, each.key or each.name)}"
            for each in self._things
        ]
        return self._by_label(node, _text(node, self._graph.key), cases)

    def id(self, node: str) -> str:
        return self._id(node)

    def name(self, node: str) -> str:
        of_person = _joined(node, self._graph.name_parts)
        name = self._property(node, of_person, [each.name for each in self._things], _text(node, "name"))
        # A thing with neither name nor key, such as a call, is "PhoneCall 731" rather than its element id.
        numbered = f"head(labels({node})) + ' ' + toString(id({node}))"
        return f"coalesce({name}, {self._id(node, numbered)}, '')"

    def id_in(self, key: str) -> str:
        return re.sub(r"^\[[0-9a-f]{8}\] ", "", key)

    def kind_of(self, type_: str) -> str | None:
        if type_ in self.groups_by_relation:
            kind: str | None = type_
        else:
            kind = kind_name(self._graph.ties[type_]) if type_ in self._graph.ties else None
        return None if kind is None or self.excludes(kind) else kind

    def is_link(self, type_: str) -> bool:
        return any(each.type == type_ for each in self._graph.links) and not self.excludes(type_)

    def is_attribute(self, name: str) -> bool:
        return name in self._attributes

    def _id(self, node: str, otherwise: str = "") -> str:
        of_groups = [each.key or each.name for each in self._things]
        return self._property(node, _text(node, self._graph.key), of_groups, otherwise)

    def _property(self, node: str, of_person: str, of_groups: list[str], otherwise: str = "") -> str:
        cases = [
            f"WHEN {node}:{quoted(each.label)} THEN {_text(node, name)}"
            for each, name in zip(self._things, of_groups, strict=True)
        ]
        return self._by_label(node, of_person, cases, otherwise)

    def _by_label(self, node: str, of_person: str, group_cases: list[str], otherwise: str = "") -> str:
        of_group = otherwise or f"elementId({node})"
        if group_cases:
            of_group = f"coalesce(CASE {' '.join(group_cases)} END, {of_group})"
        return f"CASE WHEN {node}:{self.person} THEN {of_person} ELSE {of_group} END"


def layout_of(settings: Settings) -> Layout:
    return OwnLayout(settings) if settings.graph is None else MappedLayout(settings, settings.graph)


def _joined(node: str, names: Sequence[str]) -> str:
    """Those of the properties that the node has, with spaces between. Null if it has none."""
    if len(names) == 1:
        return _text(node, names[0])
    parts = " + ".join(f"coalesce({_text(node, name)} + ' ', '')" for name in names)
    return f"nullIf(trim({parts}), '')"


def _text(node: str, name: str) -> str:
    return f"toStringOrNull({node}.{quoted(name)})"
