"""The curves, gathered into the terms that a reader is shown."""

from collections import defaultdict

import numpy as np

from tiefinder.model.explain.explanation import Term
from tiefinder.model.explain.overlap import overlaps
from tiefinder.model.explain.sentences import cited_sources
from tiefinder.model.features.evidence import Evidence, Measures, about
from tiefinder.model.features.layers import pair_count
from tiefinder.model.features.source import Measured, Values
from tiefinder.model.features.sources.watched import UNSEEN
from tiefinder.model.training.splines import AdditiveModel, times_probability


def term_values(model: AdditiveModel, measures: Measures) -> Values:
    """The log-odds of each source's term, shape (m,). A source with no curve gives zeros."""
    found: Values = defaultdict(lambda: np.zeros(pair_count(measures)))
    for curve in model.curves_for(measures):
        found[about(curve.source, curve.measure).term or curve.source] += curve.at(measures)
    return found


def terms_of_pair(model: AdditiveModel, evidence: Evidence, found: Measured) -> list[Term]:
    """The baseline and terms of the one pair measured."""
    measures = found.measures
    one = {key: float(values[0]) for key, values in measures.items()}
    by_key = {}
    for key, values in term_values(model, measures).items():
        source = evidence.source(key)
        by_key[key] = Term(source.title, source.detail(one), float(values[0]))
    terms = _grouped(by_key, found)
    total = model.baseline + sum(term.log_odds for term in terms)
    if model.doubt or model.highest < 1:
        held = "high scores are lowered" if model.doubt else f"scores stay below {model.highest:.2f}"
        detail = f"ties that come through groups are hard to tell from none, so {held}"
        terms.append(Term("Caution", detail, float(model.levelling(total))))
    so_far = model.baseline + sum(term.log_odds for term in terms)
    if lowered := float(np.sum(model.for_distance(so_far, measures))):
        terms.append(Term("Far apart", "they share nothing, and are over three steps apart", lowered))
    if UNSEEN in one:
        source, so_far = evidence.source(UNSEEN[0]), model.baseline + sum(term.log_odds for term in terms)
        terms.append(Term(source.title, source.detail(one), float(times_probability(so_far, one[UNSEEN]))))
    start = "an ordinary pair with no recorded tie" if model.far_factor == 1 else "where every sum starts"
    baseline = Term("Baseline", start, model.baseline)
    return [baseline, *sorted(terms, key=lambda term: -abs(term.log_odds))]


def _grouped(terms: dict[str, Term], found: Measured) -> list[Term]:
    """Overlapping terms as one, under the names of those that the reason cites."""
    cited = cited_sources(found)
    for members, joined in overlaps(found, cited):
        keys = [key for key, mask in members.items() if mask[0] and key in terms] if joined[0] else []
        if len(keys) > 1:
            parts = {key: terms.pop(key) for key in keys}
            named = [term for key, term in parts.items() if key in cited and cited[key][0]] or [
                parts[keys[0]]
            ]
            name = " + ".join(term.name for term in named)
            details = [term.detail for term in named]
            if rest := ", ".join(f"“{term.name}”" for term in parts.values() if term not in named):
                details.append(f"includes the overlapping {rest}")
            terms[keys[0]] = Term(name, "; ".join(details), sum(term.log_odds for term in parts.values()))
    return list(terms.values())
