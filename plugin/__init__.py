"""Finds the ties that are missing from a network of people. A score is a lead, never a finding."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tiefinder.errors import InputError, StoreError, TiefinderError, TooLittleDataError

if TYPE_CHECKING:
    from tiefinder.jobs.workspace import Workspace
    from tiefinder.model.kinds.classifier import KindClassifier
    from tiefinder.model.tie_predictor import TiePredictor

__all__ = [
    "InputError",
    "KindClassifier",
    "StoreError",
    "TiePredictor",
    "TiefinderError",
    "TooLittleDataError",
    "Workspace",
]

# Imported on first use, so that `tiefinder --help` does not wait for scikit-learn.
_HOMES = {
    "KindClassifier": "tiefinder.model.kinds.classifier",
    "TiePredictor": "tiefinder.model.tie_predictor",
    "Workspace": "tiefinder.jobs.workspace",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tiefinder' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
