"""`report`: one HTML file for a reader who has never seen the tool, with checked work first."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from tiefinder.errors import InputError
from tiefinder.files import replacing
from tiefinder.graph.browse.lookup import Entity, entities_by_key, find_entity
from tiefinder.graph.results.history import NOTE, Entry
from tiefinder.graph.results.runs import current_runs, stored_runs
from tiefinder.graph.results.verdicts import Verdict
from tiefinder.jobs.connect.result import Connections
from tiefinder.jobs.context import Context
from tiefinder.jobs.drawing.chart import INK
from tiefinder.jobs.exports.files import REPORT_SUFFIXES, check_output
from tiefinder.jobs.exports.leads import list_and_write
from tiefinder.jobs.exports.report_choice import Question, pair_of, verdicts_on
from tiefinder.jobs.exports.report_page import distinct_names, evidence_of
from tiefinder.jobs.exports.report_text import render_report
from tiefinder.jobs.exports.subjects import connections_and_leads, subjects_part
from tiefinder.jobs.leads.account import Account, account_of
from tiefinder.jobs.leads.explain import with_terms
from tiefinder.jobs.leads.leads import runs_of_job, why_none
from tiefinder.jobs.leads.track_record import chance_sentence, trial_rows, trial_sentence
from tiefinder.jobs.score.freshness import GraphState
from tiefinder.owning.ledger import EXPORT
from tiefinder.progress import track


class _Page(NamedTuple):
    # A row of `leads`, or what a confirmed verdict kept of one, which has no `job`.
    lead: Mapping[Any, Any]
    ends: tuple[Entity, Entity]
    account: Account
    # The pair's earlier verdicts, and its notes that have none.
    history: list[Entry]


def report(
    context: Context,
    path: Path,
    subjects: str | Sequence[str] | None,
    among: str | Path | Iterable[str] | None,
    dates: tuple[str | None, str | None],
    limit: int,
    title: str | None,
    filters: dict[str, str | None],
) -> pd.DataFrame:
    """Choose the leads by `person`, `kind` and `job`, write the report, and return them."""
    check_output(context, path, REPORT_SUFFIXES)
    read = partial(list_and_write, context, None, **filters)
    found, leads = connections_and_leads(context, subjects, among, dates, read, limit)
    write_report(context, leads, path, title, found, **filters, is_among=among is not None)
    context.home.record([path], EXPORT)
    return leads


def write_report(
    context: Context,
    leads: pd.DataFrame,
    path: Path,
    title: str | None,
    found: Connections | None,
    *,
    person: str | None,
    kind: str | None,
    job: str | None,
    is_among: bool,
) -> None:
    """`found` is what joins its subjects, if it has any. The last four are the filters that chose the leads.

    `leads.attrs["confirmed"]` is set to how many confirmed ties it holds, as these need not be leads still.
    """
    check_output(context, path, REPORT_SUFFIXES)
    whose = find_entity(context.store, context.layout, person) if person else None
    question = Question(whose, kind, job, found, is_among)
    verdicts = verdicts_on(context, question, leads)
    confirmed = [_as_lead(each) for each in verdicts if each.verdict == "confirmed"]
    runs = current_runs(stored_runs(context.store.read))
    if not (runs or found or confirmed):
        raise InputError("There are no leads to report. Run `tiefinder score` first, or name subjects.")
    still_open = leads[leads["verdict"] != "confirmed"].to_dict("records")
    jobs = {each["job"] for each in still_open}
    runs = {name: run for name, run in runs_of_job(runs, job).items() if not jobs or name in jobs}
    pages = _pages(context, [*confirmed, *still_open])
    names = distinct_names(each for page in pages for each in (*page.ends, *page.account.nodes))
    state, is_filtered = GraphState(context), any(question)
    text = render_report(
        title=title or ("Connections and leads" if found else "Leads to check"),
        question=question,
        subjects=found and subjects_part(context, found, leads),
        confirmed=[page for page in pages if "job" not in page.lead],
        leads=[page for page in pages if "job" in page.lead],
        names=names,
        evidence_of=evidence_of,
        checked=_checked(verdicts),
        expected=leads.attrs["expected"],
        why_none=why_none(context, is_filtered, person) if runs and leads.empty else "",
        runs=runs,
        chance_sentence=chance_sentence,
        trial_sentence=trial_sentence,
        trial_rows=trial_rows,
        sources=list(context.sources().values()),
        changes=list(dict.fromkeys(filter(None, map(state.changes, runs.values())))),
        ink=INK,
        note_alone=NOTE,
        written=datetime.now(UTC),
        version=version("tiefinder"),
    )
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")
    leads.attrs["confirmed"] = len(confirmed)


def _as_lead(verdict: Verdict) -> dict[str, Any]:
    return {name: getattr(verdict, name) for name in ("a_key", "b_key", "kind", "score", "why")}


def _checked(verdicts: list[Verdict]) -> dict[str, Counter[str]]:
    """How many verdicts of each sort each person gave."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for each in verdicts:
        counts[each.by][each.verdict] += 1
    return counts


def _pages(context: Context, rows: list[dict[Any, Any]]) -> list[_Page]:
    history, pages = context.history(), []
    known = entities_by_key(context.store, context.layout, {key for row in rows for key in pair_of(row)})
    with track("Gathering evidence", len(rows)) as advance:
        for row in (each for each in rows if pair_of(each) <= known.keys()):
            ends = known[row["a_key"]], known[row["b_key"]]
            account = account_of(context, *ends, row)
            if "job" in row:
                account = with_terms(context, account, row["job"])
            pages.append(_Page(row, ends, account, history.get(pair_of(row), [])))
            advance(1)
    return pages
