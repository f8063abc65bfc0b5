UNWIND $facts AS fact
MATCH ()-[r]->() WHERE id(r) = fact.id AND r._tiefinder IS NOT NULL
SET r += fact.properties
