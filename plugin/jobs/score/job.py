"""`score`: pull, train, predict and publish."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from importlib.metadata import version

import msgspec
import numpy as np
import pandas as pd

from tiefinder.errors import StoreError, TooLittleDataError
from tiefinder.graph.client.lock import Lock
from tiefinder.graph.publish.publish import publish
from tiefinder.graph.results.runs import (
    RunRecord,
    current_runs,
    mark_interrupted,
    new_run,
    prune_runs,
    save_run,
    stored_runs,
)
from tiefinder.jobs.context import Context
from tiefinder.jobs.match.state import stale_state
from tiefinder.jobs.meanwhile import meanwhile
from tiefinder.jobs.names.lists import full_forms
from tiefinder.jobs.network.build import KeyedNetwork, build_graph
from tiefinder.jobs.network.fingerprint import fingerprint
from tiefinder.jobs.network.pull import lock_if, pull_graph
from tiefinder.jobs.network.targets import (
    DEFAULT_JOB,
    EVENTS_AS_TIES,
    kind_targets,
    named_target,
    predicted_kinds,
)
from tiefinder.jobs.project import refresh
from tiefinder.jobs.score.checkpoints import Watch
from tiefinder.jobs.score.expected import with_expected
from tiefinder.jobs.score.fitted import Fitted, id_columns
from tiefinder.jobs.score.freshness import GraphState
from tiefinder.jobs.score.guesses import with_guesses
from tiefinder.jobs.score.model_files import old_models, remove_models, save_model
from tiefinder.jobs.score.options import FORECAST_JOB, ScoreOptions
from tiefinder.jobs.score.same_person import Sameness
from tiefinder.memory import require_memory
from tiefinder.model.network import Target
from tiefinder.model.ranking.search import Search
from tiefinder.model.sparse.threads import start_runtime
from tiefinder.progress import notice

Timings = dict[str, float]
# The matrices of time, for two states of the record at once.
FORECAST_BYTES_A_TIE = 520
# Leads beyond the limit, to take the place of those that are one person without a second search.
MOST_SPARE = 1_000


@dataclass(frozen=True)
class Scored:
    run: RunRecord
    leads: pd.DataFrame


def score(context: Context, options: ScoreOptions, write: bool = True) -> list[Scored]:
    """Run each job that the options ask for. Without `write`, or on a graph that forbids it, only preview."""
    seconds: Timings = {}
    with ExitStack() as held:
        # It ends before a fit imports more, as two threads can trip over a library that both import.
        with meanwhile(start_runtime, lambda: full_forms(True)):
            watch = Watch(context, options) if write and context.writable else None
            lock = held.enter_context(lock_if(context, write, "a scoring run"))
            graph = read_graph(context, lock, options, seconds)
        scored = score_graph(context, lock, graph, options, seconds)
    if watch and lock:
        watch.end(lock, [each.run for each in scored], is_all_done=stale_state(context) is None)
    return scored


def read_graph(context: Context, lock: Lock | None, options: ScoreOptions, seconds: Timings) -> KeyedNetwork:
    projected = lock is not None and context.layout.own
    if lock and projected:
        with timed(seconds, "project"):
            refresh(context, lock)
    with timed(seconds, "pull"):
        pulled, clock = pull_graph(context, projected), options.horizon.clock if options.horizon else None
        return build_graph(pulled, context.layout, context.settings.model, context.verdicts(), clock)


def named_job(graph: KeyedNetwork, options: ScoreOptions) -> tuple[str, Target]:
    job, target = named_target(graph, options.kind)
    return FORECAST_JOB if options.next else job, target


def fit(graph: KeyedNetwork, target: Target, options: ScoreOptions, search: Search | None = None) -> Fitted:
    if options.horizon is None:
        return Fitted.fit(graph, target, options.method, options.seed, search)
    from tiefinder.model.forecast.model import fit_forecast

    ties = sum(each.nnz for each in graph.network.ties.values()) // 2
    require_memory(FORECAST_BYTES_A_TIE * ties, f"A forecast on {ties:,} ties", "Score without --next")
    # Without any history, the forecast itself says what is lacking.
    length = options.horizon.on(history.in_snapshots) if (history := graph.network.history) else 0
    return Fitted.around(
        fit_forecast(graph.network, target, length, options.seed, search), graph, options.seed
    )


def score_graph(
    context: Context, lock: Lock | None, graph: KeyedNetwork, options: ScoreOptions, seconds: Timings
) -> list[Scored]:
    if lock:
        mark_interrupted(lock.write)
    if not options.all_kinds:
        return [_run(context, lock, graph, *named_job(graph, options), options, seconds)]
    scored = []
    for job, target in kind_targets(graph).items():
        try:
            scored.append(_run(context, lock, graph, job, target, options, seconds))
        except TooLittleDataError as error:
            notice(f"Skipped {job}: {error}")
    if not scored:
        raise TooLittleDataError("The graph is too small to learn from: no kind of tie has enough examples.")
    return scored


@contextmanager
def timed(seconds: Timings, step: str) -> Iterator[None]:
    start = time.perf_counter()
    try:
        yield
    finally:
        seconds[step] = round(time.perf_counter() - start, 3)


def _run(
    context: Context,
    lock: Lock | None,
    graph: KeyedNetwork,
    job: str,
    target: Target,
    options: ScoreOptions,
    seconds: Timings,
) -> Scored:
    sameness = Sameness.read(context)
    record = _start(context, graph, job, target, options, seconds)
    record.fingerprint = fingerprint(graph, sameness.parts())
    notice(f"Job {job} predicts {', '.join(record.predicted)} among {record.people:,} people.")
    with _recorded(context, lock, record):
        barred = _barred(graph, job, target)
        most = options.limit + len(barred) + min(options.limit, MOST_SPARE)
        search = Search(options.top, most)
        with timed(record.seconds, "train"):
            fitted = fit(graph, target, options, search)
        with timed(record.seconds, "predict"):
            leads = _leads(graph, fitted, search, most, barred, sameness, options)
        record.leads, record.quality = (
            len(leads),
            with_expected(fitted.ties.quality, leads, options.method),
        )
        if "recording" in record.quality and not all(
            graph.network.groups[key].kind for key in target.derived
        ):
            record.quality["recording"] += f" {EVENTS_AS_TIES}"
        record.outcome, record.finished = "published" if lock else "previewed", datetime.now(UTC)
        context.home.create()
        save_model(context.home.models, record, fitted)
        if lock:
            with timed(record.seconds, "publish"):
                publish(lock, context.layout, record, leads)
    ids = id_columns(context.layout, leads)
    return Scored(record, leads.drop(columns=["start", "end"]).assign(job=job, run=record.id, **ids))


def _start(
    context: Context, graph: KeyedNetwork, job: str, target: Target, options: ScoreOptions, seconds: Timings
) -> RunRecord:
    return msgspec.structs.replace(
        GraphState(context).stamp(new_run(job, version("tiefinder"))),
        predicted=predicted_kinds(graph.network, target),
        used=graph.choice.used,
        screened=graph.choice.screened,
        left_out=list(graph.choice.left_out),
        why_left_out=graph.choice.left_out,
        people=graph.network.size,
        options=msgspec.to_builtins(options),
        settings=msgspec.to_builtins(context.settings),
        seconds=dict(seconds),
    )


@contextmanager
def _recorded(context: Context, lock: Lock | None, record: RunRecord) -> Iterator[None]:
    """Keep the run's history and the stored models in step with how it ends."""
    if lock is None:
        yield
        remove_models(old_models(context.home.models, None))
        return
    # Runs are ordered by their start, and the last one may have come from a host whose clock is ahead.
    for last in stored_runs(context.store.read)[:1]:
        record.started = max(record.started, last.started + timedelta(milliseconds=1))
    save_run(lock.write, record)
    try:
        yield
    except Exception as error:
        record.outcome, record.error = "failed", str(error)
        record.too_small = isinstance(error, TooLittleDataError)
        raise
    except BaseException:
        record.outcome = "interrupted"
        raise
    finally:
        with suppress(StoreError):  # the next run marks this one as interrupted, and tidies up
            _close(context, lock, record)


