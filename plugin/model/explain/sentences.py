"""The one sentence that says why a pair scores as it does: its largest terms, with names."""

import numpy as np

from tiefinder.model.features.source import EvidenceSource, Measured

MOST_CLAUSES = 3
# After the first clause, a term must add this much to the log-odds to be mentioned.
WORTH_MENTIONING = 0.5
NO_REASON = "Nothing in the recorded data points to this tie."


def reasons(found: Measured) -> list[str]:
    credits = _credits(found)
    table = np.array(list(credits.values()))
    order = np.argsort(-table, axis=0, kind="stable")[:MOST_CLAUSES]
    least = np.array([0, *[WORTH_MENTIONING] * (len(order) - 1)])
    told = np.take_along_axis(table, order, axis=0) > least[:, None]
    clauses = np.full(order.shape, "", object)
    for number, source in enumerate(credits):
        places, rows = np.nonzero(told & (order == number))
        if len(rows):
            clauses[places, rows] = source.clauses(found, rows)
    texts = ("; ".join(filter(None, parts)) for parts in zip(*clauses.tolist(), strict=True))
    return [f"{text[0].upper()}{text[1:]}." if text else NO_REASON for text in texts]


def _credits(found: Measured) -> dict[EvidenceSource, np.ndarray]:
    sources = sorted(found.sources, key=lambda each: -each.precedence)
    credits = {each: credit for each in sources if (credit := each.credit(found)) is not None}
    best = np.max([credit for each, credit in credits.items() if not each.names_nobody], axis=0)
    return {
        each: credit * (credit > best) if each.names_nobody else credit for each, credit in credits.items()
    }
