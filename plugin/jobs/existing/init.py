"""`init`: write a commented tiefinder.toml. It only reads the database."""

import tomllib
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
import tomlkit

from tiefinder.errors import InputError
from tiefinder.files import check_writable, replacing
from tiefinder.graph.browse.survey import MOST_HOLDERS, Survey
from tiefinder.graph.stored.sources import stored_sources
from tiefinder.jobs.context import Context
from tiefinder.jobs.existing.contacts import PAYMENT, Contact
from tiefinder.jobs.existing.properties import is_unique
from tiefinder.jobs.existing.proposal import Proposal, propose
from tiefinder.jobs.home import Home
from tiefinder.loaders.content import toml_string
from tiefinder.loaders.records.mail import MOST_RECIPIENTS
from tiefinder.owning.ledger import SETTINGS
from tiefinder.progress import notice
from tiefinder.settings import SETTINGS_FILE, KindSettings, Settings, read_settings


def init(home: Home, connect: Callable[[], Context], label: str | None, overwrite: bool) -> dict[str, Any]:
    """The file's `path`, and the `graph` settings in it, or None if the user has no graph to map."""
    path = home.folder / SETTINGS_FILE
    # An `init` that found no graph, perhaps for want of NEO4J_URI, left nothing worth keeping.
    if (
        path.exists()
        and not overwrite
        and path.read_bytes().splitlines() != _render(None, {}).encode().splitlines()
    ):
        raise InputError(
            f"{path} exists. Add --overwrite to write it anew; settings outside [graph] are kept."
        )
    check_writable(path)
    # A new local server would be empty, and starting it would bind the workspace to it.
    survey = None if home.local and not home.is_remembered else _survey(connect(), label)
    if label and not survey:
        raise InputError(
            "--label needs a graph to look at. Set NEO4J_URI, NEO4J_USERNAME and NEO4J_PASSWORD."
        )
    proposal = propose(survey, label) if survey else None
    if proposal and not is_unique(proposal.keys[0]):
        notice(f"No property of {proposal.label} is both unique and on everyone. Check the key in {path}.")
    text = _with_earlier_settings(_render(proposal, survey.labels if survey else {}), path)
    home.create()
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")
    home.record([path], SETTINGS)
    settings = read_settings(home.folder)
    for kind in proposal.contacts if proposal else ():
        notice(_about(kind, settings.kinds.get(kind.name)))
    return {"path": str(path), "graph": settings.graph}


def _about(kind: Contact, written: KindSettings | None) -> str:
    section = f"[kinds.{kind.name}]"
    if written is None:
        return (
            f"People's phones or accounts are linked. If that is by calls or messages, switch on {section}."
        )
    if (written.query or "").split() != " ".join(kind.query).split():
        return f"Your {section} is kept. For the one that fits this mapping, delete it and run this again."
    what = "Payments" if kind.sort == PAYMENT else "Calls and messages"
    return (
        f"{what} between people {'count as ties' if written.direct else 'are only evidence'}: see {section}."
    )


def _survey(context: Context, label: str | None) -> Survey | None:
    survey = Survey(context.store)
    return survey if label or (survey.labels and not stored_sources(context.store.read)) else None


def _render(proposal: Proposal | None, labels: dict[str, int]) -> str:
    environment = jinja2.Environment(
        trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined
    )
    environment.filters |= {"toml": toml_string, "number": "{:,}".format}
    environment.globals |= {"most_holders": MOST_HOLDERS, "most_recipients": MOST_RECIPIENTS}
    template = (files("tiefinder.jobs") / "templates" / "settings.toml.jinja").read_text(encoding="utf-8")
    return environment.from_string(template).render(graph=proposal, labels=labels, defaults=Settings())


def _with_earlier_settings(text: str, path: Path) -> str:
    """The server may be within reach only because of what is under [server]."""
    if not path.exists():
        return text
    document = tomlkit.parse(text)
    for section, values in tomllib.loads(path.read_text(encoding="utf-8-sig")).items():
        if section != "graph" and values:
            document.setdefault(section, tomlkit.table()).update(values)
    return tomlkit.dumps(document)
