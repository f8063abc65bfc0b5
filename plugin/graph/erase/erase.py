"""Taking one person out of all that the database holds, within one transaction."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import pandas as pd
from msgspec.structs import replace

from tiefinder.cypher import statement
from tiefinder.graph.browse.lookup import Entity
from tiefinder.graph.client.store import Run
from tiefinder.graph.erase.masking import Mask
from tiefinder.graph.publish.losses import Losses
from tiefinder.graph.publish.withdrawal import may_hold, withdraw
from tiefinder.graph.results.history import Entry, is_former_key
from tiefinder.graph.results.identities import (
    Identity,
    move_identities,
    named_records,
    rewrite_identities,
    stored_identities,
)
from tiefinder.graph.results.runs import leads_of_run, packed_leads, save_run, stored_runs
from tiefinder.graph.results.set_aside import Match, delete_matches
from tiefinder.graph.results.verdicts import (
    Verdict,
    judged_names,
    mirror_verdicts,
    move_verdicts,
    rewrite_verdicts,
)
from tiefinder.graph.schema.keys import is_bare_number
from tiefinder.graph.schema.layout import Layout
from tiefinder.graph.stored.aliases import note_regrouping, read_homes, stored_homes
from tiefinder.graph.stored.claims import save_claims, stored_claims
from tiefinder.graph.stored.descriptions import ENTITY_LABEL, Description, merged
from tiefinder.graph.stored.entities import Stored, write_entities
from tiefinder.graph.stored.erasures import Erased, is_distinctive, save_erasures
from tiefinder.graph.stored.sources import save_sources, stored_sources
from tiefinder.loaders.vocabulary import PERSON
from tiefinder.phrases import Phrases, words_in

Judged = TypeVar("Judged", Verdict, Identity, Entry)

# These tie a fact to its source and to its ends' keys, and are not the source's text.
_BOOKKEEPING = ("source", "_from", "_to")


@dataclass(frozen=True)
class Subject:
    """All the records that are the person."""

    # None if only verdicts, runs or models still know of them.
    entity: Entity | None
    keys: list[str]
    ids: list[str]
    names: list[str]
    values: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    namesakes: list[Entity] = field(default_factory=list)
    # The words of their names that other people's names have too.
    shared_words: list[str] = field(default_factory=list)

    def in_notes(self) -> Phrases:
        """A note is about this case, so a surname alone or a passport number is theirs too."""
        handles = [text for text in (*self.ids, *self.names) if not is_bare_number(text)]
        words = {word for name in self.names for word in words_in(name) if len(word) > 3 and word.isalpha()}
        values = (re.sub(r"^\w+://(www\.)?", "", text) for text in self.values if re.search(r"[\d@/]", text))
        codes = [text for text in values if is_distinctive(split := words_in(text)) and len(split) <= 12]
        return Phrases.of([*handles, *(words - {*self.shared_words}), *codes])


class Neighbour(NamedTuple):
    key: str | None
    name: str | None
    # Whether the user made the relationship, and else the source that states it.
    added: bool
    source: str | None
    alone: bool


@dataclass
class Mentions:
    """Where else the graph has the person's name."""

    # What sources say, which can be masked: nodes by key, and the changed properties of facts.
    entities: dict[str, tuple[Stored, list[Description]]] = field(default_factory=dict)
    facts: list[dict[str, Any]] = field(default_factory=list)
    # In words, what is the user's own, or another person's name.
    staying: list[str] = field(default_factory=list)


def neighbours(run: Run, layout: Layout, subject: Subject) -> list[Neighbour]:
    query = statement("erase/around", key=layout.key("other"), name=layout.name("other"))
    return [Neighbour(*row) for row in run(query, node=subject.entity.node)] if subject.entity else []


