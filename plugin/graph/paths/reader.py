"""Who is joined to whom by stated and confirmed facts. Nodes are Neo4j's ids, good for one operation."""

import re
from collections.abc import Callable, Collection, Iterable
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple, cast

from tiefinder.cypher import quoted, statement
from tiefinder.graph.browse.directory import Entity
from tiefinder.graph.browse.facts import Fact, NodePair, Period, facts_between
from tiefinder.graph.browse.lookup import entities_by_key, identity
from tiefinder.graph.browse.survey import label_names
from tiefinder.graph.client.store import Store
from tiefinder.graph.publish.guess import unpacked
from tiefinder.graph.results.muted import muted_nodes
from tiefinder.graph.results.verdicts import stored_verdicts
from tiefinder.graph.schema.catalogue import read_catalogue
from tiefinder.graph.schema.layout import LIKELY_SAME, Layout
from tiefinder.loaders.vocabulary import OFFENDED_AGAINST, UNACCUSED
from tiefinder.model.attributes.by_name import NameRule, is_sensitive_group
from tiefinder.model.attributes.lexicon import is_hostile
from tiefinder.settings import ModelSettings

# Up to this many relationships, a node's degree is counted, and beyond it estimated.
COUNTED = 5_000
# Leads, and a source's own guesses that two records are alike.
_ONLY_SURMISED = re.compile(r"(STATED_)?PREDICTED|(SIMILAR|SAME_NAME|PROBABLY_SAME)(_.*)?")
_ALL = 2**31 - 1000


class Neighbours(NamedTuple):
    """Columns, with one row for each node that was expanded and each of its neighbours."""

    starts: list[int]
    ends: list[int]
    # The relationships of any sort at the neighbour: what it costs to expand, and at least its degree.
    sizes: list[int]
    # Whether all that joins the two is hostile, or a part such as a victim's, and so no acquaintance.
    adverse: list[bool]
    are_people: list[bool]
    # How many times the two are recorded together.
    repeats: list[int]


class Guess(NamedTuple):
    """A published lead or possible match."""

    start: int
    end: int
    is_match: bool
    score: float
    kind: str | None
    why: str
    start_key: str
    end_key: str
    # The keys of the person and group whose missing membership a lead rests on, if it does.
    membership: tuple[str, str] | None


