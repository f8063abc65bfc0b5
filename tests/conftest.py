import os

from hypothesis import settings

from tiefinder.graph.local import java

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

# Tests never use a server or workspace that the environment names.
for variable in [name for name in os.environ if name.startswith("NEO4J_") or name == "TIEFINDER_WORKSPACE"]:
    del os.environ[variable]

# A test's server ends before Java's optimising compiler repays its work, which is a third of the total.
# Servers that a whole command starts keep the shipped options.
java.OPTIONS.append("-XX:TieredStopAtLevel=1")

pytest_plugins = ["support.neo4j"]


def pytest_addoption(parser):
    parser.addoption("--neo4j-version", help="run on this Neo4j release instead of the pinned one")
    parser.addoption("--java", help="the java program for that release")
    parser.addoption("--scheme", default="bolt", choices=["bolt", "neo4j"], help="how to connect")
