RETURN NOT EXISTS { MATCH (n) WHERE NOT n:TiefinderSchema|TiefinderLock|TiefinderLease } AS empty
