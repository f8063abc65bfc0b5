MERGE (schema:TiefinderSchema {name: 'tiefinder'}) ON CREATE SET schema.version = $version
