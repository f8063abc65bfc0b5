"""Writing leads to a file."""

from pathlib import Path

import pandas as pd

from tiefinder.errors import InputError
from tiefinder.files import replacing
from tiefinder.jobs.context import Context


def check_output(path: Path) -> None:
    if path.suffix.lower() != ".json":
        raise InputError(f"{path}: leads are written as .json")


def write_leads(context: Context, leads: pd.DataFrame, path: Path) -> None:
    check_output(path)
    with replacing(path) as draft:
        leads.to_json(draft, orient="records", date_format="iso")
