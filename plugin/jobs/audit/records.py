"""Checks on single records: keys, types, declarations and self-ties."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from tiefinder.graph.browse.audit import Outline, ask, describe_nodes
from tiefinder.graph.browse.fact_words import place_words
from tiefinder.graph.pull.pull import Nodes
from tiefinder.graph.stored.descriptions import parse_description
from tiefinder.jobs.audit import findings as checks
from tiefinder.jobs.audit.findings import Finding
from tiefinder.jobs.context import Context
from tiefinder.loaders.tabular.grid import counted
from tiefinder.phrases import listing


def unfinished_loads(context: Context) -> Iterator[Finding]:
    for source in context.sources().values():
        if not source.complete:
            yield Finding(checks.UNFINISHED, source.name, "the graph holds only part of it")


def faulty_keys(context: Context, people: Nodes) -> Iterator[Finding]:
    if context.settings.graph is None:
        return
    name = context.settings.graph.key
    for person, element in ask(context.store, context.layout, "keyless"):
        yield Finding(checks.NO_KEY, person or element, f"node {element} has no usable {name}")
    for key, holders in groupby(zip(people.keys, people.names, strict=True), lambda person: person[0]):
        if len(names := [each for _, each in holders]) > 1:
            yield Finding(checks.SHARED_KEY, key, f"the {name} of {len(names):,} people: {listing(names, 5)}")


def self_ties(context: Context) -> Iterator[Finding]:
    layout, row_words = context.layout, {name: each.row_word for name, each in context.sources().items()}
    for name, type_, count, source, sheet, row in sorted(ask(context.store, layout, "self_ties"), key=str):
        if layout.own:
            within = place_words(row_words.get(source, "") if row else "", [{"sheet": sheet, "row": row}], 1)
            place = ", ".join(filter(None, [source, within]))
            yield Finding(checks.SELF_TIE, name, counted(count, f"{type_} tie") + (place and f" ({place})"))
        elif layout.kind_of(type_):
            yield Finding(checks.SELF_TIE, name, counted(count, f"{type_} tie"))


def untyped(context: Context) -> Iterator[Finding]:
    if context.layout.own:
        for name, people, sources in ask(context.store, context.layout, "untyped"):
            links = counted(people, "link")
            yield Finding(checks.UNTYPED, name, f"{links} to people; in {_all(sources) or 'no source'}")


def inconsistent_types(context: Context, outline: Outline) -> Iterator[Finding]:
    layout = context.layout
    labels = sorted(set().union(*layout.groups_by_relation.values()) - {layout.person_label})
    for name, found in sorted(ask(context.store, layout, "doubly_typed", labels=labels), key=str):
        yield Finding(checks.INCONSISTENT, name, f"is both {layout.person_label} and {_all(found)}")
    yield from _wrong_ends(context, outline)
    yield from _people_named_as_groups(context, outline)


def undeclared(context: Context) -> Iterator[Finding]:
    if not context.layout.own:
        return
    found = _missing_from_lists(context)
    for name, stated, sources in ask(context.store, context.layout, "maybe_undeclared"):
        if not any(parse_description(text).declared for text in stated):
            found.add((name, _all(sources)))
    for name, sources in sorted(found):
        yield Finding(checks.UNDECLARED, name, f"only the end of a tie, in {sources}")


def _missing_from_lists(context: Context) -> set[tuple[str, str]]:
    """People in a file of ties who are in no file of people, where most of its others are."""
    lists = {name for name, source in context.sources().items() if source.entities and not source.facts}
    if not lists:
        return set()
    balance: Counter[str] = Counter()
    for sources, people in ask(context.store, context.layout, "source_overlaps"):
        balance.update(dict.fromkeys(sources, people if lists.intersection(sources) else -people))
    covered = [name for name, surplus in balance.items() if surplus > 0]
    rows = ask(context.store, context.layout, "unlisted", sources=covered, lists=list(lists))
    return {(name, _all(sources)) for name, sources in rows}


def _wrong_ends(context: Context, outline: Outline) -> Iterator[Finding]:
    """Memberships that end at a person or at no mapped group, and ties that end at anything else."""
    layout, stated = context.layout, outline.stated
    for kind, facts in stated.facts.items():
        ends = facts["ends"]
        at_person = outline.people.positions(ends) >= 0
        if kind in layout.groups_by_relation:
            wrong, expected = at_person & (kind not in layout.tie_kinds), "a group"
            wrong |= ~at_person & (stated.others.positions(ends) < 0)
        else:
            wrong, expected = ~at_person & (kind in layout.tie_kinds), "a person"
        counts = Counter(ends[wrong].tolist())
        for node, (name, labels) in describe_nodes(context.store, layout, counts).items():
            # A person who lacks the key is reported as that.
            if layout.person_label not in labels or outline.people.positions(np.array([node]))[0] >= 0:
                what = f"is {_all(labels) or 'unlabelled'}, yet stands as {expected}"
                yield Finding(checks.INCONSISTENT, name, f"{what} in {counted(counts[node], f'{kind} link')}")


def _people_named_as_groups(context: Context, outline: Outline) -> Iterator[Finding]:
    """As when one list of members was loaded as ties between people. Running numbers are no names."""
    others = outline.stated.others
    members = [others.positions(groups) for _, groups in outline.memberships.values()]
    groups = {
        others.names[at].casefold(): kind.label
        for kind, places in zip(outline.memberships, members, strict=True)
        for at in np.unique(places).tolist()
    }
    for name in outline.people.names:
        if (label := groups.get(name.casefold())) and sum(map(str.isalpha, name)) > 1:
            detail = f"is the name of a {context.layout.person_label}, and of a separate {label}"
            yield Finding(checks.INCONSISTENT, name, detail)


def _all(names: list[str]) -> str:
    return ", ".join(sorted(names))
