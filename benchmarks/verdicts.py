"""Do ten rounds of twenty verdicts find more hidden ties than the first ranking's top 200?

    python benchmarks/verdicts.py [--splits 5] [--data FOLDER]

A simulated analyst, who is never wrong, confirms the leads that are hidden ties and rejects the rest.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
from accuracy import TARGET, network_of, parser_for, read_network
from scipy.io import loadmat

from tiefinder.model.hiding import hide
from tiefinder.model.network import Network
from tiefinder.model.sparse import matrices
from tiefinder.model.tie_model import TieModel

ROUNDS, VERDICTS = 10, 20


def first_ranking(visible: Network, hidden: np.ndarray) -> int:
    leads, _ = TieModel.fit(visible, TARGET).leads(top=10, limit=ROUNDS * VERDICTS)
    return int(matrices.among(leads, hidden).sum())


def with_verdicts(visible: Network, hidden: np.ndarray) -> int:
    found = 0
    for _ in range(ROUNDS):
        leads, _ = TieModel.fit(visible, TARGET).leads(top=10, limit=VERDICTS)
        right = matrices.among(leads, hidden)
        ties = visible.ties["KNOWS"] + matrices.symmetric(leads[right], visible.size)
        visible = replace(
            visible, ties={"KNOWS": ties}, rejected=np.concatenate([visible.rejected, leads[~right]])
        )
        found += int(right.sum())
    return found


def whole_network(data: Path, name: str) -> Network:
    if name in ("PIT", "facebook"):
        return read_network(data, name)
    split = loadmat(data / "link-prediction" / "splits" / f"{name}_split_1.mat")
    pairs = np.concatenate([split["train_pos"], split["test_pos"]]).astype(np.int64) - 1
    return network_of(pairs, pairs.max() + 1)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--splits", type=int, default=5)
    options = parser.parse_args()
    print("| Graph | Hidden | First top 200 | Ten rounds of 20 | Gain ± s.e. |\n|---|---|---|---|---|")
    for name in ("PIT", "USAir", "Celegans", "NS", "Power", "PB", "facebook"):
        network, counts = whole_network(options.data, name), []
        for seed in range(options.splits):
            visible, hidden, _ = hide(network, TARGET, np.random.default_rng(seed))
            counts.append((first_ranking(visible, hidden), with_verdicts(visible, hidden)))
        first, later = np.transpose(counts)
        gain = f"{np.mean(later - first):+.1f} ± {np.std(later - first, ddof=1) / np.sqrt(len(first)):.1f}"
        print(f"| {name} | {len(hidden):,} | {first.mean():.1f} | {later.mean():.1f} | {gain} |", flush=True)


if __name__ == "__main__":
    main()
