"""One lead: what joins its two ends, the terms of its score, and the verdict on it."""

import threading
from typing import Any

from tiefinder.errors import InputError
from tiefinder.graph.browse.lookup import entities_by_key
from tiefinder.graph.results.runs import RunRecord, current_runs, stored_runs
from tiefinder.graph.results.verdicts import Verdict
from tiefinder.jobs.context import Context
from tiefinder.jobs.desk.entities import shown
from tiefinder.jobs.desk.namesakes import namesake_marks
from tiefinder.jobs.desk.saving import Seen, save_unless_changed
from tiefinder.jobs.desk.timeline import timeline
from tiefinder.jobs.leads.account import account_of
from tiefinder.jobs.leads.guesses import shared_verdict
from tiefinder.jobs.leads.review import ACTIONS, guess_of_pair, keep_verdicts, leads_of_pair, review
from tiefinder.jobs.leads.track_record import band_of, band_sentence, chance_sentence
from tiefinder.jobs.score.freshness import GraphState

# The model's compiled kernels must not be entered by two threads at once.
_explaining = threading.Lock()


def describe_pair(context: Context, a: str, b: str, job: str) -> dict[str, Any]:
    """From the graph alone, with no model. `lead` is None once the job proposes it no more."""
    verdict = _verdict_on(context, a, b, job)
    entities = entities_by_key(context.store, context.layout, [a, b])
    if len(entities) < 2:
        return {"ends": None, "lead": None, "other_leads": [], "verdict": verdict}
    first, second = entities[a], entities[b]
    runs = current_runs(stored_runs(context.store.read))
    found = GraphState(context).standing(leads_of_pair(context, first, second), runs)
    leads = {lead["job"]: lead for lead in found.to_dict("records")}
    lead = leads.pop(job, None) or (job and guess_of_pair(context, first, second, job)) or None
    account = account_of(context, first, second, lead)
    if lead and (ties := lead.get("ties")):
        verdicts = context.verdicts()
        lead["ties"] = [tie | {"verdict": verdicts.get(frozenset((a, tie["key"])))} for tie in ties]
    marks = namesake_marks(each[1:4] for each in (second, *account.nodes))
    nodes = [shown(each) | {"mark": marks.get(each.key)} for each in (second, *account.nodes)]
    return {
        "ends": [nodes[1], nodes[0]],
        "evidenced": nodes[1:3],
        "lead": lead and lead | _track_record(runs.get(job), lead["score"]),
        "other_leads": list(leads.values()),
        "verdict": verdict,
        "account": account.as_dict() | {"nodes": nodes[1:]},
        "timeline": timeline(context, account.steps),
    }


def score_terms(context: Context, a: str, b: str, job: str) -> dict[str, Any]:
    from tiefinder.jobs.leads.explain import explain

    with _explaining:
        found = explain(context, a, b, job)
    scored = {"terms": found.terms, "log_odds": found.log_odds, "against": found.account.against}
    return scored | {"shared_attributes": found.shared_attributes}


def judge(
    context: Context, action: str, a: str, b: str, kind: str, job: str, note: str, seen: Seen
) -> dict[str, Any]:
    pair = frozenset((a, b))
    if action not in ACTIONS:
        raise InputError(f"A review is one of {', '.join(ACTIONS)}, not {action!r}.")

    def write() -> None:
        if action != "undo" or (job and pair not in context.verdicts()):
            review(context, action, a, b, note, kind=kind, job=job or None)
        else:
            # By keys alone, as the source that named these people may be gone.
            context.prepare_to_write()
            keep_verdicts(context, {pair: None})

    return save_unless_changed(lambda: _verdict_on(context, a, b, job), write, ACTIONS[action], note, seen)


def _verdict_on(context: Context, a: str, b: str, job: str) -> Verdict | None:
    """Their own, or that of the pairs which their guess stands for."""
    verdicts, homes = context.verdicts(), context.aliases()
    if own := verdicts.get(frozenset(homes.get(key, key) for key in (a, b))):
        return own
    ends = entities_by_key(context.store, context.layout, [a, b])
    guess = guess_of_pair(context, ends[a], ends[b], job) if job and len(ends) == 2 else None
    if guess is None or guess["is_proposed"]:
        return None
    return shared_verdict(a, (tie["key"] for tie in guess["ties"]), verdicts)


def _track_record(run: RunRecord | None, score: float) -> dict[str, Any]:
    band = band_of(run.quality, score) if run else None
    return {"band": band, "band_sentence": band_sentence(band), "chance": chance_sentence(run, score)}
