OPTIONAL MATCH (schema:TiefinderSchema) RETURN coalesce(schema.regrouped, '') AS regrouped
