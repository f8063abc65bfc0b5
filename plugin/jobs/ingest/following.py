"""Verdicts and aliases belong to people. Where keys change hands they follow, or the load stops."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from msgspec.structs import replace

from tiefinder.errors import InputError
from tiefinder.graph.client.store import Run
from tiefinder.graph.results.history import former_key
from tiefinder.graph.results.identities import named_records, stored_identities
from tiefinder.graph.results.verdicts import judged_names, stored_verdicts
from tiefinder.graph.schema.keys import is_bare_number, key_parts
from tiefinder.graph.stored.aliases import stored_homes
from tiefinder.graph.stored.claims import Claim, stored_claims
from tiefinder.graph.stored.descriptions import Description
from tiefinder.graph.stored.entities import find_entities
from tiefinder.graph.stored.sources import Source
from tiefinder.jobs.ingest.loads import Load, called, own_name, shown_name
from tiefinder.jobs.ingest.respelling import rekeyed, respelled_key
from tiefinder.jobs.ingest.strangers import advice, join_option
from tiefinder.jobs.names.spellings import likely_corrected, likely_same_person
from tiefinder.phrases import listing, phrase_of, words_in
from tiefinder.progress import notice

# Looking for one record's new spelling reads the whole load, so it is not done for a bulk merge's thousands.
MOST_RESPELLED = 500


@dataclass(frozen=True)
class Handover:
    """What is written with the sources' records, before any node changes."""

    # None leaves the claims as they are.
    claims: list[Claim] | None = None
    # The new key of each person whose verdicts follow them, and by key, the names that verdicts now show.
    moves: dict[str, str] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)
    # Alias tables whose ids are unchanged, and now stand for other keys.
    tables: list[Source] = field(default_factory=list)


def hand_over(run: Run, stored: Mapping[str, Source], loads: Sequence[Load], join: bool) -> Handover:
    identified = named_records(stored_identities(run, with_mutes=True))
    judged = identified | judged_names(run)
    keys = {*judged, *(key for source in stored.values() for pair in source.aliases for key in pair)}
    if not keys:
        return Handover([])
    stakes = _Stakes(run, stored, loads, keys)
    same_ids = {key: new for key in keys if (new := stakes.rekeyed(key))}
    moves = stakes.successors(judged.keys() - same_ids.keys(), identified) | same_ids
    replaced = {load.source.name: set(load.source.aliases) for load in loads}
    tables = {
        key: name
        for name, source in stored.items()
        for pair in source.aliases
        if pair in replaced.get(name, [pair])
        for key in pair
        if key not in same_ids
    }
    held = {*tables, *identified, *(key for pair in stored_verdicts(run, {}) for key in pair)}
    former: dict[str, str] = {}
    for key in sorted({*tables, *(judged.keys() - moves.keys())} & stakes.claims.keys()):
        if doubt := stakes.doubt(key, join):
            if key in held:
                raise InputError(_refusal(*doubt, tables.get(key)))
            # A history alone stops no load, or undoing a verdict would be no way out. No stranger gets it.
            former[key] = former_key(key)
    stakes.claims = {key: claim for key, claim in stakes.claims.items() if key not in former}
    rewritten = [
        replace(source, aliases=[(same_ids.get(a, a), same_ids.get(b, b)) for a, b in source.aliases])
        for name, source in stored.items()
        if name not in replaced and any(key in same_ids for pair in source.aliases for key in pair)
    ]
    names = stakes.names_after(judged, moves)
    followed = {judged[key]: names[moves[key]] for key in sorted(judged.keys() & moves.keys())}
    notes = [f"{old} (now {new})" if old != new else old for old, new in followed.items()]
    leaving = sorted(judged[key] for key in judged.keys() - moves.keys() if stakes.is_leaving(key))
    for people, text in (
        (notes, "follow these to their new ids"),
        (leaving, "wait for these, who leave the graph"),
        ([judged[key] for key in former], "that were undone, and notes, stay in `review history` for these"),
    ):
        if people:
            notice(f"Verdicts {text}: {listing(people, 5)}.")
    return Handover(stakes.claims_after(moves, keys - tables.keys()), moves | former, names, rewritten)


def new_keys(run: Run, stored: Mapping[str, Source], loads: Sequence[Load], keys: set[str]) -> dict[str, str]:
    """Where verdicts on these would go. Nothing is refused for them, and no claim is kept."""
    if not keys:
        return {}
    stakes = _Stakes(run, stored, loads, keys)
    same_ids = {key: new for key in keys if (new := stakes.rekeyed(key))}
    return stakes.successors(keys - same_ids.keys(), ()) | same_ids


