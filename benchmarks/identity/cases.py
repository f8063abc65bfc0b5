"""Records whose duplicates are known, as the tables that a user would load, and how a matcher is marked."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.io import loadmat
from scipy.sparse import csr_array, triu

from tiefinder.jobs.linkage.records import Records, Sort

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
HALVES = ("tuning", "set aside")
NETWORKS = ("Copenhagen friends", "facebook")
LOGS = {
    "Copenhagen calls": ("copenhagen/calls.csv", ",", ["caller", "callee", "timestamp"]),
    "Copenhagen messages": ("copenhagen/sms.csv", ",", ["sender", "recipient", "timestamp"]),
    "CollegeMsg": ("collegemsg/CollegeMsg.txt", " ", ["src", "dst", "time"]),
    "Enron": ("timed/enron.csv", ",", ["sender", "recipient", "time"]),
}
_NAME_COLUMNS = ("name", "given_name", "surname")


@dataclass(frozen=True)
class Case:
    # By source: `id`, then `name` or its parts, then attributes. No id is in two sources.
    people: dict[str, pd.DataFrame]
    # By id: who the record really is.
    truth: pd.Series
    # By source: `from`, `to` and perhaps `time`.
    ties: dict[str, pd.DataFrame] = field(default_factory=dict)

    @property
    def true_pairs(self) -> int:
        sizes = self.truth.value_counts()
        return int((sizes * (sizes - 1) // 2).sum())

    def are_right(self, pairs: pd.DataFrame) -> np.ndarray:
        return self.truth.loc[pairs["a_id"]].to_numpy() == self.truth.loc[pairs["b_id"]].to_numpy()


def febrl(seed: int = 0, data: Path = DATA) -> Case:
    table = pd.read_csv(data / "duplicates" / "febrl3.csv", dtype=str, skipinitialspace=True)
    who = table["rec_id"].str.split("-").str[1]
    return _one_source(table.drop(columns=["rec_id", "soc_sec_id"]), who, np.random.default_rng(seed))


def historical(seed: int = 0, half: str = "tuning", people: int = 1500, data: Path = DATA) -> Case:
    rng, table = np.random.default_rng(seed), _figures(data, half)
    table = table[table["cluster"].isin(rng.choice(table["cluster"].unique(), people, replace=False))]
    columns = {"full_name": "name", "postcode_fake": "postcode"}
    kept = table.rename(columns=columns)[["name", "dob", "birth_place", "postcode", "gender", "occupation"]]
    return _one_source(kept, table["cluster"], rng)


def two_sources(network: str = NETWORKS[0], seed: int = 0, data: Path = DATA) -> Case:
    """Each node is a historical figure. A source has 80% of them, and 60% of the ties among those.

    Each source takes the name from another of the figure's records, so the two may be spelled alike.
    """
    rng, ends = np.random.default_rng(seed), _network(data, network)
    size = ends.max() + 1
    figures = _figures(data).dropna(subset="full_name").sample(frac=1, random_state=rng)
    spellings = figures.groupby("cluster")["full_name"].agg(list)
    spellings = spellings[spellings.str.len() > 1].sample(size, random_state=rng)
    people, ties, truth = {}, {}, []
    for turn, source in enumerate("ab"):
        ids = _ids(source, size, rng)
        known = rng.permutation(size)[: round(0.8 * size)]
        kept = rng.permutation(ends[np.isin(ends, known).all(axis=1) & (rng.random(len(ends)) < 0.6)])
        people[source] = pd.DataFrame({"id": ids[known], "name": spellings.str[turn].to_numpy()[known]})
        ties[source] = pd.DataFrame(ids[kept], columns=["from", "to"])
        truth.append(pd.Series(known, ids[known]))
    return Case(people, pd.concat(truth), ties)


def changed_numbers(
    log: str = "Copenhagen calls", seed: int = 0, changes: int = 10, data: Path = DATA
) -> Case:
    """People go on under a new number from a moment in the middle two fifths of the log.

    They are drawn from those who have five calls and two contacts both before and after their moment.
    """
    rng, (path, separator, columns) = np.random.default_rng(seed), LOGS[log]
    calls = pd.read_csv(data / path, sep=separator)[columns].set_axis(["from", "to", "time"], axis=1)
    calls = calls[calls["from"] != calls["to"]]
    times = pd.to_datetime(calls["time"], unit="s" if calls["time"].dtype.kind == "i" else None)
    if times.min().year == 1970:
        times += pd.Timestamp("2014-03-02") - pd.Timestamp(0)
    ends = pd.factorize(calls[["from", "to"]].to_numpy().ravel())[0].reshape(-1, 2)
    who, moments = list(range(ends.max() + 1)), times.to_numpy()
    wanted = len(who) + changes
    for person in rng.permutation(len(who)):
        if len(who) == wanted:
            break
        rows, sides = np.nonzero(ends == person)
        later = moments[rows] > times.quantile(rng.uniform(0.3, 0.7)).to_datetime64()
        contacts = ends[rows, 1 - sides]
        if all(part.sum() >= 5 and len(set(contacts[part])) >= 2 for part in (later, ~later)):
            ends[rows[later], sides[later]] = len(who)
            who.append(person)
    numbers = np.char.add("+4520", (100_000 + rng.choice(900_000, len(who), replace=False)).astype(str))
    table = pd.DataFrame(numbers[ends], columns=["from", "to"]).assign(time=moments)
    return Case({}, pd.Series(who, numbers), {"calls": table.sample(frac=1, random_state=rng)})


def crowd(size: int = 1_000_000, seed: int = 0) -> Case:
    """Invented people, and a tenth of the records are second ones, with slips and blanks.

    Households share a surname, an address and often a phone. Common names make namesakes, one person in
    a hundred is called John Smith, and one in fifty gives a formation agent's address.
    """
    rng, count = np.random.default_rng(seed), size - size // 10

    def common_and_rare(words: int, syllables: int, draws: int) -> np.ndarray:
        chances = 1 / (np.arange(words) + 10)
        return rng.choice(_words(words, syllables, rng), draws, p=chances / chances.sum())

    def digits(length: int, draws: int) -> np.ndarray:
        return rng.integers(10 ** (length - 1), 10**length, draws).astype(str).astype(object)

    homes = count // 2
    home = rng.integers(homes, size=count)
    streets = common_and_rare(20_000, 2, homes) + " Street, " + common_and_rare(1000, 3, homes)
    born = np.datetime64("1940-01-01") + rng.integers(65 * 365, size=count)
    phones = np.where(rng.random(count) < 0.3, digits(9, homes)[home], digits(9, count))
    people = pd.DataFrame(
        {
            "given_name": common_and_rare(3000, 2, count),
            "surname": common_and_rare(100_000, 3, homes)[home],
            "date_of_birth": born.astype(str),
            "address": (digits(2, homes) + " " + streets)[home],
            "phone": "+447" + phones,
            "passport": "P" + digits(8, count),
        }
    )
    people.loc[rng.random(count) < 0.01, ["given_name", "surname"]] = "John", "Smith"
    people.loc[rng.random(count) < 0.02, "address"] = "1 Formation House, Agent Square, Harbourtown"
    who = np.concatenate([np.arange(count), rng.choice(count, size - count, replace=False)])
    again = people.iloc[who[count:]].copy()
    for column, share in {"given_name": 0.2, "surname": 0.2, "address": 0.2, "phone": 0.03}.items():
        slipped = rng.random(len(again)) < share
        again.loc[slipped, column] = [_slip(text, rng) for text in again.loc[slipped, column]]
    moved = rng.random(len(again)) < 0.15
    again.loc[moved, "address"] = rng.choice(people["address"].to_numpy(), moved.sum())
    table = pd.concat([people, again], ignore_index=True)
    for column, share in {"date_of_birth": 0.15, "address": 0.15, "phone": 0.5, "passport": 0.7}.items():
        table[column] = table[column].mask(rng.random(size) < share)
    table.insert(0, "name", table.pop("given_name") + " " + table.pop("surname"))
    # Each record names two of its person's four contacts.
    contacts = rng.integers(count, size=(count, 4))[who]
    first = rng.integers(4, size=size)
    others = np.concatenate([contacts[np.arange(size), (first + step) % 4] for step in (0, 1)])
    ends = np.column_stack([np.tile(np.arange(size), 2), others])
    return _one_source(table, pd.Series(who), rng, ends[who[ends[:, 0]] != others])


def records_of(case: Case) -> Records:
    """Without Neo4j. The entities are in the order of `case.truth`."""
    ids = case.truth.index
    people = pd.concat(case.people.values()) if case.people else pd.DataFrame({"id": ids, "name": ids})
    people = people.set_index("id").loc[ids].reset_index(drop=True).rename_axis("entity")
    first, *rest = (people[column].fillna("") for column in _NAME_COLUMNS if column in people)
    names = (first.str.cat(rest, sep=" ") if rest else first).str.strip().rename("name")
    values = people.drop(columns=list(_NAME_COLUMNS), errors="ignore").reset_index()
    values = values.melt("entity", var_name="field", value_name="value").dropna().reset_index(drop=True)
    stated = [ids.isin(table["id"]) for table in case.people.values()] or [np.ones(len(ids), bool)]
    ties = pd.concat(case.ties.values()) if case.ties else pd.DataFrame(columns=["from", "to"])
    seconds = (ties["time"] - pd.Timestamp(0)).dt.total_seconds().to_numpy() if "time" in ties else np.nan
    return Records(
        sorts=np.full(len(ids), Sort.PERSON, np.int8),
        titles=np.where(names == "", ids, names).astype(object),
        names=names[names != ""].reset_index(),
        values=values,
        sources=csr_array(np.column_stack(stated)),
        facts=pd.DataFrame(
            {"a": ids.get_indexer(ties["from"]), "b": ids.get_indexer(ties["to"]), "seconds": seconds}
        ),
    )


def with_ids(case: Case, linked: pd.DataFrame) -> pd.DataFrame:
    """Pairs of the entities of `records_of`, as `match` gives them."""
    return linked.assign(a_id=case.truth.index[linked["a"]], b_id=case.truth.index[linked["b"]])


def pairwise(case: Case, pairs: pd.DataFrame, least: float = 0.5) -> dict[str, float]:
    """From `a_id`, `b_id` and `score`, with each pair once."""
    right = case.are_right(pairs[pairs["score"] >= least])
    return {
        "F1": 2 * right.sum() / max(len(right) + case.true_pairs, 1),
        "precision": right.sum() / max(len(right), 1),
        "recall": right.sum() / max(case.true_pairs, 1),
    }


def calibration(case: Case, pairs: pd.DataFrame) -> pd.DataFrame:
    """For each band of scores: its pairs, their mean score, and the share that is right."""
    bands = pd.cut(pairs["score"], [0.1, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99, np.inf], right=False)
    marked = pairs.assign(right=case.are_right(pairs)).groupby(bands.rename("band"), observed=True)
    return marked.agg(pairs=("score", "size"), score=("score", "mean"), right=("right", "mean"))


def _one_source(
    table: pd.DataFrame, who: pd.Series, rng: np.random.Generator, ends: np.ndarray | None = None
) -> Case:
    ids, order = _ids("r", len(table), rng), rng.permutation(len(table))
    people = table.assign(id=ids)[["id", *table]].iloc[order].reset_index(drop=True)
    ties = (
        {} if ends is None else {"people": pd.DataFrame(ids[rng.permutation(ends)], columns=["from", "to"])}
    )
    return Case({"people": people}, pd.Series(who.to_numpy(), ids).iloc[order], ties)


def _ids(prefix: str, count: int, rng: np.random.Generator) -> np.ndarray:
    return prefix + rng.permutation(count).astype(str).astype(object)


def _figures(data: Path, half: str | None = None) -> pd.DataFrame:
    table = pd.read_parquet(data / "duplicates" / "historical.parquet")
    if half is None:
        return table
    return table[pd.factorize(table["cluster"], sort=True)[0] % 2 == HALVES.index(half)]


def _network(data: Path, name: str) -> np.ndarray:
    """(ties, 2), with the nodes numbered from 0."""
    if name == "facebook":
        return np.column_stack(triu(loadmat(data / "link-prediction" / "facebook.mat")["net"], 1).nonzero())
    ends = pd.read_csv(data / "copenhagen" / "fb_friends.csv").to_numpy()
    return np.unique(ends[ends[:, 0] != ends[:, 1]], return_inverse=True)[1].reshape(-1, 2)


def _words(count: int, syllables: int, rng: np.random.Generator) -> np.ndarray:
    sounds = [a + b + c for a in "bdfghjklmnprstvz" for b in "aeiou" for c in ("", "", "l", "n", "r", "s")]
    return np.array(["".join(word).title() for word in rng.choice(sounds, (count, syllables))], object)


def _slip(text: str, rng: np.random.Generator) -> str:
    """A character dropped, doubled, or swapped with the next."""
    at = rng.integers(1, len(text) - 1)
    one, next_one = text[at : at + 2]
    return text[:at] + (next_one, one + one + next_one, next_one + one)[rng.integers(3)] + text[at + 2 :]
