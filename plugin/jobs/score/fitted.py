"""One job's fitted models, with the keys of the people and groups that their numbers stand for."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tiefinder.graph.schema.layout import Layout
from tiefinder.jobs.network.build import KeyedNetwork
from tiefinder.jobs.network.targets import predicted_kinds
from tiefinder.jobs.score.same_person import Sameness
from tiefinder.loaders.vocabulary import CO_SUSPECT, KNOWS
from tiefinder.model.kinds.model import KindModel
from tiefinder.model.network import Network, Target
from tiefinder.model.ranking.search import Search
from tiefinder.model.tie_model import TieModel


def model_class(method: str) -> Any:
    if method == "default":
        return TieModel
    from tiefinder.model.papers.paper_model import PaperModel

    return PaperModel


@dataclass(frozen=True)
class Fitted:
    ties: TieModel
    # None where memberships are predicted.
    kinds: KindModel | None
    # `key`, and `relation`: null for the people, who come first, then each relation's groups in order.
    keys: pa.Table

    @classmethod
    def fit(
        cls, graph: KeyedNetwork, target: Target, method: str, seed: int, search: Search | None = None
    ) -> Self:
        ties = model_class(method).fit(graph.network, target, seed, search=search)
        return cls.around(ties, graph, seed)

    @classmethod
    def around(cls, ties: TieModel, graph: KeyedNetwork, seed: int) -> Self:
        target = ties.target
        keys, relations = list(graph.people.keys), [None] * len(graph.people.keys)
        for relation, columns in graph.columns.items():
            keys += [graph.others.keys[column] for column in columns]
            relations += [relation] * len(columns)  # type: ignore[list-item]
        table = pa.table({"key": keys, "relation": pa.array(relations, pa.string())})
        return cls(ties, None if target.membership else KindModel.fit(graph.network, target, seed), table)

    def save(self, folder: Path) -> None:
        for name, model in (("ties", self.ties), ("kinds", self.kinds)):
            if model is not None:
                (folder / name).mkdir()
                model.save(folder / name)
        with pa.ipc.new_file(str(folder / "keys.arrow"), self.keys.schema) as writer:
            writer.write_table(self.keys)

    @classmethod
    def load(cls, folder: Path, method: str) -> Self:
        kinds = KindModel.load(folder / "kinds") if (folder / "kinds").exists() else None
        keys = pa.ipc.open_file(pa.memory_map(str(folder / "keys.arrow"))).read_all()
        return cls(model_class(method).load(folder / "ties"), kinds, keys)

    def keys_of(self, relation: str | None) -> pa.ChunkedArray:
        """The people's keys, or those of one relation's groups, by their number in the model."""
        if relation is None:
            return self.keys["key"][: self.ties.network.size]
        return self.keys.filter(pc.field("relation") == relation)["key"]

    def describe(
        self, pairs: np.ndarray, scores: np.ndarray, reasons: Sequence[str], sameness: Sameness | None = None
    ) -> pd.DataFrame:
        """Keys, names, kind, score and reason for each pair."""
        network, target = self.ties.network, self.ties.target
        names = network.groups[target.membership].names if target.membership else network.names
        a_names = [network.names[at] for at in pairs[:, 0].tolist()]
        b_names = [names[at] for at in pairs[:, 1].tolist()]
        leads = pd.DataFrame(
            {
                "a_key": self.keys_of(None).take(pairs[:, 0]).to_pandas(),
                "a_name": a_names,
                "b_key": self.keys_of(target.membership).take(pairs[:, 1]).to_pandas(),
                "b_name": b_names,
                "kind": _unaccusing(network, pairs, self.kinds.likeliest(pairs))
                if self.kinds
                else predicted_kinds(network, target) * len(pairs),
                "score": np.asarray(scores, dtype=float),
                "why": list(reasons),
            }
        )
        return (
            leads.assign(same_person=False) if target.membership else (sameness or Sameness()).marked(leads)
        )


def _unaccusing(network: Network, pairs: np.ndarray, kinds: list[str]) -> list[str]:
    """No guess makes an accomplice of someone whom no source calls a suspect."""
    seats = [groups.members for groups in network.groups.values() if groups.kind == CO_SUSPECT]
    if not seats:
        return kinds
    suspects = sum(np.diff(members.indptr) for members in seats) > np.zeros(network.size)
    both = suspects[pairs].all(axis=1).tolist()
    return [KNOWS if kind == CO_SUSPECT and not are else kind for kind, are in zip(kinds, both, strict=True)]


def id_columns(layout: Layout, leads: pd.DataFrame) -> dict[str, pd.Index]:
    """The ids in the keys of both ends, each worked out once."""
    codes, keys = pd.factorize(pd.concat([leads["a_key"], leads["b_key"]]))
    ids = pd.Index([layout.id_in(key) for key in keys.tolist()], dtype=keys.dtype).take(codes)
    return {"a_id": ids[: len(leads)], "b_id": ids[len(leads) :]}
