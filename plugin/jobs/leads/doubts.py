"""What speaks against a lead, and what one could check next."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple
from unicodedata import bidirectional

from tiefinder.graph.browse.fact import Fact, listed
from tiefinder.graph.browse.facts import overlap
from tiefinder.graph.browse.lookup import Entity
from tiefinder.graph.browse.neighbours import Reach

# Someone who is joined to no more people and things than this has a thin record.
THIN = 2


class Doubt(NamedTuple):
    against: str
    # What would settle it, if anything would.
    check: str = ""


def isolated(name: str) -> str:
    """So that a name which is written from right to left, or says so, cannot turn its sentence round."""
    name = re.sub("[\u202a-\u202e\u2066-\u2069]", "", name)
    return f"\u2068{name}\u2069" if {"R", "AL"} & set(map(bidirectional, name)) else name


def of_ends(
    a: Entity, b: Entity, direct: Sequence[Fact], reach: Mapping[int, Reach], same: bool
) -> Iterator[Doubt]:
    if same:
        yield Doubt(
            "These may be two records of one person, who would share everything with themselves.",
            "Compare the two records, to make sure that they are two people.",
        )
    for fact in direct:
        if fact.hostile:
            yield Doubt(f"A source records them as hostile to each other ({isolated(fact.citation)}).")
    for end in (a, b):
        if (known := sum(reach[end.node])) <= THIN:
            name = isolated(end.name)
            links = f"only {known} link{'s' * (known > 1)}" if known else "no link"
            yield Doubt(
                f"Little is recorded of {name}: {links} to any person or group.",
                f"Look for more records of {name}.",
            )


def of_double(end: Entity, double: Entity, other: Entity, facts: Sequence[Fact]) -> Iterator[Doubt]:
    """`match` takes `double` for `end`, and `facts` join it to the lead's other end."""
    if facts:
        one, two = isolated(end.name), isolated(double.name)
        yield Doubt(
            f"This may be on record already: {one} is likely the same as another record, {two}, which is "
            f"linked to {isolated(other.name)} ({isolated(facts[0].citation)}).",
            f"Decide first whether the records {one} and {two} are one.",
        )


def of_group(group: Entity, first: Sequence[Fact], second: Sequence[Fact]) -> Iterator[Doubt]:
    """`first` and `second` are each person's facts with a group that they share."""
    if first and second and not any(overlap(one, other) for one in first for other in second):
        name = isolated(group.name)
        yield Doubt(
            f"Their times at {name} do not overlap: {first[0].dates}, and {second[0].dates}.",
            f"Check the dates at {name}: they may never have met there.",
        )


def of_hubs(between: Sequence[Entity], reach: Mapping[int, Reach], most: float) -> Iterator[Doubt]:
    hubs = [each for each in between if reach[each.node].people > most]
    if sizes := [f"{isolated(each.name)} ({reach[each.node].people:,} people)" for each in hubs]:
        verb = "is" if len(hubs) == 1 else "are"
        yield Doubt(
            f"{listed(sizes, len(sizes))} {verb} linked to so many that being one of them says little."
        )


def checks(a: Entity, b: Entity, between: Sequence[Entity], facts: Sequence[Fact]) -> Iterator[str]:
    """Those that any lead calls for. `between` and `facts` are what it chiefly rests on."""
    stated = [each for fact in facts for each in fact.behind or (fact,) if each.basis == "stated"]
    if sources := [
        *dict.fromkeys(isolated(name) for each in stated if each.source for name, _ in each.cited)
    ]:
        yield f"Read what is cited in {listed(sources[:3], len(sources))}: does it mean these very two?"
    if group := next((each for each in between if not each.is_person), None):
        yield f"Look in the records of {isolated(group.name)} for anything that names both."
    if person := next((each for each in between if each.is_person), None):
        yield f"Find out whether {isolated(person.name)} dealt with both together, or with each apart."
    if b.is_person:
        yield "Look for a record of direct contact between them, such as a call, a letter or a meeting."
    else:
        yield f"Look for {isolated(a.name)} in the lists and filings of {isolated(b.name)}."
