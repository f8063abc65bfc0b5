"""Which leads and which verdicts a report holds."""

from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd

from tiefinder.graph.browse.lookup import Entity, entities_by_key
from tiefinder.graph.results.runs import current_runs, stored_runs
from tiefinder.graph.results.verdicts import Pair, Verdict
from tiefinder.jobs.connect.result import Connections
from tiefinder.jobs.context import Context
from tiefinder.jobs.leads.review import scored_verdicts
from tiefinder.jobs.leads.track_record import expectation
from tiefinder.loaders.vocabulary import kind_name


class Question(NamedTuple):
    """What chose a report's leads. A reader must know of it, and the verdicts are chosen by it too."""

    person: Entity | None
    kind: str | None
    job: str | None
    # What joins the subjects, if there are any, and whether both ends of a lead must be subjects.
    found: Connections | None
    is_among: bool


def best_once(context: Context, read: Callable[..., pd.DataFrame], limit: int) -> pd.DataFrame:
    """The best leads that `read(limit=)` gives. A pair that several jobs propose keeps its highest score."""
    runs = current_runs(stored_runs(context.store.read)).values()
    wanted = limit * max(len(runs), 1)
    while True:
        leads = read(limit=wanted)
        firsts = _firsts(leads)
        if len(firsts) >= limit or len(leads) < wanted:
            break
        wanted *= 4
    best = leads.iloc[firsts[:limit]].reset_index(drop=True)
    best.attrs = leads.attrs | {"expected": expectation(best, runs)}
    return best


def verdicts_on(context: Context, question: Question, leads: pd.DataFrame) -> list[Verdict]:
    """Those on these leads, and on any other pair that fits the question. The latest first."""
    person, kind, job, found, is_among = question
    verdicts = scored_verdicts(context)
    present = entities_by_key(context.store, context.layout, {key for pair in verdicts for key in pair})
    listed = {pair for lead in leads.to_dict("records") for pair in _pairs(lead)}
    subjects = {each.key for each in found.subjects} if found else set()

    def is_asked(pair: Pair, verdict: Verdict) -> bool:
        return (
            pair <= present.keys()
            and (not person or person.key in pair)
            and (not kind or kind_name(kind) == kind_name(verdict.kind))
            and (not job or not verdict.job or kind_name(job) == kind_name(verdict.job))
            and (not found or len(pair & subjects) > is_among)
        )

    asked = [each for pair, each in verdicts.items() if pair in listed or is_asked(pair, each)]
    return sorted(asked, key=lambda each: each.at, reverse=True)


def _firsts(leads: pd.DataFrame) -> list[int]:
    """The places of the leads that propose something which no better one has."""
    seen: set[Pair] = set()
    places = []
    for at, lead in enumerate(leads.to_dict("records")):
        if pair_of(lead) not in seen:
            places.append(at)
            seen |= _pairs(lead)
    return places


def _pairs(lead: dict[Any, Any]) -> set[Pair]:
    """Its own, and those that follow from it if it is a guess."""
    return {pair_of(lead), *(frozenset((lead["a_key"], tie["key"])) for tie in lead["ties"] or ())}


def pair_of(lead: dict[Any, Any]) -> Pair:
    return frozenset((lead["a_key"], lead["b_key"]))
