MATCH (schema:TiefinderSchema) SET schema.regrouped = $mark
