"""Two states of one graph, an earlier and a later, with the same people and groups in the same order."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from tiefinder.errors import InputError
from tiefinder.graph.pull.facts import FactColumns, joined
from tiefinder.graph.pull.pull import Nodes, Pulled, require_same_nodes, sorted_nodes
from tiefinder.graph.pull.states import Timeline
from tiefinder.graph.schema.catalogue import read_catalogue
from tiefinder.graph.schema.keys import key_parts
from tiefinder.graph.schema.kinds import GroupKind, Kind
from tiefinder.graph.stored.descriptions import Description, describe
from tiefinder.jobs.context import Context
from tiefinder.jobs.network.build import KeyedNetwork, build_graph
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.reading import read_source
from tiefinder.loaders.times import parse_times
from tiefinder.loaders.vocabulary import IN_FAMILY, PERSON
from tiefinder.progress import notice

# The first and last moment, or snapshot, whose facts hold. Facts that have none always hold.
Span = tuple[float, float]
# A node id, key, name and labels.
Newcomer = tuple[int, str, str, tuple[str, ...]]


class Periods(NamedTuple):
    past: KeyedNetwork
    later: KeyedNetwork


def split_at_date(context: Context, pulled: Pulled, date: str) -> Periods:
    """The past has the facts up to the end of that date, and the undated ones. The later state has all."""
    parsed = parse_times([date], ReadOptions(), end=True, place=lambda _: "--after")
    if parsed.hasnans:
        raise InputError(f"--after: {date!r} is not a date; write it like 2024-01-31")
    moment = parsed[0].timestamp()
    timeline = _timeline(context, "time", {})
    times = _moments(pulled, "time", timeline)
    if not len(times):
        raise InputError("No tie has a time, so --after cannot divide them. Load them with --time COLUMN.")
    if not times.min() <= moment < times.max():
        first, last = (
            np.datetime64(int(each), "s").astype("datetime64[D]") for each in (times.min(), times.max())
        )
        raise InputError(f"--after {date} leaves nothing on one side: the ties run from {first} to {last}.")
    return _split(context, pulled, timeline, (-np.inf, moment), (-np.inf, np.inf))


def split_at_snapshot(context: Context, pulled: Pulled, place: int, snapshots: dict[str, int]) -> Periods:
    """The past has all earlier snapshots. Facts that are in no snapshot hold in both."""
    timeline = _timeline(context, "snapshot", snapshots)
    places = _moments(pulled, "snapshot", timeline)
    if place not in places or place == places.min():
        known = ", ".join(f"{each:.0f}" for each in np.unique(places)[1:]) or "none"
        raise InputError(f"--against needs a snapshot that has an earlier one. Those that have: {known}.")
    return _split(context, pulled, timeline, (-np.inf, place - 1), (place, place))


def with_file(context: Context, pulled: Pulled, path: Path) -> Periods:
    """The past is the graph, and the later state is a file, read as the last source was but not loaded."""
    if not context.layout.own:
        raise InputError("--against a file needs a graph that tiefinder loaded. Use --after DATE instead.")
    last = max(context.sources().values(), key=lambda source: source.loaded, default=None)
    alike = last if last and Path(last.path).suffix == path.suffix else None
    tables = read_source(path, alike.options if alike else ReadOptions())
    described = describe(tables, path.name, alike.namespace if alike else None)
    pulled, nodes = _with_entities(pulled, described, context.aliases())
    facts = tables.relationships.assign(
        starts=lambda rows: nodes[rows["from_entity"]], ends=lambda rows: nodes[rows["to_entity"]]
    )
    earlier, later = dict(pulled.stated), dict[str, list[FactColumns]]()
    for type_, rows in facts.groupby("type", observed=True):
        if name := context.layout.kind_of(str(type_)):
            later[name] = [{c: rows[c].to_numpy() for c in ("starts", "ends", "weight") if c in rows}]
    # The model works out the ties within the file's groups. A user's query cannot run on a file.
    derived: dict[Kind, FactColumns] = {}
    for kind in context.layout.query_kinds:
        if kind.basis:
            earlier[kind.name] = joined([pulled.derived[kind], *filter(None, [earlier.get(kind.name)])])
            later.setdefault(kind.name, []).append(_kin(facts[facts["type"].isin(kind.basis)], context))
        else:
            derived[kind] = pulled.derived[kind]
    stated = {
        name: joined(
            [
                part | {"snapshot": np.full(len(part["starts"]), place)}
                for place, parts in ((1.0, filter(None, [earlier.get(name)])), (2.0, later.get(name, [])))
                for part in parts
            ]
        )
        for name in earlier | later
    }
    pulled = replace(pulled, stated=stated, derived=derived)
    return Periods(*(_graph(context, _within(pulled, "snapshot", (place, place)), None) for place in (1, 2)))


def _kin(facts: pd.DataFrame, context: Context) -> FactColumns:
    """The pairs that a load of these facts would join as FAMILY."""
    in_family = facts["type"] == IN_FAMILY
    members = facts.loc[in_family, ["starts", "ends"]].drop_duplicates()
    members = members[
        members.groupby("ends")["ends"].transform("size") <= context.settings.ties.max_group_size
    ]
    pairs = [
        facts.loc[~in_family, ["starts", "ends"]],
        members.merge(members, on="ends")[["starts_x", "starts_y"]],
    ]
    starts, ends = np.unique(np.sort(np.concatenate(pairs).astype(int), axis=1), axis=0).T
    return {"starts": starts, "ends": ends}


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


def _timeline(context: Context, detail: str, snapshots: dict[str, int]) -> Timeline:
    return Timeline(context.store, context.layout, read_catalogue(context.store), detail, snapshots)


def _moments(pulled: Pulled, column: str, timeline: Timeline) -> np.ndarray:
    """Of the facts that were pulled, and of those, such as SPOUSE_OF, that only a kind's query reads."""
    stated = (facts[column] for facts in pulled.stated.values() if column in facts)
    cells = np.concatenate([np.empty(0), *stated, *map(timeline.moments, timeline.layout.query_kinds)])
    return cells[np.isfinite(cells)]


