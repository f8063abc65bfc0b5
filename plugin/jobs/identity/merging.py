"""Changing who is merged or muted: the lock, the transactions, and the derived ties afterwards."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Literal

from tiefinder.cypher import statement
from tiefinder.errors import InputError
from tiefinder.graph.client.batches import batches
from tiefinder.graph.client.lock import Lock
from tiefinder.graph.client.store import Run
from tiefinder.graph.load.regrouping import regrouping
from tiefinder.graph.project.refresh import project, projected_kinds
from tiefinder.graph.results.identities import Identity, replace_identities
from tiefinder.graph.schema.catalogue import read_catalogue
from tiefinder.graph.stored.sources import require_complete
from tiefinder.jobs.context import Context

# Deriving ties reads the whole graph, so a larger one waits for the next `project` or `score`.
MOST_ENTITIES_TO_PROJECT = 10_000


def require_mergeable(context: Context) -> None:
    if not context.layout.own:
        raise InputError(
            "This workspace maps a graph of your own, in which tiefinder never merges nodes. Merge them with "
            "your own tools, then run `tiefinder match` again. `tiefinder review different` works here."
        )


@contextmanager
def merging(context: Context, patience: float | None = None) -> Iterator[Lock]:
    """A run addresses nodes by their ids, so nodes are merged and parted only under the lock."""
    require_mergeable(context)
    with reshaping(context, "a merge", patience) as lock:
        yield lock


@contextmanager
def reshaping(context: Context, doing: str, patience: float | None) -> Iterator[Lock]:
    """The lock, for a change that the derived ties must follow."""
    store = context.store
    with context.locked(doing, patience) as lock:
        require_complete(context.sources().values())
        yield lock
        is_small = store.read(statement("load/count_entities"))[0]["count"] <= MOST_ENTITIES_TO_PROJECT
        if is_small and projected_kinds(store):
            project(lock, context.layout, context.settings.ties, read_catalogue(store))


def write_merges(
    context: Context, lock: Lock, how: Literal["added", "dropped"], merges: Sequence[Identity]
) -> None:
    """In as many transactions as the server's memory needs. After each, graph and verdicts agree."""

    def write(part: slice, run: Run) -> None:
        with regrouping(run, context.layout):
            replace_identities(run, **{how: merges[part]})

    for part in batches("Merging records" if how == "added" else "Parting records", len(merges)):
        lock.transaction(partial(write, part))
