"""Getting Neo4j's jars, and the Java that runs them."""
