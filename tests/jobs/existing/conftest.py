import pytest
from support.users_graph import build


@pytest.fixture
def theirs(workspace):
    """A workspace on a database that has a user's graph and constraint."""
    workspace.store.write("CREATE CONSTRAINT theirs IF NOT EXISTS FOR (n:Staff) REQUIRE n.personId IS UNIQUE")
    build(workspace)
    return workspace


@pytest.fixture
def untouched(theirs):
    """The same, without the constraints that earlier tests left. Neo4j must then plan each query anew."""
    for (name,) in theirs.store.read("SHOW CONSTRAINTS YIELD name WHERE name <> 'theirs' RETURN name"):
        theirs.store.write(f"DROP CONSTRAINT `{name}`")
