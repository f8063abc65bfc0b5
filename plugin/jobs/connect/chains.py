"""Chains as they are told: each step with its facts, and what a reader should know of the whole."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

from tiefinder.graph.browse.fact import Fact
from tiefinder.graph.paths.reader import Guess, Reader
from tiefinder.jobs.connect.result import Chain, Party, Step
from tiefinder.jobs.connect.vicinity import CROWD, Path, Vicinity

Spans = list[tuple[date, date]]


class Route(NamedTuple):
    path: Path
    cost: float
    # The step that is not recorded, if there is one.
    guess: Guess | None = None


def told(vicinity: Vicinity, routes: Sequence[Route]) -> list[Chain]:
    if not routes:
        return []
    reader, nodes = vicinity.reader, {node for route in routes for node in route.path}
    parties = {node: Party.of(each, vicinity.degree(node)) for node, each in reader.entities(nodes).items()}
    pairs = {pair for route in routes for pair in pairwise(route.path) if not _is_guessed(route, pair)}
    facts = reader.facts(sorted(pairs), {node for node, each in parties.items() if each.is_person})
    # No lock is held, so a fact may have gone since the search.
    whole = (
        route
        for route in routes
        if all(node in parties for node in route.path)
        and all(_is_guessed(route, pair) or facts[pair] for pair in pairwise(route.path))
    )
    return [_chain(vicinity, route, [parties[node] for node in route.path], facts) for route in whole]


def are_adverse(reader: Reader, facts: Iterable[Fact]) -> bool:
    return all(fact.hostile or reader.is_adverse(fact.type) for fact in facts)


def _is_guessed(route: Route, pair: tuple[int, int]) -> bool:
    return route.guess is not None and {*pair} == {route.guess.start, route.guess.end}


def _chain(
    vicinity: Vicinity, route: Route, parties: list[Party], facts: Mapping[tuple[int, int], list[Fact]]
) -> Chain:
    reader, steps, cautions = vicinity.reader, [], []
    for a, b in pairwise(parties):
        step = Step(from_id=a.id, to_id=b.id)
        if route.guess and _is_guessed(route, (a.node, b.node)):
            step.basis = "match" if route.guess.is_match else "lead"
            step.score, step.kind, step.why = route.guess.score, route.guess.kind, route.guess.why
        else:
            step.facts = facts[a.node, b.node]
            step.adverse = are_adverse(reader, step.facts)
        if step.adverse:
            cautions.append(
                f"What joins {a.name} and {b.name} is hostile, or a part such as a victim's or a witness's. "
                "It is no sign of acquaintance."
            )
        steps.append(step)
    areas = [each for each in parties[1:-1] if each.node in vicinity.areas]
    if areas:
        middle = areas[len(areas) // 2]
        cautions.append(f"{middle.name} is an area. Being in the same one is no sign of acquaintance.")
    cautions += [
        f"{each.name} joins {each.joins:,} others, so passing through it says little."
        for each in parties[1:-1]
        if (each.joins or 0) >= CROWD and each not in areas
    ]
    overlap, timing = _timing(parties, steps)
    if any(reader.period) and any(step.facts and _spans(step) is None for step in steps):
        timing.append("An undated fact is kept, and may lie outside the period.")
    return Chain(
        ids=[each.id for each in parties],
        parties=parties,
        steps=steps,
        cost=round(route.cost, 3),
        overlap=overlap,
        cautions=timing + cautions,
    )


def _timing(parties: Sequence[Party], steps: Sequence[Step]) -> tuple[bool | None, list[str]]:
    spans = [_spans(step) for step in steps]
    dated = [each for each in spans if each is not None]
    if not dated or reduce(_common, dated):
        return (True if len(dated) == len(spans) else None), []
    gaps = [
        f"The steps did not overlap in time: {before.name} and {after.name} are recorded with "
        f"{between.name} at different times."
        for before, between, after, one, other in zip(
            parties, parties[1:], parties[2:], spans, spans[1:], strict=False
        )
        if one and other and not _common(one, other)
    ]
    return False, gaps or ["The steps did not overlap in time: there is no day on which all of them held."]


def _spans(step: Step) -> Spans | None:
    """The days on which it is known to hold. None if it may have held at any time."""
    spans = [fact.span for fact in step.facts]
    if not spans or not all(map(any, spans)):
        return None
    return [(first.date() if first else date.min, last.date() if last else date.max) for first, last in spans]


def _common(one: Spans, other: Spans) -> Spans:
    both = {(max(a[0], b[0]), min(a[1], b[1])) for a in one for b in other}
    return [(first, last) for first, last in both if first <= last]
