"""From what was pulled to the network that the model sees."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from tiefinder.graph.kinds import GroupKind, QueryKind
from tiefinder.graph.layout import Layout
from tiefinder.graph.pull import Nodes, Pulled
from tiefinder.graph.pull_facts import Facts, joined
from tiefinder.graph.verdicts import Pair, Verdict
from tiefinder.jobs.scoring.matrices import incidence, latest, symmetric
from tiefinder.model.attributes import attribute_matrix, is_sensitive
from tiefinder.model.network import Groups, Network
from tiefinder.settings import ModelSettings


@dataclass(frozen=True)
class Graph:
    network: Network
    people: Nodes
    others: Nodes
    # For each relation in `network.groups`, where its columns are in `others`.
    columns: dict[str, np.ndarray]
    # The stated kinds, and the relations whose derived ties, count as direct.
    direct_kinds: tuple[str, ...]
    direct_relations: tuple[str, ...]
    verdicts: Mapping[Pair, Verdict]
    left_out: list[str]

    def fingerprint(self) -> str:
        """The same only if a run would be given the same."""
        digest = hashlib.blake2b(digest_size=16)
        judged = sorted(
            (sorted(pair), each.verdict) for pair, each in self.verdicts.items() if each.verdict != "unsure"
        )
        parts = [
            self.network,
            self.people.keys,
            self.others.keys,
            self.direct_kinds,
            self.direct_relations,
            judged,
        ]
        for chunk in _chunks(parts):
            digest.update(chunk)
        return digest.hexdigest()


def build_graph(
    pulled: Pulled, layout: Layout, settings: ModelSettings, verdicts: Mapping[Pair, Verdict]
) -> Graph:
    people, size = pulled.people, len(pulled.people.keys)
    judged = _judged(pulled, verdicts)
    stated = dict(pulled.stated)
    for kind, facts in pulled.derived.items():
        if isinstance(kind, QueryKind):
            stated[kind.name] = joined([facts, *filter(None, [stated.get(kind.name)])])
    for (verdict, kind_), facts in judged.items():
        if verdict == "confirmed":
            stated[kind_] = joined([facts, *filter(None, [stated.get(kind_)])])
    allowed = {name.casefold() for name in settings.sensitive}
    hidden = [name for name in stated if is_sensitive(name) and name.casefold() not in allowed]
    stated = dict(sorted(stated.items()))
    between = {name: _between(people, facts) for name, facts in stated.items()}
    # A negative weight records distrust, which is no tie.
    between = {
        name: _where(facts, _weights(facts) > 0) for name, facts in between.items() if len(facts["starts"])
    }
    groups = {
        key: (found, columns)
        for name, facts in stated.items()
        if name not in hidden
        for key, found, columns in _groups(pulled, layout, name, facts)
    }
    rejected = [_between(people, facts) for (verdict, _), facts in judged.items() if verdict == "rejected"]
    nodes, names, values = pulled.properties
    attributes = attribute_matrix(
        size, people.positions(np.array(nodes)).tolist(), names, values, settings.sensitive
    )
    network = Network(
        names=people.names,
        ties={
            name: symmetric(each["starts"], each["ends"], _weights(each), size)
            for name, each in between.items()
        },
        groups={key: found for key, (found, _) in groups.items()},
        times=_times(between.values(), size),
        attributes=attributes.matrix if attributes.names else None,
        attribute_names=attributes.names,
    )
    if rejected:
        pairs = np.sort(np.column_stack([*joined(rejected).values()]), axis=1)
        network = replace(network, rejected=np.unique(pairs, axis=0))
    direct = {kind.name for kind in layout.group_kinds if kind.direct}
    return Graph(
        network,
        people,
        pulled.others,
        columns={key: columns for key, (_, columns) in groups.items()},
        direct_kinds=tuple(
            name for name, ties in network.ties.items() if ties.nnz and name not in layout.evidence_only
        ),
        direct_relations=tuple(key for key, found in network.groups.items() if found.kind in direct),
        verdicts=verdicts,
        left_out=sorted({*attributes.left_out, *(name for name in hidden if name not in between)}),
    )


def _judged(pulled: Pulled, verdicts: Mapping[Pair, Verdict]) -> dict[tuple[str, str], Facts]:
    """The pairs that have each verdict and kind, where both ends are still in the graph."""
    found: dict[tuple[str, str], list[tuple[int, int]]] = {}
    for each in verdicts.values():
        start = pulled.people.node_of(each.a_key)
        end = pulled.people.node_of(each.b_key)
        end = pulled.others.node_of(each.b_key) if end is None else end
        if start is not None and end is not None:
            found.setdefault((each.verdict, each.kind), []).append((start, end))
    return {
        key: dict(zip(("starts", "ends"), np.array(pairs).T, strict=True)) for key, pairs in found.items()
    }


def _groups(
    pulled: Pulled, layout: Layout, relation: str, facts: Facts
) -> Iterator[tuple[str, Groups, np.ndarray]]:
    """One relation's groups: those that derive each kind, then the rest as evidence."""
    rows, places = pulled.people.positions(facts["starts"]), pulled.others.positions(facts["ends"])
    rest = (places >= 0) & (rows >= 0)
    rows, places, holds, rest = rows[rest], places[rest], _weights(facts)[rest] > 0, rest[rest]
    keys = iter([relation, f"{relation} (other)"])

    def part(chosen: np.ndarray, kind: GroupKind | None) -> tuple[Groups, np.ndarray]:
        columns, inverse = np.unique(places[chosen], return_inverse=True)
        members = incidence(
            rows[chosen & holds], inverse[holds[chosen]], (len(pulled.people.keys), len(columns))
        )
        found = Groups(members, [pulled.others.names[column] for column in columns])
        if kind is None:
            return found, columns
        expanded = ~np.isin(pulled.others.nodes[columns], list(pulled.large))
        return replace(found, kind=kind.name, expanded=expanded, pairs=_derived(pulled, kind)), columns

    named = False
    for kind in layout.group_kinds:
        if kind.through == relation and (chosen := pulled.labelled[kind.label][places]).any():
            # The relation's own name goes to its first circumstantial kind: `--kind RELATION` means that.
            key = f"{relation} ({kind.name})" if named or kind.direct else next(keys)
            named |= not kind.direct
            yield key, *part(chosen, kind)
            rest = rest & ~chosen
    if rest.any():
        yield next(keys), *part(rest, None)


