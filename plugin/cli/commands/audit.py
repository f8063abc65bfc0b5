"""`audit`, `init` and `clean`."""

from pathlib import Path
from typing import Annotated

import typer

from tiefinder.cli.common import DEFAULT_FOLDER, AsJson, Folder, group, open_loaded, open_workspace
from tiefinder.cli.output import show, show_json
from tiefinder.shell import command_line

commands = group()

FINDINGS_SHOWN = 5


@commands.command()
def audit(
    aliases: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draft the alias table here, not in the workspace.")
    ] = None,
    workspace: Folder = DEFAULT_FOLDER,
    as_json: AsJson = False,
) -> None:
    """Find duplicates and other traps in the data. It drafts an alias table to merge the duplicates."""
    from tiefinder.jobs.audit.findings import ADVICE

    findings = open_loaded(workspace).audit(aliases=aliases)
    if as_json:
        return show_json({"findings": findings, **findings.attrs})
    show(f"People checked: {findings.attrs['people']:,}. Findings: {len(findings):,}.")
    for check, rows in findings.groupby("check", sort=False):
        show(f"\n{check} ({len(rows):,})\n{ADVICE[check]}")
        for _, subject, detail in rows.head(FINDINGS_SHOWN).itertuples(index=False):
            show(f"  {subject}: {detail}".replace("\n", " "))
        if len(rows) > FINDINGS_SHOWN:
            show(f"  and {len(rows) - FINDINGS_SHOWN:,} more; --json lists them all")
    if draft := findings.attrs["aliases"]:
        where = "" if workspace == DEFAULT_FOLDER else f" --workspace {command_line(workspace)}"
        show(f"\nNobody was merged. In {draft}, write yes under merge where two are one person, then run:")
        show(f"  tiefinder loaders ingest {command_line(draft)}{where}")


@commands.command()
def init(
    label: Annotated[
        str | None, typer.Option(metavar="NAME", help="The label of the nodes that are people.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace an existing mapping, and keep the other settings.")
    ] = False,
    workspace: Folder = DEFAULT_FOLDER,
    as_json: AsJson = False,
) -> None:
    """Map a graph that is already in Neo4j. It writes tiefinder.toml for you to check."""
    written = open_workspace(workspace).init(label=label, overwrite=overwrite)
    if as_json:
        return show_json(written)
    show(f"Wrote {written['path']}.")
    if (graph := written["graph"]) is None:
        return show(
            "It has the ordinary settings, as no graph of your own was found. To map one, set NEO4J_URI, "
            "NEO4J_USERNAME and NEO4J_PASSWORD, and run `tiefinder init` again."
        )
    groups = [f"{each.type} {each.label} ({each.kind or 'evidence'})" for each in graph.memberships]
    show(
        f"  people:      {graph.label}, with the key {graph.key} and the name {' + '.join(graph.name_parts)}"
    )
    show(f"  ties:        {', '.join(graph.ties) or 'none'}")
    show(f"  memberships: {', '.join(groups) or 'none'}")
    show(f"  links:       {', '.join(dict.fromkeys(each.type for each in graph.links)) or 'none'}")
    show(f"  attributes:  {', '.join(graph.attributes) or 'none'}")
    show(
        "These are guesses: check the file. `tiefinder score` only previews until you set write = true in it."
    )


@commands.command()
def clean(
    verdicts: Annotated[
        bool, typer.Option("--verdicts", help="Also delete verdicts, notes and saved charts.")
    ] = False,
    workspace: Folder = DEFAULT_FOLDER,
    as_json: AsJson = False,
) -> None:
    """Delete the leads, matches, derived ties, runs and models. Your data and loaded sources stay."""
    counts = open_loaded(workspace).clean(verdicts=verdicts)
    if as_json:
        return show_json(counts)
    kept, history = counts.pop("verdicts_kept"), counts.pop("history_kept", 0)
    removed = [f"{count:>12,} {name.replace('_', ' ')}" for name, count in counts.items() if count]
    show("\n".join(["Removed:", *removed]) if removed else "There was nothing to remove.")
    if kept or history:
        earlier = f" Earlier verdicts and notes kept: {history:,}." if history else ""
        show(f"Verdicts kept: {kept:,}.{earlier} Add --verdicts to delete those too.")
