"""Other Neo4j releases than the pinned one, for running the tests on. Their jars are not pinned."""

import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

from filelock import FileLock

from tiefinder.graph.local.release.distribution import Distribution, find_java
from tiefinder.graph.local.release.pin import resolve

# Calendar releases announce themselves on the network unless told not to. Early ones lack these settings.
CALENDAR_SETTINGS = {
    "dbms.fleet_manager.enabled": "false",
    "server.fleet_discovery.enabled": "false",
    "server.config.strict_validation.enabled": "false",
}
# Only Neo4j's own neo4j.conf makes Cypher 25 the default, and these servers are given ours.
FIRST_WITH_CYPHER_25 = "2025.06"
CYPHER_25 = {"db.query.default_language": "CYPHER_25"}


@cache
def distribution(version: str, java: Path | None = None) -> Distribution:
    """For `LocalServer(folder, distribution=...)`. `java` is the program itself; the usual one by default."""
    # Two workers that download one jar at once both fail.
    with FileLock(Path(tempfile.gettempdir(), "tiefinder-release.lock")):
        release = Distribution(version, tuple(resolve(version).values()), java or find_java())
    if version.startswith("5."):
        return release
    settings = CALENDAR_SETTINGS | (CYPHER_25 if has_cypher_25(version) else {})
    return replace(release, server_class="org.neo4j.server.Neo4jCommunity", settings=settings)


def has_cypher_25(version: str | None) -> bool:
    return version is not None and not version.startswith("5.") and version >= FIRST_WITH_CYPHER_25
