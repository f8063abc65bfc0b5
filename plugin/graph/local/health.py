"""Asking a server about its database. After a failed write, Neo4j shuts that down and goes on listening."""

from tiefinder.graph.client.connection import Connection

ANSWER_SECONDS = 5


def is_down(connection: Connection) -> bool:
    """Only the server's own word counts. One that is busy, or refuses the password, may well be sound."""
    import neo4j
    from neo4j.exceptions import DatabaseError, DatabaseUnavailable, DriverError, Neo4jError

    driver = neo4j.GraphDatabase.driver(
        connection.uri,
        auth=(connection.username, connection.password),
        connection_timeout=ANSWER_SECONDS,
        connection_acquisition_timeout=ANSWER_SECONDS,
        telemetry_disabled=True,
    )
    try:
        with driver, driver.session(database=connection.database) as session:
            session.run("RETURN 1").consume()
    except (DatabaseError, DatabaseUnavailable):
        return True
    except (DriverError, Neo4jError, OSError):
        return False
    return False
