"""Prints the default models' accuracy beside the published figures.

    python benchmarks/accuracy.py [--rows kinds existence precision auc] [--data FOLDER]

Every figure comes from the default settings, and no test pair is ever shown to a model. But the model was
designed on other splits of these graphs. The published figures for existence are Asplund and Fedus's, and
those for kinds are the best of the papers' methods, rerun.
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.io import loadmat
from scipy.sparse import csr_array
from sklearn.metrics import precision_recall_curve, roc_auc_score
from sklearn.model_selection import KFold, StratifiedKFold

from tiefinder.loaders.reading import read_source
from tiefinder.model.attributes.matrix import attribute_matrix
from tiefinder.model.hiding import hide
from tiefinder.model.kinds.model import KindModel
from tiefinder.model.network import Network, Target
from tiefinder.model.sparse import matrices
from tiefinder.model.tie_model import TieModel

TARGET = Target(kinds=("KNOWS",))
FOLDS, SPLITS = 10, 5
# Name: (the published or peer figure, the target).
KINDS = {
    "COLLEAGUE": (0.925, 0.97),
    "CONTACT": (0.921, 0.965),
    "CONGREGATE": (0.993, 0.995),
    "FAMILY": (0.990, 0.99),
}
PRECISION = {
    "PIT": (0.667, 0.78),
    "facebook": (0.252, 0.51),
    "arxiv": (0.268, 0.69),
    "BlogCatalog": (None, 0.19),
}
SEAL = {
    "USAir": 0.966, "NS": 0.989, "PB": 0.947, "Yeast": 0.979,
    "Celegans": 0.903, "Power": 0.876, "Router": 0.964, "Ecoli": 0.976,
}  # fmt: skip
MEAN_AUC_TARGET = 0.967


@dataclass(frozen=True)
class Figure:
    task: str
    # One value for each fold or split.
    values: list[float]
    peer: str
    published: float | None
    target: float | None

    def line(self) -> str:
        mean = np.mean(self.values)
        peer = "not run" if self.published is None else f"{self.published:.3f} ({self.peer})"
        measured = f"{mean:.4f} ± {np.std(self.values, ddof=1):.4f} ({len(self.values)})"
        if self.target is None:
            return f"| {self.task} | {measured} | {peer} | | |"
        met = "yes" if mean >= self.target else "no"
        return f"| {self.task} | {measured} | {peer} | {self.target:.3f} | {met} |"


def network_of(pairs: np.ndarray, people: int) -> Network:
    return Network([str(person) for person in range(people)], {"KNOWS": matrices.symmetric(pairs, people)})


def parser_for(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, default=Path(__file__).resolve().parents[2] / "shared" / "data")
    return parser


def read_pit(data: Path) -> tuple[np.ndarray, pd.DataFrame, csr_array]:
    """The distinct pairs, their kinds, and the people's attributes."""
    tables = read_source(data / "terroristrel")
    ties, values = tables.relationships, tables.values
    ends = np.sort(ties[["from_entity", "to_entity"]].to_numpy(np.int64))
    kinds = pd.crosstab([ends[:, 0], ends[:, 1]], ties["type"].to_numpy()).clip(upper=1)
    attributes = attribute_matrix(
        len(tables.entities), *(values[key].tolist() for key in ("entity", "name", "value"))
    )
    return np.array(kinds.index.tolist()), kinds[list(KINDS)], attributes.matrix


def read_network(data: Path, name: str) -> Network:
    if name == "PIT":
        pairs, _, attributes = read_pit(data)
        return replace(network_of(pairs, attributes.shape[0]), attributes=attributes)
    ties = matrices.pattern(loadmat(data / "link-prediction" / f"{name}.mat")["net"])
    return network_of(matrices.upper_pairs(matrices.pattern(ties + ties.T)), ties.shape[0])


def kinds(data: Path) -> Iterator[Figure]:
    """Accuracy of each kind over the tied pairs. One fold at a time has no kinds, or is taken out whole."""
    for kind, values in zip(KINDS, kind_accuracies(data, listed=True), strict=False):
        yield Figure(f"PIT kinds, accuracy: {kind.lower()}", values, "papers, rerun", *KINDS[kind])
    for name, values in zip([*KINDS, "the likeliest"], kind_accuracies(data, listed=False), strict=True):
        yield Figure(f"PIT kinds of ties that are not listed: {name.lower()}", values, "", None, None)


