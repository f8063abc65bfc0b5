"""The only code that talks to Neo4j, or starts the local one."""
