import signal
from contextlib import contextmanager

import neo4j
import pytest
from support.faults import Command
from support.graphs import circles, table
from support.local import wait_for

from tiefinder.cypher import statement


@pytest.fixture
def start(tmp_path):
    """Starts commands as processes, and ends those that a failed test leaves."""
    started = []

    def start(*arguments, **options):
        started.append(Command(tmp_path / f"command-{len(started)}.log", arguments, **options))
        return started[-1]

    yield start
    for command in started:
        command.send(signal.SIGKILL)


@pytest.fixture
def scored(workspace, tmp_path):
    """Scored with few leads and then changed, so that the next run updates, deletes and creates."""
    ties = circles()
    workspace.ingest(table(tmp_path, "ties.csv", ties))
    best = workspace.score(limit=20).iloc[0]
    workspace.ingest(table(tmp_path, "ties.csv", [*ties, (best["a_id"], best["b_id"])]))
    return workspace


@pytest.fixture
def blocking(workspace, server):
    """Holds another client's transaction open, and gives a function that waits until it blocks a commit."""

    def is_waited_for():
        query = "SHOW TRANSACTIONS YIELD status WHERE status = 'Closing' RETURN status"
        wait_for(lambda: workspace.store.read(statement("publish/state"))[0]["committing"])
        wait_for(lambda: all(workspace.store.read(query) for _ in range(10)))

    @contextmanager
    def blocking(query):
        with (
            neo4j.GraphDatabase.driver(server.uri, auth=(server.username, server.password)) as driver,
            driver.session() as session,
            session.begin_transaction() as transaction,
        ):
            transaction.run(query).consume()
            yield is_waited_for
            transaction.rollback()

    return blocking
