"""Prints how often leads of each score were right, with a tenth of the facts hidden.

python benchmarks/calibration.py [--data FOLDER]
"""

from itertools import pairwise
from pathlib import Path

import numpy as np
from accuracy import TARGET, parser_for, read_network

from tiefinder.loaders.reading import read_source
from tiefinder.model.hiding import hide
from tiefinder.model.holdout import score_bands
from tiefinder.model.network import Groups, Network, Target
from tiefinder.model.sparse import matrices
from tiefinder.model.tie_model import TieModel

EDGES = (0.1, 0.3, 0.5, 0.7, 0.9, 1.0)
# Small graphs are split more often.
SPLITS = {"PIT": 20, "facebook": 2, "arxiv": 2, "BlogCatalog": 2, "Revere": 20}


def read_revere(data: Path) -> tuple[Network, Target]:
    """Its ties are all derived from memberships."""
    facts = read_source(data / "revere" / "PaulRevereAppD.csv").relationships
    people, groups = (np.unique(facts[end], return_inverse=True)[1] for end in ("from_entity", "to_entity"))
    members = matrices.from_pairs(np.column_stack([people, groups]), (people.max() + 1, groups.max() + 1))
    people_names, group_names = (list(map(str, range(count))) for count in members.shape)
    network = Network(people_names, {}, {"MEMBER_OF": Groups(members, group_names, "COLLEAGUE")})
    return network, Target(derived=("MEMBER_OF",))


def trial(network: Network, target: Target, seed: int) -> np.ndarray:
    """The leads' scores, and whether each was hidden."""
    visible, hidden, _ = hide(network, target, np.random.default_rng(seed))
    leads, scores = TieModel.fit(visible, target).leads(top=50, limit=100_000)
    return np.array([scores, matrices.among(leads, hidden)])


def main() -> None:
    data = parser_for(__doc__).parse_args().data
    bands = [f"{low} to {high}" for low, high in pairwise(EDGES)]
    print(f"| Share right (leads), by score | {' | '.join(bands)} |")
    print("|---" * len(EDGES) + "|")
    for name, splits in SPLITS.items():
        network, target = read_revere(data) if name == "Revere" else (read_network(data, name), TARGET)
        scores, right = np.hstack([trial(network, target, seed) for seed in range(splits)])
        cells = [
            f"{band.right / band.leads:.2f} ({band.leads:,.0f})" if band.leads else "none"
            for band in score_bands(EDGES, scores, right, np.ones(len(scores)))
        ]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
