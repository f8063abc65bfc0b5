"""The graph as the linkage's records, with what is already known of who is who."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from tiefinder.graph.pull.attributes import estimate_attributes
from tiefinder.graph.pull.entities import Entities, pull_entities, pull_stated_facts, pull_texts
from tiefinder.graph.pull.facts import count_facts
from tiefinder.graph.pull.links import count_relationships
from tiefinder.graph.pull.pull import Nodes
from tiefinder.graph.results.identities import stored_identities
from tiefinder.graph.schema.catalogue import Catalogue, read_catalogue
from tiefinder.graph.schema.keys import internal_key
from tiefinder.graph.schema.other_names import holds_names
from tiefinder.graph.stored.erasures import stored_erasures
from tiefinder.jobs.context import Context
from tiefinder.jobs.linkage.records import Records, Sort, are_matched
from tiefinder.jobs.match.fields import names_and_values
from tiefinder.jobs.names.reading import has_legal_form
from tiefinder.jobs.network.muted import Muted
from tiefinder.loaders.ftm.schemata import LEGAL_ENTITY
from tiefinder.loaders.lexicon import HINTS, mentions, squeezed, type_mentioned, type_of
from tiefinder.loaders.tables import IRI_SCOPE
from tiefinder.loaders.vocabulary import HANDSET, KNOWS, ORGANIZATION, PERSON
from tiefinder.memory import require_memory

Pairs = list[tuple[int, int]]
# Squeezed, as the name of a property or the type of a relationship.
SAME_AS, DIFFERENT_FROM = "sameas", "differentfrom"
SORTS_BY_LABEL = {
    PERSON: Sort.PERSON,
    ORGANIZATION: Sort.ORGANIZATION,
    LEGAL_ENTITY: Sort.EITHER,
    HANDSET: Sort.HANDSET,
}
_REPEATS_IN_A_LOG, _SHORT_LOG = 0.2, 1000
# From the pull to the matches. Where many share a name, it takes more.
_FIXED_BYTES, _BYTES_A_RECORD = 200_000_000, 1500
_BYTES_A_VALUE, _BYTES_A_CHARACTER, _BYTES_A_FACT = 200, 5, 60
FEWER_RECORDS = "Load fewer records or attributes"


@dataclass(frozen=True)
class KeyedRecords:
    records: Records
    nodes: Nodes
    # The names of the columns of `records.sources`.
    sources: list[str]
    # By the analyst's verdict, and for `different` also by a source's word.
    same: Pairs
    different: Pairs
    # By a source's word, which is only proposed.
    stated_same: Pairs


def pull_records(context: Context) -> KeyedRecords:
    store, layout, catalogue = context.store, context.layout, read_catalogue(context.store)
    entities = _without_erased(context, pull_entities(store, layout))
    nodes, labels = entities.nodes, _sorts_of_labels(context)
    sorts = np.array([sort_of(held, labels) for held, _ in entities.origins], np.int8)[entities.origin]
    # Compared as people, A Ltd would be an initial of Arosa Ltd.
    companies = [at for at in np.flatnonzero(sorts == Sort.EITHER) if has_legal_form(nodes.names[at])]
    sorts[companies] = Sort.ORGANIZATION
    _require_memory(context, catalogue, int(are_matched(sorts).sum()))
    values = pull_texts(store, nodes, are_matched(sorts), _attribute_names(context, catalogue))
    stated_same, stated_different = (
        _stated_pairs(context, catalogue, nodes, values, word) for word in (SAME_AS, DIFFERENT_FROM)
    )
    # Two that point to one outside address agree; two that both differ from a third do not.
    values = values[~values["field"].isin(_named(catalogue.properties, DIFFERENT_FROM))]
    values, facts = _without_muted(context, nodes, values, _facts(context, catalogue, nodes))
    sources, stating = _sources(entities)
    same, different = _judged(context, nodes)
    records = as_records(context, sorts, nodes.names, values, stating, facts)
    return KeyedRecords(records, nodes, sources, same, [*different, *stated_different], stated_same)


def _require_memory(context: Context, catalogue: Catalogue, records: int) -> None:
    """Before the long part. Only people's values and facts are counted: `propose` watches for the rest."""
    counts = count_facts(context.store, context.layout, catalogue)
    values, characters = estimate_attributes(context.store, context.layout, catalogue, counts.people)
    of_people = _BYTES_A_VALUE * values + _BYTES_A_CHARACTER * characters + _BYTES_A_FACT * counts.outgoing
    needed = _FIXED_BYTES + _BYTES_A_RECORD * records + of_people
    require_memory(needed, f"Matching {records:,} records", FEWER_RECORDS)


def as_records(
    context: Context,
    sorts: np.ndarray,
    titles: Sequence[str],
    values: pd.DataFrame,
    sources: csr_array,
    facts: pd.DataFrame,
) -> Records:
    matched, called = np.flatnonzero(are_matched(sorts)), np.array(titles, dtype=object)
    named = pd.DataFrame({"entity": matched, "name": pd.Series(called[matched], dtype=values["value"].dtype)})
    names, values = names_and_values(named, values, context.settings.model.ignore)
    return Records(sorts, called, names, values, sources, facts)


