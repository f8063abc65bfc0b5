// The pairs are read from the count store.
CALL () { MATCH ()-[p:POSSIBLY_SAME]->() RETURN count(p) AS pairs }
OPTIONAL MATCH (schema:TiefinderSchema)
RETURN schema.matched AS state, coalesce(schema.matched_pairs - pairs, 0) AS lost
