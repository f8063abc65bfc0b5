"""From a survey of the graph to a proposed mapping, with the alternatives that were passed over."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tiefinder.errors import InputError
from tiefinder.graph.browse.survey import Link, Property, Survey, is_line
from tiefinder.jobs.existing import properties
from tiefinder.jobs.existing.contacts import UNCLEAR, Contact, Contacts
from tiefinder.loaders import lexicon
from tiefinder.loaders.lexicon import HINTS, PEOPLE, mentions
from tiefinder.loaders.vocabulary import (
    COLLEAGUE,
    CONGREGATE,
    CONTACT,
    FAMILY,
    TIE_THROUGH,
    kind_name,
)
from tiefinder.model.attributes.column import Column
from tiefinder.model.attributes.fairness import Rule
from tiefinder.model.attributes.lexicon import is_hostile

LABELS_COMPARED = 5
FEW_TIES = 30


@dataclass
class Relation:
    type: str
    about: int
    kind: str | None
    # Why it is not mapped.
    objection: str | None = None
    # For a membership: the groups' label, name and key.
    label: str = ""
    name: str | None = None
    key: str | None = None


@dataclass(frozen=True)
class Proposal:
    label: str
    # The first of each list is chosen.
    keys: list[Property]
    names: list[list[str]]  # each in its parts
    weights: list[str]
    times: list[str]
    # Each with the objection to it, if any.
    attributes: dict[str, str | None]
    ties: list[Relation]
    memberships: list[Relation]
    # Between those groups, and from them to other things.
    links: list[Relation]
    contacts: list[Contact]
    prediction_type: str


def propose(survey: Survey, label: str | None) -> Proposal:
    label = _given_label(survey, label) if label else _person_label(survey)
    found, links = survey.node_properties(label), survey.links(label)
    keys, names = _keys(survey, label, found), [[each.name] for each in properties.names(found)]
    if parts := properties.name_parts(found, lambda name: survey.attributes(label, [name])[2]):
        names.insert(0, parts)
    if not keys:
        raise InputError(
            f"The {label} nodes have no text or integer property that could be their key. "
            "Give them one, or name the people's label with --label."
        )
    ties = _ties([link for link in links if label in link.labels])
    mapped = [tie for tie in ties if not tie.objection]
    details = [each for tie in mapped for each in survey.tie_properties(label, tie.type)]
    memberships = _memberships(survey, [link for link in links if label not in link.labels])
    contacts = Contacts(survey, label)
    for each in memberships:
        # Those who got one message were not in contact, and a phone is no place.
        if is_line(each.label) or any(each.label == route.event for route in contacts.routes):
            each.kind = None
    is_sparse = sum(tie.about for tie in mapped if not is_hostile(tie.type)) < FEW_TIES
    kinds = list(contacts.kinds({each.kind for each in memberships}, is_sparse))
    if is_sparse and all(each.sort == UNCLEAR for each in kinds):
        _ensure_ties(memberships)
    # A surname of its own is still an attribute, which relatives share.
    taken = {keys[0].name, *(name[0] for name in names[:1])}
    others = [each for each in found if each.name not in taken]
    return Proposal(
        label,
        keys,
        names,
        weights=list(dict.fromkeys(each.name for each in properties.weights(details))),
        times=list(dict.fromkeys(each.name for each in properties.times(details))),
        attributes=properties.attributes(others, survey.attributes(label, [each.name for each in others])),
        ties=ties,
        memberships=memberships,
        links=_links(survey, label, memberships),
        contacts=kinds,
        prediction_type="TIEFINDER_PREDICTED" if survey.has_users_own("PREDICTED") else "PREDICTED",
    )


def _given_label(survey: Survey, label: str) -> str:
    matches = (
        [label]
        if label in survey.labels
        else [each for each in survey.labels if each.lower() == label.lower()]
    )
    if len(matches) != 1:
        raise InputError(
            f"No node has the label {label!r}. The labels are: {', '.join(survey.labels) or 'none'}."
        )
    return matches[0]


def _person_label(survey: Survey) -> str:
    """One that is named like people, or else the one with most relationships within itself."""
    labels = named_like_people(list(survey.labels)) or list(survey.labels)
    if len(labels) == 1:
        return labels[0]
    return max(
        labels[:LABELS_COMPARED],
        key=lambda label: sum(link.about for link in survey.links(label) if label in link.labels),
    )


def named_like_people(labels: list[str]) -> list[str]:
    """The first that plainly says so, or else all that name a role."""
    for fits in (lexicon.is_among, mentions):
        if named := [label for label in labels if fits(label, PEOPLE["plain"])]:
            return named[:1]
    roles = PEOPLE["key_roles"] + PEOPLE["roles"] + PEOPLE["stand_ins"]
    named = [label for label in labels if mentions(label, roles)]
    # An account stands for its holder only where the holders are not there.
    return [label for label in named if not is_line(label)] or named


def _keys(survey: Survey, label: str, found: Sequence[Property]) -> list[Property]:
    return properties.keys(found, {name for each, name in survey.unique if each == label})


def _ties(links: Sequence[Link]) -> list[Relation]:
    counts: Counter[str] = Counter()
    for link in links:
        counts[link.type] += link.about
    return [_tie(type_, about) for type_, about in counts.most_common()]


def _tie(type_: str, about: int) -> Relation:
    # A hostile type keeps its name, by which `score` knows that such pairs are no leads.
    usual = (kind for kind in (FAMILY, CONTACT) if mentions(type_, HINTS[kind]) and not is_hostile(type_))
    objection = "may not mean that they know each other" if mentions(type_, HINTS["no_tie"]) else None
    return Relation(type_, about, next(usual, kind_name(type_) or type_), objection)


def _memberships(survey: Survey, links: Sequence[Link]) -> list[Relation]:
    counts: Counter[tuple[str, str]] = Counter()
    for link in links:
        if labels := sorted(link.labels & survey.labels.keys()):
            counts[link.type, max(labels, key=lambda label: _fitness(survey, label))] += link.about
    return [_membership(survey, *pair, about) for pair, about in counts.most_common()]


def _links(survey: Survey, label: str, memberships: Sequence[Relation]) -> list[Relation]:
    groups = sorted({each.label for each in memberships if not each.objection})
    return _memberships(
        survey, [link for each in groups for link in survey.links(each) if label not in link.labels]
    )


def _fitness(survey: Survey, label: str) -> tuple[bool, bool, int]:
    """Of a node's labels: the widest that is named like a group, or else the narrowest.

    A plain word such as `Company` comes before one such as `Entity`, which every node may have.
    """
    known = _group_type(label) is not None
    return lexicon.type_mentioned(label) is not None, known, survey.labels[label] * (1 if known else -1)


def _group_type(label: str) -> str | None:
    return lexicon.group_type_of(label) or lexicon.type_mentioned(label)


def kind_through(type_: str, label: str) -> str | None:
    """The tie between those who have a relationship of this type to one node of this label."""
    working = COLLEAGUE if mentions(type_, lexicon.RELATIONS["working"]) else None
    kind = TIE_THROUGH.get(group) if (group := _group_type(label)) else working
    return None if is_hostile(type_) or (kind == COLLEAGUE and lexicon.belongs(type_) is False) else kind


def _membership(survey: Survey, type_: str, label: str, about: int) -> Relation:
    found = survey.node_properties(label)
    key = next((each.name for each in _keys(survey, label, found) if properties.is_unique(each)), None)
    name = next((each.name for each in properties.names(found)), key)
    groups = survey.attributes(label, [name])[2] if name else []
    columns = (Column(each, np.arange(len(groups)), groups) for each in (type_, label))
    objection = next(filter(None, (Rule().against_relation(each, len(groups)) for each in columns)), None)
    if not objection and not is_hostile(type_) and mentions(type_, HINTS["no_tie"]):
        objection = "may not mean that they belong to it"
    return Relation(type_, about, kind_through(type_, label), objection, label, name, key)


def _ensure_ties(memberships: Sequence[Relation]) -> None:
    """With hardly any ties between people, the commonest membership has to supply them."""
    mapped = [each for each in memberships if not each.objection and not is_hostile(each.type)]
    if mapped and not any(each.kind in (COLLEAGUE, CONGREGATE, CONTACT) for each in mapped):
        mapped[0].kind = CONGREGATE
