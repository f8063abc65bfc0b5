"""Statements between two nodes as facts: ours where the property and both ends fit, else the source's own."""

import numpy as np
import pandas as pd

from tiefinder.loaders import vocabulary as ours
from tiefinder.loaders.rdf.classes import BIT, SPELL
from tiefinder.loaders.rdf.ontology import Ontology
from tiefinder.loaders.rdf.sorts import person_first
from tiefinder.loaders.rdf.statements import Statements

GROUPS = (ours.FAMILY_GROUP, ours.EVENT, ours.ORGANIZATION, ours.LOCATION, ours.FACILITY)
SPELL_GROUPS = (ours.ORGANIZATION, ours.LOCATION, ours.FACILITY)
MUTUAL = (ours.KNOWS, ours.SPOUSE_OF, ours.SIBLING_OF, ours.RELATIVE_OF, ours.COLLEAGUE, ours.CONTACT)
NO_NODE = -1


class RdfFacts:
    """Gives frames of from_entity, to_entity, type, row, term, and `dated_by`, the node with the dates."""

    def __init__(
        self, links: pd.DataFrame, sorts: np.ndarray, statements: Statements, ontology: Ontology
    ) -> None:
        self._links, self._sorts = links, sorts
        self._near, self._far = person_first(statements, ontology, links)
        self._words = statements.words(links)
        meanings = [ontology.meaning(iri) for iri in statements.predicates]
        codes = links["predicate"].to_numpy()
        self._holds = np.array([meaning.holds for meaning in meanings], bool)[codes]
        self._tie = np.array([meaning.between_people or "" for meaning in meanings], object)[codes]
        self._groups = np.array([sum(BIT[group] for group in meaning.groups) for meaning in meanings], int)[
            codes
        ]

    def direct(self) -> pd.DataFrame:
        near, far = self._near, self._far
        left = np.ones(len(near), bool)
        readings = [
            *(
                (self._joins(near, ours.PERSON, far, group), near, far, ours.FACT_TO[group])
                for group in GROUPS
            ),
            (
                self._is(near, ours.PERSON) & self._is(far, ours.PERSON) & (self._tie != ""),
                near,
                far,
                self._tie,
            ),
            # PIT's `child` also leads from a marriage.
            (self._joins(far, ours.PERSON, near, ours.FAMILY_GROUP), far, near, ours.IN_FAMILY),
        ]
        frames = []
        for fits, first, second, type_ in readings:
            frames.append(self._frame(fits & left, first, second, type_))
            left &= ~fits
        subjects, objects = self._links[["subject", "object"]].to_numpy().T
        frames.append(self._frame(left, subjects, objects, self._words).assign(term=None))
        facts = pd.concat(frames, ignore_index=True)
        return facts.assign(
            dated_by=np.where(facts["type"] == ours.PARTICIPATED_IN, facts["to_entity"], NO_NODE)
        )

    def through_spells(self) -> pd.DataFrame:
        near, far = self._near, self._far
        held = self._holds & self._is(near, ours.PERSON) & self._is(far, SPELL)
        holders = pd.DataFrame({"from_entity": near[held], "dated_by": far[held]}).drop_duplicates()
        places = [
            self._frame(self._joins(near, SPELL, far, group), near, far, ours.FACT_TO[group])
            for group in SPELL_GROUPS
        ]
        return holders.merge(pd.concat(places).rename(columns={"from_entity": "dated_by"}))

    def _is(self, nodes: np.ndarray, sort: str) -> np.ndarray:
        return self._sorts[nodes] & BIT[sort] > 0

    def _joins(self, members: np.ndarray, sort: str, groups: np.ndarray, group: str) -> np.ndarray:
        return self._is(members, sort) & self._is(groups, group) & (self._groups & BIT[group] > 0)

    def _frame(
        self, chosen: np.ndarray, first: np.ndarray, second: np.ndarray, type_: str | np.ndarray
    ) -> pd.DataFrame:
        types = np.full(chosen.sum(), type_, object) if isinstance(type_, str) else type_[chosen]
        return pd.DataFrame(
            {
                "from_entity": first[chosen],
                "to_entity": second[chosen],
                "type": pd.Series(types, dtype=object),
                "row": self._links["row"].to_numpy()[chosen],
                "term": pd.Series(self._words[chosen], dtype=object),
            }
        )


def each_once(facts: pd.DataFrame, ids: np.ndarray) -> pd.DataFrame:
    """Join the statements of one fact. It keeps its first row and all its terms."""
    facts = facts.sort_values("row", kind="stable", ignore_index=True)
    first, second = facts["from_entity"].to_numpy(), facts["to_entity"].to_numpy()
    turn = facts["type"].isin(MUTUAL).to_numpy() & (first > second)
    keys = facts.drop(columns=["row", "term"])
    keys["from_entity"], keys["to_entity"] = np.where(turn, second, first), np.where(turn, first, second)
    repeated = keys.duplicated(keep=False).to_numpy()
    fact = keys[repeated].groupby(list(keys), dropna=False, sort=False).ngroup().to_numpy()
    again = facts[repeated]
    terms: list[set[str]] = [set() for _ in range(len(set(fact)))]
    for number, term in zip(fact.tolist(), again["term"], strict=True):
        terms[number].update([term] if term else [])
    # Where both directions are stated, the one from the lower id stands.
    order = np.argsort(ids[again["from_entity"]], kind="stable")
    kept = again.iloc[order[np.unique(fact[order], return_index=True)[1]]].assign(
        term=np.array([", ".join(sorted(words)) or None for words in terms], object),
        row=again["row"].groupby(fact).min().to_numpy(),
    )
    return pd.concat([facts[~repeated], kept]).sort_values("row", kind="stable", ignore_index=True)
