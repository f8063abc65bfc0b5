"""A file's distinct statements as columns of integers, so that the rest is array work."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, count, islice
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pyoxigraph import BlankNode, NamedNode

from tiefinder.errors import InputError
from tiefinder.loaders.accents import composed
from tiefinder.loaders.rdf.namespaces import BASE, canonical, local_name
from tiefinder.loaders.rdf.parsing import quads
from tiefinder.loaders.rdf.syntax import refuse_other_syntax
from tiefinder.memory import expect_to_take

PARTS = ["subject", "predicate", "object"]
CODES_AT_ONCE = 30_000


@dataclass(frozen=True)
class Statements:
    # pyoxigraph's terms, and which of them are IRIs and which are IRIs or blank nodes.
    terms: list[Any]
    is_iri: np.ndarray
    is_node: np.ndarray
    predicates: list[str]
    # `subject` and `object` are positions in `terms`, `predicate` in `predicates`.
    table: pd.DataFrame
    # Whether the table's `row` is a line, and not only the statement's number.
    has_lines: bool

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
    numbers: defaultdict[Any, int] = defaultdict(count().__next__)
    try:
        found = quads(path, named_syntax)
        # Chained iterators, so that no Python code runs for each statement.
        mentions = chain.from_iterable(map(attrgetter(*PARTS), found.statements))
        codes = _gathered(map(numbers.__getitem__, mentions))
    except SyntaxError as error:
        refuse_other_syntax(path, named_syntax)
        cause = error.msg.removeprefix("Parser error ").replace(BASE, "")
        raise InputError(f"{path}: is not valid RDF, {cause}; mend it there and load it again") from error
    terms, same = _composed_iris(list(numbers))
    table = pd.DataFrame(same[codes].reshape(-1, 3), columns=PARTS)
    table["predicate"], predicates = pd.factorize(table["predicate"])
    table = table.assign(row=found.lines() if found.lines else table.index + 1)[~table.duplicated()]
    is_iri = np.array([type(term) is NamedNode for term in terms], bool)
    is_blank = np.array([type(term) is BlankNode for term in terms], bool)
    return Statements(
        terms,
        is_iri,
        is_iri | is_blank,
        [canonical(terms[at].value) for at in predicates],
        table,
        bool(found.lines),
    )


def _gathered(codes: Iterator[int]) -> np.ndarray:
    """In parts, since nothing can stop a loop that runs no Python code."""
    parts = [np.empty(0, np.int64)]
    while len(part := np.fromiter(islice(codes, CODES_AT_ONCE), np.int64)):
        parts.append(part)
        expect_to_take(0)
    return np.concatenate(parts)


def _composed_iris(terms: list[Any]) -> tuple[list[Any], np.ndarray]:
    """The terms with each accent in one form, and where each of the given terms is among them."""
    changed = {
        at: NamedNode(iri)
        for at, term in enumerate(terms)
        if type(term) is NamedNode and (iri := composed(written := term.value)) != written
    }
    if not changed:
        return terms, np.arange(len(terms))
    numbers: dict[Any, int] = {}
    same = [numbers.setdefault(changed.get(at, term), len(numbers)) for at, term in enumerate(terms)]
    return list(numbers), np.array(same)
