"""A real Neo4j for the tests, and workspaces that use it as a user's own server."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from support.releases import distribution
from tiefinder import Workspace
from tiefinder.cli import app
from tiefinder.graph.local.server import LocalServer

COMMAND = [sys.executable, "-c", "from tiefinder.cli import main; main()"]


def new_server(config, folder, **options):
    """A server of the release under test. The caller stops it."""
    version, java = config.getoption("--neo4j-version"), config.getoption("--java")
    chosen = distribution(version, java and Path(java)) if version else None
    return LocalServer(folder, distribution=chosen, **{"heap_megabytes": 1024, **options})


def point_at(config, monkeypatch, connection):
    monkeypatch.setenv("NEO4J_URI", connection.uri.replace("bolt", config.getoption("--scheme")))
    monkeypatch.setenv("NEO4J_USERNAME", connection.username)
    monkeypatch.setenv("NEO4J_PASSWORD", connection.password)


@pytest.fixture(scope="session")
def server(pytestconfig, tmp_path_factory):
    local = new_server(pytestconfig, tmp_path_factory.mktemp("server") / "neo4j")
    yield local.start()
    local.stop()


@pytest.fixture
def workspace(server, pytestconfig, tmp_path, monkeypatch):
    """A new workspace on the shared server, whose database is emptied first."""
    point_at(pytestconfig, monkeypatch, server)
    monkeypatch.setenv("TIEFINDER_WORKSPACE", str(tmp_path / "workspace"))
    with Workspace() as opened:
        opened.store.write("MATCH (n) DETACH DELETE n")
        yield opened


class Cli:
    """Runs commands on the `workspace` fixture's workspace."""

    def __call__(self, *arguments, ok=True):
        """In this process, which is quick."""
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert (result.exit_code == 0) == ok, result.output
        return result

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json").stdout)

    def spawn(self, *arguments, **variables):
        """As a process of its own. The caller waits for it or kills it."""
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(
            [*COMMAND, *map(str, arguments)], env=os.environ | variables, text=True, **pipes
        )


@pytest.fixture
def cli(workspace):
    return Cli()
