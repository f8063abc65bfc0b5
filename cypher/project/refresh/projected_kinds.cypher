MATCH (schema:TiefinderSchema) RETURN coalesce(schema.projected, []) AS kinds
