"""Two states of one graph, an earlier and a later, with the same people and groups in the same order."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from tiefinder.errors import InputError
from tiefinder.graph.descriptions import Description, describe
from tiefinder.graph.keys import key_parts
from tiefinder.graph.kinds import Kind, QueryKind
from tiefinder.graph.pull import Nodes, Pulled, sorted_nodes
from tiefinder.graph.pull_facts import Facts, joined
from tiefinder.jobs.context import Context
from tiefinder.jobs.scoring.graph import Graph, build_graph
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.reading import read_source
from tiefinder.loaders.times import parse_times
from tiefinder.loaders.vocabulary import PERSON
from tiefinder.model.hiding import derived_ties

# Given one column of some facts (NaN where a fact has none), which of them hold.
Choice = Callable[[np.ndarray], np.ndarray]
# A node id, key, name and labels.
Newcomer = tuple[int, str, str, tuple[str, ...]]


class Periods(NamedTuple):
    past: Graph
    later: Graph


def split_at_date(context: Context, pulled: Pulled, date: str) -> Periods:
    """The past has the facts up to the end of that date, and the undated ones. The later state has all."""
    parsed = parse_times([date], ReadOptions(), end=True, place=lambda _: "--after")
    if parsed.hasnans:
        raise InputError(f"--after: {date!r} is not a date; write it like 2024-01-31")
    moment = parsed[0].timestamp()
    times = _column(pulled, "time")
    if not len(times):
        raise InputError("No tie has a time, so --after cannot divide them. Load them with --time COLUMN.")
    if not times.min() <= moment < times.max():
        first, last = (
            np.datetime64(int(each), "s").astype("datetime64[D]") for each in (times.min(), times.max())
        )
        raise InputError(f"--after {date} leaves nothing on one side: the ties run from {first} to {last}.")
    return _split(
        context, pulled, "time", lambda times: ~(times > moment), lambda times: np.ones(len(times), bool)
    )


def split_at_snapshot(context: Context, pulled: Pulled, place: int) -> Periods:
    """The past has all earlier snapshots. Facts that are in no snapshot hold in both."""
    places = _column(pulled, "snapshot")
    if place not in places or place == places.min():
        known = ", ".join(f"{each:.0f}" for each in np.unique(places)[1:]) or "none"
        raise InputError(f"--against needs a snapshot that has an earlier one. Those that have: {known}.")
    return _split(
        context,
        pulled,
        "snapshot",
        lambda each: ~(each >= place),
        lambda each: np.isnan(each) | (each == place),
    )


def with_file(context: Context, pulled: Pulled, path: Path) -> Periods:
    """The past is the graph, and the later state is a file, read as the last source was but not loaded."""
    if not context.layout.own:
        raise InputError("--against a file needs a graph that tiefinder loaded. Use --after DATE instead.")
    last = max(context.sources().values(), key=lambda source: source.loaded, default=None)
    alike = last if last and Path(last.path).suffix == path.suffix else None
    tables = read_source(path, alike.options if alike else ReadOptions())
    described = describe(tables, path.name, alike.namespace if alike else None)
    pulled, nodes = _with_entities(pulled, described, context.aliases())
    stated = {
        kind: facts | {"snapshot": np.ones(len(facts["starts"]))} for kind, facts in pulled.stated.items()
    }
    for type_, rows in tables.relationships.groupby("type", observed=True):
        if kind := context.layout.kind_of(str(type_)):
            facts = {"starts": nodes[rows["from_entity"]], "ends": nodes[rows["to_entity"]]}
            facts |= {"snapshot": np.full(len(rows), 2.0)} | (
                {"weight": rows["weight"].to_numpy()} if "weight" in rows else {}
            )
            stated[kind] = joined([facts, *filter(None, [stated.get(kind)])])
    # The file's memberships have no derived ties in the graph, so the model works them out.
    derived: dict[Kind, Facts] = {
        kind: pairs for kind, pairs in pulled.derived.items() if isinstance(kind, QueryKind)
    }
    return split_at_snapshot(context, replace(pulled, stated=stated, derived=derived), 2)


def _with_entities(
    pulled: Pulled, described: list[Description], aliases: dict[str, str]
) -> tuple[Pulled, np.ndarray]:
    """Add those that the graph lacks, under ids that no node has, and give the node of each description."""
    nodes: list[int] = []
    new_people: list[Newcomer] = []
    new_others: list[Newcomer] = []
    for each in described:
        key = aliases.get(each.key, each.key)
        is_person = PERSON in each.labels
        node = (pulled.people if is_person else pulled.others).node_of(key)
        if node is None:
            node = -1 - len(nodes)
            (new_people if is_person else new_others).append(
                (node, key, each.name or key_parts(key)[1], each.labels)
            )
        nodes.append(node)
    people, _ = _extended(pulled.people, new_people)
    others, order = _extended(pulled.others, new_others)
    labelled = {
        label: np.append(held, [label in each[3] for each in new_others]).astype(bool)[order]
        for label, held in pulled.labelled.items()
    }
    return replace(pulled, people=people, others=others, labelled=labelled), np.array(nodes)


def _extended(old: Nodes, new: list[Newcomer]) -> tuple[Nodes, list[int]]:
    return sorted_nodes(
        [*old.nodes, *(each[0] for each in new)],
        [*old.keys, *(each[1] for each in new)],
        [*old.names, *(each[2] for each in new)],
    )


def _column(pulled: Pulled, name: str) -> np.ndarray:
    cells = np.concatenate([np.empty(0), *(facts[name] for facts in pulled.stated.values() if name in facts)])
    return cells[np.isfinite(cells)]


def _split(context: Context, pulled: Pulled, column: str, past: Choice, later: Choice) -> Periods:
    return Periods(*(_state(context, pulled, column, holds) for holds in (past, later)))


def _state(context: Context, pulled: Pulled, column: str, holds: Choice) -> Graph:
    """A fact that does not hold gets weight 0, so that its kind and group keep their places.

    Verdicts are left out, as they were given with knowledge of both states.
    """
    stated = {}
    for kind, facts in pulled.stated.items():
        absent = np.full(len(facts["starts"]), np.nan)
        stated[kind] = facts | {
            "weight": np.where(holds(facts.get(column, absent)), facts.get("weight", absent), 0)
        }
    graph = build_graph(replace(pulled, stated=stated), context.layout, context.settings.model, {})
    groups = {
        name: each
        if each.pairs is None
        else replace(each, pairs=csr_array(each.pairs.multiply(derived_ties(replace(each, pairs=None)))))
        for name, each in graph.network.groups.items()
    }
    return replace(graph, network=replace(graph.network, groups=groups))
