"""The curves, gathered into the terms that a reader is shown.

Measures of one thing move together, and their separate curves can cancel; only their sum means something.
"""

import numpy as np

from tiefinder.model.explain.explanation import Term
from tiefinder.model.explain.wording import groups_title, plain
from tiefinder.model.features.evidence import (
    ATTRIBUTES,
    GROUP,
    OTHER_TIE,
    POSITION,
    RECENCY,
    SAME_TIME,
    STRENGTH,
    TIES,
    WIDER,
    Measures,
    stem,
)
from tiefinder.model.features.neighbourhood_kernel import OUT_OF_REACH
from tiefinder.model.training.splines import Additive

COMMON, CHAINS, SIMILAR, ACTIVITY = "common", "chains", "similar", "activity"

_OF_CHAINS = ("three steps", "only three steps", "distance", "flow")
_OF_SIMILAR = ("close vote", "closest vote", "likest", "reached")
_OF_ONE_PERSON = ("degree", "degree product", "clustering", "circle degree", "amount")
_NAMES = {
    COMMON: "Ties in common",
    CHAINS: "Chains between them",
    SIMILAR: "Others with similar ties",
    ACTIVITY: "How well connected each is",
    POSITION: "Place in the whole network",
    WIDER: "Links through other ties and groups",
    STRENGTH: "Strength of their ties",
    RECENCY: "Recency of their ties",
    ATTRIBUTES: "Shared attributes",
    OTHER_TIE: "Another kind of tie ({})",
}


def term_of(source: str, measure: str) -> str:
    measure = stem(measure)
    if measure in _OF_ONE_PERSON and source not in (STRENGTH, RECENCY):
        return ACTIVITY
    if source == TIES:
        return CHAINS if measure in _OF_CHAINS else SIMILAR if measure in _OF_SIMILAR else COMMON
    # A derived tie only says more of the groups that it rests on.
    return GROUP + source.removeprefix(SAME_TIME) if source.startswith(SAME_TIME) else source


def split_term(term: str) -> tuple[str, str]:
    """A term's prefix, and the kind or relation that it is about."""
    prefix, colon, name = term.partition(":")
    return prefix + colon, name


def term_values(model: Additive, measures: Measures) -> dict[str, np.ndarray]:
    found: dict[str, np.ndarray] = {}
    for curve in model.curves_for(measures):
        term = term_of(curve.source, curve.measure)
        found[term] = found.get(term, 0) + curve.at(measures)
    return found


def terms_of_pair(model: Additive, measures: Measures) -> list[Term]:
    """The baseline and terms of the one pair measured."""
    measured = {key: float(values[0]) for key, values in measures.items()}
    terms = []
    for term, values in term_values(model, measures).items():
        prefix, name = split_term(term)
        title = groups_title(name) if prefix == GROUP else _NAMES[prefix].format(plain(name))
        terms.append(Term(title, _detail(term, measured), float(values[0])))
    total = model.baseline + sum(term.log_odds for term in terms)
    if model.highest < 1:
        detail = f"a missing membership is hard to tell from none, so scores stay below {model.highest:.2f}"
        terms.append(Term("Caution", detail, float(model.levelling(total))))
    baseline = Term("Baseline", "an ordinary pair with no recorded tie", model.baseline)
    return [baseline, *sorted(terms, key=lambda term: -abs(term.log_odds))]


def _detail(term: str, measured: dict[tuple[str, str], float]) -> str:
    def of(measure: str, source: str = term) -> float:
        return measured[source, measure]

    prefix, _ = split_term(term)
    if term == COMMON:
        return f"{of('common', TIES):.0f} in common, {of('jaccard', TIES):.0%} of all their ties"
    if term == CHAINS:
        return _steps(of("distance", TIES))
    if term == SIMILAR:
        return (
            f"{min(of('close vote high', TIES), 1):.0%} of those most like one of them are tied to the other"
        )
    if term == ACTIVITY:
        return f"{of('degree low', TIES):.0f} and {of('degree high', TIES):.0f} recorded ties"
    if term == POSITION:
        where = "no chain of these ties joins them" if of("apart") else "in the same connected part"
        return f"{where}; SVD similarity {of('svd angle'):.2f}"
    if term == WIDER:
        return f"{of('common'):.0f} people or groups in common; {_steps(of('distance'))}"
    if term in (STRENGTH, RECENCY):
        return f"ties in common, weighed by {term}: {of('product'):.2g}"
    if term == ATTRIBUTES:
        return f"similarity {of('product'):.2f}, where rare attributes count most"
    if prefix == GROUP:
        return f"{measured.get((term, 'product'), 0):.0f} in common"
    return "recorded between them" if of("strength") else "none between them"


def _steps(distance: float) -> str:
    if distance >= OUT_OF_REACH:
        return "no short chain found"
    return "directly tied" if distance == 1 else f"{distance:.0f} steps apart"
