"""One lead: what joins its two ends, the terms of its score, and the verdict on it."""

import threading
from itertools import pairwise
from typing import Any

from tiefinder.errors import InputError
from tiefinder.graph.browse.facts import fact_table
from tiefinder.graph.browse.lookup import Entity, entities_by_key
from tiefinder.graph.browse.neighbours import Chains, chains_between
from tiefinder.graph.results.runs import RunRecord, current_runs, stored_runs
from tiefinder.graph.results.verdicts import Verdict
from tiefinder.graph.schema.catalogue import read_catalogue
from tiefinder.graph.stored.erasures import stored_erasures
from tiefinder.jobs.context import Context
from tiefinder.jobs.desk.entities import recorded_types, shown
from tiefinder.jobs.desk.saving import Seen, save_unless_changed
from tiefinder.jobs.desk.timeline import timeline
from tiefinder.jobs.leads.guesses import shared_verdict, typical_of
from tiefinder.jobs.leads.review import ACTIONS, guess_of_pair, keep_verdicts, leads_of_pair, review
from tiefinder.jobs.leads.track_record import band_of, band_sentence, chance_sentence
from tiefinder.jobs.score.freshness import GraphState
from tiefinder.model.attributes.fairness import is_sensitive_group

MOST_CHAINS = 12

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
    evidenced, why = second, lead["why"] if lead else ""
    if lead and (ties := lead.get("ties")):
        # The evidence is that of the pair whose score the guess has.
        typical = typical_of(ties)
        evidenced = entities_by_key(context.store, context.layout, [typical["key"]]).get(
            typical["key"], second
        )
        why, verdicts = typical["why"], context.verdicts()
        lead["ties"] = [tie | {"verdict": verdicts.get(frozenset((a, tie["key"])))} for tie in ties]
    return {
        "ends": [shown(first), shown(second)],
        "evidenced": [shown(first), shown(evidenced)],
        "lead": lead and lead | _track_record(runs.get(job), lead["score"]),
        "other_leads": list(leads.values()),
        "verdict": verdict,
        **_evidence(context, first, evidenced, why, runs),
    }


def score_terms(context: Context, a: str, b: str, job: str) -> dict[str, Any]:
    from tiefinder.jobs.leads.explain import explain

    with _explaining:
        found = explain(context, a, b, job)
    return {"terms": found.terms, "log_odds": found.log_odds, "shared_attributes": found.shared_attributes}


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


def _evidence(
    context: Context, first: Entity, second: Entity, why: str, runs: dict[str, RunRecord]
) -> dict[str, Any]:
    # What was kept from the model as unfair is not offered as a reason here either.
    left_out = {name for run in runs.values() for name in run.left_out}
    types = [type_ for type_ in recorded_types(context) if context.layout.kind_of(type_) not in left_out]
    links = filter(context.layout.is_link, read_catalogue(context.store).types)
    types += [type_ for type_ in links if type_ not in {*types, *left_out}]
    types += ["CONFIRMED"] if context.layout.own else []
    chains = chains_between(context.store, context.layout, (first, second), types, why, MOST_CHAINS)
    erasures = [] if context.layout.own else stored_erasures(context.store.read)
    screened = any(run.screened for run in runs.values())

    def is_barred(each: Entity) -> bool:
        if each.is_person:
            return any(erased.has_key(each.key) for erased in erasures)
        return screened and is_sensitive_group(each.name)

    fair = [chain for chain in chains.between if not any(map(is_barred, chain))]
    chains = Chains(max(chains.shared - len(chains.between) + len(fair), 0), fair)
    steps = [step for between in ([], *chains.between) for step in pairwise([first, *between, second])]
    return {
        "shared": chains.shared,
        "chains": [list(map(shown, between)) for between in chains.between],
        "timeline": timeline(context, [(x.node, y.node) for x, y in steps]),
        "facts": fact_table(context.store, context.layout, ((x.node, y.node) for x, y in steps)),
    }
