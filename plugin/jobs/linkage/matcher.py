"""The linkage of one sort of entity, round by round."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from tiefinder.jobs.linkage.attributes import UNKNOWN, Attributes
from tiefinder.jobs.linkage.candidates import candidate_pairs
from tiefinder.jobs.linkage.clusters import Clusters, cluster
from tiefinder.jobs.linkage.contacts import Contacts, contact_keys
from tiefinder.jobs.linkage.fields import read_fields
from tiefinder.jobs.linkage.records import SOURCE_BITS, Records, Sort, are_across
from tiefinder.jobs.linkage.weights import CONTACTS, DIFFERENT, SAME, SUCCESSION, TIED, Compared, Weights
from tiefinder.jobs.names.evidence import Level, Names
from tiefinder.model.sparse import matrices
from tiefinder.model.sparse.threads import spans

# Odds, in bits, that nothing learnt later could raise to a proposal.
_HOPELESS = -14
_PAIRS_AT_ONCE = 1_000_000
_NEARLY_ALL = 0.8


class Matcher:
    """Its own pairs are of places among `members`."""

    def __init__(
        self,
        records: Records,
        sort: Sort,
        ties: csr_array,
        sources: np.ndarray,
        told: pd.DataFrame,
        listed: np.ndarray | None,
    ) -> None:
        """`told` has `a`, `b`, and for each such pair `succession`, `different` and `same`."""
        self.members = np.flatnonzero(np.isin(records.sorts, (sort, Sort.EITHER)))
        self._sort, self._places = sort, np.full(len(records), -1)
        self._places[self.members] = np.arange(len(self.members))
        self._ties, count = ties, len(self.members)
        names, values = self._own(records.names), self._own(records.values)
        self._sources = _with_mentions(sources[self.members], np.isin(np.arange(count), values["entity"]))
        self.names = Names(
            names["entity"].to_numpy(), names["name"].tolist(), count, of_people=sort == Sort.PERSON
        )
        self.attributes = Attributes(read_fields(values, names), count)
        self.weights = Weights(self.attributes, self._sources)
        everyone = np.arange(count)
        self._is_one_word = ~np.isin(everyone, names["entity"][names["name"].str.contains(r"\w\w\W+\w\w")])
        is_named = self.names.compare(everyone, everyone)[1] != Level.MISSING
        has_ties = matrices.sizes_of(ties, self.members) > 0
        in_fields = [np.isin(everyone, field.rows["entity"]) for field in self.attributes.fields]
        self._holds = np.column_stack([has_ties, is_named, is_named, *in_fields])
        ends = self._places[told[["a", "b"]].to_numpy(int)]
        told = told.set_axis(matrices.pair_keys(ends))[(ends >= 0).all(axis=1)]
        self._told = told[["succession", "different", "same"]].astype(float).groupby(level=0).max()
        contacts, is_listed = self._own(contact_keys(ties)), None if listed is None else listed[self.members]
        blocked = candidate_pairs(self.names, self.attributes.fields, contacts, count, is_listed)
        self._candidates = np.concatenate([blocked, matrices.keyed_pairs(self._told.index.to_numpy(int))])
        self._compared = self.compare(self._candidates[:0])
        nothing = np.zeros(0, int)
        self.clusters = Clusters(np.arange(count), nothing, nothing.astype(float))

    def compare(self, pairs: np.ndarray, contacts: Contacts | None = None) -> Compared:
        told = self._told.reindex(matrices.pair_keys(pairs)).to_numpy(np.float32)
        others = np.full((len(pairs), 5), np.nan, np.float32)
        others[:, [SUCCESSION, DIFFERENT, SAME]] = told
        others[:, TIED] = matrices.values_at(self._ties, self.members[pairs])
        if contacts:
            others[:, CONTACTS] = contacts.weigh(self.members[pairs], self._sort)
        is_across = are_across(self._sources, pairs)
        name_bits, name_levels, may_be_twins = self.names.compare(*pairs.T)
        levels, shared = self.attributes.compare(pairs)
        births = [at for at, field in enumerate(self.attributes.fields) if field.sort == "birth"]
        # One source lists both twins. Between sources, such names are far more often two spellings.
        may_be_twins &= ~is_across & (shared[:, births] >= 0).any(axis=1)
        compared = Compared(pairs, name_bits, name_levels, levels, shared, others, is_across, may_be_twins)
        self._allow_for_changes(compared)
        return compared

    def improve(self, contacts: Contacts) -> bool:
        """Learn from the clusters so far, and cluster anew. Whether that changed anything."""
        before = self.clusters
        if len(self._compared.pairs):
            scores = self._scores(self._compared.pairs)
            self.weights.learn(self._compared, scores, self.clusters.label)
            contacts.learn(self.members[self._compared.pairs], scores, self.members, self._sort)
            self._compared.others[:, CONTACTS] = contacts.weigh(
                self.members[self._compared.pairs], self._sort
            )
        self._take_in(contacts)
        if len(self._compared.pairs):
            bits = self.weights.bits(self._compared)
            self.clusters = cluster(self._compared.pairs, bits, self.weights, self._sources, self._holds)
        return not self.clusters.is_like(before)

    def _allow_for_changes(self, compared: Compared) -> None:
        """Where one takes over from another, it is no objection that their numbers or labels differ."""
        has_changed = ~np.isnan(compared.others[:, SUCCESSION])
        # The odds of a succession have counted a call between the two.
        compared.others[has_changed, TIED] = 0
        is_labelled = has_changed & self._is_one_word[compared.pairs].any(axis=1) & (compared.name_bits < 0)
        compared.name_levels[is_labelled] = Level.MISSING
        for levels, field in zip(compared.levels.T, self.attributes.fields, strict=True):
            if field.sort in ("phone", "mail"):
                levels[has_changed & (levels == 0)] = UNKNOWN

    def _own(self, rows: pd.DataFrame) -> pd.DataFrame:
        places = self._places[rows["entity"].to_numpy(int)]
        return rows.assign(entity=places)[places >= 0]

    def _scores(self, pairs: np.ndarray) -> np.ndarray:
        return self.clusters.scores[np.searchsorted(self.clusters.keys, matrices.pair_keys(pairs))]

    def _take_in(self, contacts: Contacts) -> None:
        """Compare the candidates that are new, among them those that the matches so far suggest."""
        label = self.clusters.label
        alone = self.members[np.bincount(label)[label] == 1]
        pairs = np.concatenate([self._candidates, self._places[contacts.likeliest(alone)]])
        keys = np.setdiff1d(matrices.pair_keys(pairs), matrices.pair_keys(self._compared.pairs))
        self._candidates, parts = pairs[:0], [self._compared]
        for span in spans(len(keys), _PAIRS_AT_ONCE) if len(keys) else ():
            part = self.compare(matrices.keyed_pairs(keys[span]).astype(np.int32), contacts)
            unaided = replace(part, others=np.fmax(part.others, [np.nan, 0, 0, 0, 0]))
            odds = self.weights.odds(self.weights.bits(unaided), part.is_across)
            # Without names, colleagues are as alike as one person's records, but for what is a person's own.
            is_own = (part.levels[:, self.weights.are_personal] > 0).any(axis=1) | (part.others[:, SAME] > 0)
            is_own |= part.is_across | ~np.isnan(part.others[:, SUCCESSION])
            odds[(part.name_levels == Level.MISSING) & ~is_own] = _HOPELESS
            # Like names, and verdicts, are kept whatever the odds, as they hold clusters apart.
            parts.append(
                part[
                    (odds > _HOPELESS) | (part.name_levels <= Level.PARTIAL) | (part.others[:, DIFFERENT] > 0)
                ]
            )
        self._compared = Compared.joined(parts)


def _with_mentions(sources: np.ndarray, is_described: np.ndarray) -> np.ndarray:
    """Where nearly all are described, a bare name is often one of them, as another source's names are."""
    sources = sources.copy()
    for bit in range(SOURCE_BITS):
        is_stated = sources >> bit & 1 > 0
        if is_described[is_stated].sum() > _NEARLY_ALL * is_stated.sum():
            sources[is_stated & ~is_described] ^= 1 << bit | 1 << bit + SOURCE_BITS
    return sources
