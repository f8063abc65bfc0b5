import pytest
from support.users_graph import build


@pytest.fixture
def theirs(workspace):
    """A workspace on a database that has a user's graph and constraint, and nothing of tiefinder's."""

    def drop_constraints():
        for (name,) in workspace.store.read("SHOW CONSTRAINTS YIELD name"):
            workspace.store.write(f"DROP CONSTRAINT `{name}`")

    drop_constraints()
    workspace.store.write("CREATE CONSTRAINT theirs FOR (n:Staff) REQUIRE n.personId IS UNIQUE")
    build(workspace)
    yield workspace
    drop_constraints()
