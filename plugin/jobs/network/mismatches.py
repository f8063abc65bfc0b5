"""Where the mapping and the user's graph disagree, so that a slip does not silently drop data."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches

from tiefinder.errors import InputError
from tiefinder.graph.browse.survey import label_names
from tiefinder.graph.schema.catalogue import Catalogue
from tiefinder.jobs.context import Context
from tiefinder.progress import notice
from tiefinder.settings import SETTINGS_FILE, GraphSettings, LinkSettings, MembershipSettings


def check_names(context: Context, catalogue: Catalogue) -> None:
    """A name that the database lacks is refused if it looks misspelt; else its data may be yet to come."""
    graph = context.settings.graph
    if graph is None:
        return
    groups = context.layout.groups_by_relation
    labels = {graph.label, *(each.label for each in graph.links)}.union(*groups.values())
    for sort, mapped, present in (
        ("label", labels, label_names(context.store)),
        ("relationship type", {*graph.ties, *groups, *(each.type for each in graph.links)}, catalogue.types),
        ("property", _properties(graph), catalogue.properties),
    ):
        for name in sorted(mapped.difference(present)):
            problem = f"{context.home.folder / SETTINGS_FILE}: the database has no {sort} {name!r}."
            if meant := _closest(name, [each for each in present if each not in mapped]):
                raise InputError(f"{problem} Write {meant!r}, or take it out.")
            notice(problem)


def report_keyless(context: Context, left_out: int) -> None:
    if (graph := context.settings.graph) and left_out > 0:
        nodes = f"{left_out:,} {graph.label} node{'s' if left_out > 1 else ''}"
        notice(f"Left out {nodes} with no {graph.key}. `tiefinder audit` lists them.")


def _properties(graph: GraphSettings) -> set[str]:
    things: list[MembershipSettings | LinkSettings] = [*graph.memberships, *graph.links]
    # `name` is the default, which need not exist.
    names = {*graph.name_parts, *(each.name for each in things)} - {"name"}
    others: Iterable[str | None] = (
        graph.key,
        graph.weight,
        graph.time,
        *(each.key for each in things),
    )
    return {*names, *graph.attributes, *filter(None, others)}


def _closest(name: str, choices: Collection[str]) -> str | None:
    folded = {each.casefold(): each for each in choices}
    return next((folded[each] for each in get_close_matches(name.casefold(), folded, 1, 0.85)), None)
