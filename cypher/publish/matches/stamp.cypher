CALL () { MATCH ()-[p:POSSIBLY_SAME]->() RETURN count(p) AS pairs }
MATCH (schema:TiefinderSchema) SET schema.matched = $state, schema.matched_at = datetime(), schema.matched_pairs = pairs
