"""`explain`: the score of any pair, term by term, with the recorded facts behind it."""

from dataclasses import dataclass, fields
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from tiefinder.errors import InputError
from tiefinder.graph.leads import facts_between
from tiefinder.graph.lookup import Entity, entities_by_key
from tiefinder.graph.runs import RunRecord, current_runs, stored_runs
from tiefinder.graph.verdicts import Verdict
from tiefinder.jobs.context import Context
from tiefinder.jobs.quality import band_of
from tiefinder.jobs.review import find_pair, leads_of_pair
from tiefinder.jobs.scoring.fitted import Fitted
from tiefinder.jobs.scoring.model_files import kept_runs
from tiefinder.loaders.vocabulary import kind_name

MOST_SHOWN = 12


@dataclass(frozen=True)
class Explained:
    a: Entity
    b: Entity
    job: str
    run: str
    kind: str
    score: float
    log_odds: float
    why: str
    # `term`, `detail` and `log_odds`, which add up to the score's log-odds.
    terms: pd.DataFrame
    shared_people: list[str]
    shared_groups: list[str]
    shared_attributes: list[str]
    # Chains of names from a to b, where they have nobody in common.
    paths: list[list[str]]
    # What is recorded now between them and what they share, with source and row.
    facts: pd.DataFrame
    # How many of the leads with such a score were right on hidden ties, if the run measured any.
    band: dict[str, Any] | None
    verdict: Verdict | None

    def as_dict(self) -> dict[str, Any]:
        people = {end: {"id": each.id, "name": each.name} for end, each in (("a", self.a), ("b", self.b))}
        return {field.name: getattr(self, field.name) for field in fields(self)} | people


def explain(context: Context, a: str, b: str, job: str | None = None) -> Explained:
    first, second = find_pair(context, a, b)
    record = _choose_run(context, first, second, job)
    fitted = _load(context.home.models / record.id, record.options["method"])
    relation = fitted.ties.target.membership
    pair = np.array([[_number(fitted, None, first, record), _number(fitted, relation, second, record)]])
    found = fitted.ties.explain(*pair[0].tolist())
    lead = fitted.describe(pair, np.array([found.score]), [found.why]).iloc[0]
    network, people = fitted.ties.network, fitted.keys_of(None)
    chains = [[first.key, people[at].as_py(), second.key] for at in found.shared_people[:MOST_SHOWN]]
    chains += [
        [first.key, fitted.keys_of(name)[at].as_py(), second.key]
        for name, at in found.shared_groups[:MOST_SHOWN]
    ]
    chains += [[people[at].as_py() for at in path] for path in found.paths]
    return Explained(
        first,
        second,
        job=record.job,
        run=record.id,
        kind=lead["kind"],
        score=float(found.score),
        log_odds=float(found.log_odds),
        why=lead["why"],
        terms=pd.DataFrame(
            [(term.name, term.detail, term.log_odds) for term in found.terms],
            columns=["term", "detail", "log_odds"],
        ),
        shared_people=[network.names[at] for at in found.shared_people],
        shared_groups=[network.groups[name].names[at] for name, at in found.shared_groups],
        shared_attributes=list(found.shared_attributes),
        paths=[[network.names[at] for at in path] for path in found.paths],
        facts=_facts(context, [[first.key, second.key], *chains]),
        band=band_of(record.quality, found.score),
        verdict=context.verdicts().get(frozenset((first.key, second.key))),
    )


@lru_cache(maxsize=4)
def _load(folder: Path, method: str) -> Fitted:
    return Fitted.load(folder, method)


def _choose_run(context: Context, first: Entity, second: Entity, job: str | None) -> RunRecord:
    """The run that made this pair a lead, or else the default job's, or else the latest."""
    kept = kept_runs(context.home.models)
    runs = {each.job: each for each in reversed(kept) if each.outcome == "previewed"}
    runs |= current_runs(stored_runs(context.store.read))
    if not runs:
        raise InputError("Nothing has been scored yet. Run `tiefinder score` first.")
    latest = sorted(runs, key=lambda name: (name == "any", runs[name].started), reverse=True)
    choices = [*leads_of_pair(context, first, second)["job"], *latest]
    choices = [
        name for name in choices if name in runs and (job is None or kind_name(name) == kind_name(job))
    ]
    if not choices:
        raise InputError(f"The job {job!r} has not been scored. Those that have: {', '.join(runs)}.")
    record = runs[choices[0]]
    if record.id not in {each.id for each in kept}:
        raise InputError(
            f"The model of run {record.id} is in the workspace that scored it, not in {context.home.folder}. "
            "Explain it there, or run `tiefinder score` here."
        )
    return record


def _number(fitted: Fitted, relation: str | None, entity: Entity, record: RunRecord) -> int:
    number = int(pc.index(fitted.keys_of(relation), entity.key).as_py())
    if number < 0:
        among = f"the groups of {relation}" if relation else "the people"
        raise InputError(
            f"{entity.name} is not among {among} that job {record.job} saw. "
            "Run `tiefinder score` again, or choose another job with --job."
        )
    return number


def _facts(context: Context, chains: list[list[str]]) -> pd.DataFrame:
    entities = entities_by_key(context.store, context.layout, {key for chain in chains for key in chain})
    steps = dict.fromkeys(
        step for chain in chains for step in pairwise(chain) if set(step) <= entities.keys()
    )
    return facts_between(
        context.store, context.layout, [(entities[x].node, entities[y].node) for x, y in steps]
    )
