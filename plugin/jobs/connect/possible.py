"""Chains that one lead or one possible match would complete."""

import math
from collections.abc import Iterable, Sequence
from itertools import islice

from tiefinder.graph.paths.reader import Guess
from tiefinder.graph.results.identities import different_pairs
from tiefinder.jobs.connect.chains import Route
from tiefinder.jobs.connect.vicinity import STEP, Path, Vicinity
from tiefinder.jobs.context import Context

MOST = 3
# A lead or match that is less likely completes nothing.
LEAST_SCORE = 0.1
# Leads and matches are sought at this many of the nodes nearest to the subjects.
NEAREST = 300


def between_two(context: Context, vicinity: Vicinity, recorded: Sequence[Path]) -> list[Route]:
    """Those that are shorter or more telling than any recorded chain."""
    sides = [vicinity.reach([node]) for node in vicinity.subjects]
    near = {node for side in sides for node in islice(side, NEAREST // 2)}
    best = min(map(vicinity.cost, recorded), default=math.inf)
    fewest = min(map(len, recorded), default=math.inf)
    routes = []
    for guess in _standing(context, vicinity, near):
        for a, b in ((guess.start, guess.end), (guess.end, guess.start)):
            if a in sides[0] and b in sides[1]:
                path = sides[0][a].path + sides[1][b].path[::-1]
                cost = sides[0][a].cost + sides[1][b].cost + _cost(guess)
                if len(set(path)) == len(path) and (cost < best or len(path) < fewest):
                    routes.append(Route(path, cost, guess))
    return _best(vicinity, routes, MOST)


def between_parts(context: Context, vicinity: Vicinity, parts: Sequence[Sequence[int]]) -> list[Route]:
    """For a list: those that join two parts of it, and the leads and matches between two subjects."""
    nearest = vicinity.reach(vicinity.subjects)
    part_of = {node: at for at, part in enumerate(parts) for node in part}
    routes = []
    for guess in _standing(context, vicinity, {*vicinity.subjects, *islice(nearest, NEAREST)}):
        if (one := nearest.get(guess.start)) and (other := nearest.get(guess.end)):
            path = one.path + other.path[::-1]
            if len(path) == 2 or part_of[path[0]] != part_of[path[-1]]:
                routes.append(Route(path, one.cost + other.cost + _cost(guess), guess))
    return _best(vicinity, routes, MOST + len(parts))


def _standing(context: Context, vicinity: Vicinity, nodes: Iterable[int]) -> list[Guess]:
    """Without those that an analyst has settled, or that a fact has overtaken."""
    if not (guesses := vicinity.reader.guesses(nodes, least=LEAST_SCORE)):
        return []
    settled = {pair for pair, each in context.verdicts().items() if each.verdict != "unsure"}
    different = set(different_pairs(context.store.read, context.aliases()))

    def stands(guess: Guess) -> bool:
        pair = frozenset((guess.start_key, guess.end_key))
        if guess.is_match:
            return pair not in different
        is_settled = pair in settled or frozenset(guess.membership or ()) in settled
        return not is_settled and guess.end not in vicinity.steps[guess.start]

    return list(filter(stands, guesses))


def _cost(guess: Guess) -> float:
    """Two records of one person are no step apart."""
    return -math.log(guess.score) + (0 if guess.is_match else STEP)


def _best(vicinity: Vicinity, routes: Iterable[Route], most: int) -> list[Route]:
    """One for each lead or match, however many chains it would complete."""
    chosen: dict[frozenset[int], Route] = {}
    for route in sorted(routes, key=lambda each: (each.cost, each.path)):
        assert route.guess
        chosen.setdefault(frozenset((route.guess.start, route.guess.end)), route)
    best = list(chosen.values())[:most]
    vicinity.measure(node for route in best for node in route.path[1:-1])
    return best
