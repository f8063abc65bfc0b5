"""`leads`: the published predictions, with the analyst's verdicts."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from tiefinder.deferred import np, pd
from tiefinder.errors import InputError
from tiefinder.graph.browse.lookup import find_entity
from tiefinder.graph.publish.guess import either_way, guessed_pairs
from tiefinder.graph.publish.lead_table import Leads, LeadTable, where
from tiefinder.graph.publish.leads import read_lead_table
from tiefinder.graph.results.runs import RunRecord, current_runs, stored_runs
from tiefinder.graph.results.verdicts import Pair, Verdict
from tiefinder.jobs.context import Context
from tiefinder.jobs.leads.guesses import fold_guesses
from tiefinder.jobs.leads.track_record import expectation
from tiefinder.jobs.runs.watched import taken_as_watched
from tiefinder.jobs.score.freshness import GraphState
from tiefinder.loaders.vocabulary import kind_name
from tiefinder.progress import notice

LEADING_COLUMNS = ["rank", "a_id", "a_name", "b_id", "b_name", "kind", "score", "why"]
KEY_COLUMNS = ["a_key", "b_key", "guess_key"]
DEEPER = 20
NOTHING_FOUND = "Nothing found: no unrecorded tie has enough evidence to be a lead."
CAUTION = "These are statistical leads to check, not findings."


def find_leads(context: Context, **filters: Any) -> pd.DataFrame:
    return lead_table(context, **filters).frame()


def listed_leads(context: Context, **filters: Any) -> LeadTable:
    """As a user asks for them, who is told what is out of date, and why there are none."""
    leads = lead_table(context, **filters)
    for warning in leads.attrs["out_of_date"]:
        notice(warning)
    if not len(leads):
        _explain_absence(context, filters.get("kind"), filters.get("job"))
    return leads


def lead_table(
    context: Context,
    *,
    person: str | None = None,
    kind: str | None = None,
    job: str | None = None,
    limit: int | None = None,
    among: str | Path | Iterable[str] | None = None,
    fold: bool = False,
    rejected: bool = False,
) -> LeadTable:
    """The best first. Unless `rejected` asks for them, none that is rejected or whose guess is settled.

    `attrs["out_of_date"]` has a sentence for each of the jobs whose run no longer matches the data, and
    `attrs["expected"]` says how many of these leads to expect right.
    """
    if limit is not None and limit < 1:
        raise InputError("--limit must be 1 or more.")
    node = None if person is None else find_entity(context.store, context.layout, person).node
    verdicts, runs = context.verdicts(), runs_of_job(current_runs(stored_runs(context.store.read)), job)
    state = GraphState(context)
    warnings = {name: text for name, run in runs.items() if (text := state.out_of_date(run))}
    read = partial(read_lead_table, context.store, context.layout, node=node, kind=kind, job=job)

    def listed(leads: LeadTable) -> LeadTable:
        leads = state.standing(leads, runs)
        leads = _judged(leads.assign(out_of_date=np.isin(leads["job"], list(warnings))), verdicts, rejected)
        if among is not None:
            from tiefinder.jobs.leads.people_list import keep_among

            leads = keep_among(context, leads, among)
        leads = fold_guesses(context.layout, leads, limit) if fold else leads
        return in_order(leads.take(np.arange(len(leads))[:limit]))

    needs_all = among is not None or any(map(state.unseen_losses, runs.values()))
    most = None if needs_all else limit and limit + 10 * len(verdicts)
    leads = read(limit=most)
    # A guess may have any number of pairs.
    if limit and len(leads) == most and (fold or verdicts) and any(leads["guess"]):
        leads = _with_whole_guesses(read, listed, len(leads), limit)
    else:
        leads = listed(leads)
    leads.attrs = {"out_of_date": list(warnings.values()), "expected": expectation(leads, runs.values())}
    return leads


def _with_whole_guesses(
    read: Callable[..., LeadTable], listed: Callable[[LeadTable], LeadTable], depth: int, limit: int
) -> LeadTable:
    """Read ever more of the best leads, and the other pairs of their guesses, until the list is certain."""
    while len(best := read(limit=(depth := depth * DEEPER))) == depth:
        floor = float(best["score"][-1])
        leads = listed(read(above=floor, guesses=either_way(best["guess_key"])))
        # A run that was published between the two reads has other guesses.
        if len(leads) == limit and leads["score"][-1] > floor and set(leads["run"]) <= set(best["run"]):
            return leads
    return listed(best)


def runs_of_job(runs: dict[str, RunRecord], job: str | None) -> dict[str, RunRecord]:
    return {name: run for name, run in runs.items() if not job or kind_name(name) == kind_name(job)}


def _judged(leads: LeadTable, verdicts: Mapping[Pair, Verdict], rejected: bool) -> LeadTable:
    """A pair without a verdict of its own has that of its guess."""
    own = [verdicts.get(frozenset(pair)) for pair in zip(leads["a_key"], leads["b_key"], strict=True)]
    guessed = [pair and verdicts.get(frozenset(pair)) for pair in guessed_pairs(leads)]
    found = [mine or other for mine, other in zip(own, guessed, strict=True)]
    leads = leads.assign(
        verdict=[each and each.verdict for each in found], note=[each and each.note for each in found]
    )
    follows = np.array([mine is None for mine in own], bool) & (leads["verdict"] == "confirmed")
    return leads if rejected else where(leads, (leads["verdict"] != "rejected") & ~follows)


def _explain_absence(context: Context, kind: str | None, job: str | None) -> None:
    """Say why no leads were found. A misspelt kind or job must not pass for a lack of them."""
    runs = current_runs(stored_runs(context.store.read))
    if not runs and context.settings.graph and not context.settings.graph.write:
        notice("`score` only previews until you set write = true under [graph] in tiefinder.toml.")
    kinds = {each for run in runs.values() for each in run.predicted}
    for option, given, known in (("job", job, set(runs)), ("kind", kind, kinds)):
        if given and known and kind_name(given) not in map(kind_name, known):
            raise InputError(
                f"No leads were published for the {option} {given!r}. There are: {', '.join(sorted(known))}."
            )


def in_order(leads: Leads) -> Leads:
    """What a reader wants first, and the internal keys last."""
    rest: list[str] = [name for name in leads if name not in (*LEADING_COLUMNS, *KEY_COLUMNS)]
    rest.sort(key=lambda name: name in ("guess", "ties"))
    return leads.filter([*LEADING_COLUMNS, *rest, *KEY_COLUMNS])


def why_none(context: Context, is_filtered: bool, person: str | None = None) -> str:
    """For an empty list. That nothing was found must not read as a fault, nor as proof of no tie."""
    runs = current_runs(stored_runs(context.store.read)).values()
    if not runs:
        return "There are no leads yet. They are made by `tiefinder score`."
    if person and (name := _name_if_watched(context, runs, person)):
        return (
            f"Nothing found: {name} is taken as watched, which means only that the record should already "
            "hold their ties. Leads are sought among the other people."
        )
    if not any(run.leads for run in runs):
        return f"{NOTHING_FOUND} That does not show that none is missing."
    if is_filtered:
        return "Nothing found: no leads match. That does not show that no tie is missing."
    return "No leads are left: all are settled or withdrawn. `tiefinder score` looks again."


def _name_if_watched(context: Context, runs: Iterable[RunRecord], person: str) -> str | None:
    entity = find_entity(context.store, context.layout, person)
    lists = (taken_as_watched(context, run, {entity.key}) for run in runs)
    return entity.name if any(people is not None and len(people) for people in lists) else None
