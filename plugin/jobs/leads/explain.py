"""`explain`: the score of any pair, term by term, with the recorded facts behind it."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from tiefinder.errors import InputError
from tiefinder.graph.browse.facts import fact_table
from tiefinder.graph.browse.lookup import Entity
from tiefinder.graph.results.runs import RunRecord, current_runs, stored_runs
from tiefinder.graph.results.verdicts import Verdict
from tiefinder.jobs.context import Context
from tiefinder.jobs.leads.account import Account, account_of
from tiefinder.jobs.leads.review import leads_of_pair, pair_to_explain
from tiefinder.jobs.leads.track_record import band_of
from tiefinder.jobs.score.fitted import Fitted
from tiefinder.jobs.score.freshness import GraphState
from tiefinder.jobs.score.model_files import kept_runs
from tiefinder.jobs.score.recall import Support, load_model, still_recorded
from tiefinder.jobs.score.same_person import Sameness
from tiefinder.loaders.vocabulary import kind_name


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
    # The account's facts, with roles, dates and places: first those that the reason names.
    facts: pd.DataFrame
    # How many of the leads with such a score were right on hidden ties, if the run measured any.
    band: dict[str, Any] | None
    verdict: Verdict | None
    # Why the run no longer matches the data, if it does not.
    out_of_date: str | None
    # As the desk and the report tell it.
    account: Account

    def as_dict(self) -> dict[str, Any]:
        people = {end: {"id": each.id, "name": each.name} for end, each in (("a", self.a), ("b", self.b))}
        found = {field.name: getattr(self, field.name) for field in fields(self)}
        return found | people | {"account": self.account.as_dict()}


def explain(context: Context, a: str, b: str, job: str | None = None) -> Explained:
    first, second = pair_to_explain(context, a, b, job)
    record = _choose_run(context, first, second, job)
    fitted = load_model(context, record)
    pair = np.array([_numbers(fitted, first, second, record)])
    found = fitted.ties.explain(*pair[0].tolist())
    sameness = Sameness.read(context, first.node)
    lead = fitted.describe(pair, np.array([found.score]), [found.why], sameness).iloc[0]
    state = GraphState(context)
    support = still_recorded(
        context, record, state.unseen_losses(record), Support.of(fitted, found), (first, second), lead["why"]
    )
    account = account_of(context, first, second, lead.to_dict()).with_terms(found.terms)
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
        facts=fact_table(account.facts),
        band=band_of(record.quality, found.score),
        verdict=context.verdicts().get(frozenset((first.key, second.key))),
        out_of_date=state.out_of_date(record),
        account=account,
    )


def with_terms(context: Context, account: Account, job: str) -> Account:
    """With the terms of its score, if this workspace still has the model."""
    try:
        record = _choose_run(context, account.a, account.b, job)
        fitted = load_model(context, record)
        return account.with_terms(fitted.ties.explain(*_numbers(fitted, account.a, account.b, record)).terms)
    except InputError:
        return account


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


def _numbers(fitted: Fitted, first: Entity, second: Entity, record: RunRecord) -> tuple[int, int]:
    relation = fitted.ties.target.membership
    return _number(fitted, None, first, record), _number(fitted, relation, second, record)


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
