CALL () { MATCH ()-[p:POSSIBLY_SAME]->() RETURN count(p) AS pairs }
CALL () { MATCH (aside:TiefinderSetAside) RETURN count(aside) AS aside }
MATCH (schema:TiefinderSchema)
SET schema.matched = $state, schema.matched_at = datetime(), schema.matched_pairs = pairs, schema.matched_aside = aside
