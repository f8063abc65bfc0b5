"""A chart of given entities, as the graph has them now."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from tiefinder.errors import InputError
from tiefinder.graph.browse.among import Typed, typed_entities
from tiefinder.graph.results.muted import muted_keys
from tiefinder.jobs.context import Context
from tiefinder.jobs.drawing.chart import MOST_NODES, Chart, Fold, Gone, Line, Node
from tiefinder.jobs.drawing.lines import lines_among
from tiefinder.jobs.drawing.neighbours import described, neighbour_nodes
from tiefinder.owning.charts import Place
from tiefinder.phrases import folded

FOLD = "Fold"


def build_chart(context: Context, places: Iterable[Place | str]) -> Chart:
    """Each is a key, or a place. A record that was merged is shown as the one that holds it now."""
    given = [Place(each) if isinstance(each, str) else each for each in places]
    places = at_home(given, context.aliases())
    known = typed_entities(context.store, context.layout, {each.key for each in places})
    muted = muted_keys(context.store.read, context.layout)
    entities = [each for each in places if each.fold is None]
    nodes = [_node(each, known[each.key], each.key in muted) for each in entities if each.key in known]
    shown = {each.key: known[each.key] for each in nodes}
    folds = _folds(context, [each for each in places if each.fold and each.key in shown], shown)
    return Chart(
        nodes=[*nodes, *(node for node, _ in folds)],
        lines=[*lines_among(context, shown.values(), muted), *(line for _, line in folds)],
        gone=[Gone(each.key, each.name or each.key) for each in entities if each.key not in known],
    )


def at_home(places: Iterable[Place], aliases: Mapping[str, str]) -> list[Place]:
    """One for each of today's nodes, and for each fold. The record that kept its key keeps its place."""
    found: dict[tuple[str, str | None], Place] = {}
    for each in places:
        home = aliases.get(each.key, each.key)
        new = each if home == each.key else replace(each, key=home, name="")
        if old := found.get((home, each.fold)):
            new = replace(new if home == each.key else old, subject=old.subject or new.subject)
        found[home, each.fold] = new
    if len(found) > MOST_NODES:
        raise InputError(f"A chart holds at most {MOST_NODES:,} nodes, and this would have {len(found):,}.")
    return list(found.values())


def _node(place: Place, entity: Typed, is_muted: bool) -> Node:
    was = place.name if place.name and folded(place.name) != folded(entity.name) else None
    return Node(
        entity.key, entity.id, entity.name, entity.type, place.x, place.y, place.subject, is_muted, was=was
    )


def _folds(context: Context, places: list[Place], shown: Mapping[str, Typed]) -> list[tuple[Node, Line]]:
    """One that has nobody left in it is not drawn."""
    inside = {each.node for each in shown.values()}
    around = {hub: neighbour_nodes(context, shown[hub]) for hub in {each.key for each in places}}
    found = []
    for place in places:
        basis, label = described(kind := str(place.fold))
        if count := len(around[place.key].get(kind, set()) - inside):
            key, fold = f"fold:{kind}:{place.key}", Fold(place.key, kind, count)
            node = Node(key, "", f"{count:,} more", FOLD, place.x, place.y, fold=fold)
            found.append((node, Line(place.key, key, basis, label)))
    return found
