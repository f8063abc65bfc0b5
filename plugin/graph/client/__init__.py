"""The connection to Neo4j, and the lock."""
