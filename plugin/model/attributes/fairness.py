"""The rule of fair evidence: what two people may share without its becoming a reason to suspect a tie."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from tiefinder.model.attributes import likeness
from tiefinder.model.attributes.by_name import NameRule, is_among, is_sensitive_group, objection_to_relation
from tiefinder.model.attributes.column import Column
from tiefinder.model.attributes.lexicon import Objection, lexicon, words_of

# By the lexicon's sections.
REASONS = {
    "sensitive": "sensitive",
    "political": "political opinion or union membership",
    "computed": "computed from the ties",
    "provenance": "where or when the record was collected",
    "drawing": "drawing data",
    "notes": "working notes",
}
IGNORED = "ignored in the settings"
_PERSONAL = ("sensitive", "political")
# A level of education has no more steps than this, where a number of ties soon does.
_MOST_DEGREES = 8

# All recorded ties, worked out only if a column needs them.
Ties = Callable[[], csr_array]


@dataclass(frozen=True)
class Rule(NameRule):
    def left_out(self, columns: Sequence[Column], people: int, ties: Ties | None = None) -> dict[str, str]:
        """The attributes that are no fair evidence, each with the reason."""
        found, open_ = {}, []
        for column in columns:
            if is_among(column.name, self.ignore):
                found[column.name] = IGNORED
            elif not self.allows(column.name):
                if section := _objection(column):
                    found[column.name] = REASONS[section]
                elif ties and _is_computed(column, people, ties):
                    found[column.name] = REASONS["computed"]
                else:
                    open_.append(column)
        return found | _restatements(open_, [each for each in columns if each.name in found], found, people)

    def against_relation(self, column: Column, people: int, ties: Ties | None = None) -> str | None:
        """Why sharing the groups that are its values is no fair evidence. A seat in a party is a fact."""
        name = column.name
        if is_among(name, self.ignore):
            return IGNORED
        if self.allows(name):
            return None
        if section := objection_to_relation(name, column.is_coded):
            return REASONS[section]
        if 2 * sum(map(is_sensitive_group, column.texts)) > len(column.texts):
            return REASONS["sensitive"]
        return REASONS["computed"] if ties and _is_computed(column, people, ties) else None


def is_sensitive_value(value: str, plain: bool) -> bool:
    words, objections = words_of(value), lexicon().objections
    return any(objections[section].fits_value(words, plain) for section in _PERSONAL)


def is_sensitive_keyword(word: str) -> bool:
    return any(lexicon().objections[section].fits_keyword(word) for section in _PERSONAL)


def _objection(column: Column) -> str | None:
    objections, numeric = lexicon().objections, _is_numeric(column)
    named = (section for section in REASONS if objections[section].fits_name(column.name, numeric))
    filled = (section for section in REASONS if _is_largely(column, objections[section]))
    return next(named, None) or next(filled, None)


def _is_numeric(column: Column) -> bool:
    if column.numbers is None:
        return column.is_coded and not _is_degree(column)
    return not _is_degree(column) or len(column.texts) > _MOST_DEGREES


def _is_degree(column: Column) -> bool:
    return words_of(column.name) == ["degree"]


def _is_largely(column: Column, objection: Objection) -> bool:
    """Prose keeps its other words, however many of its texts have a sensitive one."""
    if column.numbers is not None or column.is_prose:
        return False
    texts = column.texts
    found = {text for text in texts if objection.pattern.fullmatch(text)}
    # One such code may be anything: M is also a size.
    found = found if len(found) > 1 or len(texts) == 1 else set()
    if objection.has_values:
        found |= {text for text in texts if objection.fits_value(words_of(text), column.is_plain)}
        if len(found) >= (2 if column.is_plain else 1):
            found |= {text for text in texts if objection.may_fit_value(words_of(text))}
    return 2 * sum(texts[text] for text in found) > texts.total()


def _is_computed(column: Column, people: int, ties: Ties) -> bool:
    """Whatever it is called: a centrality, or the classes that community detection found."""
    if len(column.texts) < 2 or not column.is_single:
        return False
    sampled = column.owners[column.sample]
    if column.numbers is not None and len(column.texts) > 2:
        least = 0.6 if _is_degree(column) else 0.9
        if likeness.degree_correlation(sampled, column.numbers, ties()) >= least:
            return True
    if not column.is_coded or 3 * len(column.texts) > len(sampled):
        return False
    return likeness.is_fitted_partition(np.unique(sampled), column.codes(people), ties())


def _restatements(
    columns: Sequence[Column], excluded: Sequence[Column], reasons: dict[str, str], people: int
) -> dict[str, str]:
    """A drawing follows the data, as when people are coloured by team, so nothing is said to restate one."""
    skipped = (REASONS["drawing"], REASONS["notes"])
    originals = [each for each in excluded if reasons[each.name] not in skipped and each.is_single]
    known = [(each, each.codes(people)) for each in sorted(originals, key=lambda each: each.name)]
    found = {}
    for column in columns if known else ():
        codes = column.codes(people) if column.is_single else None
        for original, given in known:
            if codes is not None and _restates(column, codes, original, given, reasons[original.name]):
                found[column.name] = f"restates {original.name}"
                break
    return found


def _restates(column: Column, codes: np.ndarray, original: Column, given: np.ndarray, reason: str) -> bool:
    filled = column.owners[column.sample]
    filled = filled[codes[filled] >= 0]
    both = filled[given[filled] >= 0]
    if 2 * len(both) < len(filled):
        return False
    if reason in (REASONS[section] for section in _PERSONAL):
        # A coarser form tells nothing else either, nor does a mark that only some people have.
        theirs = original.owners[original.sample]
        return any(likeness.follows(codes[rows], given[rows]) for rows in (both, theirs[given[theirs] >= 0]))
    # A village may well be one community, or have been surveyed on one day.
    is_copy = 2 * len(column.texts.keys() & original.texts.keys()) > len(column.texts)
    return (
        (is_copy or reason == IGNORED or (reason == REASONS["computed"] and column.is_coded))
        and likeness.follows(codes[both], given[both])
        and likeness.follows(given[both], codes[both])
    )
