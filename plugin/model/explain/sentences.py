"""The one sentence that says why a pair scores as it does: what joins the two, and its largest terms."""

import re

import numpy as np

from tiefinder.model.explain.overlap import Cited, cited_against
from tiefinder.model.features.source import EvidenceSource, Measured
from tiefinder.model.sparse import matrices

MOST_CLAUSES = 3
# After the first clause, a term must add this much to the log-odds to be mentioned.
WORTH_MENTIONING = 0.5
NO_REASON = (
    "Nothing found joins them: no short chain that avoids hubs and huge groups, and no rare attribute."
)
ONLY_THEIR_TIE = "Nothing found joins them but their recorded tie."
# After a clause that is told only as it shows what joins the two.
NO_HELP = ", though that does not raise the score"

_BY_RELATION = re.compile(r' by "[^"]*"$')


def reasons(found: Measured) -> list[str]:
    sources, told = _told(found)
    against = cited_against(found, _cited(sources, told))
    clauses = np.full(told.shape, "", object)
    for number, source in enumerate(sources):
        places, rows = np.nonzero(told == number)
        if len(rows):
            clauses[places, rows] = source.clauses(found, rows)
            unhelpful = against[source.key][rows]
            clauses[places[unhelpful], rows[unhelpful]] += NO_HELP
    texts = (_joined(parts) for parts in zip(*clauses.tolist(), strict=True))
    tied = matrices.values_at(sources[0].layers.graph.ties, found.pairs).tolist()
    return [
        f"{text[0].upper()}{text[1:]}." if text else ONLY_THEIR_TIE if has_tie else NO_REASON
        for text, has_tie in zip(texts, tied, strict=True)
    ]


def _joined(clauses: tuple[str, ...]) -> str:
    """A source may state one link under several names, such as `creator` and `author`. It is told once."""
    text = "; ".join(filter(None, clauses))
    if text.count(' by "') < 2:
        return text
    told: dict[str, str] = {}
    for clause in filter(None, clauses):
        # Two counts that are equal may be of different things.
        told.setdefault(clause if " the same " in clause else _BY_RELATION.sub("", clause), clause)
    return "; ".join(told.values())


def cited_sources(found: Measured) -> Cited:
    return _cited(*_told(found))


def _cited(sources: list[EvidenceSource], told: np.ndarray) -> Cited:
    return {source.key: (told == number).any(axis=0) for number, source in enumerate(sources)}


def _told(found: Measured) -> tuple[list[EvidenceSource], np.ndarray]:
    credits = _credits(found)
    sources, table = list(credits), np.array(list(credits.values()))
    order = np.argsort(-table, axis=0, kind="stable")[:MOST_CLAUSES]
    least = np.array([0, *[WORTH_MENTIONING] * (len(order) - 1)])
    # For each place in each sentence, the number of its source, or -1.
    told = np.where(np.take_along_axis(table, order, axis=0) > least[:, None], order, -1)
    told = _with_what_joins(told, sources, found.pairs)
    # A clause that names nobody goes last.
    nameless = np.array([*(source.names_nobody for source in sources), False])
    return sources, np.take_along_axis(told, np.argsort(nameless[told], axis=0, kind="stable"), axis=0)


def _credits(found: Measured) -> dict[EvidenceSource, np.ndarray]:
    sources = sorted(found.sources, key=lambda each: -each.precedence)
    credits = {each: credit for each in sources if (credit := each.credit(found)) is not None}
    best = np.max([credit for each, credit in credits.items() if not each.names_nobody], axis=0)
    return {
        each: credit * (credit > best) if each.names_nobody else credit for each, credit in credits.items()
    }


def _with_what_joins(told: np.ndarray, sources: list[EvidenceSource], pairs: np.ndarray) -> np.ndarray:
    """Where no clause shows what joins a pair, one that does is put first. If none can, nothing is told."""
    unshown = np.ones(len(pairs), bool)
    for number, source in enumerate(sources):
        if len(rows := np.flatnonzero(unshown & (told == number).any(axis=0))):
            unshown[rows] = ~source.joins(pairs[rows])
    for number, source in sorted(enumerate(sources), key=lambda each: each[1].remoteness):
        if len(rows := np.flatnonzero(unshown)):
            rows = rows[source.joins(pairs[rows])]
            told[1:, rows], told[0, rows], unshown[rows] = told[:-1, rows], number, False
    told[:, unshown] = -1
    return told