def _derived(pulled: Pulled, kind: GroupKind) -> csr_array | None:
    if kind not in pulled.derived:
        return None
    pairs = _between(pulled.people, pulled.derived[kind])
    return symmetric(pairs["starts"], pairs["ends"], _weights(pairs), len(pulled.people.keys)).sign()


def _between(people: Nodes, facts: Facts) -> Facts:
    """The facts that join two different people, with positions in place of node ids."""
    ends = {end: people.positions(facts[end]).astype(np.int32) for end in ("starts", "ends")}
    return _where(
        facts | ends, (ends["starts"] >= 0) & (ends["ends"] >= 0) & (ends["starts"] != ends["ends"])
    )


def _where(facts: Facts, kept: np.ndarray) -> Facts:
    return facts if kept.all() else {name: column[kept] for name, column in facts.items()}


def _weights(facts: Facts) -> np.ndarray:
    if "weight" not in facts:
        return np.ones(len(facts["starts"]), dtype=np.float32)
    return np.nan_to_num(facts["weight"], nan=1).clip(-1, 1e30)


def _times(ties: Iterable[Facts], size: int) -> csr_array | None:
    """Dates where there are any, and else the order of snapshots."""
    ties = list(ties)
    for column in ("time", "snapshot"):
        dated = [_where(facts, np.isfinite(facts[column])) for facts in ties if column in facts]
        if any(len(facts["starts"]) for facts in dated):
            facts = joined(dated)
            return latest(facts["starts"], facts["ends"], facts[column], size)
    return None


def _chunks(value: Any) -> Iterator[Any]:
    if issparse(value):
        value.sort_indices()
        yield from (value.indptr, value.indices, value.data)
    elif isinstance(value, np.ndarray):
        yield value.tobytes()
    elif isinstance(value, Network | Groups):
        yield from _chunks(vars(value))
    elif isinstance(value, dict):
        yield from _chunks([list(value), *value.values()])
    elif isinstance(value, list) and not all(isinstance(each, str) for each in value):
        for each in value:
            yield from _chunks(each)
    else:
        yield repr(value).encode()
