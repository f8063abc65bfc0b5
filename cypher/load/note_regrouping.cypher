MATCH (schema:TiefinderSchema) SET schema.regrouped = randomUUID()
