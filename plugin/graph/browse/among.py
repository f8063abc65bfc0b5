"""What joins a given set of entities, and whom one of them is joined to. A chart is made of these."""

from collections.abc import Collection, Iterable
from datetime import date
from typing import Any, NamedTuple

from tiefinder.cypher import quoted, statement
from tiefinder.graph.browse.lookup import identity
from tiefinder.graph.client.store import Store
from tiefinder.graph.schema.catalogue import read_catalogue
from tiefinder.graph.schema.kinds import GroupKind
from tiefinder.graph.schema.layout import POSSIBLY_SAME, Layout
from tiefinder.loaders.vocabulary import FAMILY, FAMILY_GROUP, IN_FAMILY, PERSON, TYPES

# From a node that starts more relationships than this, each other node is tried instead.
FEW = 5000
_EPOCH = date(1970, 1, 1).toordinal()
Days = tuple[date | None, date | None]


class Typed(NamedTuple):
    node: int
    key: str
    id: str
    name: str
    type: str


class Tie(NamedTuple):
    """The relationships of one type and role from node `a` to node `b`."""

    a: int
    b: int
    type: str
    # None for a fact, or else `derived` or `predicted`.
    made: str | None
    role: str | None
    term: str | None
    hostile: bool
    # What is stored with a lead or a possible match.
    proposal: dict[str, Any] | None
    days: list[Days]


class Member(NamedTuple):
    node: int
    days: Days
    # Whether the days are a term's, and not one moment's. Only terms must overlap.
    is_term: bool
    # Its source and period, where a file has periods.
    snapshot: list[Any] | None


class Group(NamedTuple):
    kind: str
    name: str
    members: list[Member]


def typed_entities(store: Store, layout: Layout, keys: Collection[str]) -> dict[str, Typed]:
    rows = store.read(statement("browse/among/entities", **identity(layout)), keys=list(keys))
    return {each.key: each for each in _typed(layout, rows)}


def page_of(store: Store, layout: Layout, nodes: Collection[int], offset: int, limit: int) -> list[Typed]:
    """In the order of their names."""
    query = statement("browse/among/page", **identity(layout))
    return _typed(layout, store.read(query, nodes=list(nodes), offset=offset, limit=limit))


def ties_among(store: Store, layout: Layout, nodes: Collection[int]) -> list[Tie]:
    """Facts, leads, possible matches, and the ties that a custom query derived."""
    types = [*_read_types(store, layout), layout.prediction_type, POSSIBLY_SAME]
    rows = store.read(_query("ties", layout, types), nodes=list(nodes), few=FEW)
    ties = [Tie(*row)._replace(days=[_days(*each) for each in row["days"]]) for row in rows]
    is_read = {"predicted": lambda _: True, "derived": _queried(layout).__contains__, None: layout.is_fact}
    return [each for each in ties if each.made in is_read and is_read[each.made](each.type)]


def shared_groups(
    store: Store, layout: Layout, nodes: Collection[int], passed: Collection[str], most: int, anyone: bool
) -> list[Group]:
    """Those of up to `most` people that two of `nodes` are in or, with `anyone`, one. None that is `passed`.

    Derived ties are worked out from these, since stored ones have no dates, and a mapped graph has none.
    """
    kinds = list(layout.group_kinds)
    if any(kind.name == FAMILY and kind.basis for kind in layout.query_kinds):
        kinds.append(GroupKind(name=FAMILY, direct=True, through=IN_FAMILY, label=FAMILY_GROUP))
    rows = store.read(
        _query("memberships", layout, {kind.through for kind in kinds}),
        nodes=list(nodes),
        kinds=[[kind.through, kind.label] for kind in kinds],
        passed=list(passed),
        most=most,
        anyone=anyone,
    )
    return [
        Group(kind.name, name, [Member(node, _days(a, b), *rest) for node, a, b, *rest in members])
        for type_, labels, name, _, members in rows
        for kind in kinds
        if kind.through == type_ and kind.label in labels
    ]


def neighbours_by_type(store: Store, layout: Layout, node: int) -> list[tuple[str, bool, list[int]]]:
    """Each type, whether a custom query derived it, and the nodes at its other end."""
    query = _query("neighbours", layout, _read_types(store, layout))
    return [tuple(row) for row in store.read(query, node=node, queried=list(_queried(layout)))]


def _read_types(store: Store, layout: Layout) -> list[str]:
    return list(filter(layout.is_fact, read_catalogue(store).types))


def _queried(layout: Layout) -> set[str]:
    return {kind.name for kind in layout.query_kinds if not kind.basis}


def _query(name: str, layout: Layout, types: Iterable[str]) -> str:
    time, weight = (
        f"tie.{quoted(names[0])}" if (names := layout.details.get(detail)) else "null"
        for detail in ("time", "weight")
    )
    return statement(
        f"browse/among/{name}",
        types="|".join(map(quoted, sorted(types))) or "TiefinderNone",
        term="toStringOrNull(tie.term)" if layout.own else "null",
        weight=weight,
        start=_day_of(f"coalesce(tie.start, {time})", last=False),
        end=_day_of(f"coalesce(tie.end, CASE WHEN tie.start IS NULL THEN {time} END)", last=True),
        **identity(layout),
    )


def _day_of(value: str, last: bool) -> str:
    """Days since 1970, so that a day's thousand calls are one row."""
    seconds = statement("browse/facts/moment", time="moment", day="0", year=str(int(last)))
    return f"head([moment IN [{value}] | toInteger(floor(({seconds}) / 86400.0))])"


def _days(start: int | None, end: int | None) -> Days:
    def day(number: int | None) -> date | None:
        is_date = number is not None and 0 < _EPOCH + number <= date.max.toordinal()
        return date.fromordinal(_EPOCH + int(number or 0)) if is_date else None

    return day(start), day(end)


def _typed(layout: Layout, rows: Iterable[Any]) -> list[Typed]:
    known = TYPES if layout.own else [label for each in layout.groups_by_relation.values() for label in each]

    def type_of(is_person: bool, labels: list[str]) -> str:
        labels = sorted(label for label in labels if not label.startswith("Tiefinder"))
        return (
            PERSON if is_person else next((each for each in known if each in labels), [*labels, "Thing"][0])
        )

    return [
        Typed(node, key, str(id_), name, type_of(is_person, labels))
        for node, key, id_, name, is_person, labels in rows
    ]
