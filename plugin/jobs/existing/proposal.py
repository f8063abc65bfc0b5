"""From a survey of the graph to a proposed mapping, with the alternatives that were passed over."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tiefinder.errors import InputError
from tiefinder.graph.browse.survey import Link, Property, Survey
from tiefinder.jobs.existing import properties, words
from tiefinder.loaders.vocabulary import COLLEAGUE, CONGREGATE, kind_name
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
    names: list[str]
    weights: list[str]
    times: list[str]
    # Each with the objection to it, if any.
    attributes: dict[str, str | None]
    ties: list[Relation]
    memberships: list[Relation]
    prediction_type: str


def propose(survey: Survey, label: str | None) -> Proposal:
    label = _given_label(survey, label) if label else _person_label(survey)
    found, links = survey.node_properties(label), survey.links(label)
    keys, names = _keys(survey, label, found), [each.name for each in properties.names(found)]
    if not keys:
        raise InputError(
            f"The {label} nodes have no text or integer property that could be their key. "
            "Give them one, or name the people's label with --label."
        )
    ties = _ties([link for link in links if label in link.labels])
    mapped = [tie for tie in ties if not tie.objection]
    details = [each for tie in mapped for each in survey.tie_properties(label, tie.type)]
    memberships = _memberships(survey, [link for link in links if label not in link.labels])
    if sum(tie.about for tie in mapped if not is_hostile(tie.type)) < FEW_TIES:
        _ensure_ties(memberships)
    others = [each for each in found if each.name not in (keys[0].name, *names[:1])]
    return Proposal(
        label,
        keys,
        names,
        weights=list(dict.fromkeys(each.name for each in properties.weights(details))),
        times=list(dict.fromkeys(each.name for each in properties.times(details))),
        attributes=properties.attributes(others, survey.attributes(label, [each.name for each in others])),
        ties=ties,
        memberships=memberships,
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
    for named in (
        [label for label in survey.labels if label.lower() in words.PERSON.split()],
        [label for label in survey.labels if words.mentions(label, words.PERSON)],
    ):
        if named:
            return named[0]
    labels = [label for label in survey.labels if words.mentions(label, words.ROLE)] or list(survey.labels)
    return max(
        labels[:LABELS_COMPARED],
        key=lambda label: sum(link.about for link in survey.links(label) if label in link.labels),
    )


def _keys(survey: Survey, label: str, found: Sequence[Property]) -> list[Property]:
    return properties.keys(found, {name for each, name in survey.unique if each == label})


def _ties(links: Sequence[Link]) -> list[Relation]:
    counts: Counter[str] = Counter()
    for link in links:
        counts[link.type] += link.about
    return [
        Relation(
            type_,
            about,
            # A hostile type keeps its name, by which `score` knows that such pairs are no leads.
            (not is_hostile(type_) and words.kind_named(type_, words.TIE_KINDS)) or kind_name(type_) or type_,
            "may not mean that they know each other" if words.mentions(type_, words.NOT_A_TIE) else None,
        )
        for type_, about in counts.most_common()
    ]


def _memberships(survey: Survey, links: Sequence[Link]) -> list[Relation]:
    counts: Counter[tuple[str, str]] = Counter()
    for link in links:
        if labels := sorted(link.labels & survey.labels.keys()):
            counts[link.type, max(labels, key=lambda label: _fitness(survey, label))] += link.about
    return [_membership(survey, *pair, about) for pair, about in counts.most_common()]


def _fitness(survey: Survey, label: str) -> tuple[bool, int]:
    """Of a node's labels: the widest that is named like a group, or else the narrowest."""
    known = words.kind_named(label, words.GROUP_KINDS) is not None
    return known, survey.labels[label] * (1 if known else -1)


def _membership(survey: Survey, type_: str, label: str, about: int) -> Relation:
    found = survey.node_properties(label)
    key = next((each.name for each in _keys(survey, label, found) if properties.is_unique(each)), None)
    name = next((each.name for each in properties.names(found)), key)
    kind = words.kind_named(label, words.GROUP_KINDS)
    if kind is None and words.mentions(type_, words.WORKING_TOGETHER):
        kind = COLLEAGUE
    groups = survey.attributes(label, [name])[2] if name else []
    columns = (Column(each, np.arange(len(groups)), groups) for each in (type_, label))
    objection = next(filter(None, (Rule().against_relation(each, len(groups)) for each in columns)), None)
    if is_hostile(type_):
        kind = None
    elif not objection and words.mentions(type_, words.NOT_A_TIE):
        objection = "may not mean that they belong to it"
    return Relation(type_, about, kind, objection, label, name, key)


def _ensure_ties(memberships: Sequence[Relation]) -> None:
    """With hardly any ties between people, the commonest membership has to supply them."""
    mapped = [each for each in memberships if not each.objection and not is_hostile(each.type)]
    if mapped and not any(each.kind in (COLLEAGUE, CONGREGATE) for each in mapped):
        mapped[0].kind = CONGREGATE
