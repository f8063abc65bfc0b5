"""Whose ties a run took to be recorded in full."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path

from tiefinder.deferred import np, pd
from tiefinder.errors import InputError
from tiefinder.graph.browse.lookup import entities_by_key
from tiefinder.graph.results.runs import RunRecord
from tiefinder.jobs.context import Context

COLUMNS = ["key", "id", "name", "stated"]
MEANING = (
    "Watched means only that the record seems to hold all of a person's ties, as when it comes from their "
    "phone or mailbox. It says nothing of what they did."
)


def list_watched(context: Context, run: str | None) -> pd.DataFrame:
    from tiefinder.jobs.runs.history import find_run

    record = find_run(context, run)
    if (people := taken_as_watched(context, record)) is None:
        raise InputError(
            f"This workspace has no model of run {record.id} that says who was watched. "
            "Run `tiefinder score` here."
        )
    return people


def taken_as_watched(context: Context, run: RunRecord, keys: set[str] | None = None) -> pd.DataFrame | None:
    """Those who are still in the graph, or only those of them with these `keys`.

    None where that is not known. Only the run's model has the list, so it goes when someone is erased.
    """
    from tiefinder.jobs.score.model_files import RECORD_FILE

    if "recording" not in run.quality or not (context.home.models / run.id / RECORD_FILE).exists():
        return None
    try:
        then = _in_model(context.home.models / run.id)
    except (InputError, OSError):  # damaged, or pruned just now: the run and its people must still show
        return None
    aliases = context.aliases()
    homes = {key: aliases.get(key, key) for key in then}
    wanted = {*homes.values()} if keys is None else keys.intersection(homes.values())
    now = entities_by_key(context.store, context.layout, wanted) if wanted else {}
    rows = [
        (person.key, person.id, person.name, stated)
        for key, (name, stated) in then.items()
        # Under another name, the key may have passed to someone else.
        if (person := now.get(homes[key])) and (person.name == name or key != person.key)
    ]
    people = pd.DataFrame(rows, columns=COLUMNS).sort_values(["stated", "name"], ascending=[False, True])
    return people.drop_duplicates("key").reset_index(drop=True)


@lru_cache(maxsize=16)
def _in_model(folder: Path) -> dict[str, tuple[str, bool]]:
    """By key: the name, and whether the user stated it."""
    from tiefinder.jobs.score.fitted import Fitted

    fitted = Fitted.load(folder, "default")
    network, worked_out = fitted.ties.network, fitted.ties.recording.watched
    stated = np.zeros(network.size, dtype=bool)
    for kind in network.watched.keys() & fitted.ties.target.kinds:
        stated |= network.watched[kind]
    places = np.flatnonzero(stated if worked_out is None else stated | worked_out[: network.size])
    keys = fitted.keys_of(None).take(places).to_pylist()
    return {key: (network.names[at], bool(stated[at])) for key, at in zip(keys, places, strict=True)}
