"""Taking away what tiefinder added to a database. Each step can be repeated, so a rerun finishes the job."""

import re
from collections import Counter
from typing import NamedTuple

from tiefinder.cypher import quoted, statement
from tiefinder.graph.client.batches import batches
from tiefinder.graph.client.lock import Lock
from tiefinder.graph.client.store import Store
from tiefinder.graph.schema.catalogue import read_catalogue

PAGE = 1_000_000


class Remains(NamedTuple):
    set_up: bool
    loaded: bool
    verdicts: int
    # Earlier verdicts, and notes that have none.
    history: int


def read_remains(store: Store) -> Remains:
    return Remains(*store.read(statement("results/clean/remains"))[0])


def remove_results(lock: Lock, verdicts: bool) -> dict[str, int]:
    marks = _remove_relationships(lock, ["predicted", "derived", *(["verdict"] if verdicts else [])])
    _remove_stamps(lock)
    records = lock.write(statement("results/clean/records"), verdicts=verdicts)[0].data()
    return {
        "leads": marks["predicted"],
        "matches": marks["match"],
        "derived_ties": marks["derived"],
        **records,
    }


def leave(lock: Lock, keep_verdicts: bool) -> None:
    """Remove the constraints, the schema's node and the lock itself."""
    names = re.findall(r"CREATE CONSTRAINT (\w+)", statement("schema/constraints"))
    for name in names:
        if not (keep_verdicts and name in ("tiefinder_verdict", "tiefinder_identity")):
            lock.store.write(statement("results/clean/drop_constraint", name=quoted(name)))
    lock.remove(statement("results/clean/leave"))


def _remove_relationships(lock: Lock, marks: list[str]) -> Counter[str]:
    removed: Counter[str] = Counter()
    while True:
        found = lock.store.read(statement("results/clean/marked"), marks=marks, page=PAGE)
        for mark, ids in found:
            for part in batches("Removing relationships", len(ids)):
                lock.write(statement("load/delete_facts"), ids=ids[part])
            removed[mark] += len(ids)
        if sum(len(ids) for _, ids in found) < PAGE:
            return removed


def _remove_stamps(lock: Lock) -> None:
    stamps = [name for name in read_catalogue(lock.store).properties if name.startswith("_projected_")]
    keys = lock.store.read(statement("results/clean/stamped"))[0]["keys"]
    for part in batches("Removing stamps", len(keys)):
        lock.write(statement("results/clean/unstamp"), keys=keys[part], blanks=dict.fromkeys(stamps))
