MATCH (schema:TiefinderSchema) SET schema.projected = $kinds
