"""`erase`. The graph changes in one transaction, and every later step can be repeated from digests alone."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from tiefinder.errors import InputError
from tiefinder.graph.browse.lookup import NobodyError
from tiefinder.graph.erase.erase import Mentions, Subject, erase_subject, find_mentions, neighbours
from tiefinder.graph.local.copies.rewrite import rewrite
from tiefinder.graph.publish.matches import read_matches
from tiefinder.graph.results.history import Entry, stored_entries
from tiefinder.graph.results.identities import Identity, stored_identities
from tiefinder.graph.results.last_commit import read_position
from tiefinder.graph.results.verdicts import Verdict
from tiefinder.graph.stored.erasures import Erased, delete_erasures, new_erasure, stored_erasures
from tiefinder.graph.stored.sources import require_complete
from tiefinder.jobs.context import Context
from tiefinder.jobs.erase.charts import count_charts, erase_from_charts
from tiefinder.jobs.erase.files import files_that_stay, files_to_delete, remove_traces
from tiefinder.jobs.erase.finding import find_subject
from tiefinder.owning.layout import model_folders
from tiefinder.phrases import Phrases


@dataclass
class Erasure:
    """What goes and what stays. With no `names` or `ids`, the person has left the database already."""

    names: list[str] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)
    facts: int = 0
    values: int = 0
    verdicts: int = 0
    # Relationships that the user added to the person's node, which cannot outlive it.
    added_relationships: int = 0
    # Others' records and facts in which the name is replaced by a mark.
    mentions: int = 0
    models: int = 0
    charts: int = 0
    files: list[Path] = field(default_factory=list)
    rewrites_database: bool = False
    # What tiefinder cannot or may not clean.
    staying: list[str] = field(default_factory=list)
    your_files: list[Path] = field(default_factory=list)
    backups: list[Path] = field(default_factory=list)
    done: bool = False


def erase(context: Context, person: str, agree: Callable[[Erasure], bool]) -> Erasure:
    """`agree` is shown what will go. Nothing changes unless it says yes."""
    before = read_position(context.store)
    subject, erased = _identify(context, person)
    mentions = find_mentions(context.store.read, subject, erased) if subject and context.layout.own else None
    erasure = _preview(context, subject, erased, mentions)
    if not agree(erasure):
        return erasure
    with context.locked("an erasure") as lock:
        # Finding someone and their mentions reads the whole graph, so it is repeated only after a write.
        is_untouched = before and before.after(lock.commits) == read_position(context.store)
        if not is_untouched and _identify(context, person)[0] != subject:
            raise InputError("The data changed while this was waiting. Nothing was erased. Run it again.")
        context.home.begin_erasure()
        if subject:
            found = mentions if is_untouched else None
            lock.transaction(lambda run: erase_subject(run, context.layout, subject, erased, found))
        erase_from_charts(context, erased, subject)
        remove_traces(context, erased)
    _rewrite_database(context)
    erasure.done = True
    return erasure


def finish_erasures(context: Context) -> None:
    """Do what is left of one that was cut short."""
    with context.locked("an erasure"):
        for erased in stored_erasures(context.store.read):
            erase_from_charts(context, erased)
            remove_traces(context, erased)
    _rewrite_database(context)


def lift_erasure(context: Context, person: str) -> None:
    """Forget that someone was erased, so that loading their sources brings them back."""
    with context.locked("an erasure") as lock:
        known = [each for each in stored_erasures(context.store.read) if each.answers_to(person)]
        if not known:
            raise InputError(f"Nobody with the id or name {person!r} has been erased.")
        delete_erasures(lock.write, known)


def _identify(context: Context, person: str) -> tuple[Subject | None, Erased]:
    erasures = stored_erasures(context.store.read)
    known = next((each for each in erasures if each.answers_to(person)), None)
    # Running it again after a kill must not go on to a namesake.
    if known and context.home.is_erasing:
        return None, known
    require_complete(context.sources().values())
    try:
        subject = find_subject(context, person)
    except NobodyError:
        if known is None:
            raise
        return None, known
    if (
        known
        and (not subject.keys or all(map(known.has_key, subject.keys)))
        and not _is_loaded(context, subject)
    ):
        return subject, known
    namesakes = [each.key for each in subject.namesakes]
    return subject, new_erasure(
        erasures, subject.keys, subject.ids, subject.names, namesakes, subject.sources
    )


def _is_loaded(context: Context, subject: Subject) -> bool:
    return context.layout.own and subject.entity is not None


def _preview(context: Context, subject: Subject | None, erased: Erased, mentions: Mentions | None) -> Erasure:
    """`mentions` is None in a graph of the user's own, where nothing is masked."""
    read = context.store.read
    erasure = Erasure(models=len(model_folders(context.home.models)), files=files_to_delete(context, erased))
    erasure.your_files, erasure.backups = files_that_stay(context, erased)
    erasure.charts = count_charts(context, erased, subject)
    erasure.rewrites_database = context.home.local is not None
    if context.home.local is None:
        erasure.staying.append("what your server's files, logs and backups keep of deleted data")
    if subject is None:
        return erasure
    erasure.names, erasure.ids = subject.names, subject.ids
    in_notes, in_part = subject.in_notes(), Phrases.of(subject.shared_words)
    verdicts: list[Verdict | Identity | Entry] = [
        *context.verdicts().values(),
        *stored_identities(read, with_mutes=True),
        *stored_entries(read),
    ]
    others = [each for each in verdicts if {each.a_key, each.b_key}.isdisjoint(subject.keys)]
    erasure.verdicts = len(verdicts) - len(others)
    erasure.mentions = sum(in_notes.occur_in(f"{each.note}\n{each.by}") for each in others)
    erasure.staying += [
        f"part of their name, which others have too, in the note on {each.a_name} and {each.b_name}"
        for each in others
        if in_part.occur_in(in_notes.replaced(each.note, ""))
    ]
    erasure.staying += [f"a namesake, {each.name} (id {each.id})" for each in subject.namesakes]
    erasure.staying += _possibly_theirs(context, subject)
    if mentions is None:
        erasure.staying += ["their node in your own graph, which tiefinder will pass over"] * bool(
            subject.entity
        )
        return erasure
    around = neighbours(read, context.layout, subject)
    erasure.facts = sum(each.source is not None for each in around)
    erasure.added_relationships = sum(each.added for each in around)
    erasure.values = len(subject.values)
    erasure.mentions += len(mentions.entities) + len(mentions.facts)
    alone = {each.name for each in around if each.alone and each.key not in mentions.entities}
    erasure.staying += [*dict.fromkeys(mentions.staying)]
    erasure.staying += [f"{name}, to which nobody else is linked" for name in sorted(map(str, alone))]
    return erasure


def _possibly_theirs(context: Context, subject: Subject) -> list[str]:
    """Nobody is erased by guess, so these are only named."""
    if not subject.entity:
        return []
    return [
        f"a record that may be theirs, {match[f'{end}_name']} (id {match[f'{end}_id']}, scored "
        f"{match['score']:.2f}); if it is, erase it too"
        for match in read_matches(context.store, context.layout, node=subject.entity.node).to_dict("records")
        for end in "ab"
        if match[f"{end}_key"] != subject.entity.key
    ]


def _rewrite_database(context: Context) -> None:
    if context.home.local:
        context.store.close()
        rewrite(context.home.local)
    context.home.end_erasure()
