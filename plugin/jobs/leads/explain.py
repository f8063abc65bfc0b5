"""`explain`: the score of any pair, term by term, with the recorded facts behind it."""

from __future__ import annotations

from dataclasses import dataclass, fields
from importlib import import_module
from typing import Any

from tiefinder.deferred import pd
from tiefinder.errors import InputError
from tiefinder.graph.browse.facts import fact_table
from tiefinder.graph.browse.lookup import Entity
from tiefinder.graph.results.runs import RunRecord, current_runs, stored_runs
from tiefinder.graph.results.verdicts import Verdict
from tiefinder.jobs.context import Context
from tiefinder.jobs.leads.account import Account, account_of
from tiefinder.jobs.leads.review import pair_leads, pair_to_explain
from tiefinder.jobs.leads.track_record import band_of
from tiefinder.jobs.meanwhile import meanwhile
from tiefinder.jobs.score.freshness import GraphState
from tiefinder.jobs.score.model_files import kept_runs
from tiefinder.loaders.vocabulary import kind_name

# All that a pair's account takes from its lead.
_ACCOUNTED = ("kind", "score", "why", "same_person")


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
    # The model's libraries take as long to import as the graph does to answer, so the two go side by side.
    with meanwhile(_import_model):
        first, second = pair_to_explain(context, a, b, job)
        leads, state = pair_leads(context, first, second), GraphState(context)
        runs = _runs_to_try(context, leads, job)
        published = next((each for each in leads if each["run"] == runs[0].id), {})
        account = account_of(context, first, second, published) if published else None
        warnings = {each.id: state.out_of_date(each) for each in runs}
    from tiefinder.jobs.leads.rescoring import rescore

    record, found, lead, support = rescore(state, runs, first, second)
    if account is None or any(published[name] != lead[name] for name in _ACCOUNTED):
        account = account_of(context, first, second, lead | {"job": record.job})
    account = account.with_terms(found.terms)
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
        verdict=account.verdict,
        out_of_date=warnings[record.id],
        account=account,
    )


def with_terms(context: Context, account: Account, job: str) -> Account:
    """With the terms of its score, if this workspace still has the model."""
    from tiefinder.jobs.leads.rescoring import terms_of

    try:
        runs = _runs_to_try(context, pair_leads(context, account.a, account.b), job)
        return account.with_terms(terms_of(context, runs, account.a, account.b))
    except InputError:
        return account


def _import_model() -> None:
    import_module("tiefinder.jobs.leads.rescoring")
    import_module("tiefinder.model.sparse.threads").start_runtime()


def _runs_to_try(context: Context, leads: list[dict[str, Any]], job: str | None) -> list[RunRecord]:
    """First those that made a pair's `leads`, then the default job's, then the latest."""
    kept = kept_runs(context.home.models)
    runs = {each.job: each for each in reversed(kept) if each.outcome == "previewed"}
    runs |= current_runs(stored_runs(context.store.read))
    if not runs:
        raise InputError("Nothing has been scored yet. Run `tiefinder score` first.")
    latest = sorted(runs, key=lambda name: (name == "any", runs[name].started), reverse=True)
    names = dict.fromkeys([*(each["job"] for each in leads), *latest])
    choices = [name for name in names if name in runs and (job is None or kind_name(name) == kind_name(job))]
    if not choices:
        raise InputError(f"The job {job!r} has not been scored. Those that have: {', '.join(runs)}.")
    return [runs[name] for name in choices]
