"""A forecast from the earlier state, beside the default model, on the ties that formed within its time."""

import pandas as pd

from tiefinder.errors import TooLittleDataError
from tiefinder.model.forecast.model import fit_forecast
from tiefinder.model.forecast.past import moments_of
from tiefinder.model.forecast.windows import Record
from tiefinder.model.holdout import DEPTHS
from tiefinder.model.network import Network
from tiefinder.model.sparse import matrices
from tiefinder.model.tie_model import TieModel

FORECAST = "Forecast"


def forecast_trial(
    past: Network, later: Network, plain: TieModel, horizon: float | None, seed: int
) -> tuple[dict[str, pd.DataFrame], list[str]]:
    """A table and notes. A record that allows no forecast is an error only if a `horizon` asked for one."""
    target, most = plain.target, max(DEPTHS.values())
    if horizon is None and not len(moments_of(past, target)):
        return {}, []
    try:
        then, now = Record(past, target), Record(later, target)
        length = horizon or now.now - then.now
        forecast = fit_forecast(past, target, length, seed)
    except TooLittleDataError as error:
        if horizon is not None:
            raise
        return {}, [f"The forecast of `score --next` was not tested: {error}."]
    came, rows = now.pairs[now.first_tied(then.now, then.end_of(then.now, length))], []
    for method, model in (("score --next", forecast), ("score", plain)):
        pairs, scores = model.leads(most, most)
        right = matrices.among(pairs, came)
        for depth in sorted({min(depth, len(pairs)) for depth in DEPTHS.values()}):
            figures = {"right": int(right[:depth].sum()), "sum of scores": float(scores[:depth].sum())}
            rows.append({"method": method, "leads": depth} | figures)
    table = pd.DataFrame(rows)
    ahead, default = table.groupby("method", sort=False).last().to_dict("records")
    notes = [
        f"Of the best {ahead['leads']} pairs of `score --next`, {ahead['right']} were first tied within "
        f"{then.in_words(length)} after {then.moment_in_words(then.now)}, where their scores add up to "
        f"{ahead['sum of scores']:.0f}; of those of plain `score`, {default['right']}. The forecast is in "
        f'no table but "{FORECAST}".'
    ]
    if now.is_open(then.now, length):
        notes.append(
            f"The record ends before that time is up ({now.moment_in_words(now.now)}), so more may be."
        )
    return {FORECAST: table.sort_values("leads", kind="stable", ignore_index=True)}, notes
