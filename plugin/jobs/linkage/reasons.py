"""What speaks for and against each proposal, in words."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from tiefinder.jobs.linkage.attributes import UNKNOWN
from tiefinder.jobs.linkage.contacts import Contacts
from tiefinder.jobs.linkage.fields import SORTS, Field, title_of
from tiefinder.jobs.linkage.matcher import Matcher
from tiefinder.jobs.linkage.records import Records, Sort
from tiefinder.jobs.linkage.weights import CONTACTS, TIED, Compared, probability
from tiefinder.jobs.names.evidence import Level
from tiefinder.loaders.tabular.grid import counted
from tiefinder.model.sparse.matrices import pair_keys
from tiefinder.phrases import listing

# Nothing that records say makes it certain.
_SUREST = 0.999
_NOUNS = {
    Sort.PERSON: "contact",
    Sort.ORGANIZATION: "organization",
    Sort.EITHER: "associate",
    Sort.HANDSET: "handset",
    Sort.OTHER: "group",
}

Remark = tuple[int, bool, str]


def with_reasons(
    records: Records,
    matcher: Matcher,
    contacts: Contacts,
    successions: pd.DataFrame,
    pairs: np.ndarray,
    scores: np.ndarray,
) -> pd.DataFrame:
    """`pairs` are (m, 2) places among the matcher's members."""
    compared, ends = matcher.compare(pairs, contacts), matcher.members[pairs]
    bits = matcher.weights.bits(compared)
    alone = probability(matcher.weights.odds(bits, compared.is_across))
    stories = successions["why"].set_axis(pair_keys(successions[["a", "b"]].to_numpy(int)))
    told = stories[~stories.index.duplicated()].reindex(pair_keys(ends)).reset_index(drop=True).dropna()
    remarks = [
        _of_names(matcher, compared),
        ((at, True, story) for at, story in told.items()),
        *(_of_field(field, compared, at) for at, field in enumerate(matcher.attributes.fields)),
        _of_contacts(records, contacts, ends, bits[:, CONTACTS]),
        ((at, False, "they may be twins") for at in np.flatnonzero(compared.may_be_twins & (alone < 0.95))),
        ((at, False, "a recorded tie joins them") for at in np.flatnonzero(bits[:, TIED])),
        ((at, True, "both fit a third record") for at in np.flatnonzero((alone < 0.5) & (scores >= 0.5))),
        ((at, False, "another record fits as well") for at in np.flatnonzero((alone > 0.6) & (scores < 0.5))),
    ]
    said: list[tuple[list[str], list[str]]] = [([], []) for _ in range(len(pairs))]
    for some in remarks:
        for at, agrees, phrase in some:
            said[at][not agrees].append(phrase)
    found = pd.DataFrame(said, columns=["agreements", "conflicts"])
    why = [_sentence(*each) for each in said]
    return found.assign(a=ends[:, 0], b=ends[:, 1], score=np.minimum(scores, _SUREST).round(4), why=why)


def _sentence(agreements: list[str], conflicts: list[str]) -> str:
    sides = (("For", agreements), ("Against", conflicts))
    return " ".join(f"{side}: {'; '.join(phrases)}." for side, phrases in sides if phrases)


def _of_names(matcher: Matcher, compared: Compared) -> Iterator[Remark]:
    phrases = matcher.names.reasons(*compared.pairs.T)
    for at, level in enumerate(compared.name_levels.tolist()):
        if level != Level.MISSING:
            yield at, level <= Level.PARTIAL, phrases[at]


def _of_field(field: Field, compared: Compared, column: int) -> Iterator[Remark]:
    wordings = [wording for wording, _, _ in reversed(SORTS[field.sort].levels.values())]
    known = np.flatnonzero(compared.levels[:, column] != UNKNOWN)
    firsts = np.searchsorted(field.rows["entity"].to_numpy(), compared.pairs[known])
    shared = compared.shared[known, column]
    places = np.where(shared[:, None] < 0, firsts, shared[:, None])
    texts = (field.rows["text"].take(side).tolist() for side in places.T)
    headings = field.rows["heading"].take(places[:, 0]).tolist()
    levels = compared.levels[known, column].tolist()
    for at, level, heading, first, second in zip(known, levels, headings, *texts, strict=True):
        title = title_of(heading) if field.sort == "identifier" else field.title
        values = first if first == second else f"{first} and {second}"
        yield (
            at,
            bool(wordings[level]),
            f"{(wordings[level] or 'another {title}').format(title=title)} ({values})",
        )


def _of_contacts(
    records: Records, contacts: Contacts, ends: np.ndarray, bits: np.ndarray
) -> Iterator[Remark]:
    for at in np.flatnonzero(~np.isnan(bits)):
        shared = contacts.shared(*ends[at])
        for sort, noun in _NOUNS.items():
            if len(some := shared[records.sorts[shared] == sort]):
                yield at, True, f"{counted(len(some), noun)} in common ({listing(records.titles[some], 3)})"
        if not len(shared) and bits[at] < -1:
            yield at, False, "no contact in common"
