"""One job's fitted models, with the keys of the people and groups that their numbers stand for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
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


class _SavedNames(Sequence[str]):
    """Each is read from the file when it is asked for, as `explain` needs a few of a million."""

    def __init__(self, column: pa.ChunkedArray) -> None:
        self._column = column

    def __len__(self) -> int:
        return len(self._column)

    def __getitem__(self, at: Any) -> Any:
        return self._column[at].to_pylist() if isinstance(at, slice) else self._column[at].as_py()


def _with_names(ties: TieModel, names: Sequence[str]) -> TieModel:
    return replace(ties, network=replace(ties.network, names=names))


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
        for name, model in (("ties", _with_names(self.ties, ())), ("kinds", self.kinds)):
            if model is not None:
                (folder / name).mkdir()
                model.save(folder / name)
        people = self.ties.network.names
        names = pa.array([*people, *[None] * (len(self.keys) - len(people))], pa.string())
        table = self.keys.append_column("name", names)
        with pa.ipc.new_file(str(folder / "keys.arrow"), table.schema) as writer:
            writer.write_table(table)

    @classmethod
    def load(cls, folder: Path, method: str) -> Self:
        kinds = KindModel.load(folder / "kinds") if (folder / "kinds").exists() else None
        keys = pa.ipc.open_file(pa.memory_map(str(folder / "keys.arrow"))).read_all()
        ties = model_class(method).load(folder / "ties")
        # In schema 1 the people's names are within the model.
        if "name" in keys.column_names:
            ties = _with_names(ties, _SavedNames(keys["name"][: len(keys) - keys["name"].null_count]))
        return cls(ties, kinds, keys.select(["key", "relation"]))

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