def sort_of(labels: Iterable[str], sorts: Mapping[str, Sort] = SORTS_BY_LABEL) -> Sort:
    return min((sorts[label] for label in labels if label in sorts), default=Sort.OTHER)


def _facts(context: Context, catalogue: Catalogue, nodes: Nodes) -> pd.DataFrame:
    """Only a log keeps its times. Where a date says since when two are friends, no silence follows it."""
    layout = context.layout
    types = set(filter(layout.is_fact, catalogue.types))
    logged = {type_ for type_ in types if mentions(type_, (*HINTS["CONTACT"], "contact", "handset"))}
    # An unnamed tie may be a call, and a short log may well repeat no pair.
    if KNOWS in types and count_relationships(context.store, [KNOWS]) < _SHORT_LOG:
        logged.add(KNOWS)
    log, rest = (
        pull_stated_facts(context.store, layout, catalogue, nodes, some.__contains__)
        for some in (logged, types - logged)
    )
    if not rest.dropna().drop_duplicates().duplicated(["a", "b"]).mean() > _REPEATS_IN_A_LOG:
        rest["seconds"] = np.nan
    return pd.concat([log, rest], ignore_index=True)


def _without_muted(
    context: Context, nodes: Nodes, values: pd.DataFrame, facts: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The muted are nobody's contact or address. Their own records are still matched, by what they say."""
    if not (muted := Muted.read(context)).nodes:
        return values, facts
    numbers = nodes.positions(np.array(muted.nodes))
    naming = values["value"].isin(list(filter(muted.is_named_by, values["value"].unique())))
    naming &= ~values["field"].isin(list(filter(holds_names, values["field"].unique())))
    is_kept = ~facts["a"].isin(numbers) & ~facts["b"].isin(numbers)
    return values[~naming], facts[is_kept].reset_index(drop=True)


def _sorts_of_labels(context: Context) -> dict[str, Sort]:
    """A user's own labels go by the words that `init` knows."""
    if (graph := context.settings.graph) is None:
        return SORTS_BY_LABEL
    things = [each.label for each in graph.memberships] + [each.label for each in graph.links]
    known = {label: sort_of([label, type_of(label) or type_mentioned(label) or ""]) for label in things}
    # Only the mapped label holds people.
    return {label: sort for label, sort in known.items() if sort != Sort.PERSON} | {graph.label: Sort.PERSON}


def _without_erased(context: Context, entities: Entities) -> Entities:
    """A user's own graph keeps its nodes, so there the erased are passed over."""
    if context.layout.own or not (erasures := stored_erasures(context.store.read)):
        return entities
    kept = np.array([not any(each.has_key(key) for each in erasures) for key in entities.nodes.keys], bool)
    return replace(entities, nodes=entities.nodes.where(kept), origin=entities.origin[kept])


def _attribute_names(context: Context, catalogue: Catalogue) -> list[str]:
    """Also those that a mapping leaves out: it lists what is evidence of a tie, which a passport is not."""
    graph = context.settings.graph
    taken = (graph.key, *graph.name_parts, graph.watched) if graph else ("id", "name")
    return [name for name in catalogue.properties if not name.startswith("_") and name not in taken]


def _sources(entities: Entities) -> tuple[list[str], csr_array]:
    names = sorted({name for _, sources in entities.origins for name in sources})
    stating = np.array([[name in sources for name in names] for _, sources in entities.origins], np.int8)
    return names, csr_array(stating.reshape(len(entities.origins), len(names)))[entities.origin]


def _stated_pairs(
    context: Context, catalogue: Catalogue, nodes: Nodes, values: pd.DataFrame, word: str
) -> Pairs:
    """RDF's are kept as values, and a table's or a user's own as relationships."""
    types = _named(catalogue.types, word)
    facts = pull_stated_facts(context.store, context.layout, catalogue, nodes, types.__contains__)
    said, homes = values[values["field"].isin(_named(catalogue.properties, word))], context.aliases()
    keys = [internal_key(IRI_SCOPE, iri) for iri in said["value"].tolist()]
    others = _numbers(nodes, [homes.get(key, key) for key in keys])
    return _pairs([*facts["a"], *said["entity"]], [*facts["b"], *others])


def _judged(context: Context, nodes: Nodes) -> tuple[Pairs, Pairs]:
    verdicts, homes = stored_identities(context.store.read), context.aliases()

    def pairs(verdict: str) -> Pairs:
        keys = [key for each in verdicts if each.verdict == verdict for key in (each.a_key, each.b_key)]
        ends = _numbers(nodes, [homes.get(key, key) for key in keys])
        return _pairs(ends[::2], ends[1::2])

    return pairs("same"), pairs("different")


def _named(names: Iterable[str], word: str) -> list[str]:
    return [name for name in names if squeezed(name) == word]


def _numbers(nodes: Nodes, keys: list[str]) -> list[int]:
    found = [-1 if (node := nodes.node_of(key)) is None else node for key in keys]
    return list(nodes.positions(np.array(found, int)).tolist())


def _pairs(first: Iterable[int], second: Iterable[int]) -> Pairs:
    ordered = {(min(pair), max(pair)) for pair in zip(first, second, strict=True)}
    return sorted((a, b) for a, b in ordered if 0 <= a < b)
