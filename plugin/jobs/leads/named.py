"""Reading a reason back into the graph: the people, groups, chains and attributes that it names.

A lead keeps its reason as words alone, so this needs no model, and serves a lead of any age.
A new wording of reasons therefore needs its line here.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations
from typing import NamedTuple

import msgspec

from tiefinder.graph.browse.lookup import Entity
from tiefinder.graph.browse.neighbours import Joins, labels_and_properties
from tiefinder.graph.stored.descriptions import parse_description, property_name
from tiefinder.jobs.context import Context

# How a reason begins a chain in which one thing is linked to another. It tells such a chain in either order.
_LINKED_CHAIN = re.compile(r"joins them: |join them in \d steps: ")
_LONGEST_CHAIN, _MOST_CANDIDATES = 3, 12
_EXCERPT = 60


class Stated(msgspec.Struct, frozen=True):
    """An attribute of one person, as their sources have it."""

    key: str
    name: str
    field: str
    value: str
    sources: tuple[str, ...]
    # By which the sources know the person.
    id: str

    @property
    def wording(self) -> str:
        return f"{self.name} has the {self.field} “{self.value}”"

    @property
    def citation(self) -> str:
        return f"{' and '.join(self.sources) or 'the graph'}, the record of {self.id}"


class Route(NamedTuple):
    # Between the two ends, in order.
    between: list[Entity]
    # Those of them whom the reason names. The rest show how these are joined.
    named: list[Entity]


def named_routes(joins: Joins, a: Entity, b: Entity, why: str) -> list[Route]:
    """From `a` to `b` by way of everyone and everything that the reason names, in its order."""
    near = joins.mentioned([a, b], why) if why else []
    if ", then " in why or _LINKED_CHAIN.search(why):
        near += joins.mentioned({other for _, other, _ in near} - {a, b}, why)
    closeness = {frozenset((start, other.node)): 1 + is_direct for start, other, is_direct in near}
    called = defaultdict(list)
    for other in dict.fromkeys(other for _, other, _ in near if other not in (a, b)):
        called[other.name].append(other)

    def steps(between: Sequence[Entity]) -> list[int]:
        """2 for a stored relationship, 1 for a group in common, and 0 for neither."""
        return [closeness.get(frozenset((x.node, y.node)), 0) for x, y in pairwise([a, *between, b])]

    chains: list[tuple[Entity, ...]] = []
    for clause, names in _clauses(why, {*called, a.name, b.name}):
        if ", then " in clause or _LINKED_CHAIN.search(clause):
            stops = [each for name in dict.fromkeys(names) for each in called[name]][:_MOST_CANDIDATES]
            length = min(sum(name not in (a.name, b.name) for name in names), len(stops), _LONGEST_CHAIN)
            orders = permutations(stops, length)
            chains.append(max(orders, key=lambda each: (all(steps(each)), len({x.name for x in each}))))
            continue
        for name, times in Counter(names[1:2] if " resemble " in clause else names).items():
            # Of namesakes, those who are joined to both.
            ranked = sorted(called[name], key=lambda each: sorted(steps([each])), reverse=True)
            chains += [(each,) for each in ranked[:times]]

    # Two who are named apart may lie on one route.
    routes: dict[tuple[Entity, ...], list[Entity]] = {}
    for chain in filter(None, dict.fromkeys(chains)):
        stops = []
        for (x, y), step in zip(pairwise([a, *chain, b]), steps(chain), strict=True):
            if step < 2:
                bridges = [each for each in joins.shared(x, y) if each not in (a, b, *chain)]
                stops += sorted(bridges, key=lambda each: each.is_person == bool(step))[:1]
            stops.append(y)
        routes.setdefault(tuple(stops[:-1]), []).extend(chain)
    return [Route(list(between), named) for between, named in routes.items()]


def named_attributes(context: Context, people: Sequence[Entity], why: str) -> dict[str, list[Stated]]:
    """By property, what each of these people's sources state of those that the reason names."""
    found = defaultdict(list)
    for person in people if " share " in why.lower() else ():
        properties = labels_and_properties(context.store, person)[1]
        records = [*map(parse_description, properties.get("_stated", ()) if context.layout.own else ())]
        for name in filter(context.layout.is_attribute, properties):
            if (quoted := _quoted(why, name)) is None:
                continue
            values = [str(each) for each in properties[name]]
            # A number is named by its range, and so matches no word.
            values = [each for each in values if any(word in each.casefold() for word in quoted)] or values
            stating = [
                (each.source, str(value))
                for each in records
                for field, value, *_ in each.values
                if property_name(field, ("id", "name")) == name
            ]
            sources = [source for source, value in stating if value in values] or [
                each[0] for each in stating
            ]
            field, value = name.replace("_", " "), "; ".join(_excerpt(each, quoted) for each in values[:3])
            found[field].append(
                Stated(person.key, person.name, field, value, tuple(dict.fromkeys(sources)), person.id)
            )
    return dict(sorted(found.items(), key=lambda each: why.find(each[0])))


def _clauses(why: str, names: set[str]) -> Iterator[tuple[str, list[str]]]:
    """Each clause with its names blanked, and those names. Ann is not in "Ann Lee", nor 3 in "3 ties"."""
    ending = r'[,;]|\.$| and | by "| resemble ' + r"| (?!steps)[a-z]" * bool(_LINKED_CHAIN.search(why))
    longest_first = "|".join(map(re.escape, sorted(filter(None, names), key=len, reverse=True)))
    pattern = re.compile(f"(?<= )(?:{longest_first})(?={ending})")
    found = iter(pattern.findall(why))
    for clause in pattern.sub("\0", why.replace("\0", " ")).split("; "):
        yield clause, [next(found, "") for _ in range(clause.count("\0"))]


def _quoted(why: str, name: str) -> list[str] | None:
    """The values or words that the reason quotes of this property. None if it does not name it."""
    field = re.escape(name.replace("_", " "))
    forms = (
        rf'the {field} "(.*?)"',
        rf'the words? "([^" ]+)"(?: and "([^" ]+)")? in their {field}(?=[;.]| and )',
        rf'the attribute "{re.escape(name)}"',
    )
    found = [match for form in forms for match in re.finditer(form, why)]
    return [word for match in found for word in match.groups() if word] if found else None


def _excerpt(text: str, words: list[str]) -> str:
    at = max((text.casefold().find(word) for word in words), default=0)
    start, end = max(at - _EXCERPT, 0), max(at, 0) + 2 * _EXCERPT
    return "…" * (start > 0) + text[start:end] + "…" * (end < len(text))
