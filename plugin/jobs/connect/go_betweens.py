"""Everyone outside a list who touches two or more of it."""

import math

from msgspec.structs import asdict

from tiefinder.graph.browse.fact import listed
from tiefinder.jobs.connect.around_list import MOST_NAMED, AroundList, in_words
from tiefinder.jobs.connect.result import GoBetween
from tiefinder.jobs.connect.vicinity import CROWD
from tiefinder.model.subjects.touching import Toucher, Touches

MOST_GO_BETWEENS = 500
# How many relationships may be read to count exactly whom the go-betweens join.
MEASURING_BUDGET = 30_000


def go_betweens(around: AroundList) -> tuple[list[GoBetween], list[str]]:
    """The least likely by chance first, and notes on what was cut."""
    if len(around.subjects) < 2:
        return [], []
    pairs = around.vicinity.pairs_in_all()
    # Until it is measured, a degree also counts repeated facts and derived ties.
    _measure(around, Touches(around.near).ranked(pairs, CROWD)[:MOST_GO_BETWEENS])
    touching = Touches(around.near)
    everyone = touching.ranked(pairs, CROWD)
    best = {int(around.nodes[each.node]): each for each in everyone[:MOST_GO_BETWEENS]}
    parties, touches = around.parties(best), around.touches(touching, list(best))
    names = {each.id: each.name for each in around.subjects}
    found = [
        GoBetween(
            **asdict(parties[node]),
            touches=touches[node],
            separate=each.separate,
            chance=float(f"{math.exp(each.log_chance):.2g}"),
            why=in_words(touches[node], names),
        )
        for node, each in best.items()
        if node in parties
    ]
    notes = _unread(around)
    if len(everyone) > len(best):
        notes.append(f"Of {len(everyone):,} go-betweens, the {len(best)} least likely by chance are given.")
    if any((each.joins or 0) >= CROWD and not each.is_person for each in found):
        notes.append(
            f"A go-between that joins {CROWD} or more stands for those who share nothing else with the list."
        )
    return found, notes


def _measure(around: AroundList, touchers: list[Toucher]) -> None:
    chosen, budget = [], MEASURING_BUDGET
    for each in touchers:
        if (size := around.near.degrees[each.node]) <= budget:
            chosen.append(int(around.nodes[each.node]))
            budget -= size
    around.vicinity.measure(chosen)
    around.refresh()


def _unread(around: AroundList) -> list[str]:
    if not around.unread:
        return []
    largest = sorted(around.unread, key=lambda node: (-around.vicinity.degree(node), node))[:MOST_NAMED]
    around.vicinity.measure(largest)
    parties = around.parties(largest)
    named = [f"{parties[node].name} (joins {parties[node].joins:,})" for node in largest if node in parties]
    return [
        "Too large or too many to read in full, so go-betweens by way of them may be missing: "
        f"{listed(named, len(around.unread))}."
    ]