def find_mentions(run: Run, subject: Subject, erased: Erased) -> Mentions:
    found, mask = Mentions(), Mask([erased])
    handles = [words for text in (*subject.ids, *subject.names) if is_distinctive(words := words_in(text))]
    if not handles:
        return found
    asked = {**_sieve(handles), "node": subject.entity.node if subject.entity else -1}
    sieve = statement("erase/mentions", may_hold=may_hold("value"))
    for node, labels, properties in run(statement("erase/mentioning_nodes", mentions=sieve), **asked):
        if node == asked["node"]:
            continue
        own: dict[str, Any] = {}
        if ENTITY_LABEL in labels:
            stored, key = Stored(node, properties.get("_stated", [])), properties["_key"]
            own, masked = (
                merged(key, stored.descriptions).properties,
                list(map(mask.description, stored.descriptions)),
            )
            if masked != stored.descriptions:
                found.entities[key] = stored, masked
            if "Person" in labels and mask.value(own["name"]) != own["name"]:
                found.staying.append(f"another person, {own['name']} (id {own['id']})")
        if "TiefinderSource" in labels:
            if (
                mask.value(properties["path"]) != properties["path"]
                or mask.value(properties["name"]) != properties["name"]
            ):
                found.staying.append(f"the name or path of the source {properties['name']}")
        elif added := _masked(mask, properties, skipped=own):
            found.staying.append(
                f"your own {', '.join(added)} on a node labelled {':'.join(labels) or 'nothing'}"
            )
    for id_, type_, properties in run(statement("erase/mentioning_facts", mentions=sieve), **asked):
        if "_tiefinder" not in properties and (added := _masked(mask, properties)):
            found.staying.append(f"your own {', '.join(added)} on a {type_} relationship")
        elif changed := _masked(mask, properties, skipped=_BOOKKEEPING):
            found.facts.append({"id": id_, "properties": changed})
    return found


def erase_subject(
    run: Run, layout: Layout, subject: Subject, erased: Erased, mentions: Mentions | None = None
) -> int:
    """Returns how many leads were withdrawn. `mentions` may be given if nothing was written since."""
    around, mentions = neighbours(run, layout, subject), mentions or find_mentions(run, subject, erased)
    rekeyed, aliases = _rekeyed(mentions, Mask([erased])), stored_homes(run)
    save_erasures(run, [erased])
    withdrawn = withdraw(run, _losses(subject, around, mentions), layout)
    _clean_verdicts(run, subject, erased, mentions, rekeyed)
    _clean_matches(run, layout, subject, rekeyed)
    _clean_runs(run, subject, erased)
    if layout.own:
        run(statement("erase/mask_facts"), facts=mentions.facts)
        if subject.entity:
            run(statement("erase/delete_person"), keys=subject.keys)
        _mask_entities(run, mentions, rekeyed)
        _clean_sources(run, subject, Counter(each.source for each in around), aliases)
    return withdrawn


def is_about(leads: pd.DataFrame, subject: Subject, erased: Erased) -> pd.Series:
    """Which leads of a run's history name the person, under any key that they had then."""
    spared, mentions = {each.key for each in subject.namesakes}, erased.mentions()
    about = pd.Series(False, leads.index)
    for end in "ab":
        keys, names = leads[f"{end}_key"], leads[f"{end}_name"]
        named = [name for name in names.unique() if erased.has_name(name) or mentions.occur_in(name)]
        about |= keys.isin(subject.keys) | (names.isin(named) & ~keys.isin(spared))
    return about


def _sieve(handles: Iterable[list[str]]) -> dict[str, Any]:
    """The longest word of each, and a Java pattern for them in which any letter may have an accent."""
    words = {max(words, key=len).partition("ss")[0] for words in handles}  # ss may stand for one letter
    spelt = ("".join(rf"[\x{{{ord(letter):x}}}\P{{ASCII}}]\p{{M}}*" for letter in word) for word in words)
    return {"pieces": sorted(words), "pattern": f"(?isu).*(?:{'|'.join(spelt)}).*"}


def _masked(mask: Mask, properties: dict[str, Any], skipped: Collection[str] = ()) -> dict[str, Any]:
    masked = {name: mask.value(value) for name, value in properties.items() if name not in skipped}
    return {
        name: value
        for name, value in masked.items()
        if isinstance(value, str | list) and value != properties[name]
    }


def _rekeyed(mentions: Mentions, mask: Mask) -> dict[str, str]:
    """The new keys of the groups whose ids hold the name, and of the records merged into them."""
    return {
        key: mask.key(key)
        for home, (stored, _) in mentions.entities.items()
        if not any(PERSON in each.labels for each in stored.descriptions)
        for key in (home, *(each.key for each in stored.descriptions))
        if mask.key(key) != key
    }


