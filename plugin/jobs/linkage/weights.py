"""The odds that two records are one, learnt without labels.

Fellegi and Sunter's model has two cases, one person or strangers. A third is added: relatives and partners,
who share a surname, an address and contacts as one person's records do, but no birthday or passport.

splink only grades attributes and measures chance agreement. Its own learning knows neither the network nor
relatives, and has nothing to fall back on in a small file.
"""

from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np
import pandas as pd

from tiefinder.jobs.linkage.attributes import UNKNOWN, Attributes
from tiefinder.jobs.linkage.fields import SORTS
from tiefinder.jobs.names.evidence import Level

# How often names compare so in one person, and in kin.
_NAMES = {
    Level.SAME: (0.55, 0.025),
    Level.VARIANT: (0.25, 0.03),
    Level.PARTIAL: (0.16, 0.04),
    Level.SAME_SURNAME_ONLY: (0.015, 0.5),
    Level.SAME_GIVEN_ONLY: (0.015, 0.02),
    Level.APART: (0.002, 0.03),
    Level.DIFFERENT: (0.008, 0.355),
    Level.MISSING: (1, 1),
}
_NAMES_IN_ONE, _NAMES_IN_KIN = np.array([_NAMES[level] for level in Level]).T
# How many pairs the usual shares stand for, beside those that the data gives.
_IMAGINED, _IMAGINED_MERGES = 200, 8
# Added to the number of records, lest any two of a handful be likely one.
_WIDER_WORLD = 100
# For each record: its other records, and its kin, within its source and across sources.
_USUAL_RATES = np.array([[0.3, 1], [1, 1]])
# Of a town, its postcode and a street in it, all but the most telling count for this much.
_OVERLAP = 0.7
# How often two records of one person are tied, to how often two people with like records are.
_TIED = -6
# The bits that `Names` holds back for relatives, who are a case of their own here.
_NAME_CAUTION = 1
# In bits: how much more often twins have like given names than other kin do, as parents choose them so.
_TWINS = 7
# A cluster's chance of having one more record grows as this power of its size.
_SIZE = 0.5
_NEVER, _SURELY = -200, 200

# The columns of `Weights.bits`, before one for each field.
SUCCESSION, TIED, DIFFERENT, SAME, CONTACTS, NAME, NAME_BESIDE_KIN, FIRST_FIELD = range(8)


@dataclass(frozen=True)
class Compared:
    """What was found of m pairs, before anything is learnt."""

    pairs: np.ndarray
    name_bits: np.ndarray
    name_levels: np.ndarray
    # (m, fields), as `Attributes.compare` gives them.
    levels: np.ndarray
    shared: np.ndarray
    # (m, 5): the first columns of `Weights.bits`. Those for tied, different and the same are 1 where so.
    others: np.ndarray
    # Whether the two have no source in common.
    is_across: np.ndarray
    # Whether one source has them with one birthday, and given names that are alike but may be two.
    may_be_twins: np.ndarray

    def __getitem__(self, kept: np.ndarray | slice) -> Self:
        return replace(self, **{each.name: getattr(self, each.name)[kept] for each in fields(self)})

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        return cls(*(np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(cls)))


