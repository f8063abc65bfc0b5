"""Runs the experiments of the two papers that tiefinder's method comes from."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from threadpoolctl import threadpool_limits

from tiefinder.errors import InputError
from tiefinder.files import check_writable_folder
from tiefinder.jobs.reproduce import published
from tiefinder.jobs.reproduce.asplund import run_asplund
from tiefinder.jobs.reproduce.data_section import describe_data
from tiefinder.jobs.reproduce.doi import run_doi
from tiefinder.jobs.reproduce.report import write_report
from tiefinder.jobs.reproduce.study import read_study

INTRODUCTION = """# The papers' experiments

Run by `tiefinder reproduce` on {data}, with seed {seed}. The papers:

- {doi}
- {asplund}

These are the papers' methods and measures. They say little of how often a lead is right: \
`tiefinder evaluate` measures that."""


@dataclass(frozen=True)
class Reproduction:
    # By title. A column named for the paper holds what its text gives.
    tables: dict[str, pd.DataFrame]
    # Where the data or the results differ from the papers, and why.
    notes: list[str]
    # The report first.
    files: list[Path]


def reproduce(path: Path, output: Path, seed: int = 0) -> Reproduction:
    """Run both papers on the TerroristRel folder or a DyNetML file, and write a report into `output`."""
    if not 0 <= seed < 2**32:
        raise InputError(f"the seed must be from 0 to {2**32 - 1}, not {seed}")
    check_writable_folder(output)
    study = read_study(path)
    # Thousands of small fits: threads would only wait for each other.
    with threadpool_limits(1):
        sections = [describe_data(study), *run_doi(study, seed), *run_asplund(study, seed)]
    data = "a TerroristRel folder" if study.is_pit else "the shared locations in a DyNetML file"
    introduction = INTRODUCTION.format(data=data, seed=seed, doi=published.DOI, asplund=published.ASPLUND)
    return Reproduction(
        tables={section.title: section.table for section in sections},
        notes=[note for section in sections for note in section.notes],
        files=write_report(introduction, sections, output),
    )
