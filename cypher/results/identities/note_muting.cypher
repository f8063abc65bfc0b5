MATCH (schema:TiefinderSchema) SET schema.muted = $mark
