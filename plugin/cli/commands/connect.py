"""`connect`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tiefinder.cli.common import (
    DEFAULT_FOLDER,
    AsJson,
    Folder,
    FromDate,
    Subjects,
    ToDate,
    group,
    open_loaded,
)
from tiefinder.cli.output import show, show_json

if TYPE_CHECKING:
    from tiefinder.graph.browse.fact import Fact
    from tiefinder.jobs.connect.result import Chain, Connections, Party

commands = group()

# Of the facts between one pair, and of a subject's people or groups. --json has more.
MOST_FACTS = 3
MOST_TIES = 25
# Of a list's go-betweens, and of those to look at next.
MOST_OUTSIDE = 10


@commands.command()
def connect(
    subjects: Subjects = None,
    among: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A file that lists the subjects.")
    ] = None,
    from_date: FromDate = None,
    to_date: ToDate = None,
    workspace: Folder = DEFAULT_FOLDER,
    as_json: AsJson = False,
) -> None:
    """Show how the records connect your subjects. Name one to see who is around them, two to see the
    chains between them, or more to find their go-betweens.
    """
    found = open_loaded(workspace).connect(*subjects or (), among=among, from_date=from_date, to_date=to_date)
    if as_json:
        return show_json(found.as_dict())
    _show_subjects(found)
    if len(found.subjects) == 1:
        _show_one(found)
    else:
        _show_joined(found)
    _show_outside(found)
    _section("", found.notes, indent="")


def _section(heading: str, lines: Sequence[str], indent: str = "  ") -> None:
    if lines:
        show("\n".join(["", *filter(None, [heading]), *(indent + line for line in lines)]))


def _titled(party: Party) -> str:
    return party.name if party.name == party.id else f"{party.name} [{party.id}]"


def _show_subjects(found: Connections) -> None:
    from tiefinder.graph.browse.fact_words import span_words
    from tiefinder.phrases import listing

    period = span_words(found.from_date, found.to_date)
    show(listing([*map(_titled, found.subjects)], 30, "; ") + (f" ({period})" if period else ""))
    _section("Not found, and left out:", found.not_found)
    _section(
        "These fit several, and are left out. Give an id instead:",
        [f"{each.entry}: {'; '.join(map(_titled, each.candidates))}" for each in found.ambiguous],
    )
    names = {each.id: each.name for each in found.subjects}
    _section(
        "Other records that may be the same subject. Their facts are not counted as the subject's:",
        [
            f"{_titled(each)} may be {names[each.subject_id]}"
            + (f", score {each.score:.2f}. " if each.score else ". ")
            + each.why
            for each in found.possibly_same
        ],
    )


def _show_one(found: Connections) -> None:
    (subject,), shown = found.subjects, 0
    for heading, are_people in (("People:", True), ("Organizations, places and other things:", False)):
        ties = [tie for tie in found.ties if tie.is_person == are_people and not tie.adverse][:MOST_TIES]
        _section(heading, [line for tie in ties for line in _fact_lines(found, tie.facts)])
        shown += len(ties)
    adverse = [tie for tie in found.ties if tie.adverse][:MOST_TIES]
    _section(
        "Hostile, or a part such as a victim's, and so no sign of acquaintance:",
        [line for tie in adverse for line in _fact_lines(found, tie.facts)],
    )
    if not found.ties:
        show(f"\nNo fact joins {subject.name} to anyone or anything{found.scope}.")
    elif (shown := shown + len(adverse)) < (subject.joins or 0):
        show(f"\nThese are {shown} of {subject.joins:,}. --json gives {len(found.ties):,}.")
    _section("Closest, by the record:", [f"{_titled(each)}: {each.why}" for each in found.closest])
    _section(
        "Leads. They are not recorded: check them, and do not take them for findings:",
        [
            line
            for lead in found.leads
            for line in (
                f"{lead['score']:.2f}  {lead['kind']}  {lead['a_name']} — {lead['b_name']}",
                f"      {lead['why']}",
            )
        ],
    )


def _show_joined(found: Connections) -> None:
    if found.chains:
        show("\nChains of recorded facts, the most telling first:")
    for number, chain in enumerate(found.chains, 1):
        _show_chain(found, chain, f"{number}.")
    names = {each.id: each.name for each in found.subjects}
    if found.apart and not found.exhaustive:
        heading = (
            "No chain was found between these parts. The search stopped early, so try two subjects at a time:"
        )
    else:
        heading = f"Nothing joins these parts{found.scope}, by any number of recorded steps:"
    if found.chains or not found.exhaustive:
        _section(heading, ["; ".join(names[each] for each in part) for part in found.apart])
    else:
        show(f"\nNothing joins them{found.scope}: the search found no chain, of any length.")
    if found.possible_chains:
        show("\nNot recorded. Each of these needs one lead or match to be right:")
    for chain in found.possible_chains:
        _show_chain(found, chain, "?")


def _show_outside(found: Connections) -> None:
    lines = []
    for each in found.go_betweens[:MOST_OUTSIDE]:
        touched = f"touches {len(each.touches)} of the {len(found.subjects)}"
        links = f"{each.joins:,} direct link{'s' * (each.joins != 1)} in all"
        lines += [f"{_titled(each)} {touched}, and has {links}", f"    {each.why}"]
    if (more := len(found.go_betweens) - MOST_OUTSIDE) > 0:
        lines.append(f"--json gives {more:,} more.")
    _section("Go-betweens, by the record. The least likely to touch so many by chance come first:", lines)
    _section(
        "Who to look at next. This is a prediction: nothing records that they belong with the list.",
        [f"{each.rank:>2}. {_titled(each)}: {each.why}" for each in found.next_people[:MOST_OUTSIDE]],
    )


def _show_chain(found: Connections, chain: Chain, mark: str) -> None:
    lines, route = [], chain.parties[0].name
    for step, before, party in zip(chain.steps, chain.parties, chain.parties[1:], strict=False):
        route += f" {'—' if step.facts else '?'} {party.name}"
        if step.basis == "lead":
            lines.append(
                f"LEAD, score {step.score:.2f}: {before.name} may be tied to {party.name}. {step.why}"
            )
        elif step.basis == "match":
            lines.append(
                f"MATCH, score {step.score:.2f}: {_titled(before)} may be {_titled(party)}. {step.why}"
            )
        lines += _fact_lines(found, step.facts)
    steps = f"{len(chain.steps)} step{'s' * (len(chain.steps) > 1)}{', none is shorter' * chain.shortest}"
    _section(
        f"{mark:<2} {route}  ({steps})", [*lines, *(f"Note: {each}" for each in chain.cautions)], "     "
    )


def _fact_lines(found: Connections, facts: Sequence[Fact]) -> list[str]:
    undated = ", undated" if found.from_date or found.to_date else ""
    # Many sources state a tie once from each side.
    alike: dict[object, list[Fact]] = {}
    for fact in facts:
        alike.setdefault((fact.phrase, fact.dates, fact.source, fact.occurrences, fact.hostile), []).append(
            fact
        )
    lines = [
        f"{fact.wording}{'' if fact.dates else undated}"
        + ", and the reverse" * any(each.a_key != fact.a_key for each in others)
        + f"  ({fact.citation_with(others)})"
        for fact, *others in alike.values()
    ]
    if len(lines) > MOST_FACTS + 1:
        lines[MOST_FACTS:] = [f"  and {len(lines) - MOST_FACTS} more facts between these two"]
    return lines
