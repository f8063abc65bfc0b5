"""`demo`: load the invented world, match its records, score all five kinds, and check both by the truth."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from tiefinder.errors import InputError
from tiefinder.graph.schema.layout import LIKELY_SAME
from tiefinder.jobs.demo.warm_up import warming_up
from tiefinder.jobs.demo.world import TOWNS_FILE, World, write_world
from tiefinder.jobs.home import Home
from tiefinder.loaders.vocabulary import CONTACT
from tiefinder.owning.unmarked import DEMO

CHECKED, CHECKED_FURTHER = 10, 100


@dataclass(frozen=True)
class Demo:
    # The top leads of each kind, with `withheld` saying whether each is a true tie that the files leave out.
    leads: pd.DataFrame
    # For each kind: how many of those, and of a longer list, were withheld ties, and how many were in all.
    results: pd.DataFrame
    # What the run on the calls concluded of how they were recorded.
    recording: str
    # How many people were `truly` watched, how many the run `took` to be, and how many are in `both`.
    watched: dict[str, int]
    # The pairs of records that `match` finds likely, with `right` saying whether each is one person.
    matches: pd.DataFrame
    # How many people are `truly` in two files, how many pairs were `likely`, and how many of those `right`.
    matched: dict[str, int]
    # The `name` that two people share, and whether they were `kept_apart`.
    namesakes: dict[str, Any]


def run_demo(
    home: Home,
    ingest: Callable[..., object],
    match: Callable[[], pd.DataFrame],
    score: Callable[..., pd.DataFrame],
    watched: Callable[[str], pd.DataFrame],
    listed: Callable[..., pd.DataFrame],
) -> Demo:
    files = home.folder / DEMO
    # Its file marks the workspace as the demo's own, and invented people must never join real ones.
    if home.local is None or (home.is_remembered and not (files / TOWNS_FILE).exists()):
        raise InputError(
            f"{home.folder} is a workspace already, and the demo needs one of its own. "
            "Name a new folder with --workspace."
        )
    home.create()
    world = write_world(files)
    home.record(world.files, DEMO)
    home.local.is_small = True
    with warming_up(home.local):
        ingest(*world.files)
    identity = _check_matches(match(), world)
    run = next(each for each in score(all_kinds=True).attrs["runs"] if each.job == CONTACT)
    took = set(watched(run.id)["id"])
    lists = [listed(job=kind, limit=CHECKED_FURTHER, fold=True) for kind in world.withheld]
    leads = pd.concat([each.assign(rank=range(1, len(each) + 1)) for each in lists], ignore_index=True)
    leads["withheld"] = [_is_real(lead, world.withheld[lead["job"]]) for lead in leads.to_dict("records")]
    best = leads[leads["rank"] <= CHECKED]
    results = pd.DataFrame(
        {
            "top_leads": best.groupby("job").size(),
            "were_withheld": best.groupby("job")["withheld"].sum(),
            "further_leads": leads.groupby("job").size(),
            "further_withheld": leads.groupby("job")["withheld"].sum(),
            "withheld_in_all": pd.Series({kind: len(pairs) for kind, pairs in world.withheld.items()}),
        }
    )
    results = results.reindex(list(world.withheld)).fillna(0).astype(int).reset_index(names="kind")
    counts = {"truly": len(world.watched), "took": len(took), "both": len(took & world.watched)}
    return Demo(best, results, run.quality["recording"], counts, *identity)


def _check_matches(found: pd.DataFrame, world: World) -> tuple[pd.DataFrame, dict[str, int], dict[str, Any]]:
    likely = found[found["score"] >= LIKELY_SAME]
    pairs = list(map(frozenset, zip(likely["a_id"], likely["b_id"], strict=True)))
    right = [pair in world.passengers.same for pair in pairs]
    counts = {"truly": len(world.passengers.same), "likely": len(pairs), "right": sum(right)}
    name, namesakes = world.passengers.shared_name, world.passengers.namesakes
    return likely.assign(right=right), counts, {"name": name, "kept_apart": namesakes not in pairs}


def _is_real(lead: dict[Any, Any], withheld: set[frozenset[str]]) -> bool:
    """A guess is, if all its ties are."""
    others = [tie["id"] for tie in lead["ties"]] if lead["ties"] else [lead["b_id"]]
    return all(frozenset((lead["a_id"], other)) in withheld for other in others)
