"""`leads`, `explain` and `query`."""

from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tiefinder.cli.commands.review import reviews
from tiefinder.cli.common import (
    DEFAULT_FOLDER,
    Among,
    AsJson,
    Folder,
    Job,
    LeadKind,
    Whose,
    do_without_pandas,
    group,
    open_loaded,
    open_workspace,
)
from tiefinder.cli.lists import has_guesses, show_expected, show_folded, show_written
from tiefinder.cli.output import records, show, show_json, show_rows, show_table
from tiefinder.cypher import ready_made
from tiefinder.errors import InputError
from tiefinder.progress import notice

if TYPE_CHECKING:
    from tiefinder.jobs.leads.account import Account

commands = group()
commands.add_typer(reviews, name="review")

LEADS_SHOWN = 20
Person = Annotated[str, typer.Argument(help="An id or name, in quotes if it has spaces.")]


@commands.command()
def leads(
    person: Whose = None,
    kind: LeadKind = None,
    job: Job = None,
    limit: Annotated[
        int | None,
        typer.Option(
            metavar="N", help=f"How many leads. Default: {LEADS_SHOWN} on screen, and all in a file or JSON."
        ),
    ] = None,
    among: Among = None,
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Export to a .csv, .xlsx, .json, .graphml or .gexf file."),
    ] = None,
    fold: Annotated[
        bool | None,
        typer.Option(
            help="List pairs that rest on one missing membership as one lead. Default: only on screen.",
            show_default=False,
        ),
    ] = None,
    workspace: Folder = DEFAULT_FOLDER,
    as_json: AsJson = False,
) -> None:
    """Show or export the published leads."""
    do_without_pandas()
    from tiefinder.jobs.leads.leads import CAUTION, listed_leads, why_none

    on_screen, opened = not output and not as_json, open_loaded(workspace)
    limit = LEADS_SHOWN if limit is None and on_screen else limit
    fold = on_screen if fold is None else fold
    filters: dict[str, Any] = {"person": person, "kind": kind, "job": job, "among": among}
    if output:
        return show_written(opened.leads(**filters, limit=limit, fold=fold, output=output), output, as_json)
    context = opened.context()
    found = listed_leads(context, **filters, limit=limit, fold=fold)
    expected = found.attrs["expected"]
    if as_json:
        # The document has always been a list, so each lead repeats what holds for all.
        if expected:
            notice(expected["sentence"])
        shared = {f"list_{end}": expected and expected[end] for end in ("low", "high")}
        seen = [datetime.fromtimestamp(each, UTC).isoformat() for each in found["first_seen"].tolist()]
        return show_json([lead | shared for lead in records(found.assign(first_seen=seen))])
    if not len(found):
        return show(why_none(context, any(filters.values()), person))
    show_folded(found)
    if has_guesses(found):
        show("A person and a group are one lead, which `review` settles at once. --no-fold lists every pair.")
    if found["out_of_date"].any():
        show("These leads are out of date.")
    show_expected(expected)
    show(CAUTION)


@commands.command()
def explain(
    a: Person, b: Person, job: Job = None, workspace: Folder = DEFAULT_FOLDER, as_json: AsJson = False
) -> None:
    """Show why any pair has its score. It gives the facts for the tie, and what speaks against it."""
    do_without_pandas()
    from tiefinder.jobs.leads import explain as explaining
    from tiefinder.jobs.leads.track_record import band_sentence

    found = explaining.explain(open_loaded(workspace).context(), a, b, job)
    if as_json:
        return show_json(found.as_dict())
    show(f"{found.a.name} — {found.b.name}: {found.score:.3f}, likeliest as {found.kind} (job {found.job})")
    show(f"{found.account.claim}\n{found.why}\n{band_sentence(found.band)}")
    if found.out_of_date:
        show(found.out_of_date)
    if verdict := found.verdict:
        show(f"Marked {verdict.verdict} by {verdict.by} on {verdict.at:%Y-%m-%d}. {verdict.note}")
    _show_account(found.account)
    show(f"\nThese terms add up to the log-odds, {found.log_odds:.2f}. Those above zero make a tie likelier.")
    show_table(found.terms.round(3))
    if found.shared_attributes:
        show(f"\nShared attributes: {'; '.join(found.shared_attributes[:12])}")


def _show_account(account: "Account") -> None:
    show("\nRecorded facts:" if account.points else "\nNo short chain of recorded facts joins them.")
    for point in account.points:
        show(f"  {point.title}{', which the reason names' * point.named}")
        for fact in point.facts:
            show(f"    {fact.wording}  [{'derived from:' if fact.behind else fact.citation}]")
            for each in fact.behind:
                show(f"      {each.wording}  [{each.citation}]")
        for stated in point.attributes:
            show(f"    {stated.wording}  [{stated.citation}]")
    counts = [f"{each.number:,} {each.what}." for each in account.counts]
    for title, lines in (("In all", counts), ("Against it", account.against), ("To check", account.checks)):
        if lines:
            show("\n  ".join([f"\n{title}:", *lines]))


@commands.command()
def query(
    cypher: Annotated[
        str,
        typer.Argument(
            help="Your own query, or one of top_leads, leads_for_person, evidence_for_pair, bridging_leads, "
            "ties_of_subject, shortest_chains or go_betweens."
        ),
    ],
    param: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="Give the query a value, as text. It can be repeated."),
    ] = None,
    write: Annotated[bool, typer.Option("--write", help="Allow the query to change the database.")] = False,
    workspace: Folder = DEFAULT_FOLDER,
    as_json: AsJson = False,
) -> None:
    """Run a query in Cypher, Neo4j's language. It only reads, unless you add --write."""
    do_without_pandas()
    from tiefinder.jobs.query import run_query
    from tiefinder.jobs.score.freshness import out_of_date

    if any("=" not in each for each in param or []):
        raise InputError("--param takes NAME=VALUE.")
    parameters = dict(each.split("=", 1) for each in param or [])
    context = open_workspace(workspace).context()
    columns, rows = run_query(context, cypher, parameters, write)
    if context.layout.prediction_type in cypher or cypher in ready_made():
        for warning in out_of_date(context).values():
            notice(warning)
    show_json(rows) if as_json else show_rows(columns, rows, "No rows.")