def _losses(subject: Subject, around: Iterable[Neighbour], mentions: Mentions) -> Losses:
    losses = Losses({*subject.keys, *(each.key for each in around if each.key)})
    losses.names = {name: name for name in subject.names or subject.ids}
    for key, (stored, masked) in mentions.entities.items():
        old = stored.descriptions
        renamed = [(each.key, each.name) for each in old] != [(each.key, each.name) for each in masked]
        losses.add(key, old, [] if renamed else masked)
    return losses


def _clean_verdicts(
    run: Run, subject: Subject, erased: Erased, mentions: Mentions, rekeyed: dict[str, str]
) -> None:
    in_notes, mask = subject.in_notes(), Mask([erased])
    in_reasons = Phrases.of(subject.names or subject.ids)
    renamed = {
        old.key
        for stored, masked in mentions.entities.values()
        for old, new in zip(stored.descriptions, masked, strict=True)
        if old.name != new.name
    }

    def cleaned(each: Judged) -> Judged | None:
        ends = ((each.a_key, each.a_name), (each.b_key, each.b_name))
        if any(key in subject.keys or (is_former_key(key) and erased.has_name(name)) for key, name in ends):
            return None
        typed = [name for name in ("note", "by", "ended_by") if hasattr(each, name)]
        texts = {name: in_notes.replaced(getattr(each, name), erased.mark) for name in typed}
        # A reason that cites them goes whole, as its lead does.
        why = getattr(each, "why", "")
        if in_notes.occur_in(why) or in_reasons.occur_in(why):
            texts["why"] = ""
        return replace(each, **texts)

    rewrite_verdicts(run, cleaned)
    rewrite_identities(run, cleaned)
    judged = named_records(stored_identities(run, with_mutes=True)) | judged_names(run)
    names = {rekeyed.get(key, key): mask.value(judged[key]) for key in judged.keys() & {*rekeyed, *renamed}}
    move_verdicts(run, rekeyed, names)
    move_identities(run, rekeyed, names)
    unclaimed = {*subject.keys, *rekeyed, *renamed}
    save_claims(run, [each for each in stored_claims(run).values() if each.key not in unclaimed])


def _clean_matches(run: Run, layout: Layout, subject: Subject, rekeyed: dict[str, str]) -> None:
    """Their own, and those of others whose evidence names them."""
    keys, named = {*subject.keys, *rekeyed}, subject.in_notes()

    def is_about_them(match: Match) -> bool:
        said = match.properties
        texts = [said.get("why", ""), *said.get("agreements", []), *said.get("conflicts", [])]
        return not keys.isdisjoint(match.records) or any(map(named.occur_in, texts))

    delete_matches(run, layout, is_about_them)


def _clean_runs(run: Run, subject: Subject, erased: Erased) -> None:
    mask = Mask([erased])
    for record in stored_runs(run):
        if (error := mask.value(record.error)) != record.error:
            save_run(run, replace(record, error=error))
        leads = leads_of_run(run, record.id)
        if (about := is_about(leads, subject, erased)).any():
            run(statement("results/runs/replace_leads"), run=record.id, leads=packed_leads(leads[~about]))


def _mask_entities(run: Run, mentions: Mentions, rekeyed: dict[str, str]) -> None:
    run(statement("erase/rekey"), nodes=list(mentions.entities), moves=rekeyed)
    found = {rekeyed.get(key, key): each for key, each in mentions.entities.items()}
    write_entities(
        lambda writes: [run(query, **given) for query, given in writes],
        {key: masked for key, (_, masked) in found.items()},
        {key: stored for key, (stored, _) in found.items()},
    )


def _clean_sources(run: Run, subject: Subject, facts: Counter[str | None], before: dict[str, str]) -> None:
    """`before` are the aliases as they were."""
    sources = [
        replace(
            source,
            entities=source.entities - subject.sources.count(name),
            facts=source.facts - facts[name],
            aliases=[pair for pair in source.aliases if not {*pair} & {*subject.keys}],
        )
        for name, source in stored_sources(run).items()
    ]
    save_sources(run, sources)
    mirror_verdicts(run, aliases := read_homes(run))
    if aliases != before:
        note_regrouping(run, aliases)
