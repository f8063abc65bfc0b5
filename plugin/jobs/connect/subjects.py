"""Whom the entries mean, and which other records may be the same."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tiefinder.errors import InputError
from tiefinder.graph.browse.directory import MOST_LISTED, Directory, Entity, choices
from tiefinder.graph.browse.lookup import directory_for, find_entity, read_directory
from tiefinder.graph.browse.name_index import has_name_index, is_large
from tiefinder.graph.paths.reader import Reader
from tiefinder.graph.results.identities import different_pairs
from tiefinder.jobs.connect.result import Double, Party, Unclear
from tiefinder.jobs.context import Context
from tiefinder.memory import within_memory
from tiefinder.phrases import folded, listing

# Like names are sought for up to this many subjects, among those of at least this likeness out of 100.
FEW, LEAST_LIKENESS = 25, 75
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
    with within_memory(f"Finding {len(rows):,} subjects", "Name fewer"):
        known = directory_for(store, layout, {text for row in rows for text in row})
    subjects = Subjects([], [], [])
    for row in rows:
        fitting = _best_fit(map(known.fitting, row))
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
    """What `match` proposed and, unless it has seen the present data, those with the same or a like name."""
    by_node = {each.node: each for each in subjects}
    matches = [each for each in reader.guesses(by_node) if each.is_match]
    others = reader.entities(each.end for each in matches) if matches else {}
    found: dict[tuple[Entity, Entity], tuple[float | None, str]] = {
        (by_node[each.start], others[each.end]): (each.score, each.why) for each in matches
    }
    for subject, other, why in () if is_matched else _by_name(context, subjects):
        found.setdefault((subject, other), (None, why))
    different = set(different_pairs(context.store.read, context.aliases())) if found else set()
    return [
        Double(**other._asdict(), subject_id=subject.id, score=score, why=why)
        for (subject, other), (score, why) in found.items()
        if frozenset((subject.key, other.key)) not in different
    ]


def _by_name(context: Context, subjects: Sequence[Entity]) -> Iterator[tuple[Entity, Entity, str]]:
    """Reading every name of a large graph would take too long, so there only an index finds namesakes."""
    store, layout = context.store, context.layout
    if is_small := not is_large(store, layout):
        known = read_directory(store, layout)
    elif has_name_index(store, layout):
        known = directory_for(store, layout, [each.name for each in subjects])
    else:
        return
    for subject in subjects:
        same = {*known.as_written(subject.name), *known.loosely(subject.name)}
        found = dict.fromkeys(sorted(same), "The name is the same.")
        if is_small and subject.is_person and len(subjects) <= FEW:
            found |= {each: "The names are alike." for each in _alike(known, subject) if each not in same}
        others = [each for each in found if each.is_person == subject.is_person and each.node != subject.node]
        yield from ((subject, each, found[each]) for each in others[:MOST_DOUBLES])


def _alike(known: Directory, subject: Entity) -> list[Entity]:
    from rapidfuzz import fuzz, process

    names = {each: each.name for each in known.entities if each.is_person and each.node != subject.node}
    near = process.extract(
        subject.name,
        names,
        scorer=fuzz.token_set_ratio,
        processor=folded,
        score_cutoff=LEAST_LIKENESS,
        limit=50,
    )
    if not near:
        return []
    from tiefinder.jobs.names.spellings import likely_same_person

    alike = likely_same_person([subject.name] * len(near), [name for name, _, _ in near])
    return [each for (_, _, each), is_alike in zip(near, alike, strict=True) if is_alike]
