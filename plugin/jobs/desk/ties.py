"""One person's or group's known ties, by the kinds that the chart has, each with the facts behind it."""

from collections.abc import Collection
from typing import Any

from tiefinder.graph.browse.among import Typed, page_of, typed_entities
from tiefinder.graph.browse.facts import Fact, facts_between
from tiefinder.jobs.context import Context
from tiefinder.jobs.desk.entities import entity_of
from tiefinder.jobs.desk.namesakes import namesake_marks
from tiefinder.jobs.drawing.neighbours import described, neighbour_nodes
from tiefinder.loaders.vocabulary import PERSON

AT_FIRST, AT_A_TIME = 12, 50
# In the order of the page.
_KNOWN = ("confirmed", "stated", "derived")


def known_ties(context: Context, key: str) -> list[dict[str, Any]]:
    """The first few of each kind."""
    entity, kinds = _around(context, key)
    found = [_page(context, entity, kind, nodes, 0, AT_FIRST) for kind, nodes in kinds.items()]
    return sorted(found, key=lambda each: (_KNOWN.index(each["basis"]), -each["total"], each["kind"]))


def more_ties(context: Context, key: str, kind: str, offset: int) -> dict[str, Any]:
    entity, kinds = _around(context, key)
    return _page(context, entity, kind, kinds.get(kind, ()), offset, AT_A_TIME)


def _around(context: Context, key: str) -> tuple[Typed, dict[str, set[int]]]:
    entity = typed_entities(context.store, context.layout, [entity_of(context, key).key])[key]
    found = neighbour_nodes(context, entity)
    kinds = {kind: nodes for kind, nodes in found.items() if nodes and kind.startswith(("stated", "derived"))}
    # The chart has one heading for all that were confirmed. Here each goes under its kind.
    confirmed = {
        other: verdict.kind or "LINKED_TO"
        for pair, verdict in context.verdicts().items()
        if verdict.verdict == "confirmed" and key in pair
        for other in pair - {key}
    }
    for other in typed_entities(context.store, context.layout, confirmed).values():
        kinds.setdefault(f"confirmed:{confirmed[other.key]}", set()).add(other.node)
    return entity, kinds


def _page(
    context: Context, entity: Typed, kind: str, nodes: Collection[int], offset: int, limit: int
) -> dict[str, Any]:
    basis, label = described(kind)
    # With one more on each side, since namesakes are next to each other and a page may end between them.
    before = min(offset, 1)
    near = page_of(context.store, context.layout, nodes, offset - before, before + limit + 1)
    marks, others = namesake_marks(each[1:4] for each in near), near[before : before + limit]
    facts = facts_between(context.store, context.layout, [(entity.node, each.node) for each in others])
    memberships = "members" if all(each.type == PERSON for each in others) else "memberships"
    return {
        "listed_as": kind,
        "basis": basis,
        "kind": label,
        "heading": memberships if label == "member" else label,
        "total": len(nodes),
        "others": [
            _shown(
                each, [fact for fact in facts[entity.node, each.node] if f"{fact.basis}:{fact.type}" == kind]
            )
            | {"mark": marks.get(each.key)}
            for each in others
        ],
    }


def _shown(other: Typed, facts: list[Fact]) -> dict[str, Any]:
    return {
        "key": other.key,
        "id": other.id,
        "name": other.name,
        "is_person": other.type == PERSON,
        "through": next((group for fact in facts for group in fact.through), None),
        "facts": [{"wording": fact.wording, "citation": fact.citation, "note": fact.note} for fact in facts],
    }
