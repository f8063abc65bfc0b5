"""`demo`."""

from pathlib import Path

from tiefinder.cli.common import AsJson, Folder, group
from tiefinder.cli.output import show, show_json, show_leads
from tiefinder.shell import command_line

commands = group()

SHOWN_OF_A_KIND = 2


@commands.command()
def demo(workspace: Folder = Path("tiefinder-demo"), as_json: AsJson = False) -> None:
    """Run the whole job on invented data. It uses a local workspace of its own."""
    from tiefinder.jobs.leads.leads import CAUTION
    from tiefinder.jobs.workspace import Workspace

    found = Workspace(workspace, local=True).demo()
    if as_json:
        return show_json(
            {"invented": True, "workspace": workspace, "results": found.results, "leads": found.leads}
        )
    show("\nEveryone and everything here is invented. Some true facts were withheld from the files.\n")
    leads = found.leads.assign(mark=found.leads["withheld"].map({True: "a withheld tie", False: "not a tie"}))
    for kind, top, right, further, further_right, withheld in found.results.itertuples(index=False):
        show(
            f"{kind}: {right} of the top {top} leads, and {further_right} of the top {further}, "
            f"were among the {withheld} withheld ties."
        )
        show_leads(leads[leads["job"] == kind].head(SHOWN_OF_A_KIND))
        show()
    best = leads.sort_values("score").iloc[-1]
    show(f"{CAUTION} Try next:")
    for command, purpose in (
        (["leads"], "the ranked list"),
        (["explain", best["a_name"], best["b_name"]], "one lead's evidence"),
        (["db", "stop"], "when you are done"),
        (["serve"], "review the leads in your browser"),
    ):
        show(f"{purpose.capitalize()}:\n  {command_line('tiefinder', *command, '-w', workspace)}")
