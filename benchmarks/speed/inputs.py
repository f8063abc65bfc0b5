"""Generated networks. All are invented."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

SYLLABLES = [start + end for start in ("b", "d", "k", "m", "v") for end in ("ar", "el", "in", "os")]


def write_table(path: Path, **columns: object) -> Path:
    options = pyarrow.csv.WriteOptions(quoting_style="none")
    pyarrow.csv.write_csv(pa.table(columns), path, options)
    return path


def named(numbers: np.ndarray, prefix: str = "p") -> pa.Array:
    return pa.array(prefix + pd.Series(numbers).astype(str))


def write_ties(path: Path, pairs: np.ndarray) -> Path:
    return write_table(path, source=named(pairs[:, 0]), target=named(pairs[:, 1]))


def distinct(pairs: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    low, high = pairs.min(axis=1).astype(np.int64), pairs.max(axis=1)
    keys = rng.permutation(pd.unique((low << 32 | high)[low != high]))
    return np.column_stack([keys >> 32, keys & 0xFFFFFFFF])


def heavy_tailed(people: int, ties: int, seed: int = 0) -> np.ndarray:
    """Degrees follow a power law of exponent 2.5. Half of the ties stay within circles of about 50."""
    rng = np.random.default_rng(seed)
    drawn = int(ties * 1.25)
    weights = rng.permutation((np.arange(people) + 10.0) ** (-2 / 3))
    first, far = (np.searchsorted(np.cumsum(weights), rng.random(drawn) * weights.sum()) for _ in range(2))
    near = np.minimum(first // 50 * 50 + rng.integers(0, 50, drawn), people - 1)
    pairs = distinct(np.column_stack([first, np.where(rng.random(drawn) < 0.5, near, far)]), rng)[:ties]
    return rng.permutation(people)[pairs]


def memberships(count: int, seed: int = 0) -> np.ndarray:
    """(person, group): one group has a tenth of them, and the rest are in groups of about six."""
    rng = np.random.default_rng(seed)
    giant, rest = count // 10, count - count // 10
    people = np.concatenate([np.arange(giant), rng.integers(0, count // 2, rest)])
    return np.column_stack([people, np.concatenate([np.zeros(giant, int), rng.integers(1, rest // 6, rest)])])


def write_memberships(path: Path, rows: np.ndarray) -> Path:
    return write_table(path, person=named(rows[:, 0]), organization=named(rows[:, 1], "g"))


def ready_made(folder: Path, people: int, pairs: np.ndarray) -> list[str]:
    """The arguments for Neo4j's importer: one id a person, and ties with no properties."""
    nodes = write_table(folder / "nodes.csv", **{"id:ID": named(np.arange(people))})
    ties = write_table(
        folder / "ties.csv", **{":START_ID": named(pairs[:, 0]), ":END_ID": named(pairs[:, 1])}
    )
    return [f"--nodes=Person={nodes}", f"--relationships=KNOWS={ties}"]


def write_triples(path: Path, count: int) -> Path:
    """FOAF people, each with a type, three values and six acquaintances."""
    rng, people, foaf = np.random.default_rng(0), count // 10, "http://xmlns.com/foaf/0.1/"
    with path.open("w") as file:
        for person, others in enumerate(rng.integers(0, people, (people, 6)).tolist()):
            subject = f"<http://example.org/p{person}>"
            file.write(f"{subject} <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <{foaf}Person> .\n")
            file.write(
                f'{subject} <{foaf}name> "Invented Person {person}" .\n'
                f'{subject} <{foaf}nick> "n{person % 977}" .\n'
            )
            file.write(
                f'{subject} <{foaf}age> "{20 + person % 60}"^^<http://www.w3.org/2001/XMLSchema#integer> .\n'
            )
            file.writelines(f"{subject} <{foaf}knows> <http://example.org/p{other}> .\n" for other in others)
    return path


def invented_names(count: int) -> np.ndarray:
    """All different, from 400 given names and 8,000 surnames."""
    syllables, size = np.array(SYLLABLES, dtype=object), len(SYLLABLES)
    numbers = np.random.default_rng(0).choice(size**5, count, replace=False)
    a, b, c, d, e = (syllables[numbers // size**place % size] for place in range(5))
    return pd.Series(a + b + " " + c + d + e).str.title().to_numpy(object)


def write_named(folder: Path, pairs: np.ndarray, names: np.ndarray) -> list[Path]:
    """The people, their ties, and half as many memberships."""
    return [
        write_table(folder / "people.csv", id=named(np.arange(len(names))), name=names),
        write_ties(folder / "ties.csv", pairs),
        write_memberships(folder / "seats.csv", memberships(len(names) // 2)),
    ]
