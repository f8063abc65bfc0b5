"""The matrices that pairs are measured on, made from a network."""

import numpy as np
from scipy.sparse import block_array, csr_array, hstack, vstack

from tiefinder.model.features.neighbourhood import TieGraph
from tiefinder.model.hiding import deriving, target_adjacency
from tiefinder.model.network import Groups, Network, Target
from tiefinder.model.sparse import matrices


def with_groups(ties: csr_array, members: csr_array) -> csr_array:
    """The graph with each group as a further node, tied to its members."""
    members = matrices.padded(members, ties.shape[0], members.shape[1])
    return matrices.pattern(block_array([[ties, members], [members.T, None]], format="csr"))


def wider_graph(network: Network, target: Target, ties: csr_array) -> TieGraph | None:
    others = [other for kind, other in network.ties.items() if kind not in target.kinds and other.nnz]
    members = [_not_in_target(relation, groups, target) for relation, groups in network.groups.items()]
    members = [each for each in members if each.nnz]
    if not others and not members:
        return None
    every = matrices.pattern(matrices.total([ties, *others], ties.shape[0]))
    return TieGraph.of(with_groups(every, hstack(members, format="csr")) if members else every)


def _not_in_target(relation: str, groups: Groups, target: Target) -> csr_array:
    """The memberships that say more than the ties being predicted already do."""
    members = matrices.pattern(groups.members)
    if relation == target.membership:
        return members[:, :0]
    return members - deriving(groups) if relation in target.derived else members


def by_rank(amounts: csr_array) -> csr_array:
    """Ties weighed by the rank of an amount, whatever its unit, and less where they end at hubs."""
    _, places, counts = np.unique(amounts.data, return_inverse=True, return_counts=True)
    ranks = ((np.cumsum(counts) - counts / 2) / amounts.nnz)[places]
    damping = np.sqrt(matrices.row_sizes(amounts))[amounts.indices]
    return matrices.compact(matrices.with_values(amounts, ranks**2 / damping))


def profiles(network: Network, target: Target) -> csr_array:
    """Tf-idf rows of length one. A group's row is the sum of its members' rows."""
    counts = matrices.compact(network.attributes)
    rarity = np.log((network.size + 1) / np.maximum(matrices.column_sizes(counts), 1))
    rows = _unit_rows(matrices.with_values(counts, np.log1p(counts.data) * rarity[counts.indices]))
    if target.membership is None:
        return rows
    return matrices.compact(
        vstack([rows, _unit_rows(matrices.compact(target_adjacency(network, target).T @ rows))])
    )


def _unit_rows(rows: csr_array) -> csr_array:
    owners = matrices.entry_rows(rows)
    return matrices.with_values(rows, rows.data / np.sqrt(np.bincount(owners, rows.data**2.0))[owners])