def _split(context: Context, pulled: Pulled, timeline: Timeline, *spans: Span) -> Periods:
    """Each state's ties are derived afresh, from its own facts alone.

    Which groups are too large to derive ties is still decided from all dates.
    """
    states = [_within(pulled, timeline.detail, span) for span in spans]
    derived: list[dict[Kind, FactColumns]] = [{} for _ in spans]
    for kind, pairs in pulled.derived.items():
        unused = isinstance(kind, GroupKind) and kind.through not in pulled.stated
        found = [pairs if unused else timeline.derive(kind, pulled.large, *span) for span in spans]
        if None in found and len(timeline.moments(kind)):
            notice(f"{kind.name} is left out: its query cannot be kept to the earlier facts.")
            continue
        own = [pairs if each is None else each for each in found]
        # With weight 0, a kind that only one state has keeps its place in the other.
        absent = joined(own) | {"weight": np.zeros(sum(len(each["starts"]) for each in own))}
        for state, each in zip(derived, own, strict=True):
            state[kind] = each if isinstance(kind, GroupKind) else joined([each, absent])
    require_same_nodes(context.store, context.layout, pulled)
    states = [replace(state, derived=ties) for state, ties in zip(states, derived, strict=True)]
    return Periods(*(_graph(context, state, timeline.detail) for state in states))


def _within(pulled: Pulled, column: str, span: Span) -> Pulled:
    """A fact that does not hold gets weight 0, so that its kind and group keep their places."""

    def holding(facts: FactColumns) -> FactColumns:
        absent = np.full(len(facts["starts"]), np.nan)
        moments = facts.get(column, absent)
        outside = (moments < span[0]) | (moments > span[1])
        return facts | {"weight": np.where(outside, 0, facts.get("weight", absent))}

    links = replace(pulled.links, facts={name: holding(each) for name, each in pulled.links.facts.items()})
    return replace(pulled, stated={kind: holding(each) for kind, each in pulled.stated.items()}, links=links)


def _graph(context: Context, state: Pulled, clock: str | None) -> KeyedNetwork:
    """Verdicts are left out, as they were given with knowledge of both states."""
    return build_graph(state, context.layout, context.settings.model, {}, clock)
