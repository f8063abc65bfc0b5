"""`report`: one HTML file that holds the top leads, their evidence, and how far to trust them."""

from contextlib import suppress
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from tiefinder.errors import InputError
from tiefinder.files import replacing
from tiefinder.graph.browse.lookup import find_entity
from tiefinder.graph.results.runs import current_runs, stored_runs
from tiefinder.jobs.connect.result import Connections
from tiefinder.jobs.context import Context
from tiefinder.jobs.exports.files import check_output
from tiefinder.jobs.exports.subjects import subjects_part
from tiefinder.jobs.leads.explain import explain
from tiefinder.jobs.leads.guesses import typical_of
from tiefinder.jobs.leads.leads import runs_of_job, why_none
from tiefinder.jobs.leads.track_record import trial_rows, trial_sentence
from tiefinder.jobs.score.freshness import GraphState
from tiefinder.progress import track

TERMS_SHOWN = 6
FACTS_SHOWN = 14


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
    """`found` is what joins its subjects, if it has any.

    The last four are the filters that chose the leads, which a reader must know of.
    """
    check_output(context, path, (".html", ".htm"))
    runs = current_runs(stored_runs(context.store.read))
    if not runs and found is None:
        raise InputError("There are no leads to report. Run `tiefinder score` first, or name subjects.")
    runs = {
        name: run for name, run in runs_of_job(runs, job).items() if leads.empty or name in set(leads["job"])
    }
    whose = person and find_entity(context.store, context.layout, person).name
    filters = {
        f"of {whose}": person,
        f"of kind {kind}": kind,
        f"from job {job}": job,
        "between people on a given list": is_among,
        "that concern a subject": found and not is_among,
    }
    chosen = [words for words, given in filters.items() if given]
    sources, state, entries = context.sources(), GraphState(context), []
    with track("Gathering evidence", len(leads)) as advance:
        for lead in leads.to_dict("records"):
            entries.append(lead | _evidence(context, lead))
            advance(1)
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("tiefinder.jobs"), autoescape=True, trim_blocks=True
    )
    page = templates.get_template("report.html").render(
        title=title or ("Connections and leads" if found else "Leads to check"),
        subjects=found and subjects_part(context, found, leads),
        leads=entries,
        expected=leads.attrs["expected"],
        chosen=chosen,
        why_none=why_none(context, bool(chosen), person).replace("`", "") if leads.empty else None,
        runs=runs.values(),
        trial_sentence=trial_sentence,
        trial_rows=trial_rows,
        sources=sources,
        changes={job: text for job, run in runs.items() if (text := state.changes(run))},
        written=datetime.now(UTC),
        version=version("tiefinder"),
    )
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8")


def _evidence(context: Context, lead: dict[Any, Any]) -> dict[str, Any]:
    other = typical_of(lead["ties"]) if lead["ties"] else {"key": lead["b_key"], "name": lead["b_name"]}
    # The model may be in another workspace; the lead then stands with its reason alone.
    with suppress(InputError):
        found = explain(context, lead["a_key"], other["key"], lead["job"])
        terms = found.terms.to_dict("records")
        if len(rest := found.terms["log_odds"][TERMS_SHOWN + 1 :]) > 1:
            terms[TERMS_SHOWN + 1 :] = [
                {"term": f"{len(rest)} smaller terms", "detail": "", "log_odds": rest.sum()}
            ]
        return {
            "evidenced": other["name"],
            "terms": terms,
            "widest": max(abs(term["log_odds"]) for term in terms) or 1,
            "log_odds": found.log_odds,
            "facts": found.facts.head(FACTS_SHOWN).to_dict("records"),
            "more_facts": max(len(found.facts) - FACTS_SHOWN, 0),
            "review": context.verdicts().get(frozenset((lead["a_key"], lead["b_key"]))),
        }
    return {}
