// The facts of a merged record hold its key too.
UNWIND $nodes AS key
MATCH (n:TiefinderEntity {_key: key}) SET n._key = coalesce($moves[key], key)
WITH n MATCH (n)-[r]-() WHERE r._tiefinder IS NOT NULL AND coalesce(r._from, r._to) IS NOT NULL
SET r._from = coalesce($moves[coalesce(r._from, '')], r._from), r._to = coalesce($moves[coalesce(r._to, '')], r._to)
