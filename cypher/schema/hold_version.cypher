// Writing locks the node, so the version that is read is the one after any migration under way.
MATCH (schema:TiefinderSchema) SET schema.migrating = true REMOVE schema.migrating
RETURN schema.version AS version