class Weights:
    def __init__(self, attributes: Attributes, sources: np.ndarray) -> None:
        """`sources` has a bit for each source of each record."""
        self._attributes = attributes
        sorts = [SORTS[field.sort] for field in attributes.fields]
        self._usual = [np.array([m for _, m, _ in reversed(sort.levels.values())]) for sort in sorts]
        self._in_one, self._names = self._usual, _NAMES_IN_ONE
        self._kin = np.array([sort.kin for sort in sorts], np.float32)
        self.are_personal = np.array([sort.is_personal for sort in sorts], bool)
        self._sources = sources
        # Rates are for pairs within a source, and then across sources.
        self._usual_rates = _USUAL_RATES / (len(sources) + _WIDER_WORLD)
        self._one_rates, self._kin_rates = self._usual_rates

    def bits(self, compared: Compared) -> np.ndarray:
        """(m, columns): each piece of evidence, or NaN."""
        levels = compared.name_levels
        name = compared.name_bits + _NAME_CAUTION + np.log2(self._names / _NAMES_IN_ONE)[levels]
        beside_kin = np.log2(self._names / _NAMES_IN_KIN)[levels] - _TWINS * compared.may_be_twins
        names = np.column_stack([name, beside_kin])
        columns = [compared.others, np.where(levels[:, None] == Level.MISSING, np.nan, names)]
        for at, (one, two) in enumerate(zip(self._in_one, self._attributes.by_chance, strict=True)):
            level, place = compared.levels[:, at], compared.shared[:, at]
            chance = np.where(place < 0, two[level], self._attributes.chance_of(at, place))
            columns.append(np.where(level == UNKNOWN, np.nan, np.log2(one[level] / chance)))
        return np.column_stack([each.astype(np.float32) for each in columns])

    @property
    def conflict_bits(self) -> np.ndarray:
        """From `CONTACTS` on, the bits of two records that have each thing, and nothing in common."""
        names = np.log2(self._names / [_NAMES_IN_ONE, _NAMES_IN_KIN])[:, Level.DIFFERENT]
        in_fields = [
            one[0] / two[0] for one, two in zip(self._in_one, self._attributes.by_chance, strict=True)
        ]
        return np.array(
            [0, names[0] + np.log2(_NAMES_IN_ONE[Level.DIFFERENT]), names[1], *np.log2(in_fields)]
        )

    def odds(self, bits: np.ndarray, is_across: np.ndarray, pairs: np.ndarray | int = 1) -> np.ndarray:
        """In bits, as everything here is. Sets of records with more `pairs` between them meet more often."""
        one, kin = (case + _SIZE * np.log2(pairs) for case in self._cases(bits, is_across))
        return one - np.logaddexp2(0, kin)

    def objections(self, bits: np.ndarray) -> np.ndarray:
        """What speaks against, and would still do so if a third record joined the two."""
        known = np.nan_to_num(bits)
        conflicts = np.minimum(known[:, [NAME, *range(FIRST_FIELD, bits.shape[1])]], 0).sum(axis=1)
        return conflicts + _TIED * known[:, TIED] + _NEVER * known[:, DIFFERENT]

    @property
    def crowding(self) -> float:
        """What speaks against two records of one source both being a record of another."""
        return min(float(np.log2(self._one_rates[0] / self._one_rates[1])), 0)

    def learn(self, compared: Compared, scores: np.ndarray, label: np.ndarray) -> None:
        """One step of maximisation, from the probability that each pair is one, and the clusters."""
        is_across = compared.is_across.astype(int)
        kin = (1 - scores) * probability(self._cases(self.bits(compared), is_across)[1])
        sizes, sources = np.bincount(label, minlength=len(label)), np.zeros_like(self._sources)
        np.bitwise_or.at(sources, label, self._sources)
        # Merges made, to those still possible: once two lists are mostly paired, the rest have few rivals.
        merges = scores * 2 / np.maximum(sizes[label[compared.pairs]].max(axis=1), 2)
        self._one_rates = _rates(is_across, merges, sources, sizes**_SIZE, self._usual_rates[0])
        self._kin_rates = _rates(is_across, kin, self._sources, np.ones(len(label)), self._usual_rates[1])
        self._in_one = [
            _shares(compared.levels[:, at], scores, usual) for at, usual in enumerate(self._usual)
        ]
        named = np.where(compared.name_levels == Level.MISSING, UNKNOWN, compared.name_levels)
        # Matches with unlike names are found last, so that none has been found yet says little.
        self._names = np.fmax(np.append(_shares(named, scores, _NAMES_IN_ONE[:-1]), 1), _NAMES_IN_ONE)

    def _cases(self, bits: np.ndarray, is_across: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The odds of one person, and of kin, to strangers."""
        known, is_across = np.nan_to_num(bits), is_across.astype(int)
        in_fields = known[:, FIRST_FIELD:]
        in_kin = np.logaddexp2(in_fields + np.log2(self._kin), np.log2(1 - self._kin)).sum(axis=1)
        homely = np.maximum(in_fields[:, ~self.are_personal], 0)
        both = known[:, NAME] - (1 - _OVERLAP) * (homely.sum(axis=1) - homely.max(axis=1, initial=0))
        one = np.fmax(np.log2(self._one_rates)[is_across] + known[:, CONTACTS], bits[:, SUCCESSION])
        one += both + in_fields.sum(axis=1) + known[:, [TIED, DIFFERENT, SAME]] @ [_TIED, _NEVER, _SURELY]
        # Half of kin share contacts as one person would. A succession's odds allow for those already.
        in_circle = np.isnan(bits[:, SUCCESSION]) * np.log2(0.5 + 0.5 * np.exp2(known[:, CONTACTS]))
        kin = np.log2(self._kin_rates)[is_across] + in_circle
        return one, kin + both + in_kin - known[:, NAME_BESIDE_KIN]


def probability(odds: np.ndarray) -> np.ndarray:
    return np.exp2(odds - np.logaddexp2(0, odds))


def _rates(
    is_across: np.ndarray, found: np.ndarray, sources: np.ndarray, weights: np.ndarray, usual: np.ndarray
) -> np.ndarray:
    """What was `found` among pairs, to all the pairs of things with these sources and weights."""
    codes, kinds = pd.factorize(sources)
    counts = np.bincount(codes, weights)
    kinds, counts = (each[np.argsort(-counts)[:1000]] for each in (kinds, counts))
    across = counts @ (kinds[:, None] & kinds == 0) @ counts / 2
    pairs = np.array([weights.sum() ** 2 / 2 - across, across])
    return (np.bincount(is_across, found, 2) + _IMAGINED_MERGES) / (pairs + _IMAGINED_MERGES / usual)


def _shares(levels: np.ndarray, scores: np.ndarray, usual: np.ndarray) -> np.ndarray:
    counts = np.bincount(levels + 1, scores, len(usual) + 1)[1:] + _IMAGINED * usual
    return counts / counts.sum()