def kind_accuracies(data: Path, listed: bool) -> list[list[float]]:
    """By fold: for each kind, and last for the likeliest, which is right if it is one of the tie's."""
    pairs, truth, attributes = read_pit(data)
    labels, people, accuracies = truth.to_numpy(bool), attributes.shape[0], []
    for train, test in KFold(FOLDS, shuffle=True, random_state=0).split(pairs):
        network = network_of(pairs[test] if listed else pairs[:0], people)
        ties = {
            kind: matrices.symmetric(pairs[train][labels[train, at]], people) for at, kind in enumerate(KINDS)
        }
        network = replace(network, ties={**network.ties, **ties}, attributes=attributes)
        chances = KindModel.fit(network, Target(tuple(KINDS))).chances(pairs[test])
        named_right = labels[test, chances.argmax(axis=1)].mean()
        accuracies.append([*((chances > 0.5) == labels[test]).mean(axis=0), named_right])
    return np.transpose(accuracies).tolist()


def existence(data: Path) -> Iterator[Figure]:
    """Cross-validation over all pairs of people, with one fold's ties taken out at a time."""
    network = read_network(data, "PIT")
    pairs = np.column_stack(np.triu_indices(network.size, 1))
    tied = matrices.values_at(network.ties["KNOWS"], pairs) > 0
    areas, precisions = [], []
    for train, test in StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(pairs, tied):
        visible = replace(network, ties=network_of(pairs[train][tied[train]], network.size).ties)
        scores = TieModel.fit(visible, TARGET).score(pairs[test])
        areas.append(roc_auc_score(tied[test], scores))
        precision, recall, _ = precision_recall_curve(tied[test], scores)
        # At the highest threshold that reaches this recall.
        precisions.append(precision[recall >= 0.79][-1])
    yield Figure("PIT existence, AUC", areas, "paper", 0.93, 0.98)
    yield Figure("PIT existence, precision at recall .79", precisions, "paper", 0.42, 0.93)


def precision(data: Path) -> Iterator[Figure]:
    """Hide a tenth of the ties, N in all; the share of them among the N best leads."""
    for name, figures in PRECISION.items():
        network, shares = read_network(data, name), []
        # One split of a small graph says little.
        for seed in range(SPLITS * 4 if name == "PIT" else SPLITS):
            visible, hidden, _ = hide(network, TARGET, np.random.default_rng(seed))
            leads, _ = TieModel.fit(visible, TARGET).leads(top=50, limit=len(hidden))
            shares.append(matrices.among(leads, hidden).sum() / len(hidden))
        yield Figure(f"Precision at N: {name}", shares, "GDS", *figures)


def auc(data: Path) -> Iterator[Figure]:
    """AUC on the published splits. Their training non-ties are not used."""
    areas = {
        name: [
            split_auc(data / "link-prediction" / "splits" / f"{name}_split_{i + 1}.mat")
            for i in range(SPLITS)
        ]
        for name in SEAL
    }
    for name, values in areas.items():
        yield Figure(f"AUC: {name}", values, "SEAL", SEAL[name], SEAL[name])
    means = np.mean(list(areas.values()), axis=0).tolist()
    yield Figure(
        "AUC: mean of the eight", means, "SEAL", float(np.mean(list(SEAL.values()))), MEAN_AUC_TARGET
    )


def split_auc(path: Path) -> float:
    split = loadmat(path)
    train, tied, untied = (split[key].astype(np.int64) - 1 for key in ("train_pos", "test_pos", "test_neg"))
    test = np.concatenate([tied, untied])
    model = TieModel.fit(network_of(train, max(train.max(), test.max()) + 1), TARGET)
    return roc_auc_score(np.arange(len(test)) < len(tied), model.score(test))


ROWS: dict[str, Callable[[Path], Iterator[Figure]]] = {
    row.__name__: row for row in (kinds, existence, precision, auc)
}


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS), help="default: all")
    options = parser.parse_args()
    if not options.data.is_dir():
        parser.error(f"{options.data} is not a folder; name the public data sets' folder with --data")
    print("| Task | Measured: mean ± s.d. (folds or splits) | Published or peer | Target | Met |")
    print("|---|---|---|---|---|")
    for row in options.rows:
        for figure in ROWS[row](options.data):
            print(figure.line(), flush=True)


if __name__ == "__main__":
    main()
