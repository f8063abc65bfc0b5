"""People who may be one person. They are only proposed: the user decides."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from tiefinder.graph.publish.matches import read_matches
from tiefinder.graph.pull.pull import Nodes
from tiefinder.graph.schema.layout import LIKELY_SAME
from tiefinder.jobs.audit.findings import COMMON_NAME, DUPLICATE, Finding
from tiefinder.jobs.context import Context
from tiefinder.jobs.match.state import is_current_but_for_verdicts
from tiefinder.loaders.vocabulary import PERSON

MOST_NAMESAKES = 20


class Duplicate(NamedTuple):
    # Keys: the record with fewer ties gives way.
    alias: str
    same_as: str
    finding: Finding


def common_names(people: Nodes) -> Iterator[Finding]:
    for name, count in Counter(people.names).items():
        if count > MOST_NAMESAKES:
            yield Finding(COMMON_NAME, name, f"the name of {count:,} people")


def likely_duplicates(context: Context, people: Nodes, ties: csr_array) -> list[Duplicate]:
    """The likeliest first."""
    if len(people.keys) < 2:
        return []
    matches, contacts = _matches(context), np.diff(ties.indptr)
    matches = matches[(matches["type"] == PERSON) & (matches["score"] >= LIKELY_SAME)]
    places = {key: at for at, key in enumerate(people.keys)} if len(matches) else {}
    found = []
    for a, b, score, why in matches[["a_key", "b_key", "score", "why"]].itertuples(index=False):
        # No lock is held, so either may have come since the people were read.
        if a != b and a in places and b in places:
            pair = sorted((places[a], places[b]), key=lambda at: (contacts[at], -len(people.names[at]), -at))
            subject = " = ".join(_titled(context, people, at) for at in pair)
            finding = Finding(DUPLICATE, subject, f"score {score:.2f}. {why}")
            found.append(Duplicate(people.keys[pair[0]], people.keys[pair[1]], finding))
    return found


def _matches(context: Context) -> pd.DataFrame:
    """The published ones, unless the data has changed since."""
    if context.layout.own and is_current_but_for_verdicts(context):
        return read_matches(context.store, context.layout, least=LIKELY_SAME)
    from tiefinder.jobs.match.proposals import described, propose
    from tiefinder.jobs.match.pull import pull_records

    keyed = pull_records(context)
    return described(context.layout, keyed, propose(keyed))


def _titled(context: Context, people: Nodes, at: int) -> str:
    name, id_ = people.names[at], context.layout.id_in(people.keys[at])
    return name if name == id_ else f"{name} [{id_}]"