class _Stakes:
    """Who has each of these keys now, and who will have it once the loads are written."""

    def __init__(self, run: Run, stored: Mapping[str, Source], loads: Sequence[Load], keys: set[str]) -> None:
        self._run, self._loads, self._stored = run, {load.source.name: load for load in loads}, stored
        self._aliases = stored_homes(run)
        self._now = self._described(keys)
        # A stored claim comes first, as the nodes of a load that was killed are partly old and partly new.
        claims = {key: _claim(key, each, stored) for key, each in self._now.items()} | stored_claims(run)
        self.claims = {key: claim for key, claim in claims.items() if key in keys}
        self._coming = _by_key(each for load in loads for each in load.descriptions if each.key in keys)

    def rekeyed(self, key: str) -> str | None:
        left = [load for load in self._loads.values() if key in load.departures and not self._after(key)]
        return next(filter(None, (rekeyed(load, key) for load in left)), None)

    def successors(self, keys: set[str], identified: Collection[str]) -> dict[str, str]:
        """A merge never passes to a namesake who was there all along, nor two keys to one record."""
        departing = sum(key in load.departures for load in self._loads.values() for key in keys)
        found = {
            key: new
            for key in keys
            if (new := self._successor(key, key not in identified or departing <= MOST_RESPELLED))
        }
        heirs = Counter(found.values())
        return {
            key: new
            for key, new in found.items()
            if key not in identified
            or (heirs[new] == 1 and any(new in load.arrivals for load in self._loads.values()))
        }

    def _successor(self, key: str, may_respell: bool) -> str | None:
        """The one other key that the person is given, if they lose this one."""
        if key not in self.claims:
            return None
        after, strangers = self._after(key), self._strangers(key)
        if any(own_name(each) for each in after if each not in strangers) or (after and not strangers):
            return None
        left = [load for load in self._loads.values() if key in load.departures]
        found = self._namesakes(key)
        if len(found) > 1 or (found and any(self._had_namesake(load, key) for load in left)):
            return None
        # One person leaving and another of that name coming is no sign that they are the same.
        for new in found:
            if strangers or any(new in load.renumbered or load.is_renamespaced for load in left):
                return new
        respelled = (respelled_key(self._run, load, key, self._aliases) for load in left if may_respell)
        return next(filter(None, respelled), None)

    def names_after(self, keys: Iterable[str], moves: Mapping[str, str]) -> dict[str, str]:
        """By their new keys, the names of those who get another key or another name."""
        changing = {moves.get(key, key) for key in keys if key in moves or self._is_renamed(key)}
        return {
            key: shown_name(each)
            for load in self._loads.values()
            for key in changing
            if (each := load.by_key.get(key))
        }

    def _is_renamed(self, key: str) -> bool:
        return any(key in load.departures and key in load.arrivals for load in self._loads.values())

    def is_leaving(self, key: str) -> bool:
        return key in self._now and not self._after(key)

    def doubt(self, key: str, join: bool) -> tuple[Load, str, bool] | None:
        """The load that may give the key to someone else, why, and whether --join would settle it."""
        claim, id_ = self.claims[key], key_parts(key)[1]
        whose = repr(claim.names[0]) if claim.names else "someone"
        strangers = self._strangers(key)
        for each in self._coming.get(key, []):
            load = self._loads[each.source]
            if each in strangers and not (join and key not in load.renumbered):
                cause = f"the key {id_!r} was {whose} and is now {each.name!r}"
                return load, cause, key not in load.renumbered
            if not join and load.renumbered and own_name(each) and self._is_shared(load, each):
                return load, f"its keys have changed, and several people are called {whose}", True
            if not join and self._is_unproven(claim, load):
                return load, f"its keys are bare numbers, and {id_} was {whose} in a source now removed", True
        return None

    def claims_after(self, moves: Mapping[str, str], released: Collection[str]) -> list[Claim]:
        """A key that is `released` has no claim left once its verdicts have moved."""
        targets = set(moves.values())
        arriving = (
            each for load in self._loads.values() for each in load.descriptions if each.key in targets
        )
        self._coming |= _by_key(arriving) if targets else {}
        sources = {**self._stored, **{name: load.source for name, load in self._loads.items()}}
        kept = {key: claim for key, claim in self.claims.items() if key not in moves or key not in released}
        claims = []
        for key, old in (kept | {new: self.claims[key] for key, new in moves.items()}).items():
            new = _claim(key, self._after(key), sources)
            claims.append(Claim(key, new.names or old.names, new.sources or old.sources))
        return claims

    def _after(self, key: str) -> list[Description]:
        staying = [each for each in self._now.get(key, []) if each.source not in self._loads]
        return [*staying, *self._coming.get(key, [])]

    def _strangers(self, key: str) -> list[Description]:
        return [each for each in self._coming.get(key, []) if self._is_stranger(self.claims[key], each)]

    def _is_stranger(self, claim: Claim, new: Description) -> bool:
        if not claim.names or not own_name(new) or new.name in claim.names or called(new) in _phrases(claim):
            return False
        if new.key in self._loads[new.source].renumbered:
            return True
        if own_name(new) in map(self._loads[new.source].recoded, claim.names):
            return False
        if any(value in claim.names for _, value, _, _ in new.values):  # kept as another of their names
            return False
        alike = likely_corrected if new.source in claim.sources else likely_same_person
        return not alike(claim.names, [own_name(new)] * len(claim.names)).any()

    def _is_unproven(self, claim: Claim, load: Load) -> bool:
        _, id_, *namespace = key_parts(claim.key)
        known = claim.key in self._now or {load.source.name, load.source.digest} & {*claim.sources}
        named = claim.names and any(map(own_name, self._coming[claim.key]))
        return is_bare_number(id_) and not (namespace or known or named)

    def _namesakes(self, key: str) -> set[str]:
        scope = key_parts(key)[0]
        found = (each for name in _phrases(self.claims[key]) for each in self._by_name.get(name, []))
        return {each.key for each in found if each.key != key and key_parts(each.key)[0] == scope}

    def _had_namesake(self, load: Load, key: str) -> bool:
        departed = self._departed[load.source.name]
        return any(other != key for name in _phrases(self.claims[key]) for other in departed.get(name, []))

    def _is_shared(self, load: Load, each: Description) -> bool:
        return bool(self._namesakes(each.key)) or self._had_namesake(load, each.key)

    @cached_property
    def _departed(self) -> dict[str, dict[str, list[str]]]:
        """For each load, the keys of its departures by their names."""
        found: dict[str, dict[str, list[str]]] = {name: {} for name in self._loads}
        for name, load in self._loads.items():
            for key, each in load.departures.items():
                found[name].setdefault(called(each), []).append(key)
        return found

    @cached_property
    def _by_name(self) -> dict[str, list[Description]]:
        wanted = {name for claim in self.claims.values() for name in _phrases(claim)}
        found: dict[str, list[Description]] = {}
        for each in (each for load in self._loads.values() for each in load.descriptions if each.name):
            if (name := called(each)) in wanted:
                found.setdefault(name, []).append(each)
        return found

    def _described(self, keys: set[str]) -> dict[str, list[Description]]:
        nodes = find_entities(self._run, sorted({self._aliases.get(key, key) for key in keys})).values()
        return _by_key(each for node in nodes for each in node.descriptions if each.key in keys)


