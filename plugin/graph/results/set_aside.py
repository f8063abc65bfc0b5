"""Keeping POSSIBLY_SAME in step with verdicts. A match that leaves the graph is set aside, for an undo."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from tiefinder.cypher import statement
from tiefinder.graph.client.store import Run
from tiefinder.graph.results.verdicts import Pair
from tiefinder.graph.schema.layout import POSSIBLY_SAME, Layout


class Match(NamedTuple):
    id: int
    # The keys of the nodes that it joins. None while it is set aside.
    ends: list[str] | None
    # `_from` and `_to` are the keys of the records that were matched.
    properties: dict[str, Any]

    @property
    def records(self) -> list[str]:
        return [self.properties["_from"], self.properties["_to"]]


@contextmanager
def settling_matches(
    run: Run, layout: Layout, keys: Sequence[str], aliases: Mapping[str, str], different: Collection[Pair]
) -> Iterator[None]:
    """While the nodes of these keys change. Then each undecided pair of nodes shows its best match."""
    found = _read(run, layout, keys)
    # A later `match` replaces what was set aside of the same two records.
    latest = {frozenset(each.records): each for each in sorted(found, key=lambda each: bool(each.ends))}
    best: dict[Pair, Match] = {}
    for each in sorted(latest.values(), key=lambda each: (-each.properties["score"], each.records)):
        if len(pair := frozenset(_homes(each, aliases))) == 2 and pair not in different:
            best.setdefault(pair, each)
    wanted = {frozenset(each.records): _homes(each, aliases) for each in best.values()}
    moving = {pair: each for pair, each in latest.items() if each.ends != wanted.get(pair)}
    outdated = [each for each in found if latest[frozenset(each.records)] is not each]
    hiding = [each.properties for pair, each in moving.items() if pair not in wanted]
    _replace(run, [*outdated, *moving.values()], hiding)
    yield
    _show(run, layout, [each for pair, each in moving.items() if pair in wanted], aliases)


def delete_matches(run: Run, layout: Layout, is_unwanted: Callable[[Match], bool]) -> None:
    """Of those in the graph and those set aside."""
    _replace(run, list(filter(is_unwanted, _read(run, layout, None))), [])


def clear_set_aside(run: Run) -> None:
    run(statement("results/set_aside/clear"))


def _read(run: Run, layout: Layout, keys: Sequence[str] | None) -> list[Match]:
    start = f"()-[p:{POSSIBLY_SAME}]->()"
    if keys is not None:
        start = f"(n:{layout.entity})-[p:{POSSIBLY_SAME}]-() WHERE {layout.key('n')} IN $keys"
    shown = statement("results/set_aside/shown", start=start, a_key=layout.key("a"), b_key=layout.key("b"))
    rows = (row for query in (shown, statement("results/set_aside/hidden")) for row in run(query, keys=keys))
    return [Match(*row) for row in rows if row["ends"] is None or all(row["ends"])]


def _replace(run: Run, leaving: Sequence[Match], hiding: list[dict[str, Any]]) -> None:
    if leaving:
        shown = [each.id for each in leaving if each.ends]
        hidden = [each.id for each in leaving if not each.ends]
        run(statement("results/set_aside/replace"), shown=shown, hidden=hidden, hiding=hiding)


def _show(run: Run, layout: Layout, matches: Iterable[Match], aliases: Mapping[str, str]) -> None:
    placed = [(each, _homes(each, aliases)) for each in matches]
    if not placed:
        return
    query = statement("results/set_aside/nodes", entity=layout.entity, key=layout.key("n"))
    nodes = dict(zip(*run(query, keys=[key for _, ends in placed for key in ends])[0], strict=True))
    rows = []
    for each, (start, end) in placed:
        moved = (key if key in aliases else None for key in each.records)
        properties = each.properties | dict(zip(("_from", "_to"), moved, strict=True))
        if start in nodes and end in nodes:
            rows.append({"start": nodes[start], "end": nodes[end], "properties": properties})
    run(statement("results/set_aside/show"), matches=rows)


def _homes(match: Match, aliases: Mapping[str, str]) -> list[str]:
    return [aliases.get(key, key) for key in match.records]
