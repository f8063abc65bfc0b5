"""`match`."""

from tiefinder.cli.common import DEFAULT_FOLDER, AsJson, Folder, group, open_loaded
from tiefinder.cli.output import show_json, show_table

commands = group()


@commands.command()
def match(workspace: Folder = DEFAULT_FOLDER, as_json: AsJson = False) -> None:
    """Find the records that may be one person, or one organization. Merges nobody."""
    matches = open_loaded(workspace).match()
    if as_json:
        return show_json({"matches": matches})
    show_table(matches[["score", "a_name", "b_name", "why"]].head(10))
