"""The derived ties of a state of the graph, such as a past one, in which only some relationships hold."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import partial
from itertools import count

import numpy as np

from tiefinder.cypher import quoted, statement
from tiefinder.errors import InputError
from tiefinder.graph.client.store import Store
from tiefinder.graph.project.pairs import query_of, read_pairs
from tiefinder.graph.pull.facts import FactColumns, detail_number
from tiefinder.graph.schema.catalogue import Catalogue
from tiefinder.graph.schema.kinds import Kind
from tiefinder.graph.schema.layout import Layout

_TEXT = r"""`[^`]*+`|'(?:[^'\\]|\\.|(?!))*+'|"(?:[^"\\]|\\.|(?!))*+"|//[^\n]*+|/\*.*?\*/"""
# Quoted text and comments, to pass by; a relationship in a pattern; and what may follow others unseen.
_STEP = re.compile(
    rf"{_TEXT}|-\s*\[(?P<body>(?:{_TEXT}|\[[^\[\]]*+\]|[^\[\]]|(?!))*+)\]\s*-(?P<head>\s*>)?"
    r"|(?P<bare>--)(?P<bare_head>>)?|(?P<unseen>-\s*\[|\bCALL\s+[\w`]|\b(?:apoc|gds)\.)",
    re.DOTALL | re.IGNORECASE,
)
_BODY = re.compile(
    rf"\s*(?P<name>(?!WHERE\b)\w+|`[^`]*`)?(?P<types>(?:{_TEXT}|[^*{{])*?)"
    r"(?P<star>\*\s*(?P<least>\d*)\s*(?P<range>\.\.)?\s*(?P<most>\d*))?"
    r"(?P<properties>\s*\{.*?\})?\s*(?:\bWHERE\b(?P<where>.*))?",
    re.DOTALL | re.IGNORECASE,
)


@dataclass(frozen=True)
class Timeline:
    """The relationships in the order of one `detail`: "time" or "snapshot"."""

    store: Store
    layout: Layout
    catalogue: Catalogue
    detail: str
    # The place of each source that is one of a series.
    snapshots: dict[str, int]

    def moments(self, kind: Kind) -> np.ndarray:
        """Those of the relationships that the kind's query names, or of all if it may follow any."""
        text = query_of(self.layout, kind)
        steps = [step for step in _STEP.finditer(text) if step.lastgroup]
        typed = all(re.search(r":[^!%]*$", step["body"] or "") for step in steps)
        types = [type_ for type_ in self.catalogue.types if not typed or type_ in text]
        if not types:
            return np.empty(0)
        query = statement("pull/moments", types="|".join(map(quoted, types)), moment=self._moment("r"))
        return np.array(self.store.read(query)[0][0], float)

    def derive(self, kind: Kind, large: Collection[int], first: float, last: float) -> FactColumns | None:
        """From the facts between those moments and those with none. None if the query cannot keep to them."""

        def holds(name: str) -> str:
            bounds = [f"{self._moment(name)} {sign} {bound:f}" for sign, bound in limits]
            # Stored derived ties, leads and verdicts have no date, and were made with knowledge of it all.
            stated = f"NOT ({name}._tiefinder IS :: STRING NOT NULL)"
            return " AND ".join([stated, *(f"coalesce({b}, true)" for b in bounds)])

        limits = [(sign, bound) for sign, bound in ((">=", first), ("<=", last)) if np.isfinite(bound)]
        try:
            query = _STEP.sub(partial(_restricted, holds, count().__next__), query_of(self.layout, kind))
            pairs = read_pairs(self.store, self.layout, replace(kind, text=query), large)
        except InputError:
            return None
        return {end: np.array(nodes, int) for end, nodes in pairs.items()}

    def _moment(self, name: str) -> str:
        places = ", ".join(f"{quoted(source)}: {place:d}" for source, place in self.snapshots.items())
        series = f"{{{places}}}" if places else None
        return detail_number(self.layout, self.catalogue.properties, self.detail, name, series) or "null"


def _restricted(holds: Callable[[str], str], number: Callable[[], int], step: re.Match[str]) -> str:
    if not step.lastgroup:
        return step[0]
    body = _BODY.fullmatch(step["body"] or "")
    if step["unseen"] or not body or (body["star"] and body["name"]):
        raise InputError(f"{step[0]} cannot be kept to some relationships")
    name = body["name"] or f"tiefinder_step_{number()}"
    condition = f"({body['where']}\n) AND {holds(name)}" if body["where"] else holds(name)
    least = body["least"] or "1"
    most = body["most"] if body["range"] else body["least"]
    repeats = f"{{{least},{most}}}" if body["star"] else ""
    head = ">" if step["head"] or step["bare_head"] else ""
    return f"-[{name}{body['types']}{body['properties'] or ''} WHERE {condition}]-{head}{repeats}"
