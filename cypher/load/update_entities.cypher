// Only what sources stated is replaced: labels and properties that a user added stay.
UNWIND $rows AS row
MATCH (n:TiefinderEntity {_key: row.properties._key})
SET n += row.properties
REMOVE n:$(row.dropped)
SET n:$(row.labels)
