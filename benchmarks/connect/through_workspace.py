"""The same test through `Workspace.connect`, which reads only a bounded part of the graph."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from harness import empty
from hidden_groups import Record
from rankings import OURS, measures, pageranks, without

from tiefinder import Workspace
from tiefinder.jobs.connect.next_people import MOST_NEXT


def trials(
    workspace: Workspace, file: Path, record: Record, groups: Iterable[int], draws: int
) -> pd.DataFrame:
    """A group is hidden by muting it. PageRank's lists are cut to the same length."""
    empty(workspace)
    workspace.ingest(file)
    rows, numbers = [], {id_: at for at, id_ in enumerate(record.ids)}
    for group in groups:
        whole = without(record, group)
        workspace.review("mute", record.ids[group])
        for given, missing in record.lists(group, draws):
            found = workspace.connect(among=[record.ids[each] for each in given])
            ours = np.array([numbers[each.id] for each in found.next_people])
            for method, ranking in (OURS, ours), *pageranks(replace(whole, subjects=given)):
                rows.append({"group": group, "method": method} | measures(ranking[:MOST_NEXT], missing))
        workspace.review("unmute", record.ids[group])
    return pd.DataFrame(rows).groupby(["method", "group"], sort=False).mean()
