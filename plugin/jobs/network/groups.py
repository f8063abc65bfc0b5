"""From one relation's facts to the groups that the model sees."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from tiefinder.graph.pull.facts import FactColumns
from tiefinder.graph.pull.pull import Pulled
from tiefinder.graph.schema.kinds import GroupKind
from tiefinder.graph.schema.layout import Layout
from tiefinder.jobs.network.columns import between_people, pair_sums, weights
from tiefinder.model.hiding import derived_ties
from tiefinder.model.network import Groups
from tiefinder.model.sparse import matrices


def relation_groups(
    pulled: Pulled, layout: Layout, relation: str, facts: FactColumns
) -> Iterator[tuple[str, Groups, np.ndarray]]:
    """One relation's groups: those that derive each kind, then the rest as evidence."""
    rows, places = pulled.people.positions(facts["starts"]), pulled.others.positions(facts["ends"])
    rest = (places >= 0) & (rows >= 0)
    rows, places, holds, rest = rows[rest], places[rest], weights(facts)[rest] > 0, rest[rest]
    keys = iter([relation, f"{relation} (other)"])

    def part(chosen: np.ndarray, kind: GroupKind | None) -> tuple[Groups, np.ndarray]:
        columns, inverse = np.unique(places[chosen], return_inverse=True)
        members = matrices.from_pairs(
            np.column_stack([rows[chosen & holds], inverse[holds[chosen]]]),
            (len(pulled.people.keys), len(columns)),
        )
        found = Groups(members, [pulled.others.names[column] for column in columns])
        if kind is None:
            return found, columns
        expanded = ~np.isin(pulled.others.nodes[columns], list(pulled.large))
        found, pairs = replace(found, kind=kind.name, expanded=expanded), _derived(pulled, kind)
        if pairs is not None and not holds[chosen].all():
            # The graph derives ties from every membership, whatever its weight.
            pairs = csr_array(pairs.multiply(derived_ties(found)))
        return replace(found, pairs=pairs), columns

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
    pairs = between_people(pulled.people, pulled.derived[kind])
    return pair_sums(pairs, weights(pairs), len(pulled.people.keys)).sign()
