"""`erase`."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from tiefinder.cli.common import DEFAULT_FOLDER, AsJson, Folder, group, open_loaded
from tiefinder.cli.output import show, show_json
from tiefinder.errors import InputError
from tiefinder.progress import notice

if TYPE_CHECKING:
    from tiefinder.jobs.erase.job import Erasure

commands = group()


@commands.command()
def erase(
    person: Annotated[str, typer.Argument(help="Their id or name, in quotes if it has spaces.")],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    lift: Annotated[bool, typer.Option("--lift", help="Let an erased person be loaded again.")] = False,
    workspace: Folder = DEFAULT_FOLDER,
    as_json: AsJson = False,
) -> None:
    """Erase one person for good. Loading their sources again does not bring them back."""
    opened = open_loaded(workspace)
    if lift:
        opened.lift_erasure(person)
        lifted = "The erasure is lifted. Load their sources again to bring them back."
        return show_json({"lifted": True}) if as_json else show(lifted)

    def agree(erasure: Erasure) -> bool:
        for line in _what_goes(erasure) + ([] if yes else _what_stays(erasure)):
            notice(line)
        if not yes:
            print("Erase? This cannot be undone. [y/N] ", end="", file=sys.stderr, flush=True)
        return yes or sys.stdin.readline().strip().lower() in ("y", "yes")

    erasure = opened.erase(person, agree=agree)
    if not erasure.done:
        raise InputError("Nothing was erased. Answer y, or add --yes.")
    if as_json:
        # A script may keep this, so it does not name the person.
        return show_json(
            {name: value for name, value in vars(erasure).items() if name not in ("names", "ids")}
        )
    show("Erased. Run `tiefinder score` to bring the leads up to date and make a new model.")
    for line in _what_stays(erasure):
        show(line)


def _what_goes(erasure: Erasure) -> list[str]:
    counts = {
        "facts about them": erasure.facts,
        "their values": erasure.values,
        "verdicts on them, with their notes": erasure.verdicts,
        "relationships that you added to their node": erasure.added_relationships,
        "mentions of them in other records, replaced by a mark": erasure.mentions,
        "saved charts from which they are taken out": erasure.charts,
        "stored models, which `explain` needs until you score again": erasure.models,
    }
    lines = [f"{what}: {count:,}" for what, count in counts.items() if count]
    lines += map(str, erasure.files)
    lines += [
        "the local database's logs, and what its files keep of deleted data"
    ] * erasure.rewrites_database
    if not erasure.names and not erasure.ids:
        return ["This person has left the database already. What goes now:", *_indented(lines)]
    ids = [each for each in erasure.ids if each not in erasure.names]
    who = " / ".join(erasure.names) + (f" (id {', '.join(ids)})" if ids else "")
    always = "their leads in every run, their aliases and possible matches, and the leads that rest on them"
    return [f"This erases {who.strip()}. What goes:", *_indented([always, *lines])]


def _what_stays(erasure: Erasure) -> list[str]:
    lines = [
        *(f"your file {path}" for path in erasure.your_files),
        *(f"the earlier backup {path}" for path in erasure.backups),
        *erasure.staying,
        "any other copy, export or backup made before now",
    ]
    return ["What tiefinder cannot clean, or leaves to you:", *_indented(lines)]


def _indented(lines: list[str]) -> list[str]:
    return [f"  {line}" for line in lines]