class Reader:
    """It passes over derived ties, leads, matches, what is withheld as sensitive, and muted entities.

    Those in `keep`, the subjects, are read even if they are muted.
    """

    def __init__(
        self,
        store: Store,
        layout: Layout,
        model: ModelSettings,
        period: Period | None = None,
        keep: Collection[int] = (),
    ) -> None:
        self.store, self.layout, self.period = store, layout, period or Period()
        self._rule = NameRule(model.use, model.ignore, model.sensitive)
        self.muted = set(muted_nodes(store.read, layout).values())
        self._keep = set(keep)
        self._barred = self.muted - self._keep
        # The types of relationship that are read.
        self.types = [type_ for type_ in read_catalogue(store).types if self._joins(type_)]
        # Those that are no fair evidence, and so join only two people.
        self._personal = list(filter(self._rule.withholds, self.types))
        self._adverse = [type_ for type_ in self.types if self.is_adverse(type_)]

    def around(self, nodes: Iterable[int], most: int = _ALL) -> Neighbours:
        """From at most `most` facts of each."""
        nodes = list(nodes)
        (row,) = self._read("around", nodes=nodes, most=most)
        named = zip(row["ends"], row["names"], row["types"], strict=True)
        hidden = {node for node, name, type_ in named if self._is_withheld(node, name, type_)}
        columns = [row[name] for name in Neighbours._fields]
        if hidden:
            kept = [at for at, node in enumerate(row["ends"]) if node not in hidden]
            columns = [[column[at] for at in kept] for column in columns]
        return self._with_confirmed(Neighbours(*columns), nodes)

    def sizes(self, nodes: Iterable[int]) -> dict[int, int]:
        """As in `Neighbours`."""
        return dict(zip(*self._read("sizes", nodes=list(nodes))[0], strict=True))

    def degrees(self, nodes: Iterable[int]) -> dict[int, int]:
        """How many others each is joined to, however often a fact is stated."""
        return dict(self._read("degrees", nodes=list(nodes), most=COUNTED))

    def details(self, nodes: Iterable[int]) -> dict[tuple[int, int], tuple[int, float, float]]:
        """For pairs at these nodes, both ways: how many relations, and the first and last second or NaN.

        A pair with one relation and no date is left out.
        """
        starts, ends, *columns = self._read("details", _moments(self.layout), nodes=list(nodes))[0]
        rows = list(zip(*columns, strict=True))
        return dict(zip(zip(starts + ends, ends + starts, strict=True), rows + rows, strict=True))

    def relationships(self) -> int:
        """Of any sort, in the whole database."""
        return int(self.store.read(statement("paths/total"))[0][0])

    def entities(self, nodes: Iterable[int]) -> dict[int, Entity]:
        return {row["node"]: Entity(*row) for row in self._read("entities", nodes=list(nodes))}

    def labelled(self, nodes: Iterable[int], fits: Callable[[str], bool]) -> set[int]:
        """Those that are no people, and have a label that fits."""
        labels = "|".join(quoted(each) for each in self._labels if fits(each))
        return set(self._read("labelled", {"labels": labels}, nodes=list(nodes))[0][0]) if labels else set()

    def shortest(self, a: int, b: int, steps: int | None = None) -> list[int] | None:
        """The nodes of a shortest chain, through hubs too. None proves that there is none within `steps`."""
        while rows := self._read("shortest", {"steps": str(steps or "")}, a=a, b=b):
            nodes, names, types = rows[0]
            reached = zip(nodes[1:], names[1:], types, strict=True)
            if not (hidden := {each[0] for each in reached if each[0] != b and self._is_withheld(*each)}):
                return list(nodes)
            self._barred |= hidden
        return None

    def guesses(
        self, nodes: Iterable[int], ends: Iterable[int] | None = None, least: float = 0, most: int = 1000
    ) -> list[Guess]:
        """The likeliest first, from `nodes` to anyone, or else to `ends`. Verdicts are not looked at."""
        parts = {"lead": quoted(self.layout.prediction_type), "a_key": self.layout.key("a")}
        limits = {"ends": None if ends is None else list(ends), "least": least, "most": most}
        rows = self._read("guesses", parts, nodes=list(nodes), likely=LIKELY_SAME, **limits)
        return [Guess._make((*row[:8], _membership(row))) for row in rows]

    def facts(self, pairs: Iterable[NodePair], people: Collection[int]) -> dict[NodePair, list[Fact]]:
        """Those by which each pair is joined. `people` holds those of their nodes that are people."""

        def joins(fact: Fact, pair: NodePair) -> bool:
            is_fair = fact.type not in self._personal or all(node in people for node in pair)
            return fact.basis == "confirmed" or (
                fact.basis == "stated" and fact.type in self.types and is_fair
            )

        found = facts_between(self.store, self.layout, pairs, self.period)
        return {pair: [fact for fact in facts if joins(fact, pair)] for pair, facts in found.items()}

    def is_adverse(self, type_: str) -> bool:
        return type_ in (*UNACCUSED, OFFENDED_AGAINST) or is_hostile(self.layout.kind_of(type_) or type_)

    def _with_confirmed(self, near: Neighbours, nodes: Collection[int]) -> Neighbours:
        asked = set(nodes) if self._confirmed else set()
        if ties := [(a, b) for a, b in self._confirmed if a in asked and b not in self._barred]:
            known, sizes = set(zip(near.starts, near.ends, strict=True)), self.sizes(b for _, b in ties)
            for a, b in (tie for tie in ties if tie not in known):
                for column, value in zip(
                    near, (a, b, sizes[b], False, self._confirmed[a, b], 1), strict=True
                ):
                    cast(list[Any], column).append(value)
        return near

    @cached_property
    def _labels(self) -> list[str]:
        return label_names(self.store)

    @cached_property
    def _confirmed(self) -> dict[NodePair, bool]:
        """In a user's own graph they are only verdicts. Both ways, with whether each ends at a person."""
        verdicts = {} if self.layout.own else stored_verdicts(self.store.read, {})
        pairs = [pair for pair, each in verdicts.items() if each.verdict == "confirmed"]
        ends = (
            entities_by_key(self.store, self.layout, {key for pair in pairs for key in pair}) if pairs else {}
        )
        present = (sorted(ends[key] for key in pair) for pair in pairs if pair <= ends.keys())
        return {(a.node, b.node): b.is_person for both in present for a, b in (both, both[::-1])}

    def _joins(self, type_: str) -> bool:
        layout = self.layout
        if not layout.own:
            return layout.is_fact(type_)
        return not (layout.excludes(type_) or _ONLY_SURMISED.fullmatch(type_))

    def _is_withheld(self, node: int, name: str, type_: str) -> bool:
        """`name` is that of a group, and empty for a person."""
        is_value = bool(name) and node not in self._keep and _is_sensitive(name)
        return is_value and not self._rule.allows(type_)

    def _read(self, name: str, parts: dict[str, str] | None = None, /, **parameters: Any) -> list[Any]:
        layout, (first, last) = self.layout, self.period
        weight = (
            f"toFloatOrNull(r.{quoted(layout.details['weight'][0])})"
            if "weight" in layout.details
            else "null"
        )
        counts = [statement("paths/counts", weight=weight)]
        if self._personal:
            counts.append(statement("paths/joins", person=layout.person))
        if first or last:
            counts.append(statement("paths/in_period", **_moments(layout)))
        query = statement(
            f"paths/{name}",
            types="|".join(map(quoted, self.types)) or "TiefinderNone",
            counts=" AND ".join(counts),
            weight=weight,
            # Every node that tiefinder loaded has a key.
            present="true" if layout.own else f"{layout.key('n')} IS NOT NULL",
            **identity(layout),
            **(parts or {}),
        )
        return self.store.read(
            query,
            barred=sorted(self._barred),
            personal=self._personal,
            adverse=self._adverse,
            first=first and first.timestamp(),
            last=last and last.timestamp(),
            **parameters,
        )


_is_sensitive = lru_cache(maxsize=1 << 16)(is_sensitive_group)


def _membership(row: Any) -> tuple[str, str] | None:
    if not row["guess"]:
        return None
    guess = unpacked(row["guess"])
    return row["start_key" if guess.is_first == row["is_forward"] else "end_key"], guess.group_key


def _moments(layout: Layout) -> dict[str, str]:
    time = f"r.{quoted(layout.details['time'][0])}" if "time" in layout.details else "null"
    moment = partial(statement, "browse/facts/moment", day="0", year="0")
    at = time if time == "null" else moment(time=time)
    return {"time": at, "start": moment(time="r.start"), "end": moment(time="r.end", day="86399", year="1")}
