"""From log-odds to chances. Importing scipy.special for this alone would be a twentieth of a small job."""

import numpy as np


def expit(log_odds: np.ndarray | float) -> np.ndarray:
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(np.negative(log_odds)))


def softplus(values: np.ndarray) -> np.ndarray:
    """log(1 + exp(values)), several times as fast as NumPy's logaddexp."""
    return np.maximum(values, 0) + np.log1p(np.exp(-np.abs(values)))
