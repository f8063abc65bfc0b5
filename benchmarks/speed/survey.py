"""Every command and `Workspace` method, at a usual size and at ten times that."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import desk
import numpy as np
from harness import (
    COMMAND,
    DATA,
    Plan,
    command,
    empty,
    fresh_workspace,
    report,
    report_alone,
    seconds,
    watched,
)
from inputs import distinct, heavy_tailed, invented_names, write_table, write_ties
from scipy.io import loadmat
from shapes import AWKWARD, CASES, Shape, hub

from tiefinder import Workspace
from tiefinder.settings import SETTINGS_FILE

USUAL_PEOPLE = 2_000
LISTED = 100
HEAVIEST = ("loaders ingest", "score", "evaluate", "leads --output .xlsx", "leads --output .gexf")


class Step(NamedTuple):
    name: str
    arguments: list[Any]
    method: Callable[[], object]


def step(name: str, method: Callable[..., object], *given: Any, **options: Any) -> Step:
    """The command takes the method's values: the options' after its name, which ends with their flag."""
    values = [each for each in options.values() if each is not True]
    words = [word for word in name.split() if not word.startswith(".")]
    return Step(name, [*words, *values, *given], partial(method, *given, **options))


def commands(plan: Plan) -> None:
    """Each door in turn gets a new workspace, so that neither finds the other's work done."""
    people = plan.sized(USUAL_PEOPLE)
    cases = {name: partial(_steps, plan, shape) for name, shape in CASES.items()}
    for name, steps in (cases | {"a graph of the user's own": _mapped_steps}).items():
        for door in ("command", "method"):
            times = []
            for size in (people, 10 * people):
                with fresh_workspace(plan) as workspace:
                    times.append(_timed(workspace, door, steps(workspace, size, door)))
            _report(f"as a {door}, {name}, {10 * people:,} people", *times)


def shapes(plan: Plan) -> None:
    """The heaviest commands, on graphs that are awkward for them."""
    people = plan.sized(USUAL_PEOPLE)
    with fresh_workspace(plan) as workspace:

        def times(shape: Shape, size: int) -> dict[str, float]:
            empty(workspace)
            steps = _steps(plan, shape, workspace, size, "command")
            heaviest = (each for each in steps if each.name in HEAVIEST)
            return _timed(workspace, "command", islice(heaviest, len(HEAVIEST)))

        times(hub, people)  # warms the server up
        for name, shape in AWKWARD.items():
            _report(f"{name}, {10 * people:,} people", times(shape, people), times(shape, 10 * people))


def exports(plan: Plan) -> None:
    matrix = loadmat(DATA / "link-prediction" / "arxiv.mat")["net"].tocoo()
    pairs = distinct(np.column_stack([matrix.row, matrix.col]), np.random.default_rng(0))
    scores, times = [], {suffix: [] for suffix in ("xlsx", "gexf", "graphml", "csv")}
    with fresh_workspace(plan) as workspace:
        workspace.ingest(write_ties(plan.scratch / "arxiv.csv", pairs))
        for _ in range(plan.repeats + 1):
            workspace.clean()
            scores.append(command(workspace, "score").seconds)
            for suffix, figures in times.items():
                figures.append(
                    command(workspace, "leads", "--output", plan.scratch / f"all.{suffix}").seconds
                )
        count = len(workspace.leads())
    for suffix, figures in times.items():
        report(f"All {count:,} leads of arxiv to {suffix}", figures[1:], "their score", scores[1:])


def demo(plan: Plan) -> None:
    """With Neo4j downloaded, but no kernel compiled."""
    times = []
    for _ in range(plan.repeats):
        folder = Path(tempfile.mkdtemp(dir=plan.scratch))
        arguments = [*COMMAND, "demo", "--workspace", folder / "demo"]
        try:
            times.append(watched(arguments, {"NUMBA_CACHE_DIR": str(folder / "kernels")}).seconds)
        finally:
            Workspace(folder / "demo").db_stop()
    report_alone("The first demo", times)


def _timed(workspace: Workspace, door: str, steps: Iterator[Step]) -> dict[str, float]:
    return {
        step.name: command(workspace, *step.arguments).seconds if door == "command" else seconds(step.method)
        for step in steps
    }


def _report(where: str, usual: dict[str, float], tenfold: dict[str, float]) -> None:
    for name in usual:
        report(f"{name}, {where}", [tenfold[name]], "a tenth", [usual[name]])


