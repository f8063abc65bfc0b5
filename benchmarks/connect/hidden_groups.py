"""Real groups, each hidden in turn, with a third of its members as the list.

A group of three or more is hidden with its memberships, and its other members are sought. Each method gets
the same graph and lists. N is the number sought.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from tiefinder.loaders.reading import read_source

# The file, and the facts in it that are memberships.
SOURCES = {
    "Noordin Top": ("noordin-top/Noordin_139_Data.xlsx", ["MEMBER_OF", "PARTICIPATED_IN", "USED_FACILITY"]),
    "Irish boards": ("irish-boards/boards.csv", ["MEMBER_OF"]),
    "Revere": ("revere/PaulRevereAppD.csv", ["MEMBER_OF"]),
    "Davis": ("davis/Davis.paj", ["MEMBER_OF"]),
    "ISWC": ("rdf/iswc-2011-complete.rdf", ["MEMBER_OF", "made"]),
    "Lazega": ("lazega/Lazega-Law-Firm.paj", ["OFFICE"]),
}
# Every other group of these chose the constants. Nothing else did.
TUNED_ON = ("Noordin Top", "Irish boards")
SMALLEST = 3


@dataclass(frozen=True)
class Record:
    ids: list[str]
    is_person: np.ndarray
    # A row for each pair `a` < `b` and `type`, with its `first` and `last` second.
    facts: pd.DataFrame
    # The members of each group that is large enough.
    groups: dict[int, np.ndarray]

    def lists(self, group: int, draws: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """A third of its members, and the rest."""
        rng, members = np.random.default_rng(group), self.groups[group]
        for _ in range(draws):
            given = rng.choice(members, round(len(members) / 3), replace=False)
            yield given, np.setdiff1d(members, given)


def read_record(data: Path, name: str) -> Record:
    file, types = SOURCES[name]
    tables = read_source(data / file)
    facts, ids = tables.relationships, tables.entities["id"].tolist()
    is_person = (tables.entities["scope"] == "Person").to_numpy()
    if name == "ISWC":
        facts = facts[facts["type"].isin(types)]
        is_person = np.isin(np.arange(len(ids)), facts["from_entity"])
    if name == "Lazega":
        stated = tables.values[tables.values["name"] == "office"]
        offices, names = pd.factorize(stated["value"])
        seats = {"from_entity": stated["entity"], "to_entity": len(ids) + offices, "type": "OFFICE"}
        facts, ids = pd.concat([facts, pd.DataFrame(seats)], ignore_index=True), [*ids, *names]
        is_person = np.append(is_person, [False] * len(names))
    ends = facts[["from_entity", "to_entity"]].to_numpy(np.int64)
    seconds = (facts["time"] - pd.Timestamp(0, tz="UTC")).dt.total_seconds() if "time" in facts else np.nan
    pairs = facts.assign(a=ends.min(axis=1), b=ends.max(axis=1), seconds=seconds).query("a != b")
    pairs = pairs.groupby(["a", "b", "type"], observed=True)["seconds"].agg(first="min", last="max")
    members = facts[facts["type"].isin(types)].groupby("to_entity")["from_entity"].unique()
    groups = {int(group): np.sort(each) for group, each in members.items() if len(each) >= SMALLEST}
    return Record(ids, is_person, pairs.reset_index(), groups)
