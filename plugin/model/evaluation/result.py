"""What an evaluation hands back, and the names of its methods and tables."""

from dataclasses import dataclass

import pandas as pd

TIEFINDER, ALLOCATION, PAPERS, CHANCE = "tiefinder", "resource allocation", "papers' method", "chance"
ABLATED = "tiefinder without restating layers"

HEADLINE, REACH, RANKING, CALIBRATION, BY_KIND, BY_TIES, RESTATING, FORESEEN, APPEARED, VANISHED = (
    "Precision and recall",
    "What was tested",
    "AUC and average precision",
    "Calibration",
    "By kind",
    "By how well connected",
    "Layers that restate each other",
    "Changes foreseen",
    "Ties that appeared",
    "Ties that vanished",
)


@dataclass(frozen=True)
class Evaluation:
    # By title, the headline first.
    tables: dict[str, pd.DataFrame]
    notes: list[str]
    # The headline's figures at many more numbers of leads, for the plots. Empty if no tie could be tested.
    curves: pd.DataFrame
