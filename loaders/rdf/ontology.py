"""Subclasses, sub-properties and inverses: built in, from the file and from other sources. No more OWL."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from functools import cache
from pathlib import Path

import numpy as np

from tiefinder.errors import InputError
from tiefinder.loaders import vocabulary as ours
from tiefinder.loaders.rdf import pit
from tiefinder.loaders.rdf.classes import BIT, CLASSES, DEFINITION_CLASSES, LABELS, TOP_CLASSES
from tiefinder.loaders.rdf.keys import as_written
from tiefinder.loaders.rdf.namespaces import OWL, PIT, RDF, RDFS, canonical, iris, local_name
from tiefinder.loaders.rdf.properties import MEANINGS, UNKNOWN, Meaning
from tiefinder.loaders.rdf.statements import Statements
from tiefinder.loaders.tables import Axiom

TYPE = RDF + "type"
SUBCLASS, SUBPROPERTY = iris(RDFS, "subClassOf subPropertyOf")
INVERSE = OWL + "inverseOf"
EQUIVALENTS = iris(OWL, "equivalentClass equivalentProperty")
FOLLOWED = (SUBCLASS, SUBPROPERTY, INVERSE, *EQUIVALENTS)
DEFINING = (*FOLLOWED, *iris(RDFS, "domain range"), *iris(OWL, "disjointWith unionOf intersectionOf imports"))
BUILT_IN = [
    (child, relation, PIT + parent)
    for relation, hierarchy in ((SUBCLASS, pit.SUBCLASSES), (SUBPROPERTY, pit.SUBPROPERTIES))
    for parent, children in hierarchy.items()
    for child in iris(PIT, children)
]
SORT_OF_CLASS = {iri: sort for sort, some in CLASSES.items() for iri in some}
# An entity gets a label for each superclass, so a longer chain would take quadratic time and room.
MAX_BROADER, MAX_STEPS = 200, 1_000


class Ontology:
    def __init__(self, axioms: Iterable[Axiom], path: Path) -> None:
        self._path = path
        # Each term's broader terms, and whether the step turns a property round.
        broader: dict[str, set[tuple[str, bool]]] = defaultdict(set)
        for subject, relation, object_ in (*BUILT_IN, *axioms):
            if relation in FOLLOWED:
                broader[subject].add((object_, relation == INVERSE))
            if relation in (INVERSE, *EQUIVALENTS):
                broader[object_].add((subject, relation == INVERSE))
        self._broader = {term: sorted(steps) for term, steps in broader.items()}
        self._meanings: dict[str, Meaning] = {}
        self._local_name = cache(local_name)

    def labels(self, class_: str) -> set[str]:
        """The local names of a class and of its superclasses."""
        return {self._local_name(iri) for iri, _ in self._lineage(class_) if iri not in TOP_CLASSES}

    def sorts(self, class_: str) -> int:
        """The BITs of what a member of the class is."""
        found = {SORT_OF_CLASS.get(iri) for iri, _ in self._lineage(class_)}
        found |= self.labels(class_).intersection(LABELS)
        if ours.EVENT not in found:
            # Elsewhere than under Event, a "Contact" is an entry in an address book.
            found.discard(ours.CONTACT_EVENT)
        return sum(bit for sort, bit in BIT.items() if sort in found)

    def meaning(self, property_: str) -> Meaning:
        if property_ not in self._meanings:
            known = (step for step in self._lineage(property_) if step[0] in MEANINGS)
            found = (~MEANINGS[iri] if turned else MEANINGS[iri] for iri, turned in known)
            self._meanings[property_] = next(found, UNKNOWN)
        return self._meanings[property_]

    def nearest(self, property_: str, among: Container[str]) -> str | None:
        return next((iri for iri, _ in self._lineage(property_) if iri in among), None)

    def _lineage(self, term: str) -> Iterator[tuple[str, bool]]:
        """The term and all that is broader, nearest first."""
        queue, seen, steps = [(term, False)], {term}, 0
        for iri, turned in queue:
            yield iri, turned
            steps += len(self._broader.get(iri, ()))
            if len(seen) > MAX_BROADER or steps > MAX_STEPS:
                raise InputError(
                    f"{self._path}: {as_written(term)!r} is under or equal to more than the limit of"
                    f" {MAX_BROADER} other classes or properties, by {MAX_STEPS:,} statements; shorten"
                    " that hierarchy, here or in the loaded source that states it"
                )
            for broader, turns in self._broader.get(iri, ()):
                if broader not in seen:
                    seen.add(broader)
                    queue.append((broader, turned != turns))


def stated_axioms(statements: Statements) -> list[Axiom]:
    """What the file says of named classes and properties: their hierarchy, and that they exist."""
    rows = statements.having((*FOLLOWED, TYPE))
    is_type = statements.per_predicate(TYPE.__eq__, rows, bool)
    named = statements.is_iri[rows["subject"]] & statements.is_iri[rows["object"]]
    rows = rows[named & (~is_type | _definition_classes(statements)[rows["object"]])]
    terms = statements.terms
    return sorted(
        {
            (
                canonical(terms[subject].value),
                statements.predicates[relation],
                canonical(terms[object_].value),
            )
            for subject, relation, object_, _ in rows.to_numpy().tolist()
        }
    )


def definitions(statements: Statements) -> np.ndarray:
    """Which terms are classes, properties, or the blank nodes that help define them."""
    types, defining = statements.having([TYPE]), statements.having(DEFINING)
    declared = types["subject"][_definition_classes(statements)[types["object"]]]
    defined = statements.marked(declared, defining["subject"], defining["object"])
    is_blank = statements.is_node & ~statements.is_iri
    subjects, objects = statements.table[["subject", "object"]].to_numpy().T
    inner = is_blank[objects] & (defined | is_blank)[subjects]
    return _spread(defined, subjects[inner], objects[inner]) if defined.any() else defined


def _spread(marked: np.ndarray, ones: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Marks all that these pairs join to a marked term. SciPy would take longer to import than this runs."""
    beside = defaultdict(list)
    for one, other in zip(ones.tolist(), others.tolist(), strict=True):
        beside[one].append(other)
        beside[other].append(one)
    reached = np.flatnonzero(marked).tolist()
    for term in reached:
        reached += beside.pop(term, ())
    marked[reached] = True
    return marked


def _definition_classes(statements: Statements) -> np.ndarray:
    classes = statements.having([TYPE])["object"].unique()
    return statements.marked(
        [at for at in classes[statements.is_iri[classes]] if statements.terms[at].value in DEFINITION_CLASSES]
    )
