"""Whom or what a node could be expanded to, by kind."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import product

import msgspec

from tiefinder.errors import InputError
from tiefinder.graph.browse.among import Typed, neighbours_by_type, page_of, shared_groups, typed_entities
from tiefinder.graph.publish.leads import read_leads
from tiefinder.graph.publish.matches import read_match_scores
from tiefinder.graph.results.muted import muted_keys, muted_nodes
from tiefinder.jobs.context import Context
from tiefinder.jobs.drawing.chart import MEANINGS, MOST_NODES, Basis, Node
from tiefinder.jobs.drawing.lines import kind_words, open_leads, time_together


class NeighbourKind(msgspec.Struct, frozen=True):
    # What `neighbours` and a fold take, such as `stated:MEMBER_OF` or `predicted:`.
    kind: str
    basis: Basis
    label: str
    count: int


class Neighbours(msgspec.Struct, frozen=True):
    total: int
    nodes: list[Node]


def neighbour_kinds(context: Context, key: str, without: Collection[str] = ()) -> list[NeighbourKind]:
    """The record's first, and the commonest first. Those in `without`, such as a chart's, are not counted."""
    found = [
        NeighbourKind(kind, *described(kind), len(nodes))
        for kind, nodes in _outside(context, key, without).items()
        if nodes
    ]
    return sorted(found, key=lambda each: (list(MEANINGS).index(each.basis), -each.count, each.kind))


def neighbours(
    context: Context, key: str, kind: str, offset: int = 0, limit: int = 50, without: Collection[str] = ()
) -> Neighbours:
    """One page, by name."""
    described(kind)
    if offset < 0 or not 0 < limit <= MOST_NODES:
        raise InputError(f"A page of neighbours starts at 0 or later, and holds from 1 to {MOST_NODES:,}.")
    nodes = _outside(context, key, without).get(kind, set())
    page = page_of(context.store, context.layout, nodes, min(offset, len(nodes)), limit)
    muted = muted_keys(context.store.read, context.layout)
    return Neighbours(len(nodes), [Node(*each[1:], muted=each.key in muted) for each in page])


def described(kind: str) -> tuple[Basis, str]:
    """Its basis, and its name in words."""
    start, _, name = kind.partition(":")
    if not (basis := next((each for each in MEANINGS if each == start), None)):
        raise InputError(f"{kind!r} is not a kind of neighbour.")
    return basis, kind_words(name) if name else {"predicted": "leads"}.get(basis, basis)


def neighbour_nodes(context: Context, entity: Typed) -> dict[str, set[int]]:
    """By kind."""
    store, layout, verdicts = context.store, context.layout, context.verdicts()
    found: dict[str, set[int]] = defaultdict(set)
    for type_, is_derived, nodes in neighbours_by_type(store, layout, entity.node):
        found[f"{'derived' if is_derived else 'stated'}:{type_}"].update(nodes)
    muted, most = muted_nodes(store.read, layout), context.settings.ties.max_group_size
    people = [] if entity.key in muted else [entity.node]
    for group in shared_groups(store, layout, people, muted, most, anyone=True):
        own = [each for each in group.members if each.node == entity.node]
        others = {other.node for one, other in product(own, group.members) if time_together(one, other)}
        found[f"derived:{group.kind}"] |= others - {entity.node, *muted.values()}
    leads = read_leads(store, layout, node=entity.node, kind=None, job=None, limit=None)
    leads = open_leads(context, leads, verdicts)
    pairs: dict[str, Sequence[Collection[str]]] = {
        "confirmed:": [pair for pair, each in verdicts.items() if each.verdict == "confirmed"],
        "predicted:": list(zip(leads["a_key"], leads["b_key"], strict=True)),
        "possibly the same:": list(read_match_scores(store, layout, entity.node)),
    }
    keys = {
        kind: {key for pair in each if entity.key in pair for key in pair} - {entity.key}
        for kind, each in pairs.items()
    }
    if wanted := set().union(*keys.values()):
        known = typed_entities(store, layout, wanted)
        found |= {kind: {known[key].node for key in each & known.keys()} for kind, each in keys.items()}
    return found


def _outside(context: Context, key: str, without: Collection[str]) -> dict[str, set[int]]:
    key = context.aliases().get(key, key)
    known = typed_entities(context.store, context.layout, {key, *without})
    if key not in known:
        raise InputError("This person or group is no longer in the graph.")
    inside = {each.node for each in known.values()}
    return {kind: nodes - inside for kind, nodes in neighbour_nodes(context, known[key]).items()}
