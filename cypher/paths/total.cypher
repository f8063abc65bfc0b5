// Neo4j keeps this count.
MATCH ()-[r]->() RETURN count(r) AS relationships
