"""The dated facts between some pairs, for drawing against time."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from tiefinder.graph.browse.fact import Fact
from tiefinder.graph.browse.facts import NodePair, dated_facts
from tiefinder.jobs.context import Context


def timeline(context: Context, pairs: Iterable[NodePair]) -> dict[str, Any]:
    """The earliest first. Something that happened again and again, such as a call, is one row."""
    found = dated_facts(context.store, context.layout, pairs)
    rows: dict[object, list[Fact]] = defaultdict(list)
    for at, fact in enumerate(found.facts):
        is_term = fact.start or fact.end
        rows[at if is_term else (fact.a_key, fact.b_key, fact.phrase)].append(fact)
    is_whole = len(found.facts) == found.total
    return {
        "rows": [_row(facts, is_whole) for facts in rows.values()],
        "shown": len(found.facts),
        "total": found.total,
    }


def _row(facts: list[Fact], is_whole: bool) -> dict[str, Any]:
    first, more = facts[0], len(facts) - 1
    # A sample says nothing of how often it happened.
    told = replace(first, last_time=facts[-1].time, occurrences=len(facts) if is_whole else 1)
    return {
        "wording": told.wording,
        "citation": first.citation + f", and {more:,} more" * bool(more),
        "marks": [each.span for each in facts],
    }
