"""`connect` by name on a million people with hubs, beside Neo4j's own shortestPath."""

from contextlib import suppress

import numpy as np
from harness import Plan, command, fresh_workspace, report, report_alone, seconds
from inputs import heavy_tailed, invented_names, write_named
from scipy.sparse import csr_array
from scipy.sparse.csgraph import shortest_path

from tiefinder import InputError, Workspace

TIES_A_PERSON = 5
# Untimed calls of each case, in which the server plans and compiles its queries.
WARM_UPS = 3
# The peer is given keys, which an index finds, and returns one chain with none of its facts.
PEER = (
    "MATCH (a:TiefinderEntity {_key: $a}), (b:TiefinderEntity {_key: $b}) "
    "MATCH chain = shortestPath((a)-[:KNOWS|MEMBER_OF*..8]-(b)) RETURN [n IN nodes(chain) | n.name]"
)


def run(plan: Plan) -> None:
    people = plan.sized(1_000_000)
    pairs, names = heavy_tailed(people, TIES_A_PERSON * people), invented_names(people + 2)
    # Two more know only each other, so nothing joins them to the rest.
    files = write_named(plan.scratch, np.vstack([pairs, [people, people + 1]]), names)
    with fresh_workspace(plan, start=False) as workspace:
        load = command(workspace, "loaders", "ingest", *files)
        report_alone(f"Loading {people:,} named people and {len(pairs):,} ties", [load.seconds])
        for case, subjects in _cases(people, pairs, WARM_UPS + 2 * plan.repeats).items():
            _time(plan, workspace, case, subjects, names)
        missing = [seconds(_miss, workspace, f"Nobody Atall{'x' * turn}") for turn in range(plan.repeats)]
        report_alone("connect, a name that fits nobody, warm", missing)


def _time(plan: Plan, workspace: Workspace, case: str, turns: list[list[int]], names: np.ndarray) -> None:
    """Each turn has other subjects, so none is answered from a cache."""
    warm, peer = [], []
    for subjects in turns[: -plan.repeats]:
        warm.append(seconds(workspace.connect, *names[subjects]))
        if len(subjects) == 2:
            a, b = (f'["Person","p{each}"]' for each in subjects)
            peer.append(seconds(workspace.store.read, PEER, a=a, b=b))
    cold = [command(workspace, "connect", *names[subjects]).seconds for subjects in turns[-plan.repeats :]]
    if peer:
        report(f"connect, {case}, warm", warm[WARM_UPS:], "shortestPath", peer[WARM_UPS:])
    else:
        report_alone(f"connect, {case}, warm", warm[WARM_UPS:])
    report_alone(f"connect, {case}, as a command", cold)


def _miss(workspace: Workspace, name: str) -> None:
    with suppress(InputError):
        workspace.connect(name)


def _cases(people: int, pairs: np.ndarray, turns: int) -> dict[str, list[list[int]]]:
    """For each case, the subjects of each turn."""
    rng = np.random.default_rng(0)
    ties = csr_array((np.ones(len(pairs)), pairs.T), shape=(people, people))
    ties = csr_array(ties + ties.T)
    degrees = np.diff(ties.indptr)
    hubs = np.argsort(-degrees)[:turns].tolist()
    ordinary = rng.choice(np.flatnonzero((degrees >= 2) & (degrees <= 10)), turns, replace=False).tolist()
    steps = shortest_path(ties, unweighted=True, indices=ordinary)
    steps[np.isinf(steps)] = -1

    def some(among: np.ndarray, count: int = 1) -> list[int]:
        return list(rng.choice(np.flatnonzero(among), count, replace=False).tolist())

    around = list(zip(ordinary, steps, strict=True))
    return {
        "one subject": [[each] for each in ordinary],
        "one hub": [[each] for each in hubs],
        "two, near": [[each, *some(away == 2)] for each, away in around],
        "two, far": [[each, *some(away == min(6, away.max()))] for each, away in around],
        "two, through a hub": [some(ties[[each]].toarray()[0], 2) for each in hubs],
        "two, unjoined": [[each, people] for each in ordinary],
        "a list of ten": [[each, *some((away > 0) & (away <= 4), 9)] for each, away in around],
    }
