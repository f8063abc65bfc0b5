"""The part of `explain` that takes the model: one pair's score, worked out again term by term."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc

from tiefinder.errors import InputError
from tiefinder.graph.browse.lookup import Entity
from tiefinder.graph.results.runs import RunRecord
from tiefinder.jobs.context import Context
from tiefinder.jobs.score.fitted import Fitted
from tiefinder.jobs.score.freshness import GraphState
from tiefinder.jobs.score.recall import Support, load_model, still_recorded
from tiefinder.jobs.score.same_person import Sameness
from tiefinder.model.explain.explanation import Explanation, Term
from tiefinder.model.hiding import is_recorded


class Rescored(NamedTuple):
    run: RunRecord
    explanation: Explanation
    # As a row of `leads` would have it.
    lead: dict[Any, Any]
    support: Support


def rescore(state: GraphState, runs: Sequence[RunRecord], first: Entity, second: Entity) -> Rescored:
    """By the first of these runs that can score the pair."""
    context = state.context
    record, fitted, pair = _placed(context, runs, first, second)
    found, sameness = fitted.ties.explain(*pair), Sameness.read(context, first.node)
    lead = fitted.describe(np.array([pair]), np.array([found.score]), [found.why], sameness).iloc[0]
    support = still_recorded(
        context, record, state.unseen_losses(record), Support.of(fitted, found), (first, second), lead["why"]
    )
    recorded = is_recorded(fitted.ties.network, fitted.ties.target, *pair)
    return Rescored(record, found, lead.to_dict() | {"recorded": recorded}, support)


def terms_of(context: Context, runs: Sequence[RunRecord], first: Entity, second: Entity) -> list[Term]:
    _, fitted, pair = _placed(context, runs, first, second)
    return fitted.ties.explain(*pair).terms


def _placed(
    context: Context, runs: Sequence[RunRecord], first: Entity, second: Entity
) -> tuple[RunRecord, Fitted, tuple[int, int]]:
    record = next((each for each in runs if _has_pair(load_model(context, each), second)), runs[0])
    fitted = load_model(context, record)
    relation = fitted.ties.target.membership
    return record, fitted, (_number(fitted, None, first, record), _number(fitted, relation, second, record))


def _has_pair(fitted: Fitted, second: Entity) -> bool:
    return bool(pc.index(fitted.keys_of(fitted.ties.target.membership), second.key).as_py() >= 0)


def _number(fitted: Fitted, relation: str | None, entity: Entity, record: RunRecord) -> int:
    number = int(pc.index(fitted.keys_of(relation), entity.key).as_py())
    if number < 0:
        among = f"the groups of {relation}" if relation else "the people"
        raise InputError(
            f"{entity.name} is not among {among} that job {record.job} saw. "
            + (
                "Run `tiefinder score` again, or choose another job with --job."
                if entity.is_person
                else "Score memberships with `tiefinder score --kind MEMBER_OF`, or the relation that it has."
            )
        )
    return number
