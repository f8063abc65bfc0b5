"""Ties that come later: precision among the best 100 pairs, for `score --next` and three simpler methods.

    python benchmarks/gaps/later.py [--data FOLDER]

Pairs are put in the order of their first contact. A method knows every contact up to the moment when 60, 70,
80 or 90% of them have met, and is tested on the next tenth. The forecast is told how long that tenth takes.
"""

import argparse
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from tiefinder.model.evaluation.methods import resource_allocation
from tiefinder.model.forecast.model import fit_forecast
from tiefinder.model.network import History, Network, Occurrences, Target
from tiefinder.model.sparse import matrices
from tiefinder.model.tie_model import TieModel

TARGET = Target(kinds=("KNOWS",))
KNOWN_SHARES, BEST = (0.6, 0.7, 0.8, 0.9), 100
# Name: its files, and their columns of sender, receiver and time.
RECORDS = {
    "Manufacturing e-mail": (["timed/out.radoslaw_email"], [0, 1, 3]),
    "Enron": (["timed/enron.csv"], ["sender", "recipient", "time"]),
    "Bitcoin Alpha": (["timed/out.soc-sign-bitcoinalpha"], [0, 1, 3]),
    "CollegeMsg": (["collegemsg/CollegeMsg.txt"], ["src", "dst", "time"]),
    "EU core": (["timed/eu-core-first-contacts.txt"], [0, 1, 3]),
    "Copenhagen calls and messages": (["copenhagen/calls.csv", "copenhagen/sms.csv"], [1, 2, 0]),
}


class Cut(NamedTuple):
    name: str
    # Only those who have had a contact.
    past: Network
    # (m, 2): the pairs of them who first met within the horizon, in seconds.
    came: np.ndarray
    horizon: float


def cases(data: Path) -> Iterator[tuple[str, Network, np.ndarray]]:
    """Four for each name: the past, and the pairs that came next."""
    return ((cut.name, cut.past, cut.came) for cut in cuts(data))


def figures(data: Path, names: Collection[str] = tuple(RECORDS)) -> pd.DataFrame:
    """A row for each network, of means over its cuts. The sum of scores is per lead, as precision is."""
    rows = pd.DataFrame([{"network": cut.name} | _measured(cut) for cut in cuts(data, names)])
    return rows.groupby("network", sort=False).mean()


def cuts(data: Path, names: Collection[str] = tuple(RECORDS)) -> Iterator[Cut]:
    for name in names:
        pairs, times = _contacts(data, *RECORDS[name])
        firsts = np.sort(np.unique(matrices.pair_keys(pairs), return_index=True)[1])
        for share in KNOWN_SHARES:
            now, end = (times[firsts[round(each * len(firsts)) - 1]] for each in (share, share + 0.1))
            people = np.unique(pairs[times <= now])
            came = pairs[firsts[(times[firsts] > now) & (times[firsts] <= end)]]
            came = matrices.distinct_pairs(np.searchsorted(people, came[np.isin(came, people).all(axis=1)]))
            past = _network(people, np.searchsorted(people, pairs[times <= now]), times[times <= now])
            yield Cut(name, past, came, end - now)


def _contacts(data: Path, files: list[str], columns: list) -> tuple[np.ndarray, np.ndarray]:
    """In order of time."""
    tables = []
    for file in files:
        named = file.endswith(".csv") or isinstance(columns[0], str)
        separator = "," if file.endswith(".csv") else r"\s+"
        table = pd.read_csv(data / file, sep=separator, comment="%", header=0 if named else None)
        table = table[columns] if isinstance(columns[0], str) else table.iloc[:, columns]
        tables.append(table.set_axis(["a", "b", "time"], axis=1))
    table = pd.concat(tables)
    if not pd.api.types.is_numeric_dtype(table["time"]):
        table["time"] = pd.to_datetime(table["time"]).to_numpy("datetime64[s]").astype(np.int64)
    table = table[table["a"] != table["b"]].sort_values("time", kind="stable")
    return table[["a", "b"]].to_numpy(np.int64), table["time"].to_numpy(float)


def _network(people: np.ndarray, pairs: np.ndarray, times: np.ndarray) -> Network:
    """As `score` would pull it: with each tie's number of contacts, and its last time."""
    shape, both_ways = (len(people),) * 2, np.concatenate([pairs, pairs[:, ::-1]])
    last = pd.Series(np.tile(times - times[0] + 1, 2)).groupby(list(both_ways.T)).max()
    return Network(
        [str(person) for person in people],
        {"KNOWS": matrices.compact(matrices.counts(*both_ways.T, shape))},
        times=matrices.compact(csr_array((last.to_numpy(), tuple(np.array([*last.index]).T)), shape)),
        history=History({"KNOWS": Occurrences(pairs, times, np.ones(len(times)))}),
    )


def _measured(cut: Cut) -> dict[str, float]:
    def precision(pairs: np.ndarray) -> float:
        return matrices.among(pairs, cut.came).sum() / BEST

    past = cut.past
    leads, scores = fit_forecast(past, TARGET, cut.horizon).leads(BEST, BEST)
    plain, _ = TieModel.fit(replace(past, history=None), TARGET, examined=False).leads(BEST, BEST)
    # The two rules rank every open pair, and break draws at random.
    pairs = np.column_stack(np.triu_indices(past.size, 1))
    pairs = pairs[matrices.values_at(past.ties["KNOWS"], pairs) == 0]
    pairs = pairs[np.random.default_rng(0).permutation(len(pairs))]
    rules = {
        "resource allocation": resource_allocation(past, TARGET)(pairs),
        "recent activity": _recent_activity(cut)[pairs].prod(axis=1),
    }
    return {
        "forecast": precision(leads),
        "plain model": precision(plain),
        **{name: precision(pairs[np.argpartition(-values, BEST)[:BEST]]) for name, values in rules.items()},
        "sum of scores": scores.sum() / BEST,
    }


def _recent_activity(cut: Cut) -> np.ndarray:
    """Each person's contacts, which count half for each twentieth of the record that has passed since."""
    contacts = cut.past.history.ties["KNOWS"]
    left = 0.5 ** (20 * (contacts.times[-1] - contacts.times) / np.ptp(contacts.times))
    return np.bincount(contacts.pairs.ravel(), np.repeat(left, 2))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path(__file__).parents[3] / "shared" / "data")
    print(figures(parser.parse_args().data).round(3).to_string())
