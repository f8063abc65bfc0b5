"""What the chart asks for, beside the nodes and lines that `drawing` gives."""

from collections.abc import Collection
from typing import Any

from msgspec.structs import replace

from tiefinder.errors import InputError
from tiefinder.graph.browse.facts import facts_between
from tiefinder.graph.browse.lookup import Entity
from tiefinder.graph.publish.matches import read_matches
from tiefinder.jobs.connect.job import connect
from tiefinder.jobs.connect.result import Chain, Connections
from tiefinder.jobs.context import Context
from tiefinder.jobs.desk.entities import entity_of
from tiefinder.jobs.desk.timeline import timeline
from tiefinder.jobs.drawing.building import build_chart
from tiefinder.jobs.drawing.gexf import as_gexf
from tiefinder.jobs.drawing.neighbours import NeighbourKind, Neighbours, neighbour_kinds, neighbours
from tiefinder.jobs.drawing.saved import save_chart
from tiefinder.jobs.drawing.svg import as_svg
from tiefinder.jobs.identity.muting import mute, unmute
from tiefinder.jobs.leads.review import leads_of_pair
from tiefinder.owning.charts import ChartChangedError, ChartFiles, Place

# More neighbours of one kind than this are folded into one node.
PAGE = 25


def kinds_to_add(context: Context, places: list[Place], key: str) -> list[NeighbourKind]:
    return neighbour_kinds(context, key, without=[each.key for each in places])


def neighbours_to_add(context: Context, places: list[Place], key: str, kind: str, offset: int) -> Neighbours:
    return neighbours(context, key, kind, offset, PAGE, without=[each.key for each in places])


def describe_line(context: Context, a: str, b: str, basis: str, job: str) -> dict[str, Any]:
    """The facts on that basis, or else the reason for the lead or match."""
    first, second = entity_of(context, a), entity_of(context, b)
    if basis in ("predicted", "possibly the same"):
        return {"proposal": _proposal(context, first, second, job)}
    pair = first.node, second.node
    facts = facts_between(context.store, context.layout, [pair])[pair]
    return {
        "facts": [each.as_dict() for each in facts if each.basis == basis],
        "timeline": timeline(context, [pair]) if basis == "stated" else None,
    }


def find_chains(context: Context, a: str, b: str, start: str, end: str) -> dict[str, Any]:
    """The recorded ones, and then those that a lead or match would complete."""
    found = connect(context, [a, b], from_date=start or None, to_date=end or None)
    chains = [_told(each, each in found.chains) for each in (*found.chains, *found.possible_chains)]
    return {"chains": chains, "summary": _summary(found), "notes": found.notes}


def save(context: Context, places: list[Place], name: str, revision: str | None) -> dict[str, Any]:
    """The chart as `saved`, or else the `other` one of that name, which the analyst has not seen."""
    try:
        return {"saved": save_chart(context, name, places, revision)}
    except ChartChangedError:
        other = ChartFiles(context.home.folder).named(name)
        return {"other": {"name": other.name, "saved": other.saved, "revision": other.revision}}


def export(
    context: Context, places: list[Place], name: str, lines: Collection[tuple[str, str, str]], format: str
) -> dict[str, str]:
    """`lines` has the ends and basis of each that is in sight."""
    chart = build_chart(context, places)
    if not chart.nodes:
        raise InputError("The chart is empty, so there is nothing to export.")
    in_sight = [each for each in chart.lines if (each.a, each.b, each.basis) in lines]
    return {"text": (as_svg if format == "svg" else as_gexf)(replace(chart, name=name, lines=in_sight))}


def set_muted(context: Context, key: str, muted: bool) -> None:
    (mute if muted else unmute)(context, key)


def _proposal(context: Context, first: Entity, second: Entity, job: str) -> dict[Any, Any]:
    """A match has no job."""
    if job:
        found = leads_of_pair(context, first, second)
        found = found.loc[found["job"] == job, ["a_key", "a_name", "b_key", "b_name", "why", "job", "kind"]]
    else:
        found = read_matches(context.store, context.layout, node=first.node)
        is_theirs = (found["a_key"] == second.key) | (found["b_key"] == second.key)
        found = found.loc[is_theirs, ["a_key", "a_name", "b_key", "b_name", "why"]]
    if found.empty:
        raise InputError("This pair is no longer proposed. Choose Chart again to bring the lines up to date.")
    return found.to_dict("records")[0]


def _told(chain: Chain, is_recorded: bool) -> dict[str, Any]:
    return {
        "keys": [each.key for each in chain.parties],
        "names": [each.name for each in chain.parties],
        "steps": [each.as_dict() for each in chain.steps],
        "is_recorded": is_recorded,
        "shortest": chain.shortest,
        "cautions": chain.cautions,
    }


def _summary(found: Connections) -> str:
    both = " and ".join(each.name for each in found.subjects)
    recorded = {0: "No chain", 1: "One chain"}.get(len(found.chains), f"{len(found.chains)} chains")
    possible = len(found.possible_chains)
    unproven = f" Chains that need a lead or match to be right: {possible}." * bool(possible)
    return f"{recorded} of recorded facts found between {both}{found.scope}.{unproven}"
