"""`runs list`, `show` and `diff`."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import pandas as pd

from tiefinder.errors import InputError
from tiefinder.graph.browse.lookup import Entity, entities_by_key
from tiefinder.graph.results.runs import RunRecord, leads_of_run, stored_runs
from tiefinder.jobs.context import Context
from tiefinder.jobs.runs.confirmation import now_judged, now_recorded
from tiefinder.jobs.score.freshness import out_of_date
from tiefinder.jobs.score.options import FORECAST_JOB
from tiefinder.loaders.vocabulary import kind_name

CHANGES = ["confirmed", "rejected", "new", "gone", "risen", "fallen"]
DIFF_COLUMNS = [
    "change",
    "a_name",
    "b_name",
    "kind",
    "old_score",
    "new_score",
    "old_rank",
    "new_rank",
    "a_key",
    "b_key",
]
# Ranks shift whenever one lead comes or goes, so it is the score that rises or falls.
SMALLEST_MOVE = 0.01


def list_runs(context: Context, job: str | None = None) -> pd.DataFrame:
    """The newest first."""
    columns = ["id", "job", "outcome", "started", "seconds", "people", "leads", "error"]
    runs = runs_of(context, job)
    stale = out_of_date(context)
    rows = [
        {name: getattr(run, name) for name in columns}
        | {"seconds": round(sum(run.seconds.values()), 3), "out_of_date": stale.get(run.id)}
        for run in runs
    ]
    return pd.DataFrame(rows, columns=[*columns, "out_of_date"])


def runs_of(context: Context, job: str | None) -> list[RunRecord]:
    return [run for run in stored_runs(context.store.read) if not job or kind_name(run.job) == kind_name(job)]


def find_run(context: Context, id_: str | None = None) -> RunRecord:
    """By its id, or by a start or end that only one id has. Without an id, the newest."""
    runs = stored_runs(context.store.read)
    if not runs:
        raise InputError("There are no runs yet. Make one with `tiefinder score`.")
    if id_ is None:
        return runs[0]
    matches = [run for run in runs if run.id.startswith(id_) or run.id.endswith(id_)]
    if len(matches) != 1:
        cause = "fits several runs" if matches else "is not a run that the history keeps"
        raise InputError(f"{id_!r} {cause}. See their ids with `tiefinder runs list`.")
    return matches[0]


def diff_runs(
    context: Context, old: str | None = None, new: str | None = None, job: str | None = None
) -> pd.DataFrame:
    """The leads that differ between two runs, by default a job's last two.

    `attrs` names the runs, and for job `next` says how its `forecasts` up to the later one turned out.
    """
    comparison = Comparison(context, old, new, job)
    changes, before, after = comparison.changes(context), comparison.before, comparison.after
    stale = out_of_date(context).get(after.id)
    changes.attrs = {"old": before.id, "new": after.id, "job": after.job, "out_of_date": stale}
    if after.job == FORECAST_JOB:
        from tiefinder.jobs.runs.forecasts import outcomes

        runs = [run for run in runs_of(context, after.job) if run.outcome == "published"]
        earlier = [run for run in runs if run.started <= after.started]
        changes.attrs["forecasts"] = outcomes(context, earlier, partial(comparison.leads_of, context))
    return changes


class Comparison:
    """Two runs' leads, each looked up in the graph. That is slow, and holds while only verdicts change."""

    def __init__(self, context: Context, old: str | None, new: str | None, job: str | None) -> None:
        self.before, self.after = _compared(context, old, new, job)
        self._aliases, self._present = context.aliases(), dict[str, Entity]()
        earlier, later = self.leads_of(context, self.before), self.leads_of(context, self.after)
        leads = pd.concat([later, earlier[~earlier.index.isin(later.index)]])
        for age, side in (("old", earlier), ("new", later)):
            leads[f"{age}_score"] = side["score"].astype(float)
            leads[f"{age}_rank"] = side["rank"].astype("Int64")
        self._leads = leads.reset_index(drop=True)
        self._recorded = now_recorded(context, self.after, leads, self._present)

    def changes(self, context: Context) -> pd.DataFrame:
        judged = now_judged(context, self.after, self._leads)
        return _changes(self._leads, self._recorded | (judged == "confirmed"), judged == "rejected")

    def leads_of(self, context: Context, run: RunRecord) -> pd.DataFrame:
        aliases, present, found = self._aliases, self._present, leads_of_run(context.store.read, run.id)
        keys = {aliases.get(key, key) for end in ("a_key", "b_key") for key in found[end].unique().tolist()}
        present.update(entities_by_key(context.store, context.layout, keys - present.keys()))
        return _by_pair(_of_present_people(found, aliases, present), aliases, present)


