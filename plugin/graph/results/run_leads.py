"""What has become of a run's leads in the graph."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from tiefinder.cypher import quoted, statement
from tiefinder.graph.client.store import Store
from tiefinder.graph.results.runs import RunRecord, leads_of_run
from tiefinder.graph.schema.layout import Layout


class Recorded(NamedTuple):
    type: str
    derived: bool
    between_people: bool
    # Places in the lists that were asked about.
    pairs: list[int]


def recorded_between(
    store: Store, layout: Layout, starts: Sequence[int], ends: Sequence[int]
) -> list[Recorded]:
    weight = next((f"r.{quoted(name)}" for name in layout.details.get("weight", ())), "null")
    query = statement("results/runs/ties_between", weight=weight, person=layout.person)
    return [Recorded(*row) for row in store.read(query, starts=starts, ends=ends)]


def count_leads(store: Store, layout: Layout) -> int:
    return int(
        store.read(statement("results/runs/count_leads", predicted=quoted(layout.prediction_type)))[0][
            "leads"
        ]
    )


def leads_are_whole(store: Store, layout: Layout, record: RunRecord) -> bool:
    """Whether the graph still has as many leads as this run published, with the same total of scores."""
    query = statement("results/runs/standing", predicted=quoted(layout.prediction_type))
    leads, scores = store.read(query, job=record.job, run=record.id)[0]
    published = leads_of_run(store.read, record.id)["score"]
    return leads == record.leads and math.isclose(scores, math.fsum(published), abs_tol=1e-6)
