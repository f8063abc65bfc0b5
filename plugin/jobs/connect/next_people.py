"""Who to look at next: the people whom the model would put with a list. It is a prediction, not a record."""

from msgspec.structs import asdict

from tiefinder.jobs.connect.around_list import AroundList, in_words
from tiefinder.jobs.connect.result import NextPerson
from tiefinder.model.subjects.affinity import likely_members
from tiefinder.model.subjects.touching import Touches

MOST_NEXT = 50
# The likeliest are read in full before the last ranking, as their own groups and ties count.
SHORTLIST = 100
SHORTLIST_BUDGET = 3_000


def next_people(around: AroundList) -> list[NextPerson]:
    """The likeliest first, each with the recorded facts that lead to them."""
    vicinity = around.vicinity
    if vicinity.widen(_likeliest(around, SHORTLIST), SHORTLIST_BUDGET):
        around.refresh()
    best = _likeliest(around, MOST_NEXT)
    vicinity.measure(best)
    touches = around.touches(Touches(around.near), best)
    distant = [node for node in best if not touches[node]]
    reached = vicinity.reach(vicinity.subjects, friendly=True) if distant else {}
    paths = {node: reached[node].path for node in distant}
    parties = around.parties({*best, *(node for path in paths.values() for node in path)})
    names = {each.id: each.name for each in around.subjects}

    def why(node: int) -> str:
        if touches[node]:
            return in_words(touches[node], names)
        route = " — ".join(parties[each].name for each in paths[node])
        return f"Is {len(paths[node]) - 1} recorded steps from the list: {route}."

    whole = (node for node in best if all(each in parties for each in paths.get(node, [node])))
    return [
        NextPerson(**asdict(parties[node]), rank=rank, touches=touches[node], why=why(node))
        for rank, node in enumerate(whole, 1)
    ]


def _likeliest(around: AroundList, most: int) -> list[int]:
    return list(around.nodes[likely_members(around.near)[:most]].tolist())
