"""From a file's statements to the tables."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from tiefinder.loaders import vocabulary as ours
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.rdf import sorts as sorting
from tiefinder.loaders.rdf.classes import BIT
from tiefinder.loaders.rdf.dating import node_dates
from tiefinder.loaders.rdf.facts import NO_NODE, RdfFacts, each_once
from tiefinder.loaders.rdf.keys import keys
from tiefinder.loaders.rdf.namespaces import BASE_HOST
from tiefinder.loaders.rdf.ontology import TYPE, Ontology, definitions, stated_axioms
from tiefinder.loaders.rdf.properties import ADDRESSES, REFERENCES, SAME_AS
from tiefinder.loaders.rdf.statements import Statements, read_statements
from tiefinder.loaders.rdf.values import display_names, read_values
from tiefinder.loaders.tables import Axiom, Tables


def read_rdf(path: Path, options: ReadOptions, known: Sequence[Axiom]) -> Tables:
    statements = read_statements(path, options.format)
    axioms = stated_axioms(statements)
    ontology = Ontology([*known, *axioms], path)
    stated = sorting.stated_sorts(statements, ontology)
    defined = definitions(statements) & (stated == 0)
    rows = statements.table[~defined[statements.table["subject"]]]
    described = statements.marked(rows["subject"])
    links, literals = _links_and_literals(rows, described, defined, statements)
    sorts = sorting.with_implied(stated, statements, ontology, pd.concat([links, literals]))
    nodes = np.flatnonzero(described | statements.marked(links["object"]))
    notes = _notes(statements, sorts, stated, nodes)
    values = read_values(literals, statements, notes)
    scopes, ids = keys(nodes, statements)
    entities = {
        "scope": scopes,
        "id": ids,
        "name": display_names(values, statements, ontology)[nodes],
        "labels": pd.Series(sorting.labels(nodes, sorts, statements, ontology), dtype=object),
        # A file of nothing but links does not list its entities.
        "declared": described[nodes] | (len(links) == len(rows)),
    }
    facts = _dated(RdfFacts(links, sorts, statements, ontology), statements, options, notes)
    ends = {end: np.searchsorted(nodes, facts[end]) for end in ("from_entity", "to_entity")}
    values = values.drop_duplicates(["subject", "name", "object"], ignore_index=True)
    values["entity"] = np.searchsorted(nodes, values["subject"])
    return Tables(
        entities=pd.DataFrame(entities),
        values=values[["entity", "name", "value", "datatype"]],
        relationships=each_once(facts.assign(**ends), np.array(ids, object)),
        notes=notes,
        axioms=[axiom for axiom in axioms if not any(iri.startswith(BASE_HOST) for iri in axiom)],
        row_word="line" if statements.has_lines else "",
    )


def _links_and_literals(
    rows: pd.DataFrame, described: np.ndarray, defined: np.ndarray, statements: Statements
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The statements that become relationships, and those that become values. The rest give classes."""
    objects = rows["object"].to_numpy()
    is_type = statements.per_predicate(TYPE.__eq__, rows, bool) & statements.is_node[objects]
    is_address = statements.per_predicate(ADDRESSES.__contains__, rows, bool) & ~described[objects]
    is_reference = statements.per_predicate(REFERENCES.__contains__, rows, bool)
    is_value = ~statements.is_node[objects] | defined[objects] | is_address | is_reference
    return rows[~is_type & ~is_value], rows[~is_type & is_value]


def _dated(facts: RdfFacts, statements: Statements, options: ReadOptions, notes: list[str]) -> pd.DataFrame:
    table = pd.concat([facts.direct(), facts.through_spells()], ignore_index=True)
    dated_by = table.pop("dated_by").to_numpy()
    dates = node_dates(np.unique(dated_by[dated_by != NO_NODE]), statements, options, notes)
    return table.join(dates.dropna(axis="columns", how="all").reindex(dated_by).reset_index(drop=True))


def _notes(statements: Statements, sorts: np.ndarray, stated: np.ndarray, nodes: np.ndarray) -> list[str]:
    notes = [f"It holds {len(statements.table):,} distinct statements."]
    if implied := (sorts != stated)[nodes].sum():
        notes.append(
            f"{implied:,} untyped or vaguely typed entities were given the type that their facts imply."
        )
    same, is_person = statements.having(SAME_AS), sorts & BIT[ours.PERSON] > 0
    if twice := (is_person[same["subject"]] & is_person[same["object"]]).sum():
        notes.append(
            f"{twice:,} sameAs statement(s) join people who stay separate; an alias table merges them."
        )
    return notes
