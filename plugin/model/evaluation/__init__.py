"""How far to trust the leads: tests on ties that were hidden, or that came later."""

from tiefinder.model.evaluation.hidden import evaluate_hidden
from tiefinder.model.evaluation.later import evaluate_later
from tiefinder.model.evaluation.result import Evaluation

__all__ = ["Evaluation", "evaluate_hidden", "evaluate_later"]
