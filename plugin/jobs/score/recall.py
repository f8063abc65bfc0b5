"""A stored model remembers the graph as it was. This keeps what has since been removed out of sight."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from tiefinder.errors import InputError
from tiefinder.graph.browse.lookup import Entity, entities_by_key
from tiefinder.graph.publish.losses import Losses
from tiefinder.graph.publish.withdrawal import losses_since_run
from tiefinder.graph.results.runs import RunRecord, leads_of_run
from tiefinder.jobs.context import Context
from tiefinder.jobs.network.muted import Muted
from tiefinder.jobs.score.fitted import Fitted
from tiefinder.jobs.score.model_files import kept_runs
from tiefinder.model.explain.explanation import Explanation
from tiefinder.model.explain.wording import property_of
from tiefinder.model.features.links import linked_pairs, name_of
from tiefinder.model.network import LINKED, Links
from tiefinder.model.sparse import matrices


@dataclass(frozen=True)
class Support:
    """Who and what an explanation names. People and groups are keys with their names."""

    people: dict[str, str]
    groups: dict[str, str]
    attributes: list[str]
    paths: list[dict[str, str]]

    @classmethod
    def of(cls, fitted: Fitted, found: Explanation) -> Self:
        network, keys = fitted.ties.network, fitted.keys_of(None)
        group_keys = {name: fitted.keys_of(name) for name in {name for name, _ in found.shared_groups}}

        def named(people: Sequence[int]) -> dict[str, str]:
            return {keys[at].as_py(): network.names[at] for at in people}

        groups = {
            group_keys[name][at].as_py(): network.groups[name].names[at] for name, at in found.shared_groups
        }
        linked = [
            {fitted.keys_of(relation)[at].as_py(): name_of(network, (relation, at)) for relation, at in chain}
            for chain in found.linked
        ]
        paths = [*linked, *map(named, found.paths)]
        return cls(named(found.shared_people), groups, list(found.shared_attributes), paths)


def load_model(context: Context, run: RunRecord) -> Fitted:
    if run.id not in {each.id for each in kept_runs(context.home.models)}:
        raise InputError(
            f"The model of run {run.id} is not in {context.home.folder}: it is in the workspace that scored "
            "it, or was deleted. Explain it there, or run `tiefinder score` here."
        )
    return _load(context.home.models / run.id, run.options["method"])


def still_recorded(
    context: Context, run: RunRecord, unseen: Losses, support: Support, ends: tuple[Entity, Entity], why: str
) -> Support:
    """Without what has been removed since the run. A pair whose reason rests on that is refused."""
    named = {end.key: end.name for end in ends} | support.people | support.groups
    named |= {key: name for path in support.paths for key, name in path.items()}
    losses = unseen or losses_since_run(context.store.read, run.job, named)
    pair = pd.DataFrame({"a_key": [ends[0].key], "b_key": [ends[1].key], "why": [why]})
    muted = Muted.read(context)
    if muted.cited_in(why):
        raise InputError(
            f"The score of {ends[0].name} and {ends[1].name} rests on something that has been muted since "
            f"job {run.job} was scored. Run `tiefinder score` again."
        )
    if losses.undermine(pair)[0]:
        raise InputError(
            f"Evidence on {ends[0].name} and {ends[1].name} has been removed since job {run.job} was scored, "
            "so that score is out of date. Run `tiefinder score` again."
        )
    fields = {field for end in ends for field in losses.fields.get(end.key, ())}
    gone, broken = {*losses.names, *muted.names}, {*losses.keys, *muted.names}
    return Support(
        {key: name for key, name in support.people.items() if key not in gone},
        {key: name for key, name in support.groups.items() if key not in gone},
        [name for name in support.attributes if property_of(name) not in fields and not muted.cited_in(name)],
        [path for path in support.paths if broken.isdisjoint(path)],
    )


def compare_with_graph(context: Context, run: RunRecord) -> Losses:
    from tiefinder.jobs.network.pull import as_graph, pull_graph

    try:
        fitted, graph = load_model(context, run), as_graph(context, pull_graph(context, projected=False))
    except InputError:
        return _people_gone(context, run)
    old, new, losses = fitted.ties.network, graph.network, Losses()
    keys = fitted.keys_of(None).to_pylist()
    places = pd.Index(graph.people.keys).get_indexer(keys)
    losses.names = {keys[at]: old.names[at] for at in np.flatnonzero(places < 0).tolist()}
    for kind, ties in old.ties.items():
        losses.keys.update(keys[row] for row, _ in _lost(ties, new.ties.get(kind), places, places))
    for relation, groups in old.groups.items():
        then = fitted.keys_of(relation).to_pylist()
        now = pd.Index([graph.others.keys[at] for at in graph.columns.get(relation, ())]).get_indexer(then)
        members = new.groups[relation].members if relation in new.groups else None
        for row, column in _lost(groups.members, members, places, now):
            losses.names[keys[row]] = old.names[row]
            losses.keys.add(then[column])
    if old.links:
        then = fitted.keys_of(LINKED).to_pylist()
        now = pd.Index([graph.others.keys[at] for at in graph.columns.get(LINKED, ())]).get_indexer(then)
        for relation in old.links.facts:
            for ends in _lost(
                _linked(old.links, relation), new.links and _linked(new.links, relation), now, now
            ):
                losses.names |= {then[at]: old.links.names[at] for at in ends}
    if old.attributes is not None:
        # A value that one person alone still has is no longer among the model's attributes.
        now = pd.Index(new.attribute_names).get_indexer(old.attribute_names)
        for row, column in _lost(old.attributes, new.attributes, places, now):
            losses.fields.setdefault(keys[row], set()).add(property_of(old.attribute_names[column]))
    losses.keys.update(losses.names)
    return losses


@lru_cache(maxsize=4)
def _load(folder: Path, method: str) -> Fitted:
    return Fitted.load(folder, method)


def _linked(links: Links, relation: str) -> csr_array:
    return matrices.symmetric(linked_pairs(links, links.facts.keys() & {relation}), len(links.names))


def _lost(
    old: csr_array, new: csr_array | None, rows: np.ndarray, columns: np.ndarray
) -> Iterator[tuple[int, int]]:
    """The entries of `old` that `new` lacks. `rows` and `columns` say where each of its own now is, or -1."""
    row, column = old.nonzero()
    kept = (rows[row] >= 0) & (columns[column] >= 0) & (new is not None)
    if new is not None and kept.any():
        kept[kept] = new[rows[row[kept]], columns[column[kept]]] != 0
    return zip(row[~kept].tolist(), column[~kept].tolist(), strict=True)


def _people_gone(context: Context, run: RunRecord) -> Losses:
    """Without the model, the run's own leads still tell who was there."""
    leads = leads_of_run(context.store.read, run.id)
    named = {key: name for end in "ab" for key, name in leads[[f"{end}_key", f"{end}_name"]].to_numpy()}
    present = entities_by_key(context.store, context.layout, named)
    return Losses.of({key: name for key, name in named.items() if key not in present})
