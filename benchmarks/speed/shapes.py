"""Invented cases of several shapes. Each is given a folder and a number of people, and writes its files."""

from collections.abc import Callable
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from harness import Plan
from inputs import heavy_tailed, named, write_table, write_ties
from registry import OFFICERS, write_registry

Shape = Callable[[Path, int], list[Path]]
CALLS_A_PHONE = 50
YEAR = 365 * 86_400


def registry(folder: Path, people: int) -> list[Path]:
    return [write_registry(folder / "registry", Plan(folder, 1, people / OFFICERS))]


def call_log(folder: Path, people: int) -> list[Path]:
    """A year of calls. Pairs first speak at any time in it, and a few speak far more than the rest."""
    rng, pairs = np.random.default_rng(0), heavy_tailed(people, 5 * people)
    eagerness, first = rng.pareto(1.5, len(pairs)) + 0.2, rng.random(len(pairs)) * YEAR
    pair = rng.choice(len(pairs), CALLS_A_PHONE * people, p=eagerness / eagerness.sum())
    second = first[pair] + rng.random(len(pair)) * (YEAR - first[pair])
    ends, when = rng.permuted(pairs[pair], axis=1), pd.to_datetime(second, unit="s", origin="2024-01-01")
    columns = {
        "A Number": named(ends[:, 0] + 7_400_000_000, "+44"),
        "B Number": named(ends[:, 1] + 7_400_000_000, "+44"),
        "Date": when.strftime("%d/%m/%Y"),
        "Time": when.strftime("%H:%M:%S"),
        "Duration": rng.integers(0, 600, len(pair)),
        "Call Type": rng.choice(["Voice", "SMS"], len(pair)),
    }
    return [write_table(folder / "calls.csv", **columns)]


def hub(folder: Path, people: int) -> list[Path]:
    spokes = np.column_stack([np.full(people, people), np.arange(people)])
    return [write_ties(folder / "ties.csv", np.concatenate([spokes, heavy_tailed(people, 2 * people)]))]


def _cliques(folder: Path, people: int, size: int = 50) -> list[Path]:
    one = np.array(list(combinations(range(size), 2)))
    pairs = np.concatenate([one + start for start in range(0, people, size)])
    return [write_ties(folder / "ties.csv", pairs[np.random.default_rng(0).random(len(pairs)) < 0.9])]


def _wide(folder: Path, people: int) -> list[Path]:
    rng = np.random.default_rng(0)
    return _described(
        folder, people, {f"trait{at}": named(rng.integers(0, 20, people), "v") for at in range(100)}
    )


def _biographies(folder: Path, people: int) -> list[Path]:
    rng = np.random.default_rng(0)
    words = np.array(["".join(rng.choice(list("bdfgklmnprstvaeiou"), 7)) for _ in range(20_000)])
    texts = [" ".join(words[rng.zipf(1.2, 500) % len(words)]) for _ in range(people)]
    return _described(folder, people, {"biography": texts})


def _described(folder: Path, people: int, values: dict[str, object]) -> list[Path]:
    return [
        write_ties(folder / "ties.csv", heavy_tailed(people, 5 * people)),
        write_table(folder / "people.csv", id=named(np.arange(people)), **values),
    ]


CASES: dict[str, Shape] = {"registry": registry, "call log": call_log}
AWKWARD: dict[str, Shape] = {
    "one huge hub": hub,
    "dense cliques": _cliques,
    "small components": lambda folder, people: _cliques(folder, people, 4),
    "100 attributes": _wide,
    "500-word biographies": _biographies,
}
