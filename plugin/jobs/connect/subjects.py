"""Whom the entries mean, and which other records may be the same."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from tiefinder.errors import InputError
from tiefinder.graph.browse.directory import MOST_LISTED, Entity, choices
from tiefinder.graph.browse.lookup import candidates, entities_like, find_entity, read_directory
from tiefinder.graph.paths.reader import Reader
from tiefinder.graph.results.identities import different_pairs
from tiefinder.jobs.connect.result import Double, Party, Unclear
from tiefinder.jobs.context import Context
from tiefinder.phrases import listing, typed_words

# Up to this many entries are looked up one by one. For more, reading every name once is quicker.
FEW = 25
MOST_DOUBLES = 5


class Subjects(NamedTuple):
    found: list[Entity]
    not_found: list[str]
    ambiguous: list[Unclear]


def find_subjects(
    context: Context, texts: Sequence[str], among: str | Path | Iterable[str] | None
) -> Subjects:
    """One or two that were typed must be found. A list goes on without those that are not."""
    store, layout = context.store, context.layout
    if among is None and not texts:
        raise InputError("Name a person or an organization, or several, or give a list with --among FILE.")
    if among is None and len(texts) <= 2:
        found = [find_entity(store, layout, text) for text in texts]
        if len(set(found)) < len(found):
            raise InputError(f"Both are {choices(found)}. Name two different subjects, or only one.")
        return Subjects(found, [], [])
    rows = [[text] for text in texts]
    if among is not None:
        from tiefinder.jobs.list_rows import list_rows

        rows += list_rows(among)
    everyone = read_directory(store, layout) if len(rows) > FEW else None
    subjects = Subjects([], [], [])
    for row in rows:
        fits = ((everyone or candidates(store, layout, text)).fitting(text) for text in dict.fromkeys(row))
        fitting = _best_fit(fits)
        if not fitting:
            subjects.not_found.append(row[0])
        elif len(fitting) > 1:
            subjects.ambiguous.append(
                Unclear(entry=row[0], candidates=[*map(Party.of, fitting[:MOST_LISTED])])
            )
        else:
            subjects.found.append(fitting[0])
    if not subjects.found:
        several = [f"{each.entry!r} fits several" for each in subjects.ambiguous]
        causes = listing([*several, *(f"{each!r} is not found" for each in subjects.not_found)], 5, "; ")
        place = f"{among}: no" if isinstance(among, str | Path) else "No"
        raise InputError(f"{place} entry names one person or organization: {causes or 'the list is empty'}.")
    return subjects._replace(found=list(dict.fromkeys(subjects.found)))


def _best_fit(fits: Iterable[list[Entity]]) -> list[Entity]:
    """By the first cell of a row that fits anyone. A later one, such as an id, may tell namesakes apart."""
    best: list[Entity] = []
    for fitting in fits:
        fitting = list(dict.fromkeys([each for each in fitting if each.is_person] or fitting))
        best = [each for each in best if each in fitting] or best or fitting
        if len(best) == 1:
            break
    return best


def doubles_of(
    context: Context, reader: Reader, subjects: Sequence[Entity], is_matched: bool
) -> list[Double]:
    """What `match` proposed. Until it has run, those with the same or a like name."""
    by_node = {each.node: each for each in subjects}
    found: list[tuple[Entity, Entity, float | None, str]] = []
    if is_matched:
        matches = [each for each in reader.guesses(by_node) if each.is_match]
        others = reader.entities(each.end for each in matches)
        found += [(by_node[each.start], others[each.end], each.score, each.why) for each in matches]
    elif len(subjects) <= FEW:
        found += [(each, other, None, why) for each in subjects for other, why in _like(context, each)]
    different = set(different_pairs(context.store.read, context.aliases())) if found else set()
    return [
        Double(**other._asdict(), subject_id=subject.id, score=score, why=why)
        for subject, other, score, why in found
        if frozenset((subject.key, other.key)) not in different
    ]


def _like(context: Context, subject: Entity) -> list[tuple[Entity, str]]:
    words = sorted(typed_words(subject.name))
    if not any(map(str.isalpha, subject.name)) or subject.name == subject.id and len(words) < 2:
        return []
    near = entities_like(context.store, context.layout, subject.name)
    others = [each for each in near if each != subject and each.is_person == subject.is_person]
    same = [each for each in others if sorted(typed_words(each.name)) == words]
    found = [(each, "The name is the same.") for each in same]
    if subject.is_person and (rest := [each for each in others if each not in same]):
        from tiefinder.jobs.names.spellings import likely_same_person

        alike = likely_same_person([subject.name] * len(rest), [each.name for each in rest])
        found += [
            (each, "The names are alike.") for each, is_like in zip(rest, alike, strict=True) if is_like
        ]
    return found[:MOST_DOUBLES]
