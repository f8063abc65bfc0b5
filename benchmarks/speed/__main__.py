"""Times tiefinder beside its peers, on the same server and data, and prints ratios with their spread.

uv run --group benchmarks python benchmarks/speed [--rows gds triples ...] [--repeats 3] [--scale 0.1]
"""

import argparse
import tempfile
from pathlib import Path

import connect
import desk
import formats
import gds
import large
import loading
import registry
import survey
from harness import Plan

ROWS = {
    "gds": gds.run,
    "exports": survey.exports,
    "demo": survey.demo,
    "triples": loading.triples,
    "reload": loading.reload,
    "project": loading.project,
    "large": large.run,
    "registry": registry.run,
    "connect": connect.run,
    "commands": survey.commands,
    "shapes": survey.shapes,
    "desk": desk.run,
    "formats": formats.run,
}

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS), help="default: all")
parser.add_argument("--repeats", type=int, default=3)
parser.add_argument("--scale", type=float, default=1, help="shrink the generated inputs, for a quick trial")
options = parser.parse_args()
print("| Work | tiefinder: median (least to most) | Beside | Ratio |\n|---|---|---|---|", flush=True)
with tempfile.TemporaryDirectory() as scratch:
    for row in options.rows:
        ROWS[row](Plan(Path(scratch), options.repeats, options.scale))
