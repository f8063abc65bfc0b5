MATCH (schema:TiefinderSchema) SET schema.matched = $state, schema.matched_at = datetime()
