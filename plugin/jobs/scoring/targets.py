"""What each job predicts."""

from scipy.sparse import csr_array

from tiefinder.errors import InputError, TooLittleDataError
from tiefinder.jobs.scoring.graph import Graph
from tiefinder.loaders.vocabulary import SHARED_LOCATION, kind_name
from tiefinder.model.hiding import target_adjacency
from tiefinder.model.network import Network, Target

DEFAULT_JOB = "any"
# With fewer direct ties than this, shared groups are predicted too.
ENOUGH_TIES = 30


def default_target(graph: Graph) -> Target:
    """Direct ties if there are enough; else those through groups too, places last; else memberships."""
    network = graph.network
    derived = [key for key, groups in network.groups.items() if groups.kind]
    close = [key for key in derived if network.groups[key].kind != SHARED_LOCATION]
    # The analyst's own confirmations must not tip a job into predicting something else.
    confirmed = sum(each.verdict == "confirmed" for each in graph.verdicts.values())
    choices = [Target(graph.direct_kinds, tuple(keys)) for keys in (graph.direct_relations, close, derived)]
    counts = []
    for target in choices:
        counts.append(_pairs(network, target))
        if counts[-1] - confirmed >= ENOUGH_TIES:
            return target
    if counts[-1]:
        return choices[-1]
    if network.groups:
        return Target(membership=max(network.groups, key=lambda key: network.groups[key].members.nnz))
    raise TooLittleDataError(
        f"The graph has {network.size:,} people and no ties or memberships, so it is too small to learn from."
    )


def kind_targets(graph: Graph) -> dict[str, Target]:
    """A job for each kind of tie that the graph has."""
    network = graph.network
    kinds = {*network.ties, *(groups.kind for groups in network.groups.values() if groups.kind)}
    targets = {
        kind: Target(
            kinds=(kind,) if kind in network.ties else (),
            derived=tuple(key for key, groups in network.groups.items() if groups.kind == kind),
        )
        for kind in sorted(kinds)
    }
    return {kind: target for kind, target in targets.items() if _pairs(network, target)}


def named_target(graph: Graph, kind: str | None) -> tuple[str, Target]:
    """The job for a kind of tie, or for a relation to groups. Without a kind, the default job."""
    if kind is None or kind.casefold() == DEFAULT_JOB:
        return DEFAULT_JOB, default_target(graph)
    relations = {
        key.split(" (")[0]: Target(membership=key) for key in sorted(graph.network.groups, reverse=True)
    }
    targets = relations | kind_targets(graph)
    for name in (kind, *(name for name in targets if kind_name(name) == kind_name(kind))):
        if name in targets:
            return name, targets[name]
    raise InputError(
        f"The graph has no ties of kind {kind!r}. It has: {', '.join(sorted(targets)) or 'none'}."
    )


def predicted_kinds(network: Network, target: Target) -> list[str]:
    if target.membership:
        return [target.membership.split(" (")[0]]
    return sorted({*target.kinds, *(str(network.groups[key].kind) for key in target.derived)})


def _pairs(network: Network, target: Target) -> int:
    if not target.kinds and not target.derived:
        return 0
    return int(csr_array(target_adjacency(network, target)).nnz) // 2
