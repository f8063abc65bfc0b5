"""Taking back the leads whose people or evidence are about to leave the graph."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any

from tiefinder.cypher import quoted, statement
from tiefinder.deferred import np, pd
from tiefinder.graph.client.batches import batches
from tiefinder.graph.client.lock import Lock
from tiefinder.graph.client.store import Run
from tiefinder.graph.publish.losses import Losses
from tiefinder.graph.results.runs import RunRecord, current_runs, stored_runs
from tiefinder.graph.schema.keys import hashed
from tiefinder.graph.schema.layout import Layout, OwnLayout
from tiefinder.phrases import Phrases
from tiefinder.settings import Settings

_COLUMNS = ["id", "job", "a_key", "b_key", "why", "guess", "guess_key", "first_run", "first_seen"]


def losses_since_run(run: Run, job: str, among: Mapping[str, str]) -> Losses:
    """What these people and groups, given as keys with their names, have lost since the job was published."""
    losses, keys = Losses(), np.array(list(among), dtype=object)
    for note in _withdrawals(run, job):
        losses.keys.update(keys[np.isin(_marks(keys), note["keys"])])
        losses.names |= {key: among[key] for key in keys[np.isin(_marks(keys), note["named"])]}
        for name in note["fields"]:
            for key in keys[np.isin(_marks(keys, repeat(name)), note["values"])]:
                losses.fields.setdefault(key, set()).add(name)
    return losses


def has_leads(run: Run) -> bool:
    """Or matches, which are withdrawn with them."""
    return bool(current_runs(stored_runs(run)) or run(statement("publish/matches/stamped"))[0]["state"])


def withdraw_leads(lock: Lock, losses: Losses) -> None:
    """For a load or a removal, which takes matches too."""

    def both(run: Run) -> None:
        withdraw(run, losses, OwnLayout(Settings()))
        _withdraw_matches(run, losses)

    if losses:
        lock.transaction(both)


def withdraw_muted(run: Run, layout: Layout, key: str, names: Sequence[str]) -> int:
    """The leads and matches that end at it, or that cite it by any of its names."""
    if not has_leads(run):
        return 0
    losses = Losses({key}, {name: name for name in names} | {key: names[0]}, between_others=False)
    _withdraw_matches(run, losses)
    return withdraw(run, losses, layout)


def withdraw(run: Run, losses: Losses, layout: Layout, only_theirs: bool = False) -> int:
    """Within a transaction. `only_theirs` looks no further than the leads at the keys in `losses`."""
    predicted, pieces = quoted(layout.prediction_type), [] if only_theirs else losses.pieces()
    citing = statement("publish/citing", predicted=predicted, may_hold=may_hold("said")) if pieces else ""
    keys = {f"{node}_key": layout.key(node) for node in "nab"}
    query = statement("publish/reasons", entity=layout.entity, predicted=predicted, citing=citing, **keys)
    columns = run(query, keys=[*losses.keys, *losses.fields], pieces=pieces)[0]
    leads = pd.DataFrame(dict(zip(_COLUMNS, columns, strict=True)))
    leads = leads[losses.undermine(leads)]
    for part in batches("Withdrawing leads", len(leads)):
        run(statement("publish/delete", predicted=predicted), id=leads["id"].iloc[part].tolist())
    # As hashes, which are small and name nobody.
    values = [(key, name) for key, names in losses.fields.items() for name in names]
    marks = {
        "keys": _marks(losses.keys),
        "named": _marks(losses.names),
        "fields": sorted({name for _, name in values}),
        "values": _marks(*zip(*values, strict=True)),
    }
    for job in current_runs(stored_runs(run)):
        own = leads[leads["job"] == job]
        ages = {name: own[name].tolist() for name in ("first_run", "first_seen")}
        note = {"job": job, **marks, "pairs": _pair_marks(own), **ages}
        run(statement("publish/note_withdrawal"), withdrawal=note)
    return len(leads)


def may_hold(text: str) -> str:
    """Cypher that is true at least where the variable `text`, once folded, holds one of the `$pieces`."""
    return statement("publish/may_hold", text=text)


def _withdraw_matches(run: Run, losses: Losses) -> None:
    """Those of a record that has lost something, and those whose reason names what is gone."""
    named, hit = Phrases.of(losses.names.values()), losses.keys | losses.fields.keys()
    query = statement("publish/matches/reasons", may_hold=may_hold("said"))
    columns = run(query, keys=list(hit), pieces=losses.pieces())[0]
    ids = [
        id_ for id_, a, b, why in zip(*columns, strict=True) if a in hit or b in hit or named.occur_in(why)
    ]
    for part in batches("Withdrawing matches", len(ids)):
        run(statement("publish/matches/delete"), id=ids[part])


def withdrawn_leads(run: Run, job: str) -> int | None:
    """None if tiefinder has removed nothing since the job's run."""
    counts = run(statement("publish/count_withdrawn"), job=job)
    return sum(count for (count,) in counts) if counts else None


def restore_ages(run: Run, layout: Layout, record: RunRecord, created: pd.DataFrame) -> None:
    """A lead that was withdrawn, and that the next run finds again, is not new."""
    notes = _withdrawals(run, record.job)
    if not notes:
        return
    ages = {
        pair: age
        for each in notes
        for pair, *age in zip(each["pairs"], each["first_run"], each["first_seen"], strict=True)
    }
    pairs = zip(created["rank"].tolist(), _pair_marks(created), strict=True)
    query = statement("publish/restore_ages", predicted=quoted(layout.prediction_type))
    run(query, job=record.job, ages={str(rank): ages[pair] for rank, pair in pairs if pair in ages})


def _withdrawals(run: Run, job: str) -> list[dict[str, Any]]:
    return [properties for (properties,) in run(statement("publish/withdrawals"), job=job)]


def _pair_marks(leads: pd.DataFrame) -> list[int]:
    return _marks(leads["a_key"].tolist(), leads["b_key"].tolist())


def _marks(*columns: Iterable[str]) -> list[int]:
    return list(hashed(list(map("\n".join, zip(*columns, strict=False)))).view(np.int64).tolist())
