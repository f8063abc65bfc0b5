"""`match`, whose result may also go to a file. Its options are checked before any work is done."""

from pathlib import Path

import pandas as pd

from tiefinder.errors import InputError
from tiefinder.jobs.context import Context
from tiefinder.jobs.exports.files import SUFFIXES, TABLE_SUFFIXES, check_output, write_matches
from tiefinder.jobs.identity import steps
from tiefinder.jobs.match.job import match
from tiefinder.jobs.match.screening import screen


def match_and_write(
    context: Context,
    against: str | Path | None,
    merge_above: float | None,
    publish: bool,
    output: str | Path | None,
) -> pd.DataFrame:
    if merge_above is not None:
        if against or not publish:
            raise InputError("--merge-above changes the graph, so leave out --against and --no-write.")
        steps.check_merge_above(context, merge_above)
    if output:
        check_output(context, Path(output), TABLE_SUFFIXES if against else SUFFIXES)
        if against and Path(output).resolve() == Path(against).resolve():
            raise InputError(f"{output}: is the list itself, and would be lost; choose another name")
    matches = screen(context, Path(against)) if against else match(context, publish)
    if output:
        write_matches(context, matches, Path(output))
    if merge_above is not None:
        matches.attrs["merged"] = steps.merge_above(context, matches, merge_above)
    return matches
