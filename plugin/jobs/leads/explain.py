"""`explain`: the score of any pair, term by term, with the recorded facts behind it."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from tiefinder.errors import InputError
from tiefinder.graph.browse.facts import fact_table
from tiefinder.graph.browse.lookup import Entity, entities_by_key
from tiefinder.graph.results.runs import RunRecord, current_runs, stored_runs
from tiefinder.graph.results.verdicts import Verdict
from tiefinder.jobs.context import Context
from tiefinder.jobs.leads.review import leads_of_pair, pair_to_explain
from tiefinder.jobs.leads.track_record import band_of
from tiefinder.jobs.score.fitted import Fitted
from tiefinder.jobs.score.freshness import GraphState
from tiefinder.jobs.score.model_files import kept_runs
from tiefinder.jobs.score.recall import Support, load_model, still_recorded
from tiefinder.jobs.score.same_person import Sameness
from tiefinder.loaders.vocabulary import kind_name
from tiefinder.model.explain.shared_evidence import named_chains
from tiefinder.model.sparse import matrices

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
    # Chains of names from a to b: through linked groups, and through people where they have nobody in common.
    paths: list[list[str]]
    # What is recorded now between them and what they share, with roles, dates and places.
    facts: pd.DataFrame
    # How many of the leads with such a score were right on hidden ties, if the run measured any.
    band: dict[str, Any] | None
    verdict: Verdict | None
    # Why the run no longer matches the data, if it does not.
    out_of_date: str | None

    def as_dict(self) -> dict[str, Any]:
        people = {end: {"id": each.id, "name": each.name} for end, each in (("a", self.a), ("b", self.b))}
        return {field.name: getattr(self, field.name) for field in fields(self)} | people


def explain(context: Context, a: str, b: str, job: str | None = None) -> Explained:
    first, second = pair_to_explain(context, a, b, job)
    record = _choose_run(context, first, second, job)
    fitted = load_model(context, record)
    relation = fitted.ties.target.membership
    pair = np.array([[_number(fitted, None, first, record), _number(fitted, relation, second, record)]])
    found = fitted.ties.explain(*pair[0].tolist())
    sameness = Sameness.read(context, first.node)
    lead = fitted.describe(pair, np.array([found.score]), [found.why], sameness).iloc[0]
    state = GraphState(context)
    support = still_recorded(
        context, record, state.unseen_losses(record), Support.of(fitted, found), (first, second), lead["why"]
    )
    shared = [*list(support.people)[:MOST_SHOWN], *list(support.groups)[:MOST_SHOWN]]
    between = [*_named_chains(fitted, *pair[0].tolist()), *([key] for key in shared)]
    # The chains through links come first, as a report shows only so many facts.
    paths, linked = [*map(list, support.paths)], len(found.linked)
    chains = [*paths[:linked], *([first.key, *keys, second.key] for keys in between), *paths[linked:]]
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
        shared_people=list(support.people.values()),
        shared_groups=list(support.groups.values()),
        shared_attributes=support.attributes,
        paths=[list(path.values()) for path in support.paths],
        facts=_facts(context, [[first.key, second.key], *chains, *_by_events(fitted, chains)]),
        band=band_of(record.quality, found.score),
        verdict=context.verdicts().get(frozenset((first.key, second.key))),
        out_of_date=state.out_of_date(record),
    )


def _choose_run(context: Context, first: Entity, second: Entity, job: str | None) -> RunRecord:
    """The first that can score the pair: one that made it a lead, the default job's, or the latest."""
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
    fitting = (name for name in choices if _has_pair(load_model(context, runs[name]), second))
    return runs[next(fitting, choices[0])]


def _has_pair(fitted: Fitted, second: Entity) -> bool:
    return bool(pc.index(fitted.keys_of(fitted.ties.target.membership), second.key).as_py() >= 0)


def _number(fitted: Fitted, relation: str | None, entity: Entity, record: RunRecord) -> int:
    number = int(pc.index(fitted.keys_of(relation), entity.key).as_py())
    if number < 0:
        among = f"the groups of {relation}" if relation else "the people"
        raise InputError(
            f"{entity.name} is not among {among} that job {record.job} saw. "
            + (
                "Run `tiefinder score` again, or choose another job with --job."
                if entity.is_person
                else "Score memberships with `tiefinder score --kind MEMBER_OF`, or the relation that it has."
            )
        )
    return number


def _named_chains(fitted: Fitted, a: int, b: int) -> list[list[str]]:
    model = fitted.ties
    chains = named_chains(model.evidence, model.network, model.target, a, b + model.evidence.ends[0])
    return [[fitted.keys_of(relation)[number].as_py() for relation, number in chain] for chain in chains]


def _by_events(fitted: Fitted, chains: list[list[str]]) -> Iterator[list[str]]:
    """The graph holds no tie for those who shared an event, so each such step is shown by one event."""
    groups, people = fitted.ties.network.groups, fitted.keys_of(None)
    for relation in (each for each in fitted.ties.target.derived if not groups[each].kind):
        members, events = groups[relation].members, fitted.keys_of(relation)
        for x, y in dict.fromkeys(step for chain in chains for step in pairwise(chain)):
            if min(ends := [pc.index(people, key).as_py() for key in (x, y)]) >= 0:
                shared = np.intersect1d(matrices.row_of(members, ends[0]), matrices.row_of(members, ends[1]))
                yield from ([x, events[at].as_py(), y] for at in shared[:1].tolist())


def _facts(context: Context, chains: list[list[str]]) -> pd.DataFrame:
    entities = entities_by_key(context.store, context.layout, {key for chain in chains for key in chain})
    steps = dict.fromkeys(
        step for chain in chains for step in pairwise(chain) if set(step) <= entities.keys()
    )
    pairs = [(entities[x].node, entities[y].node) for x, y in steps]
    return fact_table(context.store, context.layout, pairs)