def _close(context: Context, lock: Lock, record: RunRecord) -> None:
    # A commit may have landed although its answer was lost; the database knows.
    lock.settle()
    published = {run.id for run in current_runs(stored_runs(context.store.read)).values()}
    if record.id in published:
        record.outcome, record.error = "published", None
    record.finished = datetime.now(UTC)
    # Chosen before a write that proves the lock held, so a paused run never removes a later one's model.
    old = old_models(context.home.models, published)
    save_run(lock.write, record)
    remove_models(old)
    prune_runs(lock.write, context.settings.runs.keep)


def _barred(graph: KeyedNetwork, job: str, target: Target) -> set[frozenset[str]]:
    """The keys of pairs that are no leads, though the model may take them for open."""
    people, others = graph.people, graph.others if target.membership else graph.people
    pairs = np.column_stack([people.positions(graph.hostile[:, 0]), others.positions(graph.hostile[:, 1])])
    barred = {frozenset((people.keys[a], others.keys[b])) for a, b in pairs[pairs[:, 1] >= 0].tolist()}
    # The model knows rejected pairs of people, but not memberships. And any confirmed tie answers these jobs.
    settled = {"rejected": target.membership is not None, "confirmed": job in (DEFAULT_JOB, FORECAST_JOB)}
    return barred | {pair for pair, each in graph.verdicts.items() if settled.get(each.verdict)}


def _leads(
    graph: KeyedNetwork,
    fitted: Fitted,
    search: Search,
    most: int,
    barred: set[frozenset[str]],
    sameness: Sameness,
    options: ScoreOptions,
) -> pd.DataFrame:
    """`search` is for the best `most`."""
    relation = fitted.ties.target.membership
    pairs, scores, reasons = fitted.ties.leads_with_reasons(search)
    ends = graph.others.nodes[graph.columns[relation]] if relation else graph.people.nodes
    leads = fitted.describe(pairs, scores, reasons, sameness).assign(
        start=graph.people.nodes[pairs[:, 0]], end=ends[pairs[:, 1]]
    )
    matched, by_name = sameness.likely(leads)
    kept = ~matched & ~by_name
    if len(pairs) == most and kept.sum() < options.limit + len(barred):
        return _leads(graph, fitted, Search(options.top, 2 * most), 2 * most, barred, sameness, options)
    if count := (by_name & (kept.cumsum() < options.limit)).sum():
        notice(
            f"Pairs left out because their names may be one person's: {count:,}. "
            "Run `tiefinder match` to find out who is who."
        )
    leads = with_guesses(graph, fitted.ties.target, pairs[kept], leads[kept].reset_index(drop=True))
    if barred:
        keys = zip(leads["a_key"], leads["b_key"], strict=True)
        leads = leads.loc[[frozenset(pair) not in barred for pair in keys]]
    leads = leads.head(options.limit).reset_index(drop=True)
    return leads.assign(rank=np.arange(1, len(leads) + 1))
