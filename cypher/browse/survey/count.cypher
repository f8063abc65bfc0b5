// Read from Neo4j's count store, as the pattern names at most one label and one type.
MATCH <<pattern>> RETURN count(*) AS count
