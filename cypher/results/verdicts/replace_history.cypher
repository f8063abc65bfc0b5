CALL () { MATCH (old:TiefinderHistory) WHERE old.id IN $dropped DELETE old }
UNWIND $added AS properties
CREATE (entry:TiefinderHistory) SET entry = properties
