"""DyNetML, the format of ORA. Its generations mix their names, so either spelling is taken at each level."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lxml.etree import _Element as Element

from tiefinder.errors import InputError
from tiefinder.loaders import safe_xml
from tiefinder.loaders.builder import TablesBuilder
from tiefinder.loaders.formats import Format, Request
from tiefinder.loaders.graphs.dynetml_elements import (
    PERIODS,
    children,
    declared_types,
    groups_of,
    label_of,
    properties,
    relations_of,
    required,
    tie_strength,
)
from tiefinder.loaders.graphs.node_link import display_name
from tiefinder.loaders.lexicon import COLUMNS, is_among, type_of, words
from tiefinder.loaders.tables import Tables
from tiefinder.loaders.typed_values import moment, own_properties
from tiefinder.loaders.vocabulary import FACT_TO, KNOWS, PERSON, kind_name

ROOTS = ("dynamicnetwork", "dynamicmetanetwork", *PERIODS)
NAME_PROPERTIES = ("nodetitle", "nodelabel", *COLUMNS["name"])
# As the id of a node set, these only repeat its type.
GENERIC_SETS = ("", "agent", "actor", "people", "organisation")
GENERIC_KIND = re.compile(
    r"((?:AGENT|PERSON|PEOPLE|ACTOR)S?)_?(?:X|×|BY|TO)?_?\1(?:_NETWORK)?|NETWORK|GRAPH|\d*"
)


@dataclass(frozen=True)
class Group:
    label: str
    id: str
    entities: dict[str, int]


class _Reader:
    def __init__(self, path: Path, periods: list[Element], lines: dict[Element, int]) -> None:
        self.path, self.builder = path, TablesBuilder(path)
        self.undeclared: set[str] = set()
        self._shared_ids = {key for period in periods for key in _ids_in_several_groups(period)}
        self._values: set[tuple[int, str, object]] = set()
        self._lines = lines

    def read_period(self, period: Element, when: dict[str, Any]) -> None:
        groups = [self._read_group(element, period) for element in groups_of(period)]
        for relation in relations_of(period):
            self._read_relation(relation, groups, when)

    def _read_group(self, element: Element, period: Element) -> Group:
        word = element.get("type") or element.get("id")
        group = Group(label_of(word), _group_id(element), {})
        labels = [group.label, type_of(word) or group.label]
        types = declared_types(period, element)
        is_named = not is_among("".join(words(group.id)), ("".join(words(group.label)), *GENERIC_SETS))
        for node in children(element, "node"):
            key = required(node, "id", self.path)
            values = list(properties(node, types))
            scope = (
                f"{group.label}/{group.id}"
                if is_named and (group.label, key) in self._shared_ids
                else group.label
            )
            name = node.get("title", "").strip() or display_name(
                [pair[:2] for pair in values], NAME_PROPERTIES
            )
            group.entities[key] = entity = self.builder.entity(scope, key, labels, name)
            for name, value, datatype in values + [("nodeset", group.id, None)] * is_named:
                # Each period repeats its nodes in full.
                if (entity, name, value) not in self._values:
                    self._values.add((entity, name, value))
                    self.builder.value(entity, name, value, datatype)
        return group

    def _read_relation(self, relation: Element, groups: list[Group], when: dict[str, Any]) -> None:
        sources, targets = (_groups_at(relation, end, groups) for end in ("source", "target"))
        term = relation.get("id", "").strip()
        directed = relation.get("isDirected", "").strip().lower() not in ("false", "0")
        shared = {"term": term or None, "directed": directed, **when}
        kind, types = kind_name(term), declared_types(relation)
        for tie in children(relation, "link", "edge"):
            if (strength := tie_strength(tie, self.path)) is None:
                continue
            first, second = self._end(tie, "source", sources), self._end(tie, "target", targets)
            if second[0] == PERSON and first[0] != PERSON:
                first, second = second, first
            own = own_properties(pair[:2] for pair in properties(tie, types)) if len(tie) else {}
            self.builder.fact(
                first[1],
                second[1],
                _type(first[0], second[0], kind),
                self._lines[tie],
                own | strength | shared,
            )

    def _end(self, tie: Element, end: str, groups: list[Group]) -> tuple[str, int]:
        key = required(tie, end, self.path)
        found = {(group.label, group.entities[key]) for group in groups if key in group.entities}
        if len(found) > 1:
            raise InputError(
                f"{self.path}, line {tie.sourceline}: several node sets have a node {key!r}; say which"
                f' with {end}="the set\'s id" on the network'
            )
        if found:
            return found.pop()
        self.undeclared.add(key)
        label = groups[0].label
        return label, self.builder.entity(label, key, [label], declared=False)


def _group_id(element: Element) -> str:
    return element.get("id") or element.get("type", "")


def _ids_in_several_groups(period: Element) -> Iterator[tuple[str, str]]:
    listed = {
        (label_of(group.get("type") or group.get("id")), node.get("id", "").strip(), _group_id(group))
        for group in groups_of(period)
        for node in children(group, "node")
    }
    counts = Counter((label, key) for label, key, _ in listed)
    return (key for key, count in counts.items() if count > 1)


def _groups_at(relation: Element, end: str, groups: list[Group]) -> list[Group]:
    """The groups that may hold one end of a relation's ties: by id where given, else by type."""
    id_, type_ = relation.get(end), relation.get(f"{end}Type")
    typed = [group for group in groups if not type_ or group.label == label_of(type_)]
    named = [group for group in typed or groups if group.id.lower() == (id_ or type_ or "").lower()]
    return (named if id_ and named else typed or named) or [Group(label_of(type_ or id_), "", {})]


def _type(first_label: str, second_label: str, kind: str) -> str:
    if first_label == second_label == PERSON:
        return KNOWS if GENERIC_KIND.fullmatch(kind) else kind
    if first_label == PERSON and second_label in FACT_TO:
        return FACT_TO[second_label]
    return kind or kind_name(f"{first_label} x {second_label}")


def _when(period: Element, position: int, several: bool) -> dict[str, Any]:
    label = period.get("id") or period.get("timePeriod") or period.get("date")
    when: dict[str, Any] = {"snapshot": position, "period": label} if several else {}
    for text in (period.get("date"), label):
        # Bare digits number a period; they are no date.
        if text and not text.isdigit():
            with suppress(ValueError):
                return when | {"time": moment(text)}
    return when


def _read(request: Request) -> Tables:
    root, lines = safe_xml.parse(request.path)
    periods = [root] if safe_xml.local_name(root).lower() in PERIODS else list(children(root, *PERIODS))
    reader = _Reader(request.path, periods, lines)
    for position, period in enumerate(periods, 1):
        reader.read_period(period, _when(period, position, len(periods) > 1))
    if len(periods) > 1:
        reader.builder.notes.append(f"Its {len(periods)} periods are snapshots, in the file's order.")
    if reader.undeclared:
        reader.builder.notes.append(
            f"Ties end at {len(reader.undeclared):,} node(s) that their node set does not list, such as"
            f" {min(reader.undeclared)!r}; they are kept."
        )
    return reader.builder.build()


FORMAT = Format(
    names=("dynetml",),
    suffixes=(".dynetml",),
    recognises=lambda _, head: (safe_xml.root_name(head) or "").lower() in ROOTS,
    read=_read,
)
