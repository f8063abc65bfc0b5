"""`leads`: the published predictions, with the analyst's verdicts."""

import pandas as pd

from tiefinder.errors import InputError
from tiefinder.graph.browse.lookup import find_entity
from tiefinder.graph.publish.leads import read_leads
from tiefinder.graph.results.runs import current_runs, stored_runs
from tiefinder.jobs.context import Context
from tiefinder.jobs.score.freshness import GraphState
from tiefinder.loaders.vocabulary import kind_name
from tiefinder.progress import notice

LEADING_COLUMNS = ["rank", "a_id", "a_name", "b_id", "b_name", "kind", "score", "why"]
CAUTION = "These are statistical leads to check, not findings."


def find_leads(
    context: Context,
    *,
    person: str | None = None,
    kind: str | None = None,
    job: str | None = None,
    limit: int | None = None,
    rejected: bool = False,
) -> pd.DataFrame:
    """The best first. A lead that was rejected since its run is left out, unless `rejected` asks for it.

    `attrs["out_of_date"]` has a sentence for each of the jobs whose run no longer matches the data.
    """
    if limit is not None and limit < 1:
        raise InputError("--limit must be 1 or more.")
    node = None if person is None else find_entity(context.store, context.layout, person).node
    verdicts, runs = context.verdicts(), current_runs(stored_runs(context.store.read))
    runs = {name: run for name, run in runs.items() if not job or kind_name(name) == kind_name(job)}
    state = GraphState(context)
    has_losses = any(map(state.unseen_losses, runs.values()))
    leads = read_leads(
        context.store,
        context.layout,
        node=node,
        kind=kind,
        job=job,
        limit=None if has_losses else limit and limit + 10 * len(verdicts),
    )
    leads = state.standing(leads, runs)
    warnings = {name: text for name, run in runs.items() if (text := state.out_of_date(run))}
    leads["out_of_date"] = leads["job"].isin(list(warnings))
    found = [verdicts.get(frozenset(pair)) for pair in zip(leads["a_key"], leads["b_key"], strict=True)]
    leads["verdict"] = pd.Series([each and each.verdict for each in found], dtype=object)
    leads["note"] = pd.Series([each and each.note for each in found], dtype=object)
    kept = leads if rejected else leads[leads["verdict"] != "rejected"]
    kept = in_order(kept.iloc[:limit].reset_index(drop=True))
    kept.attrs["out_of_date"] = list(warnings.values())
    return kept


def explain_absence(context: Context, kind: str | None, job: str | None) -> None:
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


def in_order(leads: pd.DataFrame) -> pd.DataFrame:
    """What a reader wants first, and the internal keys last."""
    rest = [name for name in leads if name not in (*LEADING_COLUMNS, "a_key", "b_key")]
    return leads[[*LEADING_COLUMNS, *rest, "a_key", "b_key"]]