def _steps(plan: Plan, shape: Shape, workspace: Workspace, people: int, door: str) -> Iterator[Step]:
    """In an order in which each has something to work on. Each is run before the next is made."""
    folder = Path(tempfile.mkdtemp(dir=plan.scratch))

    files = shape(folder, people)
    yield step("loaders ingest", workspace.ingest, *files)
    yield step("project", workspace.project)
    yield step("score", workspace.score)
    leads = workspace.leads(limit=LISTED)
    (a, b), (c, d) = leads[["a_key", "b_key"]].iloc[[0, -1]].to_numpy()
    pairs = folder / "pairs.csv"
    leads[["a_id", "b_id"]].to_csv(pairs, index=False)
    listed = write_table(folder / "list.csv", name=leads["a_name"].drop_duplicates().tolist())
    yield step("leads", partial(workspace.leads, limit=20))
    yield step("explain", workspace.explain, a, b)
    for suffix in ("csv", "xlsx", "gexf"):
        yield step(f"leads --output .{suffix}", workspace.leads, output=folder / f"leads.{suffix}")
    yield step("report --output", workspace.report, output=folder / "report.html")
    yield step("evaluate", workspace.evaluate)
    yield step("score --no-write --pairs", partial(workspace.score, write=False), pairs=pairs)
    yield step("score --no-write --method paper", partial(workspace.score, write=False, method="paper"))
    yield step("match", workspace.match)
    yield step("match --against", workspace.match, against=listed)
    yield step("connect", workspace.connect, a, d)
    yield step("audit", workspace.audit)
    yield step("query", workspace.query, "MATCH (p:Person) RETURN p.name LIMIT 1000")
    yield step("loaders list", workspace.sources)
    yield step("review confirm", partial(workspace.review, "confirm"), a, b)
    yield step("review list", workspace.verdicts)
    yield step("review history", workspace.review_history)
    yield step("schedule --once", workspace.schedule, once=True)
    yield step("runs list", workspace.runs)
    yield step("runs show", workspace.runs_show)
    yield step("runs diff", workspace.runs_diff)
    yield step("runs status", workspace.runs_status)
    if door == "command":
        desk.time_requests(workspace, f"{shape.__name__}, {people:,} people", turns=5)
    else:
        yield step("subgraph", partial(workspace.subgraph, limit=LISTED))
    if shape is CASES["call log"]:
        yield step("score --next", workspace.score, next="30d")
    yield step("review same", partial(workspace.review, "same"), c, d)
    yield step("review undo", partial(workspace.review, "undo"), c, d)
    yield step("review mute", partial(workspace.review, "mute"), c)
    yield step("db status", workspace.db_status)
    yield step("db backup", workspace.db_backup, folder / "backup.zip")
    yield step("db restore --overwrite", workspace.db_restore, folder / "backup.zip", overwrite=True)
    yield step("db stop", workspace.db_stop)
    yield step("db start", workspace.db_start)
    yield step("erase --yes", workspace.erase, a, agree=True)
    yield step("clean", workspace.clean)
    yield step("loaders remove", workspace.remove, workspace.sources()["name"].iloc[-1])
    shutil.rmtree(folder)


def _mapped_steps(workspace: Workspace, people: int, door: str) -> Iterator[Step]:
    names, write = invented_names(people), partial(workspace.query, write=True)
    write("CREATE CONSTRAINT FOR (p:Customer) REQUIRE p.number IS UNIQUE")
    write(
        "UNWIND range(0, size($names) - 1) AS at CREATE (:Customer {number: at, name: $names[at]})",
        {"names": names.tolist()},
    )
    write(
        "UNWIND $pairs AS pair MATCH (a:Customer {number: pair[0]}), (b:Customer {number: pair[1]}) "
        "CREATE (a)-[:KNOWS]->(b)",
        {"pairs": heavy_tailed(people, 5 * people).tolist()},
    )
    yield step("init", workspace.init)
    settings = workspace.home.folder / SETTINGS_FILE
    settings.write_text(settings.read_text().replace("write = false", "write = true"))
    yield step("score", workspace.score)
    yield step("leads", partial(workspace.leads, limit=20))
    yield step("connect", workspace.connect, *names[:2])
    yield step("schedule --once", workspace.schedule, once=True)
    yield step("clean", workspace.clean)
