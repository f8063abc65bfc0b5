"""`evaluate`: hidden ties, the ties after a date, or a later snapshot."""

from pathlib import Path

from tiefinder.errors import InputError
from tiefinder.graph.stored.series import snapshot_places
from tiefinder.jobs.context import Context
from tiefinder.jobs.durations import Horizon
from tiefinder.jobs.evaluate.time_split import split_at_date, split_at_snapshot, with_file
from tiefinder.jobs.ingest.naming import find_source
from tiefinder.jobs.network.pull import as_graph, lock_if, pull_graph
from tiefinder.jobs.network.targets import named_target
from tiefinder.jobs.project import refresh
from tiefinder.memory import room_for
from tiefinder.model.evaluation import Evaluation, evaluate_hidden, evaluate_later


def evaluate(
    context: Context,
    kind: str | None,
    folds: int,
    seed: int,
    after: str | None,
    against: str | None,
    ahead: str | None = None,
) -> Evaluation:
    if after and against:
        raise InputError("Give either --after or --against, not both.")
    if ahead is not None and not (after or against):
        raise InputError("--next is tested on what came later. Add --after DATE or --against SNAPSHOT.")
    horizon = None if ahead is None else Horizon.of(ahead)
    if seed < 0:
        raise InputError("--seed must be 0 or more.")
    with lock_if(context, context.layout.own, "an evaluation") as lock:
        if lock:
            refresh(context, lock)
        places, place = _snapshot(context, against) if against else (None, None)
        pulled = pull_graph(context, lock is not None, places)
        # Under the lock, as these ask the graph again.
        periods = None
        if after:
            periods = split_at_date(context, pulled, after)
        elif place is not None:
            periods = split_at_snapshot(context, pulled, place, places or {})
    if against and periods is None:
        with room_for(against):
            periods = with_file(context, pulled, Path(against))
    if periods is None:
        graph = as_graph(context, pulled)
        graph.choice.report()
        return evaluate_hidden(graph.network, named_target(graph, kind)[1], folds=folds, seed=seed)
    periods.past.choice.report()
    target = named_target(periods.past, kind)[1]
    past = periods.past.network
    length = horizon.on(bool(past.history and past.history.in_snapshots)) if horizon else None
    return evaluate_later(past, periods.later.network, target, seed, length)


def _snapshot(context: Context, against: str) -> tuple[dict[str, int] | None, int | None]:
    """The place of each source, and that of the later snapshot, which has none if it is a file not loaded."""
    sources = context.sources()
    try:
        name = find_source(against, sources).name
    except InputError:
        if Path(against).exists():
            return None, None
        if against.isdecimal():
            return snapshot_places(sources.values()), int(against)
        raise
    places = snapshot_places(sources.values())
    if name not in places:
        places = dict.fromkeys(sources, 1) | {name: 2}
    return places, places[name]
