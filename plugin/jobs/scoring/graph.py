"""From what was pulled to the network that the model sees."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from tiefinder.graph.kinds import QueryKind
from tiefinder.graph.layout import Layout
from tiefinder.graph.pull import Nodes, Pulled
from tiefinder.graph.pull_facts import Facts, joined
from tiefinder.graph.verdicts import Pair, Verdict
from tiefinder.jobs.scoring.columns import between_people, latest_times, pair_sums, weights, where
from tiefinder.jobs.scoring.groups import relation_groups
from tiefinder.model.attributes import attribute_matrix, is_sensitive
from tiefinder.model.network import Network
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
    between = {name: between_people(people, facts) for name, facts in stated.items()}
    # A negative weight records distrust, which is no tie.
    between = {
        name: where(facts, weights(facts) > 0) for name, facts in between.items() if len(facts["starts"])
    }
    groups = {
        key: (found, columns)
        for name, facts in stated.items()
        if name not in hidden
        for key, found, columns in relation_groups(pulled, layout, name, facts)
    }
    rejected = [
        between_people(people, facts) for (verdict, _), facts in judged.items() if verdict == "rejected"
    ]
    nodes, names, values = pulled.properties
    attributes = attribute_matrix(
        size, people.positions(np.array(nodes)).tolist(), names, values, settings.sensitive
    )
    network = Network(
        names=people.names,
        ties={name: pair_sums(each, weights(each), size) for name, each in between.items()},
        groups={key: found for key, (found, _) in groups.items()},
        times=latest_times(between.values(), size),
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
