UNWIND $keys AS key
MATCH (:TiefinderEntity {_key: key})-[ours]-() WHERE ours._tiefinder IS NOT NULL
DELETE ours
