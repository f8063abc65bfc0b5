"""What each node is: by its classes, or else by what its facts plainly imply."""

from functools import cache

import numpy as np
import pandas as pd

from tiefinder.loaders import vocabulary as ours
from tiefinder.loaders.rdf.classes import BIT, LABELS, SPELL, THING
from tiefinder.loaders.rdf.namespaces import canonical
from tiefinder.loaders.rdf.ontology import TYPE, Ontology
from tiefinder.loaders.rdf.properties import PARENT
from tiefinder.loaders.rdf.statements import Statements

# In this order, since spells, marriages and organizations also stand where a person usually does.
# Each is given to a node with no sort yet, or with only the vaguer ones beside it.
IMPLIED = {
    SPELL: (),
    ours.FAMILY_GROUP: (THING, ours.EVENT),
    ours.CONTACT_EVENT: (ours.EVENT,),
    ours.ORGANIZATION: (),
    ours.FACILITY: (ours.LOCATION, ours.ORGANIZATION),
    ours.LOCATION: (),
    ours.EVENT: (),
    ours.PERSON: (),
}
# Where a file types its own groups of these sorts, a dangling link is a broken reference and no new group.
_LISTED = (ours.ORGANIZATION, ours.FACILITY, ours.LOCATION, ours.EVENT)


def memberships(statements: Statements) -> pd.DataFrame:
    """The statements that give a node a named class."""
    types = statements.having([TYPE])
    return types[statements.is_iri[types["object"]]]


def stated_sorts(statements: Statements, ontology: Ontology) -> np.ndarray:
    """For each term, the BITs that its classes give."""
    types = memberships(statements)
    codes, classes = pd.factorize(types["object"])
    bits = np.array([ontology.sorts(canonical(statements.terms[at].value)) for at in classes], int)
    sorts = np.zeros(len(statements.terms), int)
    np.bitwise_or.at(sorts, types["subject"].to_numpy(), bits[codes])
    return sorts


def person_first(
    statements: Statements, ontology: Ontology, rows: pd.DataFrame
) -> tuple[np.ndarray, np.ndarray]:
    """The ends of each row: the one where its property expects a person, then the other."""
    flipped = statements.per_predicate(lambda iri: ontology.meaning(iri).flipped, rows, bool)
    return np.where(flipped, rows["object"], rows["subject"]), np.where(
        flipped, rows["subject"], rows["object"]
    )


def with_implied(
    stated: np.ndarray, statements: Statements, ontology: Ontology, rows: pd.DataFrame
) -> np.ndarray:
    near, far = person_first(statements, ontology, rows)
    implied = statements.per_predicate(lambda iri: BIT.get(ontology.meaning(iri).implies or "", 0), rows, int)
    personal = statements.per_predicate(lambda iri: ontology.meaning(iri).implies_person, rows, bool)
    is_tie = implied == BIT[ours.PERSON]
    people = statements.marked(near[personal], far[is_tie])
    # `husband` leads from a marriage, but some data has it lead from the wife. Both have children.
    is_child = statements.per_predicate(lambda iri: ontology.meaning(iri) in (PARENT, ~PARENT), rows, bool)
    surely_people = statements.marked(near[personal & ~is_child], far[is_tie])
    sorts, dangling = stated.copy(), _dangling(statements)
    for sort, vaguer in IMPLIED.items():
        candidates = people if sort == ours.PERSON else statements.marked(far[implied == BIT[sort]])
        if sort in _LISTED and (stated & BIT[sort]).any():
            candidates &= ~dangling
        if sort in (ours.FAMILY_GROUP, ours.CONTACT_EVENT):
            candidates &= ~surely_people
        sorts[candidates & statements.is_node & (sorts & ~sum(BIT[other] for other in vaguer) == 0)] |= BIT[
            sort
        ]
    sorts[sorts & BIT[ours.CONTACT_EVENT] > 0] |= BIT[ours.EVENT]
    return sorts


def _dangling(statements: Statements) -> np.ndarray:
    """The terms that a single statement points at, and of which nothing is said."""
    table = statements.table
    mentions = np.bincount(table["object"], minlength=len(statements.terms))
    return (mentions == 1) & ~statements.marked(table["subject"])


def labels(
    nodes: np.ndarray, sorts: np.ndarray, statements: Statements, ontology: Ontology
) -> list[tuple[str, ...]]:
    classes: dict[int, list[int]] = {}
    types = memberships(statements)
    for node, class_ in zip(types["subject"].tolist(), types["object"].tolist(), strict=True):
        classes.setdefault(node, []).append(class_)

    @cache
    def labels_of(bits: int, own: tuple[int, ...]) -> tuple[str, ...]:
        names = {label for label in LABELS if bits & BIT[label]}
        return tuple(
            sorted(names.union(*(ontology.labels(canonical(statements.terms[at].value)) for at in own)))
        )

    return [
        labels_of(bits, tuple(classes.get(node, ())))
        for node, bits in zip(nodes.tolist(), sorts[nodes].tolist(), strict=True)
    ]
