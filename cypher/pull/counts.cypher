// Each is read from Neo4j's count store.
CALL () { MATCH (n:<<label>>) RETURN count(n) AS people }
CALL () { MATCH (:<<label>>)-[r:<<types>>]->() RETURN count(r) AS outgoing }
CALL () { MATCH ()-[r:<<types>>]->(:<<label>>) RETURN count(r) AS incoming }
RETURN people, outgoing, incoming
