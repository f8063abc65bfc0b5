"""A digest of all that a run is given, by which an unchanged graph is recognised."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy.sparse import issparse

from tiefinder.jobs.network.build import KeyedNetwork
from tiefinder.model.network import Groups, History, Links, Network, Occurrences


def fingerprint(graph: KeyedNetwork, more: Sequence[object] = ()) -> str:
    """The same only if a run would be given the same."""
    digest = hashlib.blake2b(digest_size=16)
    judged = sorted(
        (sorted(pair), each.verdict) for pair, each in graph.verdicts.items() if each.verdict != "unsure"
    )
    parts = [
        graph.network,
        graph.people.keys,
        graph.others.keys,
        graph.direct_kinds,
        graph.direct_relations,
        graph.hostile,
        graph.choice,
        judged,
        *more,
    ]
    for chunk in _chunks(parts):
        digest.update(chunk)
    return digest.hexdigest()


def _chunks(value: Any) -> Iterator[Any]:
    if issparse(value):
        value.sort_indices()
        yield from (value.indptr, value.indices, value.data)
    elif isinstance(value, np.ndarray):
        yield value.tobytes()
    elif isinstance(value, Network) and value.links is None:
        # As it was before networks had links, so that such a run stays current.
        yield from _chunks({name: part for name, part in vars(value).items() if name != "links"})
    elif isinstance(value, Network | Groups | History | Links | Occurrences):
        yield from _chunks(vars(value))
    elif isinstance(value, dict):
        yield from _chunks([list(value), *value.values()])
    elif isinstance(value, list) and not all(isinstance(each, str) for each in value):
        for each in value:
            yield from _chunks(each)
    else:
        yield repr(value).encode()
