"""A file's distinct statements as columns of integers, so that the rest is array work."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pyoxigraph import BlankNode, NamedNode

from tiefinder.errors import InputError
from tiefinder.loaders.rdf.namespaces import BASE, canonical, local_name
from tiefinder.loaders.rdf.parsing import quads


@dataclass(frozen=True)
class Statements:
    # pyoxigraph's terms, and which of them are IRIs and which are IRIs or blank nodes.
    terms: list[Any]
    is_iri: np.ndarray
    is_node: np.ndarray
    predicates: list[str]
    # `subject` and `object` are positions in `terms`, `predicate` in `predicates`; `row` counts from 1.
    table: pd.DataFrame

    def having(self, predicates: Iterable[str]) -> pd.DataFrame:
        wanted = set(predicates)
        return self.table[self.per_predicate(wanted.__contains__, self.table, bool)]

    def per_predicate(self, describe: Callable[[str], object], rows: pd.DataFrame, dtype: type) -> np.ndarray:
        """What `describe` says of each row's predicate, asking once a predicate."""
        return np.array([describe(iri) for iri in self.predicates], dtype)[rows["predicate"].to_numpy()]

    def words(self, rows: pd.DataFrame) -> np.ndarray:
        return self.per_predicate(local_name, rows, object)

    def marked(self, *positions: Iterable[int]) -> np.ndarray:
        """A mask over the terms."""
        mask = np.zeros(len(self.terms), bool)
        for some in positions:
            mask[np.asarray(some, int)] = True
        return mask


def read_statements(path: Path, named_syntax: str | None) -> Statements:
    terms: dict[Any, int] = {}
    predicates: dict[NamedNode, int] = {}
    codes: list[int] = []
    term, predicate = terms.setdefault, predicates.setdefault
    try:
        for quad in quads(path, named_syntax):
            codes += (
                term(quad.subject, len(terms)),
                predicate(quad.predicate, len(predicates)),
                term(quad.object, len(terms)),
            )
    except SyntaxError as error:
        cause = error.msg.removeprefix("Parser error ").replace(BASE, "")
        raise InputError(f"{path}: is not valid RDF, {cause}; mend it there and load it again") from error
    table = pd.DataFrame(np.array(codes, int).reshape(-1, 3), columns=["subject", "predicate", "object"])
    table = table.assign(row=table.index + 1)[~table.duplicated()]
    is_iri = np.array([type(term) is NamedNode for term in terms], bool)
    is_blank = np.array([type(term) is BlankNode for term in terms], bool)
    return Statements(list(terms), is_iri, is_iri | is_blank, [canonical(p.value) for p in predicates], table)
