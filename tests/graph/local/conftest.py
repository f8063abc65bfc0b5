import os
from types import SimpleNamespace

import pytest
from support.local import ask, command

from tiefinder.graph.local.server import LocalServer

UNHELPFUL_ENVIRONMENT = {
    "LANG": "C",
    "LC_ALL": "C",
    "JAVA_HOME": "/nowhere",
    "JAVA_TOOL_OPTIONS": "-XX:+NoSuchOption",
    "JDK_JAVA_OPTIONS": "-XX:+NoSuchOption",
    "_JAVA_OPTIONS": "-Xmx1k",
    "NEO4J_HOME": "/nowhere",
    "NEO4J_CONF": "/nowhere",
}


@pytest.fixture(scope="session")
def first_start(tmp_path_factory):
    """Two commands start one server at once, at an awkward path and in an unhelpful environment."""
    server = LocalServer(tmp_path_factory.mktemp("local") / "Zoë's case, 調査 (1)" / "neo4j")
    options = {"env": {**os.environ, **UNHELPFUL_ENVIRONMENT}, "start_new_session": True}
    commands = [command(server.home.folder, "print(server.start().uri)", **options) for _ in range(2)]
    try:
        # This returns only if the server holds neither pipe.
        printed, said = zip(*(each.communicate(timeout=600) for each in commands), strict=True)
        assert [each.returncode for each in commands] == [0, 0], said
        yield SimpleNamespace(
            server=server, printed=printed, said="".join(said), pids=[each.pid for each in commands]
        )
    finally:
        server.stop()


@pytest.fixture
def server(first_start):
    """The shared server, running, with Ada as its only person."""
    connection = first_start.server.start()
    ask(connection, "MATCH (n) DETACH DELETE n")
    ask(connection, "CREATE (:Person {name: 'Ada'})")
    return first_start.server


@pytest.fixture
def another(tmp_path):
    """A server that has never run."""
    (tmp_path / "extensões").mkdir()
    server = LocalServer(tmp_path / "another" / "neo4j", heap_megabytes=300, plugins=tmp_path / "extensões")
    yield server
    server.stop()
