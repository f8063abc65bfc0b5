OPTIONAL MATCH (schema:TiefinderSchema) RETURN max(schema.matched) AS state
