"""Accuracy on gaps that are not random, beside resource allocation and Neo4j's Graph Data Science.

uv run python benchmarks/gaps [--rows watching later ...] [--draws 5] [--no-gds] [--data FOLDER]
"""

import sys
from contextlib import nullcontext
from pathlib import Path

sys.path += [str(Path(__file__).parents[1] / folder) for folder in ("", "speed")]

import few
import later
import memberships
import pandas as pd
import peer
import ranges
import seeds
import watching
from accuracy import parser_for
from networks import DESIGNED_ON, MENDED_ON, SET_ASIDE

ROWS = ("watching", "later", "memberships", "ranges", "few", "seeds")


def show(title: str, table: pd.DataFrame) -> None:
    print(f"\n{title}\n{table.round(3).to_string()}", flush=True)


parser = parser_for(__doc__)
parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS, help="default: all")
parser.add_argument("--draws", type=int, default=watching.DRAWS, help="records of each network, each way")
parser.add_argument("--no-gds", action="store_true", help="leave out GDS, which is downloaded")
options = parser.parse_args()
data, with_gds = options.data, not options.no_gds and {"watching", "later"} & {*options.rows}
if not data.is_dir():
    parser.error(f"{data} is not a folder; name the public data sets' folder with --data")

with peer.server() if with_gds else nullcontext() as workspace:
    if "watching" in options.rows:
        for title, names in ("designed on", DESIGNED_ON), ("mended on", MENDED_ON), ("set aside", SET_ASIDE):
            table = watching.figures(data, names, options.draws)
            show(f"Watched people: networks {title}", table)
            show("Their means", table.groupby("way", sort=False).mean())
            show("Whole, with a tenth hidden at random", watching.false_alarms(data, names, options.draws))
            if workspace and names != MENDED_ON:
                drawn = watching.records(data, names, options.draws)
                cases = (
                    (name, each.network, each.missing) for name, way, each in drawn if way == watching.USUAL
                )
                show(f"GDS, {watching.USUAL}", peer.precisions(workspace, cases).to_frame())
    if "later" in options.rows:
        table = later.figures(data)
        show(
            "Ties that come later",
            table.join(peer.precisions(workspace, later.cases(data))) if workspace else table,
        )
for row, module in ("memberships", memberships), ("ranges", ranges), ("few", few), ("seeds", seeds):
    if row in options.rows:
        show(str(module.__doc__).splitlines()[0], module.figures(data))
