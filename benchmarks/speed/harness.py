"""Servers, clocks and ratios for the speed benchmarks."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

import psutil

from tiefinder import Workspace
from tiefinder.graph.local.server import LocalServer

COMMAND = [sys.executable, "-c", "from tiefinder.cli import main; main()"]
DATA = Path(__file__).resolve().parents[3] / "shared" / "data"


@dataclass(frozen=True)
class Plan:
    scratch: Path
    repeats: int
    # 1 is the full size; less makes a quick trial.
    scale: float

    def sized(self, count: int) -> int:
        return int(count * self.scale)


@dataclass(frozen=True)
class Finished:
    seconds: float
    gigabytes: float


@contextmanager
def fresh_workspace(plan: Plan, plugins: Path | None = None, start: bool = True) -> Iterator[Workspace]:
    folder = Path(tempfile.mkdtemp(dir=plan.scratch))
    workspace = Workspace(folder, local=True)
    try:
        if start:
            LocalServer(folder / "neo4j", plugins=plugins).start()
            workspace.context()
        yield workspace
    finally:
        workspace.db_stop()
        shutil.rmtree(folder)


def empty(workspace: Workspace) -> None:
    """Delete all but tiefinder's schema and lock, leaving the server warm."""
    workspace.query("MATCH ()-[r]->() CALL (r) { DELETE r } IN TRANSACTIONS OF 50000 ROWS", write=True)
    workspace.query(
        "MATCH (n:!TiefinderSchema&!TiefinderLock) CALL (n) { DELETE n } IN TRANSACTIONS OF 50000 ROWS",
        write=True,
    )


def seconds(work: Callable[..., Any], *arguments: Any, **options: Any) -> float:
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def command(workspace: Workspace | None, *arguments: Any) -> Finished:
    """Run tiefinder as a user does."""
    return watched(
        [*COMMAND, *arguments], {"TIEFINDER_WORKSPACE": str(workspace.home.folder)} if workspace else {}
    )


def watched(program: Sequence[Any], settings: dict[str, str] | None = None) -> Finished:
    """Run it, and watch the peak memory of its process."""
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    variables |= settings or {}
    with tempfile.TemporaryFile("w+") as errors:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(
            list(map(str, program)), env=variables, stdout=subprocess.DEVNULL, stderr=errors
        )
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
                process.wait(0.02)
        elapsed = time.perf_counter() - start
        if process.returncode:
            errors.seek(0)
            raise RuntimeError(f"{program} failed: {errors.read()}")
    return Finished(elapsed, peak / 2**30)


def spread(values: Sequence[float], unit: str = "") -> str:
    """The median, and the least and greatest."""
    text = f"{median(values):.3g}{unit}"
    return text if len(values) == 1 else f"{text} ({min(values):.3g} to {max(values):.3g})"


def report(work: str, ours: Sequence[float], beside: str, theirs: Sequence[float], unit: str = " s") -> None:
    """One row of the table. Each ratio is of two figures taken one after the other."""
    ratios = [mine / other for mine, other in zip(ours, theirs, strict=True)]
    ratio = (
        spread([1 / each for each in ratios], "× as fast")
        if unit and median(ratios) < 1
        else spread(ratios, "×")
    )
    print(f"| {work} | {spread(ours, unit)} | {beside}: {spread(theirs, unit)} | {ratio} |", flush=True)


def report_alone(work: str, ours: Sequence[float], unit: str = " s") -> None:
    print(f"| {work} | {spread(ours, unit)} | | |", flush=True)
