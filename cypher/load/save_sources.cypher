UNWIND $sources AS properties
MERGE (source:TiefinderSource {name: properties.name})
SET source = properties
