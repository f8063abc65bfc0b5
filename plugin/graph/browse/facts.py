"""What is recorded between two nodes: each fact with its role, dates and place. Never a lead or a match."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from tiefinder.cypher import quoted, statement
from tiefinder.deferred import pd
from tiefinder.graph.browse.copies import once_each
from tiefinder.graph.browse.fact import Basis, Fact
from tiefinder.graph.browse.fact_words import place_words, plain, role_and_phrase, statement_words
from tiefinder.graph.client.store import Store
from tiefinder.graph.results.verdicts import stored_verdicts
from tiefinder.graph.schema.catalogue import read_catalogue
from tiefinder.graph.schema.keys import key_parts
from tiefinder.graph.schema.kinds import GroupKind
from tiefinder.graph.schema.layout import POSSIBLY_SAME, Layout
from tiefinder.graph.stored.descriptions import Description, parse_description

__all__ = ["Fact", "NodePair", "Period", "Timeline", "dated_facts", "fact_table", "facts_between"]

MOST_PLACES = 3
MOST_SPELLS = 5
MOST_GROUPS = 5
_COLUMNS = """a_name type b_name source sheet row occurrences through a_key b_key
    basis role dates time last_time start end place wording citation"""
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

NodePair = tuple[int, int]
Row = Mapping[str, Any]


class Period(NamedTuple):
    """Both ends count, and None is open. A fact with no date is in every period."""

    start: datetime | None = None
    end: datetime | None = None


class Timeline(NamedTuple):
    # One for each occurrence, the earliest first.
    facts: list[Fact]
    # Of all their dated occurrences.
    total: int


def facts_between(
    store: Store, layout: Layout, pairs: Iterable[NodePair], period: Period | None = None
) -> dict[NodePair, list[Fact]]:
    """For each pair as it was given, its facts in either direction: stated, then confirmed, then derived."""
    pairs = list(dict.fromkeys(pairs))
    if not pairs:
        return {}
    reader = _Reader(store, layout, period)
    rows = reader.rows("between", pairs, spells=MOST_SPELLS, places=MOST_PLACES)
    found = reader.stated(pairs, rows)
    for pair, fact in (*reader.confirmed(pairs, rows), *reader.derived(pairs, rows)):
        found[pair].append(fact)
    return found


def dated_facts(
    store: Store, layout: Layout, pairs: Iterable[NodePair], period: Period | None = None, most: int = 200
) -> Timeline:
    """The dated occurrences between these pairs. Of more than `most`, an even spread from first to last."""
    pairs = list(dict.fromkeys(pairs))
    reader = _Reader(store, layout, period)
    rows = reader.rows("dated", pairs, most=max(most, 2))
    return Timeline([reader.fact(pairs[row["pair"]], row) for row in rows], rows[0]["total"] if rows else 0)


def fact_table(facts: Iterable[Fact]) -> pd.DataFrame:
    """Each fact once, a derived tie being followed by the stated facts behind it.

    `source` is `derived` or `analyst` for what no source states.
    """
    makers = {"derived": "derived", "confirmed": "analyst"}
    rows = [
        fact.as_dict() | {"source": makers.get(fact.basis, fact.source), "through": [*fact.through] or None}
        for fact in dict.fromkeys(each for fact in facts for each in (fact, *fact.behind))
    ]
    return pd.DataFrame(rows, columns=_COLUMNS.split(), dtype=object)


class _Reader:
    def __init__(self, store: Store, layout: Layout, period: Period | None) -> None:
        self._store, self._layout = store, layout
        self._ends: dict[int, Row] = {}
        self._stated: dict[int, list[Description]] = {}
        sources = store.read(statement("browse/facts/row_words")) if layout.own else []
        self._row_words = {source["name"]: source["word"] for source in sources}
        unread = {"PREDICTED", POSSIBLY_SAME, layout.prediction_type}
        if not layout.own:
            unread |= {type_ for type_ in read_catalogue(store).types if not layout.is_fact(type_)}
        since, until = (each and _seconds(each) for each in period or Period())
        self._limits = {"unread": sorted(unread), "since": since, "until": until}

    def rows(self, name: str, pairs: Sequence[NodePair], **limits: int) -> list[Row]:
        layout = self._layout
        self._read_ends({node for pair in pairs for node in pair})
        time, weight = (
            f"fact.{quoted(names[0])}" if (names := layout.details.get(detail)) else "null"
            for detail in ("time", "weight")
        )
        recorded = statement(
            "browse/facts/recorded",
            time=time if time == "null" else _moment_of(layout, time),
            start=_moment_of(layout, "fact.start"),
            end=_moment_of(layout, "fact.end", last=True),
        )
        place = "fact {.sheet, .row, .term, .kind, .by, .note, ._column, ._from, ._to, .at, ._tiefinder}"
        query = statement(
            f"browse/facts/{name}",
            recorded=recorded,
            weight=weight,
            role="coalesce(toStringOrNull(fact.role), toStringOrNull(fact.position))",
            place=place if layout.own else "{}",
        )
        rows = self._store.read(query, pairs=[*map(list, pairs)], **self._limits, **limits)
        return [dict(row) for row in rows]

    def stated(self, pairs: Sequence[NodePair], rows: list[Row]) -> dict[NodePair, list[Fact]]:
        found: dict[NodePair, list[Fact]] = {pair: [] for pair in pairs}
        for row in once_each(row for row in rows if not row["made"]):
            found[pairs[row["pair"]]].append(self.fact(pairs[row["pair"]], row))
        return found

    def fact(self, pair: NodePair, row: Row) -> Fact:
        a, b = pair if row["forward"] else pair[::-1]
        first = row["places"][0]
        role, phrase = role_and_phrase(row["type"], row["role"], first.get("term") and str(first["term"]))
        start, end = (None, None) if row["recurs"] else (row["start"], row["end"])
        row_word = self._row_words.get(row["source"])
        return Fact(
            **self._named(a, b),
            type=row["type"],
            basis="stated",
            role=role,
            phrase=phrase,
            time=_moment(row["time"]),
            last_time=_moment(row["last"]),
            start=_moment(start),
            end=_moment(end),
            source=row["source"],
            place=self._place(a, b, row),
            sheet=first.get("sheet"),
            row=first.get("row") if row_word else None,
            occurrences=row.get("in_all", row["occurrences"]),
            also=tuple((each["source"] or "the graph", self._place(a, b, each)) for each in row["copies"]),
            hostile=row["hostile"],
        )

    def confirmed(self, pairs: Sequence[NodePair], rows: list[Row]) -> Iterable[tuple[NodePair, Fact]]:
        """A user's own graph holds verdicts, and no ties that show them."""
        if self._layout.own:
            for row in rows:
                if row["made"] == "verdict":
                    tie, pair = row["places"][0], pairs[row["pair"]]
                    yield (
                        pair,
                        self._verdict(pair, tie["kind"], tie["by"], tie["at"].to_native(), tie["note"]),
                    )
            return
        verdicts = stored_verdicts(self._store.read, {})
        for pair in pairs:
            one = verdicts.get(frozenset(self._ends[node]["key"] for node in pair if node in self._ends))
            if one and one.verdict == "confirmed":
                yield pair, self._verdict(pair, one.kind, one.by, one.at, one.note)

    def derived(self, pairs: Sequence[NodePair], rows: list[Row]) -> Iterable[tuple[NodePair, Fact]]:
        """In a user's own graph they are never stored, so they are worked out."""
        ties = [row for row in rows if row["made"] == "derived"]
        people = [pair for pair in pairs if all(self._ends.get(node, {}).get("is_person") for node in pair)]
        for kind in self._kinds():
            through = (
                {pairs[row["pair"]]: row["through"] for row in ties if row["type"] == kind.name}
                if self._layout.own
                else dict.fromkeys(people)
            )
            if through:
                yield from self._through_groups(kind, through)
        for row in ties:
            if row["type"] not in {kind.name for kind in self._kinds()}:
                pair = pairs[row["pair"]]
                yield pair, self._tie(pair, row["type"], through=tuple(map(str, row["through"] or ())))

    def _kinds(self) -> list[GroupKind]:
        """A family tie that only restates a marriage or parenthood is left out, as that fact is given."""
        family = GroupKind(name="FAMILY", direct=True, through="IN_FAMILY", label="Family")
        is_built_in = any(kind.name == family.name and kind.basis for kind in self._layout.query_kinds)
        return [*self._layout.group_kinds, *[family] * is_built_in]

    def _through_groups(
        self, kind: GroupKind, names: Mapping[NodePair, list[str] | None]
    ) -> Iterable[tuple[NodePair, Fact]]:
        pairs = list(names)
        query = statement(
            "browse/facts/shared_groups", through=quoted(kind.through), label=quoted(kind.label)
        )
        found = self._store.read(
            query, pairs=[*map(list, pairs)], names=[*names.values()], most=10 * MOST_GROUPS
        )
        groups = {pairs[at]: nodes for at, nodes in found}
        seats = list({(node, group) for pair in groups for group in groups[pair] for node in pair})
        rows = self.rows("between", seats, spells=MOST_SPELLS, places=MOST_PLACES) if seats else []
        held = self.stated(seats, [row for row in rows if row["type"] == kind.through])
        for pair, nodes in groups.items():
            shared = {
                group: both
                for group in nodes
                if (
                    both := [
                        (x, y) for x in held[pair[0], group] for y in held[pair[1], group] if overlap(x, y)
                    ]
                )
            }
            if shared:
                behind = [fact for both in [*shared.values()][:MOST_GROUPS] for two in both for fact in two]
                through = [self._ends[group]["name"] for group in shared]
                if len(nodes) == 10 * MOST_GROUPS:
                    through += names[pair] or ()
                spans = {_together(*two) for both in shared.values() for two in both}
                start, end = spans.pop() if len(spans) == 1 else (None, None)
                details: dict[str, Any] = {
                    "through": tuple(dict.fromkeys(through)),
                    "behind": tuple(dict.fromkeys(behind)),
                }
                yield pair, self._tie(pair, kind.name, start=start, end=end, **details)

    def _place(self, a: int, b: int, row: Row) -> str:
        first, row_word = row["places"][0], self._row_words.get(row["source"], "")
        if not first.get("_tiefinder"):
            return ""
        moved = {node: key for node, key in ((a, first["_from"]), (b, first["_to"])) if key}
        ids = [key_parts(moved[node])[1] if node in moved else self._ends[node]["id"] for node in (a, b)]
        parts = [place_words(row_word, row["places"], row["occurrences"])]
        # Where the ids are the names, the statement is only the fact's own wording.
        if not row_word and ids != [self._ends[node]["name"] for node in (a, b)]:
            parts.append(statement_words(ids, first["term"] or plain(row["type"])))
        if names := [self._stated_name(node, key, row["source"]) for node, key in moved.items()]:
            parts.append("as " + " and ".join(f"“{name}”" for name in names))
        return ", ".join(filter(None, parts))

    def _stated_name(self, node: int, key: str, source: str) -> str:
        """What a source calls a record that has since been merged into this node."""
        if node not in self._stated:
            (texts,) = self._store.read(statement("browse/facts/stated"), node=node)[0]
            self._stated[node] = [*map(parse_description, texts or ())]
        names = (each.name for each in self._stated[node] if (each.source, each.key) == (source, key))
        return next(names, None) or key_parts(key)[1]

    def _tie(self, pair: NodePair, kind: str, basis: Basis = "derived", **details: Any) -> Fact:
        role, phrase = role_and_phrase(kind)
        return Fact(**self._named(*pair), type=kind, basis=basis, role=role, phrase=phrase, **details)

    def _verdict(self, pair: NodePair, kind: str | None, by: str, at: datetime, note: str | None) -> Fact:
        return self._tie(
            pair, kind or "LINKED_TO", basis="confirmed", source=by, confirmed_at=at, note=note or ""
        )

    def _named(self, a: int, b: int) -> dict[str, Any]:
        ends = {"a": self._ends[a], "b": self._ends[b]}
        return {f"{side}_{part}": end[part] for side, end in ends.items() for part in ("key", "id", "name")}

    def _read_ends(self, nodes: set[int]) -> None:
        layout = self._layout
        query = statement(
            "browse/facts/ends",
            key=layout.key("n"),
            id=layout.id("n"),
            name=layout.name("n"),
            person=layout.person,
        )
        self._ends |= {
            row["node"]: dict(row) for row in self._store.read(query, nodes=[*nodes - self._ends.keys()])
        }


def overlap(one: Fact, other: Fact) -> bool:
    start = max(filter(None, (one.start, other.start)), default=None)
    end = min(filter(None, (one.end, other.end)), default=None)
    return not (start and end and start > end)


def _together(one: Fact, other: Fact) -> tuple[datetime | None, datetime | None]:
    """When both held, if both say when they began."""
    if not (one.start and other.start):
        return None, None
    return max(one.start, other.start), min(filter(None, (one.end, other.end)), default=None)


def _moment_of(layout: Layout, value: str, last: bool = False) -> str:
    if layout.own:
        return f"CASE WHEN {value} IS :: ZONED DATETIME THEN {value}.epochSeconds END"
    return statement("browse/facts/moment", time=value, day=str(86399 * last), year=str(int(last)))


def _seconds(moment: datetime) -> int:
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) // timedelta(seconds=1)


def _moment(seconds: int | None) -> datetime | None:
    try:
        return None if seconds is None else _EPOCH + timedelta(seconds=seconds)
    except OverflowError:
        return None
