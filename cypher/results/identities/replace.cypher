CALL () { MATCH (old:TiefinderIdentity) WHERE old.pair IN $dropped DELETE old }
UNWIND $added AS properties
CREATE (identity:TiefinderIdentity) SET identity = properties