def _compared(
    context: Context, old: str | None, new: str | None, job: str | None
) -> tuple[RunRecord, RunRecord]:
    before, after = (_published(context, id_) if id_ else None for id_ in (old, new))
    named = after or before
    published = [
        run for run in runs_of(context, job or (named.job if named else None)) if run.outcome == "published"
    ]
    if not published:
        raise InputError(
            f"No run{f' of job {job}' if job else ''} has been published. See `tiefinder runs list`."
        )
    after = after or published[0]
    before = before or next(
        (run for run in published if run.job == after.job and run.started < after.started), None
    )
    # One forecast alone can be held against what came since.
    before = before or (after if after.job == FORECAST_JOB else None)
    if before is None:
        raise InputError(f"Job {after.job} has no published run before {after.id} to compare it with.")
    if before.job != after.job:
        raise InputError(
            f"These runs belong to different jobs, {before.job} and {after.job}. Name two of one job."
        )
    return before, after


def _published(context: Context, id_: str) -> RunRecord:
    run = find_run(context, id_)
    if run.outcome != "published":
        raise InputError(f"Run {run.id} is marked {run.outcome}, so it has no leads to compare.")
    return run


def _of_present_people(
    leads: pd.DataFrame, aliases: Mapping[str, str], now: Mapping[str, Entity]
) -> pd.DataFrame:
    """Without the leads of anyone who has been removed, or whose key has passed to someone else."""
    named = {
        end
        for side in "ab"
        for end in zip(leads[f"{side}_key"].tolist(), leads[f"{side}_name"].tolist(), strict=True)
    }
    gone = {key for key, _ in named if aliases.get(key, key) not in now}
    renamed = {key: name for key, name in named if key in now and name not in (now[key].name, now[key].id)}
    if renamed := {key: name for key, name in renamed.items() if now[key].name != now[key].id}:
        from tiefinder.jobs.names.spellings import likely_corrected

        mended = likely_corrected(list(renamed.values()), [now[key].name for key in renamed])
        gone.update(key for key, is_mended in zip(renamed, mended, strict=True) if not is_mended)
    return leads[~(leads["a_key"].isin(gone) | leads["b_key"].isin(gone))]


def _by_pair(leads: pd.DataFrame, aliases: Mapping[str, str], now: Mapping[str, Entity]) -> pd.DataFrame:
    """With today's keys. Where merged people make two leads one, the better stands for both.

    A pair is numbered by its ends' places in `now`, which only grows. Numbers align far faster than texts.
    """
    keys = {end: [aliases.get(key, key) for key in leads[end].tolist()] for end in ("a_key", "b_key")}
    places = {key: place for place, key in enumerate(now)}
    a, b = (np.array([places[key] for key in end], np.int64) for end in keys.values())
    pairs = np.minimum(a, b) << 32 | np.maximum(a, b)
    leads = leads.assign(**{end: np.array(each, object) for end, each in keys.items()})
    leads = leads.set_axis(pairs).sort_values("rank")
    return leads[~leads.index.duplicated()]


def _changes(leads: pd.DataFrame, confirmed: np.ndarray, rejected: np.ndarray) -> pd.DataFrame:
    """By sort of change, and within each the best or the furthest moved first."""
    move = leads["new_score"] - leads["old_score"]
    tests = [
        confirmed,
        rejected,
        leads["old_score"].isna(),
        leads["new_score"].isna(),
        move >= SMALLEST_MOVE,
        move <= -SMALLEST_MOVE,
    ]
    leads = leads.assign(
        sort=np.select(tests, range(len(CHANGES)), -1),
        size=move.abs().where(~(confirmed | rejected)).fillna(leads["score"]),
    )
    changed = leads[leads["sort"] >= 0].sort_values(["sort", "size", "rank"], ascending=[True, False, True])
    return changed.assign(change=np.array(CHANGES)[changed["sort"]])[DIFF_COLUMNS].reset_index(drop=True)
