"""`demo`: load the invented world, score all five kinds, and check the leads against what was withheld."""

from dataclasses import dataclass

import pandas as pd

from tiefinder.errors import InputError
from tiefinder.jobs.demo.world import write_world
from tiefinder.jobs.workspace import Workspace

CHECKED = 10


@dataclass(frozen=True)
class Demo:
    # The top leads of each kind, with `withheld` saying whether each is a true tie that the files leave out.
    leads: pd.DataFrame
    # For each kind: how many of those leads were withheld ties, and how many ties were withheld in all.
    results: pd.DataFrame


def run_demo(workspace: Workspace) -> Demo:
    files = workspace.home.folder / "invented-data"
    # The folder marks the workspace as the demo's own, and invented people must never join real ones.
    if workspace.home.local is None or (workspace.home.is_remembered and not files.exists()):
        raise InputError(
            f"{workspace.home.folder} is a workspace already, and the demo needs one of its own. "
            "Name a new folder with --workspace."
        )
    workspace.home.create()
    world = write_world(files)
    workspace.ingest(*world.files)
    leads = workspace.score(all_kinds=True)
    leads.attrs.clear()
    leads = leads[leads["job"].isin(world.withheld) & (leads["rank"] <= CHECKED)]
    pairs = zip(leads["job"], leads["a_id"], leads["b_id"], strict=True)
    leads = leads.assign(withheld=[frozenset((a, b)) in world.withheld[kind] for kind, a, b in pairs])
    results = [
        (kind, len(top), int(top["withheld"].sum()), len(world.withheld[str(kind)]))
        for kind, top in leads.groupby("job")
    ]
    return Demo(
        leads, pd.DataFrame(results, columns=["kind", "top_leads", "were_withheld", "withheld_in_all"])
    )
