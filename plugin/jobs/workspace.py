"""Everything that the command line does, as methods that return DataFrames.

Each job is imported when it is first used, so that a quick command does not wait for the model's libraries.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from tiefinder.deferred import pd
from tiefinder.errors import InputError
from tiefinder.graph.client.store import Store, is_driver
from tiefinder.graph.schema.layout import layout_of
from tiefinder.graph.setup import check_version
from tiefinder.jobs import database
from tiefinder.jobs.arguments import File, Flag, Number, Several, Text, checked
from tiefinder.jobs.context import Context
from tiefinder.jobs.home import Home, workspace_folder
from tiefinder.jobs.score.options import DEFAULTS, ScoreOptions
from tiefinder.loaders.options import ReadOptions
from tiefinder.settings import read_settings

if TYPE_CHECKING:
    from tiefinder.graph.results.identities import Identity
    from tiefinder.graph.results.runs import RunRecord
    from tiefinder.graph.results.verdicts import Verdict
    from tiefinder.jobs.connect.result import Connections
    from tiefinder.jobs.demo.job import Demo
    from tiefinder.jobs.erase.job import Erasure
    from tiefinder.jobs.leads.explain import Explained
    from tiefinder.jobs.reproduce.job import Reproduction
    from tiefinder.jobs.schedule.outcome import Round
    from tiefinder.jobs.schedule.status import Health
    from tiefinder.model.evaluation import Evaluation


Options = TypeVar("Options", ReadOptions, ScoreOptions)
# A file, or ids and names.
Among = File | Iterable[Any]


def _options(type_: type[Options], arguments: dict[str, Any]) -> Options:
    return type_(**{name: arguments[name] for name in type_.__struct_fields__})


class Workspace:
    """A folder for settings and models, and the Neo4j database that goes with it."""

    def __init__(self, path: File | None = None, driver: Any = None, *, local: bool = False) -> None:
        """`driver` is a `neo4j.Driver` or a `py2neo.Graph` of your own, which is used and never closed.

        Without one, a new workspace uses the server that NEO4J_URI names or, if that is unset or `local` is
        true, a local server that starts on demand.
        """
        is_folder = isinstance(path, str | os.PathLike | None) and "://" not in str(path)
        if not is_folder or not (driver is None or is_driver(driver) or hasattr(driver, "service")):
            raise InputError(
                "Workspace() takes a folder, then a neo4j.Driver or py2neo.Graph. "
                "A server's address goes in NEO4J_URI."
            )
        self.home = Home(workspace_folder(path), driver, local)
        self.store = Store(
            driver if is_driver(driver) else self.home.locate,
            read_settings(self.home.folder).server,
            self.home.server_has_left,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connection. The local server keeps running until `db_stop`."""
        self.store.close()

    def context(self, connect: bool = True) -> Context:
        """Read the settings as they are now, and check the server unless that is left to the first write."""
        settings = read_settings(self.home.folder)
        if connect:
            check_version(self.store)
            self.home.remember()
        return Context(self.home, self.store, settings, layout_of(settings))

    @checked
    def demo(self) -> Demo:
        """Load invented data into a new local workspace, match and score it, and check what is found."""
        from tiefinder.jobs.demo.job import run_demo

        return run_demo(self.home, self.ingest, self.match, self.score, self.runs_watched, self.leads)

    @checked
    def ingest(
        self,
        *paths: File | pd.DataFrame,
        source: Text | None = None,
        join: Flag = False,
        namespace: Text | None = None,
        snapshots: Flag = False,
        dry_run: Flag = False,
        format: Text | None = None,
        tie: Text | None = None,
        from_column: Text | None = None,
        to_column: Text | None = None,
        to_type: Text | None = None,
        time: Text | None = None,
        mapping: Text | None = None,
        sheet: Text | None = None,
        shape: Text | None = None,
        header: Text | None = None,
        date_order: Text | None = None,
        year_parts: Text | None = None,
        time_unit: Text | None = None,
        decimal: Text | None = None,
        encoding: Text | None = None,
        country: Text | None = None,
        watched: File | dict[Any, Any] | Several | None = None,
    ) -> pd.DataFrame:
        """Load files, folders or a DataFrame, and return counts by type.

        `watched` says whose ties they record in full: a file, ids and names, "all" or "none", or a dict
        that gives each path its own.
        """
        how = _options(ReadOptions, locals() | {"watched": None, "layouts": self.home.layouts})
        from tiefinder.jobs.ingest.command import load, preview
        from tiefinder.jobs.ingest.loads import Joining

        if dry_run:
            self.home.create()
            context = self.context(connect=False)
            return preview(context, paths, how, source, watched, Joining(join, namespace, snapshots))
        # A large first load has no need of the local server until it is imported.
        context = self.context(connect=self.home.local is None)
        return load(context, paths, how, source, Joining(join, namespace, snapshots), watched)

    @checked
    def sources(self) -> pd.DataFrame:
        from tiefinder.jobs.ingest.job import list_sources

        return list_sources(self.context())

    @checked
    def remove(self, name: Text) -> str:
        """Take out what only this source stated."""
        from tiefinder.jobs.ingest.job import remove

        return remove(self.context(), name)

    @checked
    def erase(self, person: Text, *, agree: Flag | Callable[..., bool] = False) -> Erasure:
        """Say what would go, and erase it if `agree` is true, or returns true when it is shown that."""
        from tiefinder.jobs.erase.job import erase

        return erase(self.context(), person, agree if callable(agree) else lambda _: bool(agree))

    @checked
    def lift_erasure(self, person: Text) -> None:
        from tiefinder.jobs.erase.job import lift_erasure

        lift_erasure(self.context(), person)

    @checked
    def match(
        self,
        *,
        against: File | None = None,
        merge_above: float | None = None,
        write: Flag = True,
        output: File | None = None,
    ) -> pd.DataFrame:
        """The pairs of records that may be one, best first, or the candidates for each entry of a list."""
        from tiefinder.jobs.exports.matches import match_and_write

        return match_and_write(self.context(), against, merge_above, write, output)

    @checked
    def connect(
        self,
        *subjects: Text,
        among: Among | None = None,
        from_date: Text | None = None,
        to_date: Text | None = None,
    ) -> Connections:
        """What is recorded around one subject, or joins several. What is only predicted is kept apart."""
        from tiefinder.jobs.connect.job import connect

        return connect(self.context(), subjects, among=among, from_date=from_date, to_date=to_date)

    @checked
    def project(self) -> pd.DataFrame:
        from tiefinder.jobs.project import project_ties

        return project_ties(self.context())

    @checked
    def score(
        self,
        *,
        write: Flag = True,
        pairs: File | pd.DataFrame | None = None,
        output: File | None = None,
        kind: Text | None = None,
        all_kinds: Flag = False,
        top: Number = DEFAULTS.top,
        limit: Number = DEFAULTS.limit,
        seed: Number = DEFAULTS.seed,
        method: Text = DEFAULTS.method,
        next: Text | None = None,
    ) -> pd.DataFrame:
        """Train, predict and publish, and return the leads. `attrs["runs"]` describes each job's run."""
        from tiefinder.jobs.exports.leads import score_and_write

        chosen = _options(ScoreOptions, locals())
        return score_and_write(self.context(), chosen, pairs, write, output)

    @checked
    def leads(
        self,
        *,
        person: Text | None = None,
        kind: Text | None = None,
        job: Text | None = None,
        limit: Number | None = None,
        among: Among | None = None,
        fold: Flag = False,
        output: File | None = None,
    ) -> pd.DataFrame:
        """The published leads, best first. With `fold`, pairs that rest on one guess are one row."""
        from tiefinder.jobs.exports.leads import list_and_write

        return list_and_write(
            self.context(), output, person=person, kind=kind, job=job, limit=limit, among=among, fold=fold
        )

    @checked
    def subgraph(
        self,
        *,
        person: Text | None = None,
        kind: Text | None = None,
        job: Text | None = None,
        among: Among | None = None,
        limit: Number | None = None,
        output: File | None = None,
    ) -> Any:
        """The leads as a py2neo `Subgraph`."""
        from tiefinder.jobs.exports.subgraph import as_subgraph

        return as_subgraph(
            self.context(),
            self.leads(person=person, kind=kind, job=job, among=among, limit=limit, output=output),
        )

    @checked
    def report(
        self,
        output: File,
        *,
        subjects: Text | list[Text] | tuple[Text, ...] | None = None,
        from_date: Text | None = None,
        to_date: Text | None = None,
        limit: Number = 20,
        title: Text | None = None,
        person: Text | None = None,
        kind: Text | None = None,
        job: Text | None = None,
        among: Among | None = None,
    ) -> pd.DataFrame:
        """Write one HTML file to hand over, and return its leads. It takes subjects as `connect` does."""
        from tiefinder.jobs.exports.report import report

        filters = {"person": person, "kind": kind, "job": job}
        return report(
            self.context(), Path(output), subjects, among, (from_date, to_date), limit, title, filters
        )

    @checked
    def audit(self, *, aliases: File | None = None) -> pd.DataFrame:
        """What would mislead the model. `attrs["aliases"]` is the alias table that was drafted, if any."""
        from tiefinder.jobs.audit.job import audit_and_draft

        return audit_and_draft(self.context(), Path(aliases) if aliases else None)

    @checked
    def init(self, *, label: Text | None = None, overwrite: Flag = False) -> dict[str, Any]:
        """Write a commented tiefinder.toml that maps the graph on the server, if there is one."""
        from tiefinder.jobs.existing.init import init

        return init(self.home, self.context, label, overwrite)

    @checked
    def clean(self, *, verdicts: Flag = False) -> dict[str, int]:
        """Take away what tiefinder added, and return how much. Sources stay, and verdicts unless asked."""
        from tiefinder.jobs.existing.clean import clean

        return clean(self.context(), verdicts)

    @checked
    def explain(self, a: Text, b: Text, *, job: Text | None = None) -> Explained:
        from tiefinder.jobs.leads.explain import explain

        return explain(self.context(), a, b, job)

    @checked
    def review(
        self,
        action: Text,
        a: Text | None = None,
        b: Text | None = None,
        *,
        note: Text = "",
        by: Text | None = None,
        step: Text | None = None,
    ) -> Verdict | Identity | None:
        """`action`: confirm, reject or unsure of a tie, same or different of two, mute of one, or undo."""
        from tiefinder.jobs.leads.judging import judge

        return judge(self.context(), action, a, b, note, by, step)

    @checked
    def verdicts(self) -> pd.DataFrame:
        from tiefinder.jobs.leads.judging import all_verdicts

        return all_verdicts(self.context())

    @checked
    def review_history(self, a: Text | None = None, b: Text | None = None) -> pd.DataFrame:
        """Replaced and undone verdicts, and notes that have none: all, one person's or one pair's."""
        from tiefinder.jobs.leads.judging import list_history

        return list_history(self.context(), a, b)

    @checked
    def query(
        self, cypher: Text, parameters: dict[str, Any] | None = None, *, write: Flag = False
    ) -> pd.DataFrame:
        from tiefinder.jobs.query import query_table

        return query_table(self.context(), cypher, parameters or {}, write)

    @checked
    def evaluate(
        self,
        *,
        kind: Text | None = None,
        folds: Number = 5,
        seed: Number = 0,
        after: Text | None = None,
        against: File | Number | None = None,
        next: Text | None = None,
        output: File | None = None,
    ) -> Evaluation:
        """How far to trust the leads: on hidden ties, those `after` a date, or `against` a snapshot."""
        from tiefinder.jobs.evaluate.command import evaluate_and_write

        return evaluate_and_write(self.context(), kind, folds, seed, after, against, next, output)

    @checked
    def reproduce(self, path: File, *, output: File | None = None, seed: Number = 0) -> Reproduction:
        """The experiments of both papers. It needs no database."""
        from tiefinder.jobs.reproduce.command import reproduce_and_note

        return reproduce_and_note(self.home, Path(path), output, seed)

    @checked
    def schedule(
        self,
        *,
        every: Text | None = None,
        cron: Text | None = None,
        timezone: Text | None = None,
        once: Flag = False,
        kind: Text | None = None,
        all_kinds: Flag = False,
        top: Number = DEFAULTS.top,
        limit: Number = DEFAULTS.limit,
        seed: Number = DEFAULTS.seed,
        method: Text = DEFAULTS.method,
        next: Text | None = None,
    ) -> Round:
        """Reload changed files and rescore: `once`, or until interrupted."""
        from tiefinder.jobs.schedule.job import schedule

        return schedule(self.context, _options(ScoreOptions, locals()), every, cron, timezone, once)

    @checked
    def runs(self, *, job: Text | None = None) -> pd.DataFrame:
        from tiefinder.jobs.runs.history import list_runs

        return list_runs(self.context(), job)

    @checked
    def runs_show(self, run: Text | None = None) -> RunRecord:
        from tiefinder.jobs.runs.history import find_run

        return find_run(self.context(), run)

    @checked
    def runs_watched(self, run: Text | None = None) -> pd.DataFrame:
        """Whose ties a run took to be recorded in full, and whether that was `stated` or worked out."""
        from tiefinder.jobs.runs.watched import list_watched

        return list_watched(self.context(), run)

    @checked
    def runs_diff(
        self, old: Text | None = None, new: Text | None = None, *, job: Text | None = None
    ) -> pd.DataFrame:
        from tiefinder.jobs.runs.history import diff_runs

        return diff_runs(self.context(), old, new, job)

    @checked
    def runs_status(self, *, max_age: Text = "24h", job: Text | None = None) -> Health:
        from tiefinder.jobs.schedule.status import health

        return health(self.context(), max_age, job)

    @checked
    def db_start(self) -> dict[str, Any]:
        return database.start(self.home)

    @checked
    def db_stop(self) -> bool:
        """Stop the local server, and return whether it was running."""
        self.close()
        return database.stop(self.home)

    @checked
    def db_status(self) -> dict[str, Any]:
        return database.status(self.home)

    @checked
    def db_backup(self, file: File, *, overwrite: Flag = False) -> None:
        from tiefinder.jobs.exports.backup import prepare_backup

        prepare_backup(self.home, self.context, Path(file), overwrite)
        self.close()
        database.backup(self.home, Path(file), overwrite)

    @checked
    def db_restore(self, file: File, *, overwrite: Flag = False) -> None:
        self.close()
        database.restore(self.home, Path(file), overwrite)
