"""Who to look at next: given a third of a hidden group, how many of the rest, beside personalised PageRank.

uv run python benchmarks/connect [--networks Revere ...] [--draws 20] [--workspace] [--data FOLDER]
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path += [str(Path(__file__).parents[1] / folder) for folder in ("", "speed")]

import pandas as pd
import rankings
import through_workspace
from accuracy import parser_for
from harness import Plan, fresh_workspace
from hidden_groups import SOURCES, TUNED_ON, read_record


def show(title: str, table: pd.DataFrame) -> None:
    groups = len(table.loc[rankings.OURS])
    print(f"\n{title}: {groups} groups\n{rankings.summary(table).round(3).to_string()}", flush=True)


parser = parser_for(__doc__)
parser.add_argument("--networks", nargs="+", choices=SOURCES, default=SOURCES, help="default: all")
parser.add_argument("--draws", type=int, default=20, help="lists from each group")
parser.add_argument("--workspace", action="store_true", help="through Workspace.connect, on a local Neo4j")
options = parser.parse_args()
if not options.data.is_dir():
    parser.error(f"{options.data} is not a folder; name the public data sets' folder with --data")

records = {name: read_record(options.data, name) for name in options.networks}
if options.workspace:
    with TemporaryDirectory() as scratch, fresh_workspace(Plan(Path(scratch), 1, 1)) as workspace:
        for name in filter(TUNED_ON.__contains__, records):
            file, groups = options.data / SOURCES[name][0], list(records[name].groups)[1::2]
            table = through_workspace.trials(workspace, file, records[name], groups, options.draws)
            show(f"{name}, set aside, through the workspace", table)
else:
    for name, record in records.items():
        groups = list(record.groups)
        parts = (
            {"tuned on": groups[::2], "set aside": groups[1::2]}
            if name in TUNED_ON
            else {"set aside": groups}
        )
        for part, chosen in parts.items():
            show(f"{name}, {part}", rankings.trials(record, chosen, options.draws))
