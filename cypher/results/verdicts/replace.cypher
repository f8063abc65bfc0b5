CALL () { MATCH (old:TiefinderVerdict) WHERE old.pair IN $replaced DELETE old }
WITH $verdict AS properties WHERE properties IS NOT NULL
MERGE (verdict:TiefinderVerdict {pair: properties.pair})
SET verdict = properties
