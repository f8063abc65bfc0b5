"""Scoring the pairs of records that may be one, and publishing them."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from tiefinder.graph.publish.matches import MATCH_COLUMNS, publish_matches, read_matches
from tiefinder.graph.pull.pull import read_people
from tiefinder.jobs.context import Context
from tiefinder.jobs.linkage.link import link
from tiefinder.jobs.linkage.records import Records
from tiefinder.jobs.network.pull import lock_if


def match(context: Context, write: bool = True) -> pd.DataFrame:
    with lock_if(context, write, "matching") as lock:
        people = read_people(context.store, context.layout)
        count, names = len(people.keys), np.array(people.names, object)
        records = Records(
            np.zeros(count, int),
            names,
            pd.DataFrame({"entity": np.arange(count), "name": names}),
            pd.DataFrame({"entity": [], "field": [], "value": []}),
            csr_array((count, 0)),
            pd.DataFrame({"a": [], "b": [], "seconds": []}),
        )
        pairs = link(records).assign(type="Person")
        for end, node in (("a", "start"), ("b", "end")):
            keys = [people.keys[at] for at in pairs[end]]
            pairs[node], pairs[f"{end}_key"] = people.nodes[pairs[end]], keys
            pairs[f"{end}_id"], pairs[f"{end}_name"] = list(map(context.layout.id_in, keys)), names[pairs[end]]
            pairs[f"{end}_sources"] = [[] for _ in keys]
        if lock is None:
            return pairs[MATCH_COLUMNS]
        publish_matches(lock, context.layout, pairs, "")
        return read_matches(context.store, context.layout)
