"""Reads the sources of one command in the light of each other, and of those that are loaded."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from tiefinder.errors import InputError
from tiefinder.graph.client.store import Run
from tiefinder.graph.stored.sources import Source
from tiefinder.jobs.ingest.loads import Joining
from tiefinder.jobs.ingest.read import Incoming, file_digest, read_file
from tiefinder.jobs.ingest.sense.checks import check, refuse_ignored_types
from tiefinder.jobs.ingest.sense.end_keys import Column, nearly_listed, rename_ends, translations, used_column
from tiefinder.jobs.ingest.sense.end_types import listed_types
from tiefinder.jobs.ingest.sense.listing import Listing, among, are_numbers
from tiefinder.jobs.ingest.sense.loaded import Loaded
from tiefinder.loaders.lexicon import type_asked
from tiefinder.loaders.records.phones import share_country, unplaced_spellings
from tiefinder.loaders.records.refine import refine_together
from tiefinder.loaders.tabular.grid import SAMPLE_ROWS, TEXT, counted
from tiefinder.loaders.tabular.known import KnownKeys
from tiefinder.loaders.vocabulary import PERSON
from tiefinder.memory import room_for
from tiefinder.phrases import listing
from tiefinder.progress import notice


def make_sense(
    run: Run, stored: Mapping[str, Source], incoming: Sequence[Incoming], joining: Joining
) -> list[Incoming]:
    """Correct and check these readings. The result adds the stored sources that must change with them."""
    spaces = {each: joining.namespace_of(stored.get(each.name or "")) for each in incoming}
    followers = []
    with room_for(*(each.origin for each in incoming)):
        for space in dict.fromkeys(spaces.values()):
            own = [each for each in incoming if spaces[each] == space]
            loaded = loaded_in(run, stored, space)
            # Before the keys are compared, and again for any file that is then read anew.
            share_country(
                [each.tables for each in own], partial(_stored_people, loaded) if loaded.sources else None
            )
            for each in own:
                each.options = replace(each.options, country=each.options.country or each.tables.country)
            followers += _Together(loaded, own, joining).settle()
            refine_together([each.tables for each in own])
            _report_unjoined_phones(loaded, own)
        for each in incoming:
            # Kept, so that a later copy of the file, which may not show its country, gets the same keys.
            each.options = replace(each.options, country=each.options.country or each.tables.country)
        for each in incoming:
            each.tables.notes += check(each, joining.joins(stored.get(each.name or "")))
    return [*incoming, *followers]


def _report_unjoined_phones(loaded: Loaded, own: Sequence[Incoming]) -> None:
    for each in own if loaded.sources else ():
        found = loaded.about([PERSON], unplaced_spellings(each.tables))
        if apart := sorted({other.source for other in found} - {other.name for other in own}):
            each.tables.notes.append(
                f"Some of its phone numbers are written in another way in {listing(apart, 5)}, and are not"
                " joined. Load these files again with their country, as in --country GB."
            )


def _stored_people(loaded: Loaded, ids: list[str]) -> list[str]:
    return [id_ for each in loaded.about([PERSON], ids) for id_ in each.ids.to_pylist()]


def loaded_in(run: Run, stored: Mapping[str, Source], namespace: str | None) -> Loaded:
    return Loaded(
        run, {name: each for name, each in stored.items() if each.namespace == namespace}, namespace
    )


class _Together:
    def __init__(self, loaded: Loaded, incoming: list[Incoming], joining: Joining) -> None:
        self._loaded, self._joining = loaded, joining
        self._given, self._followers = incoming, list[Incoming]()
        self._listings = {each: Listing(each.label, each.tables) for each in incoming}
        # The notes that must outlast another reading of the file.
        self._added: dict[Incoming, list[str]] = defaultdict(list)
        self._partners, self._whole = cache(loaded.partners), cache(loaded.whole)

    def settle(self) -> list[Incoming]:
        for each in self._given:
            if self._listings[each].is_node_table:
                self._choose_key(each)
        for each in self._given:
            self._find_in_stored_tables(each)
        for each in self._given:
            self._recall_mistyped(each)
        for each in [*self._given, *self._followers]:
            if self._listings[each].is_bare.any():
                self._translate(each)
                self._retype(each)
        for each in self._given:
            self._settle_doubt(each)
            refuse_ignored_types(
                each, [other for other in self._given if other is each or not len(other.tables.relationships)]
            )
            self._check_tied(each)
        self._report_numbers()
        changed = [each for each in self._followers if each.is_corrected]
        for each in changed:
            each.tables.notes.append(
                "It was loaded before, and is read anew in the light of the other files."
            )
        return changed

    def _choose_key(self, table: Incoming) -> None:
        """Ends that are stored come first, so that a key, once chosen, stays."""
        nodes = self._listings[table]
        ends = [self._loaded.sample(table.label, shared=True).ids] if self._is_stored(table) else []
        ends += [each.open_ids for each in self._listings.values()]
        keyed = any(2 * among(ids, nodes.ids).sum() > len(ids) for ids in ends)
        stored = [] if keyed else [name for name, source in self._staying().items() if source.facts]
        samples = {name: self._loaded.sample(name).open_ids for name in stored}
        samples = {name: ids for name, ids in samples.items() if self._may_join(table, name, ids)}
        for ids in [*ends, *samples.values()]:
            if 2 * among(ids, nodes.ids).sum() > min(len(ids), len(nodes.ids)):
                break
            if (column := used_column(nodes, ids)) and self._rekey(table, column):
                break
        for name, ids in samples.items():
            if used_column(self._listings[table], ids):
                self._recall(name, f"its ends are not the keys of {table.label}")

    def _rekey(self, table: Incoming, column: Column) -> bool:
        nodes = self._listings[table]
        told = table.options.mapping or table.options.from_column
        if told or not table.is_table or not column.suits_as_key(nodes):
            return False
        try:
            tables = table.read_again(shape="people", from_column=column.name)
        except InputError:  # a namesake's cell is blank
            return False
        same_types = set(tables.entities["scope"]) == set(table.tables.entities["scope"])
        if not same_types or not among(column.keys, Listing(table.label, tables).ids).all():
            return False
        tables.notes.append(f"Its {column.shown} is the key, since the ties use it.")
        table.tables, table.is_corrected = tables, True
        if len(column.keys) == len(nodes.ids):
            old = nodes.tables.entities.iloc[column.entities]
            for scope, id_, new in zip(old["scope"], old["id"], column.keys.to_pylist(), strict=True):
                tables.respelled[scope, id_] = scope, new
        self._listings[table] = Listing(table.label, tables)
        return True

    def _find_in_stored_tables(self, ties: Incoming) -> None:
        """A stored node table is fetched only if nobody lists most of the ends."""
        tables = [name for name, source in self._staying().items() if source.entities and not source.facts]
        sample = self._listings[ties].open_ids[:SAMPLE_ROWS]
        if not tables or not len(sample):
            return
        stored = self._loaded.about([PERSON, *self._loaded.group_types], sample.to_pylist())
        if 2 * _listed(sample, [*stored, *self._listings.values()]) > len(sample):
            return
        for name in tables:
            column = used_column(
                self._whole(name), self._listings[ties].open_ids, self._listings[ties].respelled
            )
            if column and self._may_join(ties, name, column.keys):
                table = None if self._partners(name) else self._recall(name)
                if not (table and self._rekey(table, column)):
                    self._translate_by(ties, self._whole(name), column)
                return

    def _recall_mistyped(self, table: Incoming) -> None:
        """Stored sources have an end under one type, and this lists it under another."""
        nodes = self._listings[table]
        if not any(source.facts for source in self._staying().values()):
            return
        ids = nodes.ids.filter(nodes.is_listed & ~nodes.is_person).to_pylist()
        doubted = [(each, each.open_ids) for each in self._loaded.about([PERSON], ids)]
        if self._is_stored(table) and nodes.is_node_table and self._loaded.group_types:
            was = self._whole(table.label)
            scopes = dict(zip(nodes.ids.to_pylist(), nodes.tables.entities["scope"], strict=True))
            for scope, old in was.tables.entities[~was.is_person].groupby("scope")["id"]:
                changed = self._loaded.about(
                    [str(scope)], [key for key in old if scopes.get(key, scope) != scope]
                )
                doubted += [(each, each.ids.filter(~each.is_listed)) for each in changed]
        for ties, ends in doubted:
            if not len(ends) or ties.source not in self._staying():
                continue
            cause = f"{table.label} gives its end {ends[0].as_py()!r} another type"
            if not self._may_join(table, ties.source, ends):
                table.tables.notes.append(
                    f"{ties.source} has people with the same numbers. If they are these, add --join."
                )
            elif (follower := self._recall(ties.source, cause)) and not ties.is_person.any():
                follower.is_corrected = True

    def _translate(self, ties: Incoming) -> None:
        for nodes in [each for each in self._listings.values() if each.is_node_table]:
            ends = self._listings[ties].open_ids
            column = used_column(nodes, ends, self._listings[ties].respelled)
            if column and _listed(ends, [*self._listings.values()]) < among(ends, column.keys).sum():
                self._translate_by(ties, nodes, column)

    def _translate_by(self, ties: Incoming, nodes: Listing, column: Column) -> None:
        moved, notes = translations(self._listings[ties], nodes, column)
        rename_ends(ties.tables, moved)
        ties.moved |= moved
        ties.tables.notes += notes
        self._added[ties] += notes
        self._changed(ties)

    def _retype(self, ties: Incoming) -> None:
        if not ties.reader or type_asked(ties.options.to_type or "") == PERSON:
            return
        ends = self._listings[ties]
        others = [listing for each, listing in self._listings.items() if each is not ties]
        if self._staying() and self._loaded.group_types:
            others += self._stored_about(ties, self._loaded.group_types, ends.bare_ids)
        if self._staying() and (not ends.is_person.all() or not all(each.is_person.all() for each in others)):
            # Who is listed as a person matters where it is in doubt; a sample shows if anyone is.
            doubted = ~ends.is_person | (np.arange(len(ends.ids)) < SAMPLE_ROWS)
            for each in others:
                doubted |= among(ends.ids, each.ids.filter(~each.is_person))
            others += self._stored_about(ties, [PERSON], ends.ids.filter(doubted & ends.is_bare))
        if not len(known := listed_types(ends, others)):
            return
        # The file still writes the ends that were translated in its own way.
        written = (
            dict(zip(known.keys.to_pylist(), known.types.to_pylist(), strict=True)) if ties.moved else {}
        )
        known += KnownKeys.of({old: written[new] for old, new in ties.moved.items() if new in written})
        tables = ties.read_again(known)
        rename_ends(tables, ties.moved)
        before, after = (each.entities[["scope", "id"]] for each in (ties.tables, tables))
        if not before.equals(after):
            listers = {each.source for each in others if _listed(known.keys, [each])}
            note = f"The types of its ends come from {listing(sorted(listers), 5)}."
            tables.notes += [*self._added[ties], note]
            ties.tables = tables
            self._changed(ties)

    def _stored_about(self, ties: Incoming, scopes: list[str], ids: pa.Array) -> list[Listing]:
        staying = self._staying()
        found = self._loaded.about(scopes, ids.to_pylist())
        found = [each for each in found if each.source in staying and each.is_listed.any()]
        # A new source that joins by number is stopped later, and asked whether it should.
        is_new = not self._is_stored(ties)
        return [each for each in found if is_new or self._may_join(ties, each.source, each.ids)]

    def _settle_doubt(self, ties: Incoming) -> None:
        """Two sides that never mix are what a node table says they are."""
        if ties.doubt:
            ends = self._listings[ties].bare_ids[-SAMPLE_ROWS:]
            stored = self._stored_about(ties, [PERSON, *self._loaded.group_types], ends)
            if _listed(ends, [*self._listings.values(), *stored]) < 0.9 * len(ends):
                raise ties.doubt

    def _check_tied(self, table: Incoming) -> None:
        """A table of people whom no tie names, beside ties of people whom no table lists."""
        nodes, listings = self._listings[table], list(self._listings.values())
        ties = [each for each in listings if each.is_open.any()]
        if not ties or not nodes.is_node_table or not nodes.is_person.any():
            return
        if any(among(nodes.ids, each.ids).any() for each in listings if each.has_facts):
            return
        if not (strange := [each for each in ties if not _listed(each.open_ids, listings)]):
            return
        key, end = nodes.ids[0].as_py(), strange[0].open_ids[0].as_py()
        near = nearly_listed(nodes, [each.open_ids for each in strange])
        cause = f"no tie names anyone whom it lists: its keys are like {(near or [key])[0]!r}, and the ends"
        if near and not self._is_stored(table):
            raise InputError(
                f"{table.origin}: {cause} of the ties like {near[1]!r}. Write them alike. If they are"
                " different people, load each file by itself, with its own --namespace."
            )
        table.tables.notes.append(
            f"N{cause[1:]} in {strange[0].source} like {end!r}. If they are the same people, give it a"
            " column of those ends."
        )

    def _report_numbers(self) -> None:
        """Nothing but the user's naming them together says that two files number their people alike."""
        listings = list(self._listings.values())
        if self._joining.join or self._joining.snapshots or len(self._given) < 2:
            return
        seen, joined, sources = pa.array([], TEXT), 0, []
        for each in self._given:
            ends = self._listings[each].open_ids
            if len(ends) and are_numbers(ends) and not _listed(ends, listings):
                known = among(ends, seen)
                seen, joined = pa.concat_arrays([seen, ends.filter(~known)]), joined + int(known.sum())
                sources.append(each)
        if joined and not all(map(self._is_stored, sources)):
            sources[-1].tables.notes.append(
                f"Joined {counted(joined, 'key')} by number alone with the other files, from"
                f" {sources[0].label} on. If they number different people, load each file again with its own"
                " --namespace."
            )

    def _recall(self, name: str, why: str | None = None) -> Incoming | None:
        """Read a stored source again, if its file is as it was loaded."""
        if found := next((each for each in self._followers if each.name == name), None):
            return found
        source = self._loaded.sources[name]
        path = Path(source.path)
        if not (source.path and path.exists() and file_digest(path, source.options) == source.digest):
            if why:
                notice(f"{name} must be loaded again, since {why}. Its file is not as it was loaded.")
            return None
        follower = read_file(path, source.options, name)
        follower.is_follower = True
        self._followers.append(follower)
        self._listings[follower] = Listing(name, follower.tables)
        if self._listings[follower].is_open.any():
            self._find_in_stored_tables(follower)
        return follower

    def _may_join(self, incoming: Incoming, name: str, keys: pa.Array) -> bool:
        """Across commands, numbers mean the same only by the user's word, now or earlier."""
        old = self._loaded.sources.get(incoming.name or "")
        if not are_numbers(keys) or self._joining.joins(old) or self._loaded.sources[name].joined:
            return True
        return old is not None and name in self._partners(old.name)

    def _changed(self, incoming: Incoming) -> None:
        incoming.is_corrected = True
        self._listings[incoming] = Listing(incoming.label, incoming.tables)

    def _is_stored(self, incoming: Incoming) -> bool:
        return incoming.name in self._loaded.sources

    def _staying(self) -> dict[str, Source]:
        """The stored sources that the command does not replace."""
        given = {each.name for each in self._given}
        return {name: source for name, source in self._loaded.sources.items() if name not in given}


def _listed(ends: pa.Array, listings: Sequence[Listing]) -> int:
    """How many of these ends some source lists."""
    keys = [each.ids.filter(each.is_listed) for each in listings]
    return int(among(ends, pa.concat_arrays([pa.array([], TEXT), *keys])).sum())
