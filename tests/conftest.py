import gc
import os
from contextlib import ExitStack

import pytest
from hypothesis import settings
from support.data import ABSENT
from support.quick_java import preparing, quicken

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

# Tests never use a server or workspace that the environment names.
for variable in [name for name in os.environ if name.startswith("NEO4J_") or name == "TIEFINDER_WORKSPACE"]:
    del os.environ[variable]

# The workers keep the cores busy, and these libraries' spare threads spin while they wait.
os.environ |= {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}

pytest_plugins = ["support.neo4j"]

ASKING_AS_THE_DESK = {
    "web",
    "browse",
    "connect",
    "drawing",
    "existing",
    "exports",
    "identity",
    "leads",
    "match",
}
CHANGING_THE_SCHEMA = (
    "existing/test_init.py",
    "existing/test_mapped.py",
    "test_name_index.py",
    "test_lock.py",
)


def pytest_configure(config):
    if not hasattr(config, "workerinput"):
        stack = ExitStack()
        stack.enter_context(preparing())
        config.add_cleanup(stack.close)
    quicken()
    gc.set_threshold(100_000)  # each full collection walks every library that the tests have loaded


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Planning queries is most of a server's work, so only two are shared, each by tests that ask alike.

    Those two groups are the longest, and start first. The quickest of the rest come last. A server forgets
    its plans when a constraint or index comes or goes, so within a group the tests that cause that go first.
    """

    def group(item):
        if "workspace" not in item.fixturenames:
            return item.nodeid.partition("::")[0]
        return "desk" if item.path.parent.name in ASKING_AS_THE_DESK else "jobs"

    first = ("desk", "jobs", "tests/faults", "tests/jobs", "tests/graph", "tests/web", "tests/model")
    items.sort(key=lambda item: not any(name in item.nodeid for name in CHANGING_THE_SCHEMA))
    items.sort(key=lambda item: [*map(group(item).startswith, first), True].index(True))
    for item in items:
        item.add_marker(pytest.mark.xdist_group(group(item)))


def pytest_terminal_summary(terminalreporter):
    if count := sum(ABSENT in str(report.longrepr) for report in terminalreporter.stats.get("skipped", [])):
        terminalreporter.section("TESTS ON REAL DATA WERE SKIPPED", "!", red=True, bold=True)
        terminalreporter.line(
            f"Not run, as their data {ABSENT}: {count}. This run does not vouch for accuracy."
        )


def pytest_addoption(parser):
    parser.addoption("--neo4j-version", help="run on this Neo4j release instead of the pinned one")
    parser.addoption("--java", help="the java program for that release")
    parser.addoption("--browser", default="chromium", choices=["chromium", "firefox"], help="for tests/web")
    parser.addoption("--scheme", default="bolt", choices=["bolt", "neo4j"], help="how to connect")
