"""What their names say about whether two records are one."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
import pandas as pd
from anyascii import anyascii
from rapidfuzz import fuzz, process


class Level(IntEnum):
    SAME = 0
    VARIANT = 1
    PARTIAL = 2
    SAME_SURNAME_ONLY = 3
    SAME_GIVEN_ONLY = 4
    APART = 5
    DIFFERENT = 6
    MISSING = 7


class Names:
    def __init__(self, entity: np.ndarray, names: Sequence[str], count: int, *, of_people: bool) -> None:
        self._text = np.full(count, "", dtype=object)
        self._text[entity[::-1]] = [anyascii(name).lower() for name in names][::-1]
        codes = pd.factorize(self._text)[0]
        self._bits = np.log2((count + 20_000) / np.bincount(codes)[codes])

    def compare(self, a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        x, y = self._text[a], self._text[b]
        near, part = (process.cpdist(x, y, scorer=s) for s in (fuzz.token_sort_ratio, fuzz.token_set_ratio))
        cases, bits = [(x == "") | (y == ""), x == y, near > 85, part > 90], np.minimum(self._bits[a], self._bits[b])
        levels = np.select(cases, [Level.MISSING, Level.SAME, Level.VARIANT, Level.PARTIAL], Level.DIFFERENT)
        return np.select(cases, [0, bits, bits - 3, bits / 2], -6), levels.astype(np.int8)

    def weigh(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return self.compare(a, b)[0]

    def level(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return self.compare(a, b)[1]

    def why(self, a: int, b: int) -> str:
        return Level(self.level(np.array([a]), np.array([b]))[0]).name.lower() + " name"

    def keys(self) -> pd.DataFrame:
        return _hashed(pd.Series([" ".join(sorted(text.split())) for text in self._text]))

    def words(self) -> pd.DataFrame:
        return _hashed(pd.Series(self._text).str.split().explode().dropna())


def _hashed(texts: pd.Series) -> pd.DataFrame:
    texts = texts[texts != ""]
    return pd.DataFrame({"entity": texts.index, "key": pd.util.hash_array(texts.to_numpy(object)).view(np.int64)})