def _refusal(load: Load, cause: str, may_join: bool, table: str | None) -> str:
    held = f"the alias table {table} merges that key" if table else "there is a verdict on that person"
    if table:
        way_out = (
            f"correct {table} and load it in the same command, or take it out with `tiefinder loaders remove`"
        )
    elif load.old:
        way_out = "take the verdict back with `tiefinder review undo`, or load under a new --namespace NAME"
    else:
        return f"{load.source.name}: {cause}, and {held}. {advice(load)}"
    choice = (
        f"If the key still means the same person, add {join_option(load)}. If not, " if may_join else "First "
    )
    return f"{load.source.name}: {cause}, and {held}. Nothing was loaded. {choice}{way_out}."


def _claim(key: str, descriptions: Sequence[Description], sources: Mapping[str, Source]) -> Claim:
    listing = [sources[each.source] for each in descriptions if each.source in sources]
    marks = {mark for source in listing for mark in (source.name, source.digest) if mark}
    return Claim(key, sorted({*map(own_name, descriptions)} - {""}), sorted(marks))


def _phrases(claim: Claim) -> set[str]:
    return {phrase_of(words_in(name)) for name in claim.names}


def _by_key(descriptions: Iterable[Description]) -> dict[str, list[Description]]:
    found: dict[str, list[Description]] = {}
    for each in descriptions:
        found.setdefault(each.key, []).append(each)
    return found
