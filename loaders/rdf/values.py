"""Literals as Python values, and the display name among them."""

import re
from collections.abc import Callable
from datetime import date
from typing import Any

import numpy as np
import pandas as pd
from pyoxigraph import BlankNode, Literal, NamedNode

from tiefinder.loaders.accents import composed
from tiefinder.loaders.rdf.keys import as_written
from tiefinder.loaders.rdf.namespaces import XSD, iris, local_name
from tiefinder.loaders.rdf.ontology import Ontology
from tiefinder.loaders.rdf.properties import FAMILY_NAMES, FULL_NAMES, GIVEN_NAMES, OTHER_NAMES
from tiefinder.loaders.rdf.statements import Statements
from tiefinder.loaders.typed_values import boolean, integer, moment, one_line, real

INTEGERS = (
    "integer long int short byte nonNegativeInteger positiveInteger nonPositiveInteger negativeInteger"
    " unsignedLong unsignedInt unsignedShort unsignedByte"
)
READERS: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(iris(XSD, INTEGERS), integer),
    **dict.fromkeys(iris(XSD, "decimal double float"), real),
    **dict.fromkeys(iris(XSD, "dateTime dateTimeStamp"), moment),
    XSD + "boolean": boolean,
    XSD + "date": lambda text: date.fromisoformat(re.sub(r"(Z|[+-]\d\d:\d\d)$", "", text)),
}
PLAIN = XSD + "string"
NAME_RANKS = {iri: rank for rank, iri in enumerate((*FULL_NAMES, *GIVEN_NAMES, *FAMILY_NAMES, *OTHER_NAMES))}
FIRST_GIVEN, FIRST_FAMILY, FIRST_OTHER = (
    NAME_RANKS[some[0]] for some in (GIVEN_NAMES, FAMILY_NAMES, OTHER_NAMES)
)
NO_NAME = -1


def read_values(rows: pd.DataFrame, statements: Statements, notes: list[str]) -> pd.DataFrame:
    """`rows` with the columns `name`, `value` and `datatype`."""
    codes, distinct = pd.factorize(rows["object"])
    read = pd.DataFrame(
        [_read(statements.terms[at]) for at in distinct.tolist()],
        columns=["value", "datatype", "sound"],
        dtype=object,
    )
    values = read.iloc[codes].set_axis(rows.index).join(rows).assign(name=statements.words(rows))
    for name, unsound in values[~values["sound"].astype(bool)].groupby("name"):
        first = unsound.iloc[0]
        notes.append(
            f"Kept {len(unsound):,} ill-typed value(s) of {name} as text; the first, {first['value'][:60]!r}"
            f" in statement {first['row']:,}, is no {local_name(first['datatype'])}."
        )
    return values


def _read(term: Any) -> tuple[object, str | None, bool]:
    """The value, its datatype, and whether the one fits the other."""
    if isinstance(term, NamedNode):
        return as_written(term.value), XSD + "anyURI", True
    if not isinstance(term, Literal):
        return "[]" if isinstance(term, BlankNode) else re.sub(r"_:\w+", "[]", str(term)), None, True
    datatype = term.datatype.value
    if datatype not in READERS:
        return (
            composed(term.value),
            None if datatype == PLAIN else f"@{term.language}" if term.language else datatype,
            True,
        )
    try:
        return READERS[datatype](term.value.strip()), datatype, True
    except ValueError:
        return composed(term.value), datatype, False


def display_names(values: pd.DataFrame, statements: Statements, ontology: Ontology) -> np.ndarray:
    """For each term: the best kind of name, in English or no language if there is one, first by spelling."""
    ranks = statements.per_predicate(lambda iri: _name_rank(iri, ontology), values, float)
    named = values.assign(rank=ranks)[ranks != NO_NAME]
    named["text"] = [one_line(value) for value in named["value"]]
    named["foreign"] = [
        bool(tag) and tag[0] == "@" and tag.split("-")[0] != "@en" for tag in named["datatype"]
    ]
    named = named[named["text"] != ""].sort_values(["rank", "foreign", "text"])

    def best(first: float, after: float) -> dict[int, str]:
        some = named[named["rank"].between(first, after, inclusive="left")].drop_duplicates("subject")
        return dict(zip(some["subject"].tolist(), some["text"].tolist(), strict=True))

    given, family = best(FIRST_GIVEN, FIRST_FAMILY), best(FIRST_FAMILY, FIRST_OTHER)
    joined = {node: f"{given[node]} {family[node]}" for node in given.keys() & family.keys()}
    chosen = best(FIRST_OTHER, np.inf) | given | family | joined | best(0, FIRST_GIVEN)
    names = np.full(len(statements.terms), None, object)
    names[list(chosen)] = list(chosen.values())
    return names


def _name_rank(predicate: str, ontology: Ontology) -> float:
    if known := ontology.nearest(predicate, NAME_RANKS):
        return NAME_RANKS[known] + (0 if known == predicate else 0.5)
    return (
        FIRST_GIVEN - 0.25 if local_name(predicate).lower() in ("name", "fullname", "full_name") else NO_NAME
    )
