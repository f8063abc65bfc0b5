"""What the papers' experiments run on: the TerroristRel folder, or shared locations in a DyNetML file."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from tiefinder.errors import InputError, TooLittleDataError
from tiefinder.loaders.formats.terroristrel import read_rows
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.reading import read_source
from tiefinder.loaders.tables import Tables
from tiefinder.loaders.vocabulary import LOCATION, PERSON
from tiefinder.memory import within_memory
from tiefinder.model.papers.imputation import both_ways
from tiefinder.model.papers.validation import FOLDS, Task

COLLEAGUE = "colleague"
SHARED_LOCATION = "shared location"
# Every pair is an example, in some 1,000 fits. The papers' sets have 244 and 47 people.
MOST_PEOPLE = 500
NOT_HELD = ("0", "0.0", "false", "no", "")


@dataclass(frozen=True)
class Study:
    is_pit: bool
    # Doi's tasks by name. The first one chooses the rank.
    tasks: dict[str, Task]
    # Asplund and Fedus's: whether there is a tie, over all pairs; and of the ties, which are colleagues.
    existence: Task
    classification: Task | None
    notes: list[str]

    @property
    def main(self) -> str:
        return next(iter(self.tasks))

    @property
    def compared(self) -> list[str]:
        """Column titles that keep a result on some other file from passing for one on the West Bank."""
        return ["ours", "paper"] if self.is_pit else ["this file", "paper, on the West Bank"]


def read_study(path: Path) -> Study:
    with within_memory(f"{path}: reading it", "Use a smaller data set", fenced=True):
        study = _terroristrel(path) if path.is_dir() else _shared_locations(path)
    for name, task in {
        **study.tasks,
        "existence": study.existence,
        "link type": study.classification,
    }.items():
        if task and min(task.labels.sum(), (~task.labels).sum()) < FOLDS:
            raise TooLittleDataError(
                f"{path}: the {name} task has {task.labels.sum():,} positive and {(~task.labels).sum():,}"
                f" negative pairs, and the papers' {FOLDS} folds need {FOLDS} of each; use a fuller data set"
            )
    return study


def _terroristrel(folder: Path) -> Study:
    rows = read_rows(folder)
    _check_size(folder, len(rows.people))
    attributes = csr_array(rows.attributes, dtype=float)
    tasks = {kind.lower(): Task(rows.pairs, labels, attributes) for kind, labels in rows.labels.items()}
    existence = _all_pairs(both_ways(len(rows.people), rows.pairs, np.ones(len(rows.pairs))), attributes)
    colleagues = _all_pairs(both_ways(existence.size, rows.pairs, tasks[COLLEAGUE].labels), attributes)
    classification = Task(existence.pairs[existence.labels], colleagues.labels[existence.labels], attributes)
    return Study(True, tasks, existence, classification, [])


def _shared_locations(path: Path) -> Study:
    try:
        tables = read_source(path, ReadOptions(format="dynetml"))
    except InputError as error:
        raise InputError(f"{error} (reproduce takes the TerroristRel folder or a DyNetML file)") from error
    people = _labelled(tables, PERSON)
    _check_size(path, len(people))
    places = _incidence(people, _links(tables, people, LOCATION))
    if places.nnz == 0:
        raise InputError(f"{path}: links no agent to a location, which the shared-location task needs")
    task = _all_pairs(places @ places.T, _incidence(people, _traits(tables, people)))
    periods = tables.relationships["snapshot"].nunique() if "snapshot" in tables.relationships else 1
    notes = [f"The file's {periods} periods are taken together."] if periods > 1 else []
    return Study(False, {SHARED_LOCATION: task}, task, None, notes)


def _check_size(path: Path, people: int) -> None:
    if people > MOST_PEOPLE:
        raise InputError(
            f"{path}: has {people:,} people, and the papers' experiments over all pairs take at most"
            f" {MOST_PEOPLE}; load it and use `evaluate`, which compares with the papers' method at any size"
        )


def _all_pairs(ties: csr_array, attributes: csr_array) -> Task:
    first, second = np.triu_indices(ties.shape[0], 1)
    return Task(np.column_stack([first, second]), ties.toarray()[first, second] > 0, attributes)


def _labelled(tables: Tables, label: str) -> np.ndarray:
    return np.flatnonzero([label in labels for labels in tables.entities["labels"]])


def _links(tables: Tables, people: np.ndarray, label: str) -> pd.Series:
    """The entities with a label that each person is joined to, in either direction, indexed by person."""
    starts, ends = tables.relationships["from_entity"], tables.relationships["to_entity"]
    links = pd.Series(np.concatenate([ends, starts]), index=np.concatenate([starts, ends]))
    return links[links.index.isin(people) & links.isin(_labelled(tables, label))]


def _traits(tables: Tables, people: np.ndarray) -> pd.Series:
    """Doi's attributes are roles. A file may give them as properties of agents or as nodes of their own."""
    values = tables.values[tables.values["entity"].isin(people)]
    traits = [
        (entity, (name, text))
        for entity, name, value in zip(values["entity"], values["name"], values["value"], strict=True)
        if (text := str(value).strip().casefold()) not in NOT_HELD
    ]
    traits += _links(tables, people, "Role").items()
    return pd.Series([trait for _, trait in traits], index=[person for person, _ in traits], dtype=object)


def _incidence(people: np.ndarray, held: pd.Series) -> csr_array:
    columns, names = pd.factorize(held)
    cells = (np.searchsorted(people, held.index.to_numpy(dtype=int)), columns)
    return csr_array((np.ones(len(held)), cells), shape=(len(people), len(names))).sign()
