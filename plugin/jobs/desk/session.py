"""What is kept between the page's requests."""

import hashlib
import secrets
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from tiefinder.errors import StoreError, TiefinderError
from tiefinder.graph.browse.lookup import entities_by_key, other_names_of
from tiefinder.graph.publish.matches import matched_state, read_matches
from tiefinder.graph.results.runs import current_runs, stored_runs
from tiefinder.graph.setup import is_read_only
from tiefinder.graph.stored.erasures import stored_erasures
from tiefinder.jobs.context import Context
from tiefinder.jobs.desk.entities import describe_entity, entity_of
from tiefinder.jobs.desk.matches import Decided, list_matches, match_rows, match_table, open_matches, proposal
from tiefinder.jobs.desk.notes import mark_noted
from tiefinder.jobs.desk.pairs import describe_pair, score_terms
from tiefinder.jobs.desk.published import PublishedLeads
from tiefinder.jobs.desk.queue import Filters, Listing, list_leads
from tiefinder.jobs.desk.records import compare_records, merged_records
from tiefinder.jobs.desk.runs import describe_changes
from tiefinder.jobs.desk.ties import known_ties
from tiefinder.jobs.home import DEFAULT_WORKSPACE
from tiefinder.jobs.leads.review import scored_verdicts
from tiefinder.jobs.leads.track_record import expectation
from tiefinder.jobs.runs.history import Comparison
from tiefinder.jobs.workspace import Workspace
from tiefinder.shell import command_line

LISTINGS_KEPT = 12


@dataclass(frozen=True)
class _Proposed:
    edition: str
    # The verdicts that hid matches when it was read. Undoing one brings those back.
    verdicts: set[tuple[str, str]]
    table: pd.DataFrame


