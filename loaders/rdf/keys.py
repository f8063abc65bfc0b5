"""Each node's scope and id, the same at every reading."""

import hashlib
import re
from collections import Counter, defaultdict

import numpy as np

from tiefinder.loaders.rdf.namespaces import BASE, BASE_HOST
from tiefinder.loaders.rdf.statements import Statements
from tiefinder.loaders.tables import BLANK_SCOPE, IRI_SCOPE

# The parser gives a random id like this to a blank node that the file leaves unlabelled.
RANDOM_ID = re.compile(r"[0-9a-f]{22,32}")


def keys(nodes: np.ndarray, statements: Statements) -> tuple[list[str], list[str]]:
    """A relative IRI, like a blank node, is no global name."""
    ids = [statements.terms[node].value for node in nodes.tolist()]
    scopes = [IRI_SCOPE] * len(ids)
    unlabelled = {}
    for position, (id_, is_iri) in enumerate(zip(ids, statements.is_iri[nodes].tolist(), strict=True)):
        if is_iri and not id_.startswith(BASE_HOST):
            continue
        scopes[position], ids[position] = BLANK_SCOPE, as_written(id_) if is_iri else f"_:{id_}"
        if not is_iri and RANDOM_ID.fullmatch(id_):
            unlabelled[int(nodes[position])] = position
    for node, id_ in _ids_by_content(list(unlabelled), statements).items():
        ids[unlabelled[node]] = id_
    return scopes, ids


def as_written(iri: str) -> str:
    """Take away the base that a relative IRI was resolved against."""
    return iri.removeprefix(BASE).replace(BASE_HOST, "/", 1) or "." if iri.startswith(BASE_HOST) else iri


def _ids_by_content(nodes: list[int], statements: Statements) -> dict[int, str]:
    """Not by position, or a line added to the file would move a verdict on one person to the next."""
    wanted, table = statements.marked(nodes), statements.table
    is_blank = statements.is_node & ~statements.is_iri
    said: dict[int, list[str]] = defaultdict(list)
    for end, other_end in (("subject", "object"), ("object", "subject")):
        for node, predicate, other in (
            table.loc[wanted[table[end]], [end, "predicate", other_end]].to_numpy().tolist()
        ):
            term = "" if is_blank[other] else re.sub(r"_:\w+", "", str(statements.terms[other]))
            said[node].append(f"{end} {statements.predicates[predicate]} {term}")
    ids, twins = {}, Counter[str]()
    for node in nodes:
        digest = hashlib.sha256("\n".join(sorted(said[node])).encode()).hexdigest()[:16]
        twins[digest] += 1
        ids[node] = f"_:{digest}/{twins[digest]}" if twins[digest] > 1 else f"_:{digest}"
    return ids
