"""`review`."""

from typing import Annotated

import typer

from tiefinder.cli.common import DEFAULT_FOLDER, AsJson, Folder, group, open_loaded
from tiefinder.cli.output import show, show_json, show_table
from tiefinder.shell import command_line

reviews = group("Record your verdicts on leads, and on who is who.")

_NAMING = "An id or name, in quotes if it has spaces."
Named = Annotated[str, typer.Argument(help=_NAMING)]
MaybeNamed = Annotated[str | None, typer.Argument(help=_NAMING, show_default=False)]
Note = Annotated[str, typer.Option(metavar="TEXT", help="Your reason, which is kept with the verdict.")]
By = Annotated[str | None, typer.Option(metavar="NAME", help="Who decided. Default: your login name.")]


def _add_review(action: str, help_: str) -> None:
    @reviews.command(action, help=help_)
    def command(
        a: Named,
        b: Named,
        note: Note = "",
        by: By = None,
        workspace: Folder = DEFAULT_FOLDER,
        as_json: AsJson = False,
    ) -> None:
        verdict = open_loaded(workspace).review(action, a, b, note=note, by=by)
        assert verdict
        if as_json:
            return show_json(verdict)
        show(f"{verdict.a_name} — {verdict.b_name}: {verdict.verdict}.")
        if action == "same":
            show("They are now one record, which either name or id finds. `review undo` parts them again.")


_add_review("confirm", "Say that a tie or membership is real. It becomes a known one, marked as yours.")
_add_review("reject", "Say that there is no such tie or membership. It does not come back as a lead.")
_add_review("unsure", "Set the pair aside. This changes no score.")
_add_review("same", "Merge two records of one person or organization. The fuller one keeps its id and name.")
_add_review("different", "Say that two records are not the same. They are never proposed again, or merged.")


@reviews.command()
def mute(
    entity: Named, note: Note = "", by: By = None, workspace: Folder = DEFAULT_FOLDER, as_json: AsJson = False
) -> None:
    """Leave someone out of leads, chains and evidence. Use it for a nominee or an agent."""
    verdict = open_loaded(workspace).review("mute", entity, note=note, by=by)
    assert verdict
    if as_json:
        return show_json(verdict)
    show(f"{verdict.a_name}: muted. The facts stay stored, but carry no evidence and lead to nobody.")
    show(f"To take that back, run `{command_line('tiefinder', 'review', 'undo', entity)}`.")


@reviews.command()
def unmute(entity: Named, workspace: Folder = DEFAULT_FOLDER, as_json: AsJson = False) -> None:
    """Take back a mute, as `undo` with one name does."""
    undo(entity, workspace=workspace, as_json=as_json)


@reviews.command()
def undo(
    a: MaybeNamed = None,
    b: MaybeNamed = None,
    step: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Undo all the merges of one `match --merge-above` instead."),
    ] = None,
    # Accepted as by the other verdicts, so that one script can give any of them.
    note: Annotated[str, typer.Option(hidden=True)] = "",
    by: Annotated[str | None, typer.Option(hidden=True)] = None,
    workspace: Folder = DEFAULT_FOLDER,
    as_json: AsJson = False,
) -> None:
    """Take back a pair's latest verdict. Merged records are parted. With one name, it undoes a mute."""
    open_loaded(workspace).review("undo", a, b, note=note, by=by, step=step)
    show_json({"verdict": None}) if as_json else show(f"The {'step' if step else 'verdict'} is undone.")


@reviews.command("list")
def list_(workspace: Folder = DEFAULT_FOLDER, as_json: AsJson = False) -> None:
    """List the verdicts, on ties and on who is who, and the mutes."""
    verdicts = open_loaded(workspace).verdicts()
    if as_json:
        return show_json(verdicts)
    in_bulk = verdicts["step"] != ""
    if verdicts.empty or not in_bulk.all():
        show_table(verdicts[~in_bulk].drop(columns=["a_key", "b_key", "step"]), "No verdicts yet.")
    for step, merges in verdicts[in_bulk].groupby("step"):
        show(
            f"Merged by {merges['by'].iloc[0]} with `match --merge-above`: {len(merges):,}. "
            f"--json lists them, and `tiefinder review undo --step {step}` parts them."
        )


@reviews.command()
def history(
    a: MaybeNamed = None, b: MaybeNamed = None, workspace: Folder = DEFAULT_FOLDER, as_json: AsJson = False
) -> None:
    """List earlier verdicts, and notes made without one. Name a person or a pair to see only theirs."""
    entries = open_loaded(workspace).review_history(a, b)
    if as_json:
        return show_json(entries)
    if entries.empty:
        show("No earlier verdicts, and no notes without a verdict.")
    for each in entries.to_dict("records"):
        given = f"{each['verdict']} by {each['by']}, {each['at']:%Y-%m-%d %H:%M} UTC"
        show(f"{each['a_name']} — {each['b_name']}: {given}.")
        if each["note"]:
            show(f'    "{each["note"]}"')
        if each["ended_by"]:
            how = "Undone" if each["undone"] else "Replaced"
            show(f"    {how} by {each['ended_by']}, {each['ended']:%Y-%m-%d %H:%M} UTC.")
