"""One property of people, or one relation to groups, as the rule of fair evidence looks at it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from tiefinder.model.attributes.lexicon import lexicon
from tiefinder.model.attributes.tokens import BLANK, LONGEST_CATEGORY, NOTHING

# A column is judged by this many of its people, so that judging costs little however many there are.
SAMPLE = 1000
_CODE = re.compile(
    r"([a-z]|cluster|community|comm|module|group|class|component)?[ _#-]*\d+(\.0)?|[a-z]", re.IGNORECASE
)


@dataclass(frozen=True)
class Column:
    name: str
    # One entry a value, so a person may have several.
    owners: np.ndarray
    values: Sequence[Any]

    @cached_property
    def sample(self) -> np.ndarray:
        """Places in `values`, chosen by a hash of their owners so that the order of entries does not show."""
        hashes = pd.util.hash_array(self.owners)
        if len(hashes) <= SAMPLE:
            return np.arange(len(hashes))
        return np.flatnonzero(hashes <= np.partition(hashes, SAMPLE)[SAMPLE])

    @cached_property
    def texts(self) -> Counter[str]:
        """The sample's values that say something, and how often each is there."""
        counted = Counter(str(self.values[at]).strip() for at in self.sample.tolist())
        return Counter({text: times for text, times in counted.items() if text.casefold() not in NOTHING})

    @cached_property
    def is_plain(self) -> bool:
        return lexicon().is_plain_column(self.name, self.texts)

    @cached_property
    def is_prose(self) -> bool:
        long = sum(times for text, times in self.texts.items() if len(text) > LONGEST_CATEGORY)
        return 2 * long > self.texts.total()

    @cached_property
    def is_coded(self) -> bool:
        """Whether the values are labels with no meaning of their own: 3, C3 or `cluster 3`."""
        return bool(self.texts) and all(map(_CODE.fullmatch, self.texts))

    @cached_property
    def numbers(self) -> np.ndarray | None:
        """The sample as numbers, NaN where blank, if that is all that it holds."""
        if not self.texts or np.isnan(_as_numbers(list(self.texts))).any():
            return None
        return _as_numbers([str(self.values[at]) for at in self.sample.tolist()])

    @cached_property
    def is_single(self) -> bool:
        """Whether most people have one value, and not a list."""
        return len(self.sample) < 1.5 * len(np.unique(self.owners[self.sample]))

    def codes(self, people: int) -> np.ndarray:
        """A number for each person's value, or -1 where there is none."""
        codes, distinct = pd.factorize(np.array(self.values, dtype=object))
        blank = np.array([type(each) is str and each.casefold() in BLANK for each in distinct.tolist()])
        found = np.full(people, -1, np.int32)
        found[self.owners] = np.where(blank[codes], -1, codes)
        return found


def _as_numbers(texts: list[str]) -> np.ndarray:
    return np.asarray(pd.to_numeric(texts, errors="coerce"), float)
