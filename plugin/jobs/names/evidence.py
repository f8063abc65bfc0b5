"""What their names say about whether two records are one."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from tiefinder.jobs.names.alignment import Aligner
from tiefinder.jobs.names.findings import Found, Level, has, levels
from tiefinder.jobs.names.keys import Keys, name_keys, word_keys
from tiefinder.jobs.names.reasons import reason
from tiefinder.jobs.names.table import NameTable
from tiefinder.jobs.names.weights import Weights
from tiefinder.model.sparse.ranges import crossed, leading, members, starts

__all__ = ["Level", "Names"]

# Pairs of names that are compared at once.
_BATCH = 100_000
# An entity's later names are passed over.
_MOST_NAMES = 100
# In bits. Among many aliases, some two fit by chance more easily.
_MOST_FOR_CHOICE = 2.0


class Names:
    """Every name of `count` entities: `names[i]` is one of `entity[i]`'s, and its first is its own."""

    def __init__(self, entity: np.ndarray, names: Sequence[str], count: int, *, of_people: bool) -> None:
        codes, self._names = pd.factorize(np.asarray(names, dtype=object))
        self._table = table = NameTable(self._names, of_people)
        given = np.flatnonzero(codes >= 0)
        at, row = members(table.rows, codes[given])
        borne = pd.DataFrame({"entity": np.asarray(entity, dtype=np.int64)[given[at]], "row": row})
        is_name = table.major & ~table.among(table.vocabulary.within("any", "blanks")) > 0
        borne = borne[is_name[row]].drop_duplicates().sort_values("entity", kind="stable")
        self._entity, self._row = borne.groupby("entity").head(_MOST_NAMES).to_numpy().T
        self._starts = starts(np.bincount(self._entity, minlength=count))
        self._aligner = Aligner(table)
        self._weights = Weights(table, self._aligner.generic, self._entity, self._row)

    def compare(self, a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For pairs of entities: bits, `Level`, and whether twins may be so named, by their likest names.

        The bits are log2 of P(their names | one person) / P(their names | two at random), or 0 where either
        has no usable name.
        """
        a, b = np.asarray(a, dtype=np.int64), np.asarray(b, dtype=np.int64)
        bits, level = np.zeros(len(a)), np.full(len(a), Level.MISSING, dtype=np.int8)
        like_twins, sizes = np.zeros(len(a), bool), np.diff(self._starts)
        work = np.cumsum(sizes[a] * sizes[b]) // _BATCH
        for part in np.split(np.arange(len(a)), np.flatnonzero(np.diff(work)) + 1):
            pair, _, _, best, found = self._best(a[part], b[part])
            bits[part[pair]], level[part[pair]] = best, levels(found)
            like_twins[part[pair]] = has(found, Found.GIVEN_ALIKE)
        return bits, level, like_twins

    def reasons(self, a: np.ndarray, b: np.ndarray) -> list[str]:
        """For pairs of entities, a phrase such as "Tom is short for Thomas"."""
        table, words = self._table, self._table.vocabulary
        phrases = [reason(Found.MISSING, 0, [], words.of_people)] * len(a)
        pair, x, y, bits, found = self._best(a, b)
        paired = self._aligner.align(x, y)[0]
        short = paired.take(np.flatnonzero(has(paired.found, Found.NICKNAME | Found.SHORTENED)))
        spelled = words.latin[table.word[np.column_stack([short.one, short.other])]].tolist()
        shortened = dict(zip(short.pair.tolist(), spelled, strict=True))
        own_a, own_b = (self._row[self._starts[ends[pair]]] for ends in (a, b))
        aliases = np.where(bits > 0, np.select([x != own_a, y != own_b], [x, y], -1), -1)
        for at, (place, alias) in enumerate(zip(pair.tolist(), aliases.tolist(), strict=True)):
            phrase = reason(Found(int(found[at])), bits[at], shortened.get(at, []), words.of_people)
            phrases[place] = phrase if alias < 0 else f"{phrase} (as {self._written(alias)})"
        return phrases

    def keys(self) -> pd.DataFrame:
        """`entity`, `key`: entities whose names may be one person's share a key."""
        return self._by_entity(name_keys(self._table))

    def words(self) -> pd.DataFrame:
        """`entity`, `key`: each significant word of its names, by its sound."""
        return self._by_entity(word_keys(self._table))

    def _best(self, a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, ...]:
        """The pairs in which both have a name, with the two rows that fit best, their bits and `Found`."""
        pair, one, other = crossed(self._starts, a, b)
        # Always the same way round, so that the order of a pair changes nothing.
        x, y = self._row[one], self._row[other]
        low, high = np.minimum(x, y), np.maximum(x, y)
        paired, found = self._aligner.align(low, high)
        bits = self._weights.bits(low, high, paired, found)
        best = np.arange(len(pair))
        if not leading(pair).all():
            best = np.lexsort((found, -bits, has(found, Found.MISSING), pair))[leading(pair)]
            choice = np.minimum(np.log2(np.bincount(pair)[pair]) / 2, _MOST_FOR_CHOICE)
            bits -= np.clip(bits, 0, choice)
        return pair[best], x[best], y[best], bits[best], found[best]

    def _written(self, row: int) -> str:
        table = self._table
        name = np.searchsorted(table.rows, row, side="right") - 1
        if table.rows[name] == row:
            return str(self._names[name])
        return " ".join(table.vocabulary.written[table.word[table.tokens[row] :][: table.size[row]]]).title()

    def _by_entity(self, keys: Iterable[Keys]) -> pd.DataFrame:
        rows, key = (np.concatenate(each) for each in zip(*keys, strict=True))
        at, item = members(starts(np.bincount(rows, minlength=len(self._table))), self._row)
        key, entity = key[np.argsort(rows, kind="stable")[item]], self._entity[at]
        # Sorting needs less memory than a hash table of the pairs would.
        order = np.argsort(key, kind="stable")
        key, entity = key[order], entity[order]
        new = leading(entity) | (key != np.roll(key, 1))
        return pd.DataFrame({"entity": entity[new], "key": key[new]}, copy=False)
