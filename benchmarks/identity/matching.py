"""Running tiefinder and splink on a case, each as its user would, and marking what they find."""

import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from harness import Finished, command, empty, watched
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from benchmarks.identity.cases import Case, pairwise
from tiefinder import Workspace

THRESHOLDS = (0.5, 0.9, 0.99)


@dataclass(frozen=True)
class Found:
    # `a_id`, `b_id` and `score`, best first.
    pairs: pd.DataFrame
    cost: Finished


def by_tiefinder(workspace: Workspace, case: Case, folder: Path) -> Found:
    """The load is not timed. Starting, reading the graph, publishing and writing the file are."""
    empty(workspace)
    workspace.ingest(*_written(case.people, folder, "people"), *_written(case.ties, folder, "ties"))
    output = folder / "tiefinder.csv"
    return _found(command(workspace, "match", "--output", output), output)


def by_splink(setup: str, case: Case, folder: Path) -> Found:
    paths = _written(case.people, folder, "people")
    output = folder / "splink.csv"
    return _found(
        watched([sys.executable, Path(__file__).with_name("peer.py"), setup, output, *paths]), output
    )


def best_as_clusters(case: Case, pairs: pd.DataFrame) -> float:
    """The F1 if every chain of matches is one person, at whichever of THRESHOLDS turns out best."""
    ids, scores = case.truth.index, []
    for least in THRESHOLDS:
        ends = [ids.get_indexer(pairs.loc[pairs["score"] >= least, end]) for end in ("a_id", "b_id")]
        chains = coo_array((np.ones(len(ends[0])), ends), shape=(len(ids), len(ids)))
        people = pd.DataFrame({"taken": connected_components(chains)[1], "true": case.truth.to_numpy()})
        right, taken = (_pairs_within(people.value_counts(by)) for by in (["taken", "true"], ["taken"]))
        scores.append(2 * right / (taken + case.true_pairs))
    return max(scores)


def beside(case: Case, ours: Found, theirs: Found) -> dict[str, float]:
    return pairwise(case, ours.pairs) | {
        "splink's F1": pairwise(case, theirs.pairs)["F1"],
        "as best clusters": best_as_clusters(case, theirs.pairs),
        "seconds": ours.cost.seconds,
        "× splink's time": ours.cost.seconds / theirs.cost.seconds,
        "GB": ours.cost.gigabytes,
        "× splink's memory": ours.cost.gigabytes / theirs.cost.gigabytes,
    }


def changes_found(case: Case, pairs: pd.DataFrame) -> dict[str, int]:
    right, likely = case.are_right(pairs), pairs["score"].to_numpy() >= 0.5
    return {
        "among the best 20": right[:20].sum(),
        "scored .5 or more": (right & likely).sum(),
        "wrong, .5 or more": (~right & likely).sum(),
    }


def _pairs_within(sizes: pd.Series) -> int:
    return int((sizes * (sizes - 1) // 2).sum())


def _written(tables: dict[str, pd.DataFrame], folder: Path, what: str) -> list[Path]:
    paths = [folder / f"{source}-{what}.csv" for source in tables]
    for table, path in zip(tables.values(), paths, strict=True):
        table.to_csv(path, index=False)
    return paths


def _found(cost: Finished, output: Path) -> Found:
    pairs = pd.read_csv(output, usecols=["a_id", "b_id", "score"], dtype={"a_id": str, "b_id": str})
    output.unlink()
    # An id such as +45… is written behind a quote, lest a spreadsheet take it for a formula.
    pairs = pairs.assign(**{end: pairs[end].str.removeprefix("'") for end in ("a_id", "b_id")})
    return Found(pairs.sort_values("score", ascending=False, kind="stable", ignore_index=True), cost)
