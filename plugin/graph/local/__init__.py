"""A Neo4j Community server that needs no set-up."""