class Session:
    """Safe to share between threads."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._published = PublishedLeads()
        self._matches: _Proposed | None = None
        self._listings: dict[tuple[str, Filters], tuple[str, Listing]] = {}
        self._changes: dict[str, tuple[object, Comparison]] = {}
        self._matching, self._listing = threading.Lock(), threading.Lock()

    def warm_up(self) -> None:
        """Ask for the best lead before the page does. Neo4j plans a query when it first runs it."""
        with suppress(TiefinderError):  # the page is told when it asks
            context = self.workspace.context()
            for lead in self.queue(Filters())["leads"][:1]:
                pair = lead["a_key"], lead["b_key"], lead["job"]
                describe_pair(context, *pair)
                score_terms(context, *pair)
                self.person(lead["a_key"])

    def overview(self) -> dict[str, Any]:
        context = self.workspace.context()
        published, verdicts = self._published.current(context), context.verdicts().values()
        return standing(context) | {
            "edition": published.edition,
            "leads": int(published.table["fellows"].isna().sum()),
            "scored": bool(published.basis.runs),
            "all_new": bool(published.table["new"].all()),
            "kinds": sorted({*published.table["kind"].unique(), *(each.kind for each in verdicts)}),
            "verdicts": Counter(each.verdict for each in verdicts),
            "out_of_date": published.out_of_date,
        }

    def watch(self) -> dict[str, Any]:
        """The overview, for a page that is merely open."""
        self._require_running()
        return self.overview()

    def save(
        self, write: Callable[..., dict[str, Any]], *how: Any, again: bool, **given: Any
    ) -> dict[str, Any]:
        """`again`: the page is repeating a save that failed, unasked."""
        if again:
            self._require_running()
        return write(self.workspace.context(), *how, **given)

    def queue(self, filters: Filters, page: int = 1, listing: str = "") -> dict[str, Any]:
        """A page of an earlier `listing`, or of a new one if that is not known."""
        context = self.workspace.context()
        verdicts, was_kept = context.verdicts(), (listing, filters) in self._listings

        def anew() -> tuple[str, Listing]:
            published = self._published.current(context)
            judged = verdicts if filters.verdict == "none" else scored_verdicts(context)
            return published.edition, list_leads(published.table, judged, filters)

        listing, edition, listed = self._kept(listing, filters, anew)
        shown = listed.page(page, verdicts)
        if was_kept:  # someone may have been removed or erased since
            keys = {lead[end] for lead in shown["leads"] for end in ("a_key", "b_key")}
            gone = keys - entities_by_key(context.store, context.layout, keys).keys()
            shown["leads"] = [
                lead
                for lead in shown["leads"]
                if lead["verdict"] or not gone & {lead["a_key"], lead["b_key"]}
            ]
        mark_noted(context, "tie", shown["leads"])
        return shown | {
            "listing": listing,
            "edition": edition,
            "expected": _expected(context, shown["leads"]),
        }

    def matches(self, filters: Filters, page: int = 1, listing: str = "") -> dict[str, Any]:
        """As `queue`. It brings what it needs of the overview, so that a merge never waits for the leads."""
        context = self.workspace.context()
        decided, state = Decided(context), standing(context)
        table = self._proposed(context, state["match_edition"], decided)
        listing, edition, listed = self._kept(
            listing, filters, lambda: (state["match_edition"], list_matches(table, decided, filters))
        )
        cut, paging = listed.cut(page)
        rows = match_rows(cut, decided)
        mark_noted(context, "identity", rows)
        keys = {decided.home(row[end]) for row in rows for end in ("a_key", "b_key")}
        gone = keys - entities_by_key(context.store, context.layout, keys).keys()
        return paging | {
            "matches": [
                row
                for row in rows
                if row["verdict"] or not gone & {decided.home(row["a_key"]), decided.home(row["b_key"])}
            ],
            "listing": listing,
            "edition": edition,
            "proposed": len(table),
            "counts": decided.counts(),
            "overview": state,
        }

    def match(self, a: str, b: str) -> dict[str, Any]:
        context = self.workspace.context()
        decided = Decided(context)
        found = compare_records(context, decided, a, b)
        table = self._proposed(context, standing(context)["match_edition"], decided)
        return found | {"match": proposal(table, a, b) if found["sides"] else None}

    def changes(self, job: str) -> list[dict[str, Any]]:
        context = self.workspace.context()
        basis = replace(self._published.current(context).basis, decided=())
        if (kept := self._changes.get(job)) is None or kept[0] != basis:
            kept = self._changes[job] = basis, Comparison(context, None, None, job)
        return describe_changes(context, kept[1])

    def person(self, key: str) -> dict[str, Any]:
        """With the first page of their leads that await a verdict."""
        context = self.workspace.context()
        decided, verdicts = Decided(context), context.verdicts()
        entity = entity_of(context, decided.home(key))
        leads = list_leads(self._published.current(context).table, verdicts, Filters(person=entity.key))
        return describe_entity(context, entity) | {
            "ties": known_ties(context, entity.key),
            "leads": leads.page(1, verdicts),
            "matches": open_matches(context, entity, decided),
            "merged": merged_records(context, entity, decided),
        }

    def _require_running(self) -> None:
        """What a page does by itself must not undo a `db stop`."""
        local = self.workspace.home.local
        if local and local.status() is None:
            raise StoreError("The local Neo4j is stopped. It starts again when you next open something here.")

    def _kept(
        self, name: str, filters: Filters, anew: Callable[[], tuple[str, Listing]]
    ) -> tuple[str, str, Listing]:
        """The name, edition and rows of an earlier listing, or of a new one if that is not known."""
        kept = self._listings.get((name, filters))
        # An empty one has no place to keep, and a reload is how one looks for the results of a run.
        if kept is None or not len(kept[1].rows):
            name, kept = secrets.token_hex(8), anew()
        with self._listing:
            self._listings.pop((name, filters), None)
            self._listings = dict([*self._listings.items(), ((name, filters), kept)][-LISTINGS_KEPT:])
        return name, *kept

    def _proposed(self, context: Context, edition: str, decided: Decided) -> pd.DataFrame:
        verdicts: set[tuple[str, str]] = {(pair, each.verdict) for pair, each in decided.verdicts.items()}
        with self._matching:
            kept = self._matches
            if kept is None or kept.edition != edition or not kept.verdicts <= verdicts:
                found = read_matches(context.store, context.layout)
                keys = {*found["a_key"], *found["b_key"]}
                table = match_table(found, other_names_of(context.store, context.layout, keys))
                kept = self._matches = _Proposed(edition, verdicts, table)
            return kept.table


def standing(context: Context) -> dict[str, Any]:
    """What is cheap to say of the workspace."""
    folder, (matched, _) = context.home.folder, matched_state(context.store)
    # Verdicts are no part of it: they are laid over the matches, which are not read again for each.
    sources = {name: source.digest for name, source in context.sources().items()}
    basis = (matched, sources, len(stored_erasures(context.store.read)), context.settings)
    refuses = context.writable and context.home.local is None and is_read_only(context.store)
    return {
        "workspace": folder.name,
        "where": "" if folder == Path(DEFAULT_WORKSPACE).absolute() else f" {command_line('-w', folder)}",
        "has_data": bool(sources) or not context.layout.own,
        "writable": context.writable and not refuses,
        "server_read_only": refuses,
        "merges": context.layout.own,
        "matched": matched is not None,
        "match_edition": hashlib.blake2b(repr(basis).encode(), digest_size=8).hexdigest(),
    }


def _expected(context: Context, page: list[dict[str, Any]]) -> dict[str, Any] | None:
    leads = [lead | {"verdict": lead["verdict"] and lead["verdict"].verdict} for lead in page if lead["job"]]
    runs = current_runs(stored_runs(context.store.read)).values()
    return expectation(pd.DataFrame(leads, dtype=object), runs)
