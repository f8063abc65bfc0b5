"""`score --next`, from files to how the forecast turned out."""

import numpy as np
import pytest
from support.graphs import table
from support.records import DAY, drifting_contacts

from tiefinder import InputError

PAIRS, TIMES = drifting_contacts(days=60, people=80)
ROWS = [
    (f"p{a}", f"p{b}", np.datetime64("2023-12-31") + int(time // DAY))
    for (a, b), time in zip(PAIRS, TIMES, strict=True)
]


def calls(folder, days):
    return table(folder, "calls.csv", ROWS[: 12 * days], "source,target,time")


def test_a_forecast_is_published_explained_and_held_against_what_came(workspace, tmp_path):
    workspace.ingest(calls(tmp_path, 45))
    leads = workspace.score(next="10d")
    best = leads.iloc[0]
    assert set(workspace.leads(job="next")["job"]) == {"next"}
    explained = workspace.explain(best["a_id"], best["b_id"])
    assert explained.score == pytest.approx(best["score"]) and "This is a forecast" in explained.account.claim
    assert workspace.schedule(once=True, next="10d").outcome == "skipped"
    (waiting,) = workspace.runs_diff().attrs["forecasts"]
    assert (waiting.open, waiting.all.came_true, waiting.after) == (True, 0, "2024-02-14")

    workspace.ingest(calls(tmp_path, 60))
    assert "`tiefinder score --next 10d`" in workspace.runs()["out_of_date"][0]
    assert workspace.schedule(once=True, next="10d").outcome == "published"
    newest, first = workspace.runs_diff().attrs["forecasts"]
    came = {frozenset(row[:2]) for row in ROWS[12 * 45 : 12 * 55]}
    true = [frozenset(pair) in came for pair in zip(leads["a_id"], leads["b_id"], strict=True)]
    assert (newest.open, first.open) == (True, False)
    assert (first.best.came_true, first.all.came_true) == (sum(true[:100]), sum(true))
    assert first.all.expected == pytest.approx(leads["score"].sum())

    workspace.score()
    both = workspace.leads().attrs["expected"]
    missing, ahead = (workspace.leads(job=job).attrs["expected"] for job in ("any", "next"))
    assert (both["mean"], both["forecasts"]["mean"]) == pytest.approx((missing["mean"], ahead["mean"]))
    assert f"the {ahead['leads']:,} forecasts to be right, if new ties" in both["sentence"]

    tested = workspace.evaluate(after="2024-02-14", next="10d").tables["Forecast"]
    assert tested.set_index(["method", "leads"])["right"]["score --next", 10] >= 2
    with pytest.raises(InputError, match="counts snapshots, and this record has none"):
        workspace.score(next=30)


def test_snapshots_are_counted_and_an_undated_record_is_refused(workspace, tmp_path):
    phases = [[row[:2] for row in ROWS[start : start + 120]] for start in range(0, 480, 120)]
    workspace.ingest(table(tmp_path, "phase1.csv", phases[0]))
    with pytest.raises(InputError, match="needs times"):
        workspace.score(next="30d")
    workspace.ingest(*(table(tmp_path, f"phase{n}.csv", rows) for n, rows in enumerate(phases[1:], 2)))
    (run,) = workspace.score(next="30d").attrs["runs"]
    assert run.quality["window"] == {"after": 4, "length": 1, "in_snapshots": True}
    with pytest.raises(InputError, match="Leave out --all-kinds"):
        workspace.score(next="1", all_kinds=True)
