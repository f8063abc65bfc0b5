OPTIONAL MATCH (schema:TiefinderSchema) RETURN coalesce(schema.muted, '') AS mark
