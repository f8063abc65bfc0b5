MATCH (schema:TiefinderSchema) WHERE schema.version < $version SET schema.version = $version
