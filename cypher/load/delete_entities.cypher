// A node that a user's own relationship still touches is left, bare, to hold it.
UNWIND $keys AS key
MATCH (n:TiefinderEntity {_key: key})
CALL (n) { MATCH (n)-[ours]-() WHERE ours._tiefinder IS NOT NULL DELETE ours }
WITH n, key, EXISTS { (n)--() } AS spared
CALL (n, spared) { WITH n WHERE NOT spared DELETE n }
WITH key WHERE spared
RETURN key
