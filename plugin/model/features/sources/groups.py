"""Shared groups, events, places and so on: one source for each relation."""

import re
from typing import ClassVar, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from tiefinder.model.features.chains import most_joined
from tiefinder.model.features.layers import Layers
from tiefinder.model.features.source import HeldSource, Measure, Measured, OnePair, naming
from tiefinder.model.features.sources.ties import ACTIVITY
from tiefinder.model.features.sources.wider import WIDER
from tiefinder.model.features.words import parts, plain
from tiefinder.model.network import Network, Target
from tiefinder.model.sparse import matrices

GROUP = "group:"


class Wording(NamedTuple):
    # "Both {verb} the same 3 {things}{ending}".
    verb: str
    things: str
    ending: str = ""


_BUILT_IN = {
    "member of": Wording("belong to", "groups"),
    "in family": Wording("belong to", "families"),
    "participated in": Wording("took part in", "events"),
    "used facility": Wording("used", "facilities"),
    "located at": Wording("are recorded at", "places"),
    "has resource": Wording("have", "resources"),
    "has knowledge": Wording("have knowledge of", "subjects"),
    "assigned to": Wording("are assigned to", "tasks"),
}
# A relation whose groups are of several sorts is split, under keys that end in " (KIND)" or " (other)".
_GROUP_KEY = re.compile(r"(.*?)(?: \(([^()]+)\))?", re.DOTALL)


class SharedGroups(HeldSource):
    key, order, within = GROUP, 30, WIDER
    measures: ClassVar = {"amount": Measure(ACTIVITY)}

    def __init__(self, layers: Layers, key: str) -> None:
        super().__init__(layers, key)
        self._relation, sort = parts(_GROUP_KEY, plain(self.subject))
        known = _BUILT_IN.get(self._relation)
        self._wording = known or Wording("are linked to", "things", f' by "{self._relation}"')
        things = known.things if known else f'"{self._relation}" links'
        shared = f"Shared {things} ({sort})" if sort else f"Shared {things}"
        self.title = f"Other shared {things}" if sort == "other" else shared

    @classmethod
    def held(cls, network: Network, target: Target, ties: csr_array) -> dict[str, csr_array]:
        return {GROUP + name: matrices.pattern(groups.members) for name, groups in network.groups.items()}

    def detail(self, one: OnePair) -> str:
        return f"{one.get((self.key, 'product'), 0):.0f} in common"

    def credit(self, found: Measured) -> np.ndarray:
        """A relation is told once, by whichever sort of its groups says most."""
        keys = [
            k for k in self.keys_in(self.layers) if SharedGroups(self.layers, k)._relation == self._relation
        ]
        terms, own = found.terms, keys.index(self.key)
        table = np.array([(terms[key] + terms[WIDER]) * (found.measures[key, "product"] > 0) for key in keys])
        return table[own] * (table.argmax(axis=0) == own)

    def joins(self, pairs: np.ndarray) -> np.ndarray:
        return self.share_one_of_few(pairs, most_joined(self.layers))

    def clauses(self, found: Measured, rows: np.ndarray) -> list[str]:
        verb, things, ending = self._wording
        shared, names = self.holdings.overlap(found.pairs[rows]), found.network.groups[self.subject].names
        ending = ending.replace("{", "{{").replace("}", "}}")  # it may quote a name from the data
        return naming(
            shared, names, f"both {verb} {{}}{ending}", f"both {verb} the same {{}} {things}{ending}"
        )
