MATCH (schema:TiefinderSchema) RETURN schema.version AS version
