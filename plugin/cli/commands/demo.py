"""`demo`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from tiefinder.cli.common import AsJson, Folder, group
from tiefinder.cli.output import records, show, show_json, show_leads
from tiefinder.shell import command_line

if TYPE_CHECKING:
    from tiefinder.jobs.demo.job import Demo

commands = group()

SHOWN_OF_A_KIND = 2


@commands.command()
def demo(workspace: Folder = Path("tiefinder-demo"), as_json: AsJson = False) -> None:
    """Try tiefinder on invented data. It uses a local workspace of its own."""
    from tiefinder.jobs.leads.leads import CAUTION
    from tiefinder.jobs.workspace import Workspace

    found = Workspace(workspace, local=True).demo()
    if as_json:
        return show_json({"invented": True, "workspace": workspace, **vars(found)})
    truly, took, both = (found.watched[name] for name in ("truly", "took", "both"))
    show(
        "\nEveryone and everything here is invented, so each lead can be checked against the truth.\n"
        f"The calls come from watching {truly} people's phones: no call between two others is in the files.\n"
        "The registers of families, societies and places lack a tenth of their entries.\n"
        f"\nTold none of that, tiefinder concluded of the calls: {found.recording}"
    )
    show(f"Of the {took} whom it took as watched, {both} really were.\n" if took else "")
    _show_matches(found)
    leads = found.leads.assign(mark=found.leads["withheld"].map({True: "a real tie", False: "not a tie"}))
    for kind, top, right, further, further_right, withheld in found.results.itertuples(index=False):
        show(
            f"{kind}: {right} of the top {top} leads, and {further_right} of the top {further}, "
            f"are real. The files lack {withheld} such ties."
        )
        show_leads(leads[leads["job"] == kind].head(SHOWN_OF_A_KIND))
        show()
    best = leads[leads["job"] == found.results["kind"][0]].iloc[0]
    show(f"{CAUTION} Try next:")
    for command, purpose in (
        (["leads"], "the ranked list"),
        (["explain", best["a_name"], best["b_name"]], "one lead's evidence"),
        (["match"], "the records that may be one person"),
        (["serve"], "review the leads and the matches in your browser"),
        (["db", "stop"], "when you are done"),
    ):
        show(f"{purpose.capitalize()}:\n  {command_line('tiefinder', *command, '-w', workspace)}")


def _show_matches(found: Demo) -> None:
    truly, likely, right = (found.matched[name] for name in ("truly", "likely", "right"))
    show(
        f"A passenger list has {truly} of the townspeople under other spellings. "
        f"Of the {likely} pairs that `match` finds likely, {right} are one person."
    )
    # The surest and the least sure.
    for pair in records(found.matches.iloc[[0, -1] if likely > 1 else slice(None)]):
        mark = "one person" if pair["right"] else "not the same"
        show(f"      {min(pair['score'], 0.99):.2f}  {pair['a_name']} = {pair['b_name']}  [{mark}]")
        show(f"            {pair['why']}")
    outcome = "kept them apart" if found.namesakes["kept_apart"] else "wrongly took them for one"
    show(f"Two people are called {found.namesakes['name']}, and it {outcome}. Nobody was merged.\n")
