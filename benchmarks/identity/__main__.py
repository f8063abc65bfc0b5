"""How well `match` finds the records that are one person, beside splink set up by hand.

uv run python -m benchmarks.identity [--rows febrl historical ...] [--draws 3] [--scale 0.01] [--data FOLDER]

F1 is pairwise, of the pairs scored .5 or more. Memory is the peak of the Python process, without Neo4j's.
The defaults were chosen on FEBRL, half of the historical figures, and other draws of the remaining sets.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.extend(str(Path(__file__).parents[1] / folder) for folder in ("", "speed"))

import pandas as pd
from accuracy import parser_for
from harness import Plan, fresh_workspace

from benchmarks.identity import cases
from benchmarks.identity.matching import beside, by_splink, by_tiefinder, changes_found

ROWS = ("febrl", "historical", "sources", "numbers", "crowd")
# The defaults were chosen on lower seeds.
FIRST_SEED = 100


def show(title: str, table: pd.DataFrame) -> None:
    print(f"\n{title}\n{table.round(3).to_string()}", flush=True)


def drawn(row: str) -> Iterator[tuple[str, list[cases.Case]]]:
    if row == "febrl":
        yield "FEBRL 3, without the social security number", [cases.febrl(FIRST_SEED, data)]
    if row == "historical":
        for half in cases.HALVES:
            people = min(plan.sized(1500) + 100, 1500)
            yield (
                f"Historical figures, {half}",
                [cases.historical(seed, half, people, data) for seed in seeds],
            )
    if row == "sources":
        for name in cases.NETWORKS:
            yield f"Two sources, {name}", [cases.two_sources(name, seed, data) for seed in seeds]
    if row == "crowd":
        size = plan.sized(1_000_000)
        yield f"{size:,} invented records", [cases.crowd(size, FIRST_SEED)]


def show_beside_splink(row: str) -> None:
    for title, draws in drawn(row):
        figures, marked = [], {"tiefinder": [], "splink": []}
        for case in draws:
            found = by_tiefinder(workspace, case, plan.scratch), by_splink(row, case, plan.scratch)
            figures.append(beside(case, *found))
            for tool, each in zip(marked, found, strict=True):
                marked[tool].append(cases.calibration(case, each.pairs))
        show(title, summary(figures))
        show(
            "Calibration",
            pd.concat({tool: pooled(tables) for tool, tables in marked.items()}, axis=1).sort_index(),
        )


def show_changes_of_number() -> None:
    for log in cases.LOGS:
        figures, marked = [], []
        for seed in seeds:
            case = cases.changed_numbers(log, seed, data=data)
            pairs = by_tiefinder(workspace, case, plan.scratch).pairs
            figures.append(changes_found(case, pairs))
            marked.append(cases.calibration(case, pairs))
        show(f"Ten planted changes of number, {log}", summary(figures))
        show("Calibration", pooled(marked))
        unplanted = by_tiefinder(workspace, cases.changed_numbers(log, changes=0, data=data), plan.scratch)
        print(f"With none planted, pairs scored .5 or more: {(unplanted.pairs['score'] >= 0.5).sum()}")


def summary(draws: list[dict[str, float]]) -> pd.DataFrame:
    return pd.DataFrame(draws).agg(["mean", "min", "max"] if len(draws) > 1 else ["mean"])


def pooled(calibrations: list[pd.DataFrame]) -> pd.DataFrame:
    table = pd.concat(calibrations)
    counts = table.pop("pairs")
    sums = table.mul(counts, axis=0).assign(pairs=counts).groupby("band", observed=True).sum()
    return sums[["pairs"]].join(sums[list(table)].div(sums["pairs"], axis=0))


parser = parser_for(__doc__)
parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS, help="default: all")
parser.add_argument("--draws", type=int, default=3, help="of each case that is drawn at random")
parser.add_argument("--scale", type=float, default=1, help="shrink the larger cases, for a quick trial")
options = parser.parse_args()
data, seeds = options.data, range(FIRST_SEED, FIRST_SEED + options.draws)
if not data.is_dir() and {*options.rows} != {"crowd"}:
    parser.error(f"{data} is not a folder; name the public data sets' folder with --data")

with (
    TemporaryDirectory() as scratch,
    fresh_workspace(plan := Plan(Path(scratch), 1, options.scale)) as workspace,
):
    for row in options.rows:
        if row == "numbers":
            show_changes_of_number()
        else:
            show_beside_splink(row)
