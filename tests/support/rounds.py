"""A loaded workspace for scheduled rounds, and a reader of the scheduler's log."""

import json

from support.graphs import circles, table

TIES = circles(count=4, size=10)


def load_ties(workspace, folder):
    file = table(folder, "ties.csv", TIES)
    workspace.ingest(file)
    return file


def next_event(process, *names):
    """Read a spawned `schedule --json` up to the next event with one of these names."""
    for line in process.stdout:
        if (event := json.loads(line))["event"] in names:
            return event
    raise AssertionError(f"it ended before {names}: {process.stderr.read()}")
