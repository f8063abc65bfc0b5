"""`match`."""

from __future__ import annotations

from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tiefinder.cli.common import DEFAULT_FOLDER, AsJson, Folder, group, open_loaded
from tiefinder.cli.output import records, show, show_json
from tiefinder.shell import command_line

if TYPE_CHECKING:
    import pandas as pd

commands = group()

PAIRS_SHOWN, CANDIDATES_SHOWN = 10, 3
CAUTION = "These are proposals to check, not findings."


@commands.command()
def match(
    against: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Look for this list's people or companies, without loading it."),
    ] = None,
    merge_above: Annotated[
        float | None,
        typer.Option(metavar="SCORE", help="Merge the pairs with at least this score. It can be undone."),
    ] = None,
    write: Annotated[bool, typer.Option(help="With --no-write, only show a preview.")] = True,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write every pair to a file.")
    ] = None,
    workspace: Folder = DEFAULT_FOLDER,
    as_json: AsJson = False,
) -> None:
    """Find records that may be one person or organization."""
    opened = open_loaded(workspace)
    found = opened.match(against=against, merge_above=merge_above, write=write, output=output)
    told, found.attrs = found.attrs, {}
    if as_json:
        return show_json({"entries": _entries(found), **told} if against else {"matches": found, **told})
    if against:
        _show_entries(_entries(found), told["records"])
    else:
        _show_pairs(found, told["records"], told["published"])
    if output:
        show(f"Wrote {output}.")
    if step := told.get("merged"):
        show("\n".join(step.lines()))
    elif told["published"] and len(found):
        _show_next_steps(found, workspace, can_merge=opened.context().layout.own)
    elif not against and write and not told["published"]:
        show("To publish them, set write = true under [graph] in tiefinder.toml.")


def _show_pairs(matches: pd.DataFrame, compared: int, published: bool) -> None:
    from tiefinder.graph.schema.layout import LIKELY_SAME

    if matches.empty:
        return show(f"Records compared: {compared:,}. No two look like one person or one organization.")
    likely = int((matches["score"] >= LIKELY_SAME).sum())
    where = "published as POSSIBLY_SAME" if published else "not written to Neo4j"
    show(f"Records compared: {compared:,}. Pairs that may be one: {len(matches):,}, {where}.")
    show(f"Likely, with a score of {LIKELY_SAME} or more: {likely:,}.\n")
    for pair in records(matches.head(PAIRS_SHOWN)):
        ends = (_titled(pair[f"{end}_name"], pair[f"{end}_id"], pair[f"{end}_sources"]) for end in "ab")
        _show_pair(pair, " = ".join(ends))
    if len(matches) > PAIRS_SHOWN:
        show(f"  and {len(matches) - PAIRS_SHOWN:,} more; --output FILE or --json lists them all")
    show(f"\n{CAUTION}")


def _show_next_steps(matches: pd.DataFrame, workspace: Path, can_merge: bool) -> None:
    where = "" if workspace == DEFAULT_FOLDER else f" --workspace {command_line(workspace)}"
    best = matches.iloc[0]
    part = "key" if best["a_id"] == best["b_id"] else "id"
    pair = " ".join(command_line(best[f"{end}_{part}"]) for end in "ab")
    if can_merge:
        show(f"Nobody was merged. Decide on each pair with `tiefinder serve{where}`, or with one of:")
        show(f"  tiefinder review same {pair}{where}")
    else:
        show("Nobody was merged. Merge those who are one with your own tools, and dismiss the others with:")
    show(f"  tiefinder review different {pair}{where}")


def _entries(screened: pd.DataFrame) -> list[dict[str, Any]]:
    told = ("score", "type", "why", "agreements", "conflicts")
    entries = []
    for _, group_ in groupby(records(screened), itemgetter("entry")):
        rows = list(group_)
        candidates = [
            {name: row[f"b_{name}"] for name in ("id", "name", "sources", "key")} | {n: row[n] for n in told}
            for row in rows
            if row["b_key"]
        ]
        entries.append({"id": rows[0]["a_id"], "name": rows[0]["a_name"], "candidates": candidates})
    return entries


def _show_entries(entries: list[dict[str, Any]], compared: int) -> None:
    for entry in entries:
        candidates = entry["candidates"]
        show(_titled(entry["name"], entry["id"], []) + (":" if candidates else ": none"))
        for each in candidates[:CANDIDATES_SHOWN]:
            _show_pair(each, _titled(each["name"], each["id"], each["sources"]))
        if len(candidates) > CANDIDATES_SHOWN:
            show(f"  and {len(candidates) - CANDIDATES_SHOWN:,} more; --output FILE or --json lists them all")
    found = sum(bool(entry["candidates"]) for entry in entries)
    show(f"\nEntries with a candidate among {compared:,} records: {found:,} of {len(entries):,}.")
    show(f"Nothing was loaded. {CAUTION} Nor does `none` show that someone is absent.")


def _show_pair(pair: dict[str, Any], title: str) -> None:
    # No proposal is certain, so none is shown as 1.00.
    show(f"  {min(pair['score'], 0.99):.2f}  {title}")
    show(f"        {pair['why']}".replace("\n", " "))


def _titled(name: str, id_: str, sources: list[str]) -> str:
    details = [*([id_] if id_ != name else []), *sources[:2], *(["…"] if len(sources) > 2 else [])]
    return (f"{name} [{', '.join(details)}]" if details else name).replace("\n", " ")
