"""The part of a round that takes the lock: reload, match, pull, compare, and publish if need be."""

from contextlib import suppress
from datetime import UTC, datetime
from importlib.metadata import version

import msgspec

from tiefinder.errors import StoreError
from tiefinder.graph.client.lock import Lock
from tiefinder.graph.results.run_leads import leads_are_whole
from tiefinder.graph.results.runs import RunRecord, current_runs, new_run, prune_runs, save_run, stored_runs
from tiefinder.jobs.context import Context
from tiefinder.jobs.match.state import stale_state
from tiefinder.jobs.network.build import KeyedNetwork
from tiefinder.jobs.network.fingerprint import fingerprint
from tiefinder.jobs.network.targets import DEFAULT_JOB, kind_targets
from tiefinder.jobs.schedule.outcome import Round, cause_of
from tiefinder.jobs.schedule.reload import reload_changed
from tiefinder.jobs.score.checkpoints import Watch, recipe_now, recipe_of
from tiefinder.jobs.score.freshness import GraphState
from tiefinder.jobs.score.job import Timings, named_job, read_graph, score_graph, timed
from tiefinder.jobs.score.options import FORECAST_JOB, ScoreOptions
from tiefinder.jobs.score.same_person import Sameness

ALL_KINDS_JOB = "all kinds"


def rescore(context: Context, options: ScoreOptions) -> Round:
    watch = Watch(context, options)
    with context.locked("a scheduled round") as lock:
        job = ALL_KINDS_JOB if options.all_kinds else options.kind or DEFAULT_JOB
        record = new_run(FORECAST_JOB if options.next else job, version("tiefinder"))
        try:
            done, runs = _rescore(context, lock, options, record.seconds)
        except Exception as error:
            with suppress(StoreError):  # the log has it all the same
                _record_failure(context, lock, record, options, error)
            raise
    watch.end(lock, runs)
    return done


def _rescore(
    context: Context, lock: Lock, options: ScoreOptions, seconds: Timings
) -> tuple[Round, list[RunRecord]]:
    with timed(seconds, "reload"):
        reloaded = reload_changed(context, lock)
    _renew_matches(context, lock, seconds)
    graph = read_graph(context, lock, options, seconds)
    if runs := _standing_runs(context, graph, options):
        # They would be the same on the files as they are now, so they are not out of date.
        for run in runs:
            if (renewed := GraphState(context).stamp(run)) != run:
                save_run(lock.write, renewed)
        return Round("skipped", [run.id for run in runs], reloaded, compared=True), runs
    runs = [each.run for each in score_graph(context, lock, graph, options, seconds)]
    leads = sum(run.leads for run in runs)
    return Round("published", [run.id for run in runs], reloaded, compared=True, leads=leads), runs


def _renew_matches(context: Context, lock: Lock, seconds: Timings) -> None:
    """Only where `match` has been run."""
    if published := stale_state(context):
        from tiefinder.jobs.match.job import match_again

        with timed(seconds, "match"):
            match_again(context, lock, published)


def _standing_runs(context: Context, graph: KeyedNetwork, options: ScoreOptions) -> list[RunRecord]:
    """The published runs that scoring would only repeat. Empty unless that goes for every job."""
    digest, recipe = fingerprint(graph, Sameness.read(context).parts()), recipe_now(context, options)
    history = stored_runs(context.store.read)
    current = current_runs(history)
    alike = [run for run in history if run.fingerprint == digest and recipe_of(run) == recipe]
    jobs = set(kind_targets(graph)) if options.all_kinds else {named_job(graph, options)[0]}
    standing = [run for run in alike if run is current.get(run.job)]
    if jobs - {run.job for run in standing} - {run.job for run in alike if run.too_small}:
        return []
    return standing if all(leads_are_whole(context.store, context.layout, run) for run in standing) else []


def _record_failure(
    context: Context, lock: Lock, record: RunRecord, options: ScoreOptions, error: Exception
) -> None:
    """Unless the failure came within a run, which has recorded it."""
    newest = stored_runs(context.store.read)[:1]
    if any(run.started >= record.started and run.error == str(error) for run in newest):
        return
    record.outcome, record.error, record.finished = "failed", cause_of(error), datetime.now(UTC)
    record.options, record.settings = msgspec.to_builtins(options), msgspec.to_builtins(context.settings)
    record.sources = {name: source.digest for name, source in context.sources().items()}
    save_run(lock.write, record)
    prune_runs(lock.write, context.settings.runs.keep)
