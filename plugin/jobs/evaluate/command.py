"""`evaluate`, with the folder that it may write."""

from pathlib import Path

from tiefinder.jobs.context import Context
from tiefinder.jobs.evaluate.job import evaluate
from tiefinder.jobs.outputs import check_folder, loaded_files
from tiefinder.model.evaluation import Evaluation
from tiefinder.owning.unmarked import EVALUATION


def evaluate_and_write(
    context: Context,
    kind: str | None,
    folds: int,
    seed: int,
    after: str | None,
    against: str | Path | int | None,
    ahead: str | None,
    output: str | Path | None,
) -> Evaluation:
    if output:
        check_folder(context.home, Path(output))
    evaluation = evaluate(context, kind, folds, seed, after, None if against is None else str(against), ahead)
    if output:
        from tiefinder.jobs.evaluate.report import write_evaluation

        context.home.record(write_evaluation(evaluation, Path(output), loaded_files(context)), EVALUATION)
    return evaluation
