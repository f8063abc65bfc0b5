"""What the store waits for, and how it explains what it cannot do."""

import pytest
from neo4j.exceptions import ServiceUnavailable, SessionExpired

from tiefinder import StoreError


def failing(error, times):
    """Work that the driver's own retries cannot finish, as while a cluster has no leader."""
    attempts = []

    def work(run):
        attempts.append(run("RETURN 1"))
        if len(attempts) <= times:
            raise error
        return len(attempts)

    return work


def test_a_lost_leader_is_waited_for_once_and_a_lost_server_is_not(workspace, monkeypatch):
    monkeypatch.setattr("tiefinder.graph.client.store.RETRY_SECONDS", -1)
    no_leader = SessionExpired("Failed to obtain connection towards 'WRITE' server.")
    assert workspace.store.transaction(failing(no_leader, 5)) == 6
    with pytest.raises(StoreError, match="cannot be reached"):
        workspace.store.transaction(failing(ServiceUnavailable("Unable to retrieve routing information"), 1))
    monkeypatch.setattr("tiefinder.graph.client.store.ELECTION_SECONDS", 0.2)
    for times in (10**9, 1):
        with pytest.raises(StoreError, match="cannot be reached"):
            workspace.store.transaction(failing(no_leader, times))


def test_a_date_that_python_cannot_hold_is_named(workspace, cli):
    for value in ("date('0000-01-01')", "[{on: datetime('+10000-01-01T00:00Z')}]"):
        said = cli("query", f"RETURN {value} AS born", ok=False).stderr
        assert "years 1 to 9999" in said and "'born'" in said
    with pytest.raises(StoreError, match=r"years 1 to 9999.*born"):
        workspace.store.read("RETURN date('0000-01-01') AS born")
