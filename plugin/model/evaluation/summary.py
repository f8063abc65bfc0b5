"""The trials as tables, with notes in plain words."""

from collections.abc import Iterator, Sequence

import pandas as pd

from tiefinder.model.evaluation import result
from tiefinder.model.evaluation.restating import Restatement, giveaways, restating_table
from tiefinder.model.evaluation.result import ABLATED, ALLOCATION, CHANCE, PAPERS, TIEFINDER, Evaluation
from tiefinder.model.evaluation.tables import summary_tables
from tiefinder.model.evaluation.trial import Trial
from tiefinder.model.network import Target

FEW_TIES = 30
# Leads that are not this many times as good as chance are called no better.
LEAST_LIFT = 2
HIGH_SCORE = 0.2


def summarise(
    trials: Sequence[Trial], target: Target, restated: list[Restatement], method: str
) -> Evaluation:
    """`method` says how the ties to find were chosen."""
    tables, curves = summary_tables(trials)
    notes = [f"Predicting {', '.join(trials[0].kinds)}: {method}"]
    if result.HEADLINE in tables:
        notes += _verdict(tables[result.HEADLINE], tables[result.RANKING])
        notes += _overconfidence(tables[result.CALIBRATION])
    notes += _limits(trials)
    if restated:
        tables[result.RESTATING] = restating_table(restated)
        notes += [_restating(each, target) for each in restated]
    return Evaluation(tables, notes, curves)


def _verdict(headline: pd.DataFrame, ranking: pd.DataFrame) -> Iterator[str]:
    precision = headline.set_index(["leads", "method"])["precision"]
    at_n = precision["N"]
    yield (
        f"Of the best 10 leads, {percent(precision['10', TIEFINDER])} were right. Of the best N, where N is"
        f" the number of ties to find, {percent(at_n[TIEFINDER])} were, against {percent(at_n[ALLOCATION])}"
        f" for {ALLOCATION} and {percent(at_n[CHANCE])} by chance."
    )
    if at_n[TIEFINDER] < LEAST_LIFT * at_n[CHANCE] or ranking.set_index("method")["AUC"][TIEFINDER] < 0.55:
        yield "The leads are little or no better than chance on this graph. Do not rely on them."
    if PAPERS not in at_n:
        yield f"The {PAPERS} is left out, as it had too little to learn from."


def _overconfidence(calibration: pd.DataFrame) -> Iterator[str]:
    high = calibration[calibration["mean score"] >= HIGH_SCORE]
    pairs, right, promised = high["pairs"].sum(), high["right"].sum(), high["pairs"] @ high["mean score"]
    # With fewer promised, a shortfall may well be luck.
    if promised >= 5 and right < promised / 2:
        yield (
            f"Scores are too high here: the leads scored {HIGH_SCORE} or more average {promised / pairs:.2f},"
            f" but {percent(right / pairs)} of them were right. Use the order of the leads, not their scores."
        )


def _limits(trials: Sequence[Trial]) -> Iterator[str]:
    wanted, tested = sum(len(trial.reached) for trial in trials), sum(trial.ties for trial in trials)
    if tested < wanted:
        yield (
            f"{wanted - tested:,} of the {wanted:,} ties to find ({percent(1 - tested / wanted)}) were out of"
            " any method's reach: nothing else was known of one end, as with a newcomer or a person's only"
            " tie or membership. They are in no other figure."
        )
    if 0 < tested < FEW_TIES:
        yield f"The figures rest on very few ties ({tested}), so they are rough."
    if any((trial.stands_for > 1).any() for trial in trials):
        yield (
            "There are too many unlinked pairs to score them all. Every method ranks the candidates that"
            " scoring considers; AUC, average precision and calibration add a weighted sample of the rest."
        )


def _restating(found: Restatement, target: Target) -> str:
    note = (
        f"One layer restates another: {percent(found.first_in_second)} of the pairs in {found.first} are"
        f" also in {found.second}, and {percent(found.second_in_first)} the other way round."
    )
    if not giveaways([found], target):
        return f"{note} They are one piece of evidence, not two."
    return f'{note} One gives the other away, which can flatter the figures: go by the rows "{ABLATED}".'


def percent(share: float) -> str:
    """Whole numbers, but a small chance keeps its first digit."""
    decimals = next((places for places in range(9) if share * 100 * 10**places >= 0.95), 0)
    return f"{share:.{decimals}%}"
