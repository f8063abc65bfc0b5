"""`score` and `leads`, whose result may also go to a file. Its name is checked before any work is done."""

from pathlib import Path
from typing import Any

import pandas as pd

from tiefinder.jobs.context import Context
from tiefinder.jobs.exports.files import check_output, write_leads
from tiefinder.jobs.leads.leads import in_order, listed_leads
from tiefinder.jobs.score.options import ScoreOptions


def list_and_write(context: Context, output: str | Path | None, **filters: Any) -> pd.DataFrame:
    if output:
        check_output(context, Path(output))
    leads = listed_leads(context, **filters).frame()
    if output:
        write_leads(context, leads, Path(output))
    return leads


def score_and_write(
    context: Context,
    options: ScoreOptions,
    pairs: str | Path | pd.DataFrame | None,
    publish: bool,
    output: str | Path | None,
) -> pd.DataFrame:
    from tiefinder.jobs.score.job import score

    if output:
        check_output(context, Path(output))
    if pairs is None:
        scored = score(context, options, publish)
        leads = in_order(pd.concat([each.leads for each in scored], ignore_index=True))
        leads.attrs["runs"] = [each.run for each in scored]
    else:
        from tiefinder.jobs.score.pairs import score_pairs

        given = pairs if isinstance(pairs, pd.DataFrame) else Path(pairs)
        leads = in_order(score_pairs(context, given, options, publish))
    if output:
        write_leads(context, leads, Path(output))
    return leads
