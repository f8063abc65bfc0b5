CALL () { MATCH (old:TiefinderClaim) WHERE old.key IN $dropped DELETE old }
UNWIND $added AS properties
CREATE (claim:TiefinderClaim) SET claim = properties
