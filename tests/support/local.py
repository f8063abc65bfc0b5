"""Driving a local server from outside, as another command or client would."""

import subprocess
import sys
import time

import neo4j

PRELUDE = """
import logging, sys
from pathlib import Path
from tiefinder.graph.local.server import LocalServer
logging.basicConfig(level=logging.INFO, format="%(message)s")
server = LocalServer(Path(sys.argv[1]))
"""


def command(folder, code, **options):
    """Run `code` in a process of its own, with `server` standing for the one in `folder`."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    return subprocess.Popen([sys.executable, "-c", PRELUDE + code, folder], **pipes, **options)


def ask(connection, query, scheme="bolt"):
    uri = connection.uri.replace("bolt", scheme)
    with neo4j.GraphDatabase.driver(uri, auth=(connection.username, connection.password)) as driver:
        return [record[0] for record in driver.execute_query(query, database_=connection.database).records]


def names(server):
    return ask(server.start(), "MATCH (p:Person) RETURN p.name ORDER BY p.name")


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return found


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }
